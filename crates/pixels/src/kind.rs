//! Telling files apart by their first bytes.

use std::fmt;

/// An image file format.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Kind {
    /// PNG of any colour type and depth. An animation gives its still image.
    Png,
    /// JPEG with 8-bit samples: baseline or progressive, and grey, colour or CMYK.
    Jpeg,
    /// WebP, with the feature `webp`. An animation gives its first frame.
    WebP,
    /// TGA, with the feature `tga`.
    Tga,
    /// BMP, with the feature `bmp`.
    Bmp,
    /// GIF, with the feature `gif`. An animation gives its first frame.
    Gif,
    /// KTX2: Basis Universal and ASTC with the feature `basis`, and plain or BCn with `textures`.
    Ktx2,
    /// DDS, with the feature `textures`.
    Dds,
    /// Radiance RGBE, with the feature `hdr`.
    Radiance,
    /// OpenEXR, with the feature `exr`.
    OpenExr,
}

impl Kind {
    /// The format that `file` starts like, whether or not its feature is on.
    pub fn of(file: &[u8]) -> Option<Self> {
        Some(match file {
            [0x89, b'P', b'N', b'G', ..] => Self::Png,
            [0xff, 0xd8, 0xff, ..] => Self::Jpeg,
            [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P', ..] => Self::WebP,
            _ if file.starts_with(b"\xabKTX 20\xbb") => Self::Ktx2,
            [b'G', b'I', b'F', b'8', ..] => Self::Gif,
            // Text may start with these letters too, but has no zeros in the length of the header.
            [b'B', b'M', ..] if matches!(file.get(15..18), None | Some([0, 0, 0])) => Self::Bmp,
            [b'D', b'D', b'S', b' ', ..] => Self::Dds,
            _ if file.starts_with(b"#?RADIANCE") || file.starts_with(b"#?RGBE") => Self::Radiance,
            [b'v', b'/', b'1', 1, ..] => Self::OpenExr,
            // TGA has no signature, but few files have its palette flag, type and depth by chance.
            [_, 0 | 1, 1..=3 | 9..=11, ..]
                if matches!(file.get(16), Some(8 | 15 | 16 | 24 | 32)) =>
            {
                Self::Tga
            }
            _ => return None,
        })
    }

    /// Whether its values may exceed 1, so that it is read as floats and never as RGBA8.
    pub fn is_hdr(self) -> bool {
        matches!(self, Self::Radiance | Self::OpenExr)
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Png => "PNG",
            Self::Jpeg => "JPEG",
            Self::WebP => "WebP",
            Self::Tga => "TGA",
            Self::Bmp => "BMP",
            Self::Gif => "GIF",
            Self::Ktx2 => "KTX2",
            Self::Dds => "DDS",
            Self::Radiance => "Radiance",
            Self::OpenExr => "OpenEXR",
        })
    }
}

/// Completes "it is ..." for a file that cannot be read.
pub(crate) fn describe(file: &[u8]) -> &'static str {
    macro_rules! resave {
        ($what:literal) => {
            concat!($what, " file, which is not supported here; save it as PNG or JPEG")
        };
    }
    const SIGNATURES: [(&[u8], &str); 4] = [
        (b"version https://git-lfs", "a Git LFS pointer, not the image; run `git lfs pull`"),
        (b"II*\0", resave!("a TIFF")),
        (b"MM\0*", resave!("a TIFF")),
        (b"8BPS", resave!("a Photoshop")),
    ];
    match Kind::of(file) {
        Some(Kind::WebP) => resave!("a WebP"),
        Some(Kind::Tga) => resave!("a TGA"),
        Some(Kind::Bmp) => resave!("a BMP"),
        Some(Kind::Gif) => resave!("a GIF"),
        Some(Kind::Ktx2) => resave!("a KTX2"),
        Some(Kind::Dds) => resave!("a DDS"),
        Some(Kind::Radiance) => resave!("a Radiance HDR"),
        Some(Kind::OpenExr) => resave!("an OpenEXR"),
        _ if file.is_empty() => "empty",
        _ if file.get(4..11) == Some(b"ftypavi") => resave!("an AVIF"),
        _ => SIGNATURES
            .iter()
            .find(|(signature, _)| file.starts_with(signature))
            .map_or("not an image in any known format", |(_, what)| what),
    }
}
