//! What a cache must know of the converter itself.

/// A digest of the files and warnings that probe models give, which between them use every feature
/// and target. A test computes it again, so the output cannot change while this stays.
pub const OUTPUT_DIGEST: &str = "8405482cc93e5524";

/// Differs between any two builds that could convert one input to different bytes. A cache of whole
/// conversions needs it in its keys, beside the sources and the [`Options`](crate::Options).
pub fn output_version() -> String {
    let (recipes, encoder) = (crate::texture::RECIPE_VERSION, bcn_encode::ENCODER_VERSION);
    format!("{}+{OUTPUT_DIGEST}.{recipes}.{encoder}", env!("CARGO_PKG_VERSION"))
}
