use std::fmt;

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
