/// What an image's alpha means.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Alpha {
    /// Nothing: it becomes 255.
    Opaque,
    /// A value of its own, which has no effect on the other channels.
    Data,
    /// Transparency.
    Blend,
    /// It becomes 0 or 255, and every level keeps the visible share of the top one.
    Mask {
        /// The least alpha that is visible, from 0 to 1.
        cutoff: f32,
    },
    /// It stays smooth, for a shader to test. Every level keeps the share that passes.
    Cutout {
        /// The least alpha that passes, from 0 to 1.
        cutoff: f32,
    },
}

impl Alpha {
    /// The byte for an alpha from 0 to 1.
    pub(super) fn store(self, alpha: f32) -> u8 {
        match self {
            Self::Mask { cutoff } if alpha < cutoff => 0,
            Self::Mask { .. } | Self::Opaque => 255,
            Self::Data | Self::Blend | Self::Cutout { .. } => to_byte(alpha),
        }
    }

    pub(crate) fn is_transparency(self) -> bool {
        !matches!(self, Self::Opaque | Self::Data)
    }

    pub(crate) fn is_mask(self) -> bool {
        matches!(self, Self::Mask { .. })
    }

    /// The least stored byte that is visible, if coverage is to be kept.
    pub(crate) fn threshold(self) -> Option<u8> {
        match self {
            Self::Mask { .. } => Some(128),
            Self::Cutout { cutoff } => {
                Some((0..u8::MAX).find(|&byte| to_share(byte) >= cutoff).unwrap_or(u8::MAX))
            }
            _ => None,
        }
    }

    /// Whether anything changes if it is dropped, when no alpha is below `lowest`.
    pub(super) fn matters(self, lowest: f32) -> bool {
        match self {
            Self::Opaque => false,
            Self::Mask { cutoff } => lowest < cutoff,
            Self::Data | Self::Blend | Self::Cutout { .. } => lowest < 1.0,
        }
    }
}

pub(super) fn to_byte(share: f32) -> u8 {
    (share * 255.0 + 0.5) as u8
}

pub(super) fn to_share(byte: u8) -> f32 {
    f32::from(byte) / 255.0
}
