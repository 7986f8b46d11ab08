//! How far rounding may take a model from its source.

use std::fmt;
use std::str::FromStr;

use crate::error::Error;

/// A finite number that is not negative, and so can be compared and hashed.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Amount(u32);

impl Amount {
    /// Nothing.
    pub const ZERO: Self = Self(0);

    /// # Errors
    ///
    /// If `value` is negative, infinite or NaN.
    pub fn new(value: f32) -> Result<Self, Error> {
        let is_fit = value >= 0.0 && value.is_finite();
        is_fit.then_some(Self::of(value.abs())).ok_or_else(|| Self::refusal(value))
    }

    /// The number.
    pub const fn get(self) -> f32 {
        f32::from_bits(self.0)
    }

    const fn of(value: f32) -> Self {
        Self(value.to_bits())
    }

    fn refusal(value: impl fmt::Debug) -> Error {
        Error::Options(format!("{value:?} is not a number from 0 upward"))
    }
}

impl From<Amount> for f64 {
    fn from(amount: Amount) -> Self {
        amount.get().into()
    }
}

impl FromStr for Amount {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        Self::new(text.trim().parse().map_err(|_| Self::refusal(text))?)
    }
}

impl fmt::Display for Amount {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.get().fmt(f)
    }
}

impl fmt::Debug for Amount {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// The most that the targets `desktop` and `mobile` may change a model by. Zero keeps a thing exact.
///
/// Distances are in the scene, after every node's scale, and in glTF's metres. For a thing under a
/// metre across they shrink with it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Bounds {
    /// How far a vertex may move, with all its morph targets applied. The default is 0.2 mm.
    pub position: Amount,
    /// How far the rounded and dropped keys of a clip may move any vertex, summed along its chain of
    /// nodes. The default is 1 mm.
    pub motion: Amount,
    /// How far a normal or a tangent may turn, in degrees. The default is 0.25.
    pub normal: Amount,
    /// How far a UV may move along each axis, as a share of its texture. The default is 1/16,384.
    pub uv: Amount,
    /// How far each channel of a vertex colour may change, as a share of itself. The default is 1/256.
    pub color: Amount,
    /// How far a joint's weight may change. The default is 1/512.
    pub weight: Amount,
}

impl Default for Bounds {
    fn default() -> Self {
        Self {
            position: Amount::of(0.0002),
            motion: Amount::of(0.001),
            normal: Amount::of(0.25),
            uv: Amount::of(1.0 / 16_384.0),
            color: Amount::of(1.0 / 256.0),
            weight: Amount::of(1.0 / 512.0),
        }
    }
}

impl Bounds {
    /// Meshes are still reordered, and keys that repeat their neighbours still go.
    pub const EXACT: Self = Self {
        position: Amount::ZERO,
        motion: Amount::ZERO,
        normal: Amount::ZERO,
        uv: Amount::ZERO,
        color: Amount::ZERO,
        weight: Amount::ZERO,
    };

    /// The names of the fields, as on command lines and in JSON.
    pub const NAMES: [&str; 6] = ["position", "motion", "normal", "uv", "color", "weight"];

    /// Sets the field with this name.
    ///
    /// # Errors
    ///
    /// If `name` is not one of [`NAMES`](Self::NAMES).
    pub fn set(&mut self, name: &str, bound: Amount) -> Result<(), Error> {
        let Self { position, motion, normal, uv, color, weight } = self;
        let mut fields = Self::NAMES.into_iter().zip([position, motion, normal, uv, color, weight]);
        let (_, field) =
            fields.find(|(own, _)| own.eq_ignore_ascii_case(name)).ok_or_else(|| {
                let names = Self::NAMES.join(", ");
                Error::Options(format!("there is no bound {name:?}; the bounds are {names}"))
            })?;
        *field = bound;
        Ok(())
    }
}
