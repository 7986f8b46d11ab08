//! Telling a cooked image, which stands for its source, from a texture that someone made.

use lysa_vfs::AssetPath;

/// What a file's name says that it was before any cook.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Origin {
    Image,
    Container,
    Unknown,
}

impl Origin {
    pub fn of(path: &AssetPath) -> Self {
        let is_any = |kinds: &[&str]| kinds.iter().any(|kind| path.has_extension(kind));
        if is_any(&["png", "jpg", "jpeg", "webp", "tga", "hdr", "exr"]) {
            Self::Image
        } else if is_any(&["ktx2", "dds"]) {
            Self::Container
        } else {
            Self::Unknown
        }
    }
}

pub(crate) fn is_ktx2(file: &[u8]) -> bool {
    file.starts_with(b"\xABKTX")
}

/// Whether `file` is KTX2 under a name that does not say so.
#[cfg(any(feature = "bundle", feature = "fbx", feature = "links"))]
pub(crate) fn is_disguised(file: &[u8], path: &AssetPath) -> bool {
    is_ktx2(file) && Origin::of(path) != Origin::Container
}
