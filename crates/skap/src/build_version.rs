//! The stamp that says when a pack was built.

use core::fmt;
use core::str::FromStr;

/// A date and time as the decimal number YYYYMMDDhhmm, so that later builds compare greater.
///
/// ```
/// let version: skap::BuildVersion = "202405201829".parse()?;
/// assert_eq!(version, skap::BuildVersion::new(2024, 5, 20, 18, 29)?);
/// assert_eq!(version.get(), 202405201829);
/// # Ok::<(), skap::BuildVersionError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BuildVersion(u64);

/// Why there is no build version.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BuildVersionError {
    /// The text is not twelve digits.
    #[error("a build version is twelve digits, YYYYMMDDhhmm, such as 202405201829")]
    Syntax,
    /// The fields name no minute of the years 1000 to 9999.
    #[error(
        "a build version (YYYYMMDDhhmm) must be a real date and time in the years 1000 to 9999"
    )]
    NoSuchTime,
    /// `SOURCE_DATE_EPOCH` is set to something else than a time.
    #[error(
        "SOURCE_DATE_EPOCH must be a whole number of seconds since 1970, before the year 10000"
    )]
    SourceDateEpoch,
}

impl BuildVersion {
    /// The stamp of a calendar date and a time of day.
    pub fn new(
        year: u16,
        month: u8,
        day: u8,
        hour: u8,
        minute: u8,
    ) -> Result<Self, BuildVersionError> {
        let real =
            (1000..=9999).contains(&year) && (1..=days_in(year, month)).contains(&day) && hour < 24;
        if !real || minute >= 60 {
            return Err(BuildVersionError::NoSuchTime);
        }
        Ok(Self(
            [month, day, hour, minute]
                .into_iter()
                .fold(year.into(), |stamp, field| stamp * 100 + u64::from(field)),
        ))
    }

    /// The number in the header. One that was read from a file need not be a date.
    pub const fn get(self) -> u64 {
        self.0
    }

    pub(crate) const fn from_raw(stamp: u64) -> Self {
        Self(stamp)
    }

    /// Whether the stamp has fourteen digits, as Carbon's has.
    pub(crate) const fn has_seconds(self) -> bool {
        matches!(self.0.checked_ilog10(), Some(13))
    }
}

#[cfg(feature = "clock")]
impl BuildVersion {
    /// The stamp for a pack built now: `SOURCE_DATE_EPOCH` in UTC if that variable is set, or else the local time.
    pub fn current() -> Result<Self, BuildVersionError> {
        match std::env::var_os("SOURCE_DATE_EPOCH").filter(|value| !value.is_empty()) {
            Some(value) => value
                .to_str()
                .and_then(|text| text.trim().parse().ok())
                .and_then(|seconds| Self::from_unix_time(seconds).ok())
                .ok_or(BuildVersionError::SourceDateEpoch),
            None => Self::at(jiff::Timestamp::now(), &jiff::tz::TimeZone::system()),
        }
    }

    /// The stamp, in UTC, of a time in seconds since 1970.
    pub fn from_unix_time(seconds: i64) -> Result<Self, BuildVersionError> {
        let time =
            jiff::Timestamp::from_second(seconds).map_err(|_| BuildVersionError::NoSuchTime)?;
        Self::at(time, &jiff::tz::TimeZone::UTC)
    }

    fn at(time: jiff::Timestamp, zone: &jiff::tz::TimeZone) -> Result<Self, BuildVersionError> {
        let civil = zone.to_datetime(time);
        let year = u16::try_from(civil.year()).map_err(|_| BuildVersionError::NoSuchTime)?;
        let [month, day, hour, minute] =
            [civil.month(), civil.day(), civil.hour(), civil.minute()].map(i8::unsigned_abs);
        Self::new(year, month, day, hour, minute)
    }
}

fn days_in(year: u16, month: u8) -> u8 {
    let leap = year.is_multiple_of(4) && (!year.is_multiple_of(100) || year.is_multiple_of(400));
    match month {
        2 => 28 + u8::from(leap),
        4 | 6 | 9 | 11 => 30,
        1..=12 => 31,
        _ => 0,
    }
}

impl FromStr for BuildVersion {
    type Err = BuildVersionError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        if text.len() != 12 || !text.bytes().all(|byte| byte.is_ascii_digit()) {
            return Err(BuildVersionError::Syntax);
        }
        let pair = |at: usize| (text.as_bytes()[at] - b'0') * 10 + (text.as_bytes()[at + 1] - b'0');
        Self::new(
            u16::from(pair(0)) * 100 + u16::from(pair(2)),
            pair(4),
            pair(6),
            pair(8),
            pair(10),
        )
    }
}

impl fmt::Display for BuildVersion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
