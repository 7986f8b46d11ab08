use std::fmt;
use std::str::FromStr;

/// Displays a number of bytes in binary units, and honours width and alignment.
///
/// ```
/// use lysa_pack::ByteSize;
///
/// assert_eq!(ByteSize(281).to_string(), "281 B");
/// assert_eq!(format!("{:>10}", ByteSize(58_843_648)), " 56.12 MiB");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ByteSize(pub u64);

impl fmt::Display for ByteSize {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const UNITS: [&str; 7] = ["B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"];
        let power = self.0.checked_ilog(1024).unwrap_or(0);
        let amount = self.0 as f64 / 1024_u64.pow(power) as f64;
        let decimals = if power == 0 { 0 } else { 2 };
        f.pad(&format!("{amount:.decimals$} {}", UNITS[power as usize]))
    }
}

/// A text that is not a size.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0:?} is not a size such as 4096, 500 kB or 1.5 MiB")]
pub struct ParseSizeError(String);

/// Reads a number and an optional unit, in any letter case: `kB` to `TB` count in thousands, and
/// `KiB` to `TiB`, or `K` to `T`, in 1024s.
///
/// ```
/// use lysa_pack::ByteSize;
///
/// assert_eq!("1.5 MiB".parse(), Ok(ByteSize(1_572_864)));
/// assert_eq!("2mb".parse(), Ok(ByteSize(2_000_000)));
/// assert_eq!("4096".parse(), Ok(ByteSize(4096)));
/// assert!(["", "-1", "2 kittens", "1.2.3"].iter().all(|text| text.parse::<ByteSize>().is_err()));
/// ```
impl FromStr for ByteSize {
    type Err = ParseSizeError;

    fn from_str(text: &str) -> Result<Self, ParseSizeError> {
        let refuse = || ParseSizeError(text.to_owned());
        let unit = text.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
        let amount: f64 = text[..text.len() - unit.len()].parse().map_err(|_| refuse())?;
        let unit = unit.trim().to_ascii_lowercase();
        let prefixed =
            (1..).zip("kmgt".chars()).find_map(|(n, c)| Some((n, unit.strip_prefix(c)?)));
        let factor = match prefixed {
            None if unit.is_empty() || unit == "b" => 1,
            Some((power, "b")) => 1000_u64.pow(power),
            Some((power, "" | "ib")) => 1024_u64.pow(power),
            _ => return Err(refuse()),
        };
        Ok(Self((amount * factor as f64).round() as u64))
    }
}
