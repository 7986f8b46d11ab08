//! The one setting that every encoder of these formats takes.

/// How much time an encoder spends on lowering the error.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Quality {
    /// For previews.
    Fastest,
    /// For quick iteration.
    Fast,
    /// Good enough to ship.
    #[default]
    Balanced,
    /// A wider search.
    High,
    /// The widest search.
    Best,
}

impl Quality {
    /// From the fastest up.
    pub const ALL: [Self; 5] = [Self::Fastest, Self::Fast, Self::Balanced, Self::High, Self::Best];

    /// The names that command lines use, from the fastest quality up.
    pub const NAMES: &[&str] = &["fastest", "fast", "balanced", "high", "best"];

    /// The quality with one of [`Quality::NAMES`], in any letter case.
    ///
    /// ```
    /// # use lysa_texture_format::Quality;
    /// assert_eq!(Quality::from_name("High"), Some(Quality::High));
    /// assert_eq!(Quality::from_name("ultra"), None);
    /// ```
    pub fn from_name(name: &str) -> Option<Self> {
        let place = Self::NAMES.iter().position(|known| known.eq_ignore_ascii_case(name))?;
        Some(Self::ALL[place])
    }
}
