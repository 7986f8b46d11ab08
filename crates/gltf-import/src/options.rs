//! What a caller can choose.

/// What to read from a file.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// The name of the scene to read or, if no scene has that name, its index. Without it, the
    /// default scene is read, else the first, else every node.
    pub scene: Option<String>,
    /// Takes a texture's WebP or KTX2 image even if it has a PNG or JPEG fallback, as viewers do.
    pub prefer_extension_images: bool,
}
