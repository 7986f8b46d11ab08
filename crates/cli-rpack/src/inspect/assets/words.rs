//! How values are spelled in the report.

use std::collections::BTreeSet;
use std::fmt::Debug;

use lysa_cli_support::some_of;
use serde_json::Value;

/// `ClampToEdge` as `clamp_to_edge`.
pub fn variant_name(variant: impl Debug) -> String {
    let mut name = String::new();
    for letter in format!("{variant:?}").chars() {
        if letter.is_uppercase() && !name.is_empty() {
            name.push('_');
        }
        name.push(letter.to_ascii_lowercase());
    }
    name
}

/// Custom properties as JSON, or null if there are none. Text that is not JSON stays text.
pub fn extras(text: &str) -> Value {
    if text.is_empty() { Value::Null } else { text.parse().unwrap_or_else(|_| text.into()) }
}

/// The first few distinct names; the JSON has them all.
pub fn first_names<'a>(names: impl Iterator<Item = &'a str>) -> String {
    const SHOWN: usize = 4;
    let mut seen = BTreeSet::new();
    let names: Vec<&str> = names.filter(|name| seen.insert(*name)).collect();
    some_of(&names, SHOWN)
}

/// Rounded to three decimals, without trailing zeros or a negative zero.
pub fn numbers(values: &[f32]) -> String {
    let rounded = values
        .iter()
        .map(|&value| ((f64::from(value) * 1000.0).round() / 1000.0 + 0.0).to_string());
    rounded.collect::<Vec<_>>().join(" ")
}
