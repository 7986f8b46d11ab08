//! Numbers as sprite packers spell them.

use serde::Deserialize;

use crate::json;

/// A number, which Aseprite and TexturePacker write in quotes in some fields, and there perhaps
/// with a decimal comma.
#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "json::Value")]
pub(super) struct Number(pub f64);

impl TryFrom<json::Value> for Number {
    type Error = String;

    fn try_from(value: json::Value) -> Result<Self, String> {
        let number =
            value.as_f64().or_else(|| value.as_str()?.trim().replace(',', ".").parse().ok());
        number
            .filter(|number| number.is_finite())
            .map(Self)
            .ok_or_else(|| format!("{value} is not a number"))
    }
}

/// A whole number, however it is spelled.
#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "Number", bound = "T: TryFrom<i64>")]
pub(super) struct Pixels<T>(pub T);

impl<T: TryFrom<i64>> TryFrom<Number> for Pixels<T> {
    type Error = String;

    fn try_from(Number(number): Number) -> Result<Self, String> {
        let whole = T::try_from(number as i64).ok().filter(|_| number.fract() == 0.0);
        whole.map(Self).ok_or_else(|| format!("{number} is not a possible number of pixels"))
    }
}
