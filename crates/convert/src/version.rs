//! What a cache must know of the converter itself.

/// A digest of the files and warnings that probe models give, which between them use every feature
/// and target. A test computes it again, so the output cannot change while this stays.
pub const OUTPUT_DIGEST: &str = "064dccf1cb814cb6";

/// Differs between any two builds that could convert one input to different bytes. A cache of whole
/// conversions needs it in its keys, beside the sources and the [`Options`](crate::Options).
pub fn output_version() -> String {
    use lysa_texture_build::{MILD_RDO, OUTPUT_DIGEST as TEXTURES};

    // The default lambda is not among the options, which leave it as `None`.
    format!("{}+{OUTPUT_DIGEST}.{TEXTURES}.{MILD_RDO}", env!("CARGO_PKG_VERSION"))
}
