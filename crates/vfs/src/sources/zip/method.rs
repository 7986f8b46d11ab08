//! The ways in which a zip compresses an entry.

use std::io::{self, BufRead};

use rawzip::{CompressionMethod, ZipFileHeaderRecord};

use crate::sequential::Decoder;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Method {
    Store,
    Deflate,
    /// Windows Explorer writes this for large files.
    Deflate64,
    #[cfg(feature = "zip-bzip2")]
    Bzip2,
    #[cfg(feature = "zip-lzma")]
    Lzma,
    #[cfg(feature = "zip-lzma")]
    Xz,
    #[cfg(feature = "zip-ppmd")]
    Ppmd,
    #[cfg(feature = "zstd")]
    Zstandard,
}

impl Method {
    /// The error says why the entry cannot be read.
    pub fn of(record: &ZipFileHeaderRecord<'_>) -> Result<Self, Box<str>> {
        match record.compression_method() {
            _ if record.flags().is_encrypted() => Err("it is encrypted".into()),
            _ if record.mode().is_symlink() => Err("it is a symbolic link".into()),
            CompressionMethod::STORE => Ok(Self::Store),
            CompressionMethod::DEFLATE => Ok(Self::Deflate),
            CompressionMethod::DEFLATE64 => Ok(Self::Deflate64),
            #[cfg(feature = "zip-bzip2")]
            CompressionMethod::BZIP2 => Ok(Self::Bzip2),
            #[cfg(feature = "zip-lzma")]
            CompressionMethod::LZMA => Ok(Self::Lzma),
            #[cfg(feature = "zip-lzma")]
            CompressionMethod::XZ => Ok(Self::Xz),
            #[cfg(feature = "zip-ppmd")]
            CompressionMethod::PPMD => Ok(Self::Ppmd),
            #[cfg(feature = "zstd")]
            CompressionMethod::ZSTD | CompressionMethod::ZSTD_DEPRECATED => Ok(Self::Zstandard),
            other => Err(not_built_in(other).into()),
        }
    }

    /// The most bytes that one stored byte can stand for.
    pub fn max_ratio(self) -> u64 {
        match self {
            Self::Store => 1,
            // 258 bytes in 2 bits.
            Self::Deflate => 1032,
            // 65,538 bytes in 18 bits.
            Self::Deflate64 => 29_128,
            // A block of 900,000 bytes, each five of them a run of 259, in no fewer than 20.
            #[cfg(feature = "zip-bzip2")]
            Self::Bzip2 => 2_331_000,
            // 273 bytes in 14 choices, each of which costs over a fiftieth of a bit.
            #[cfg(feature = "zip-lzma")]
            Self::Lzma | Self::Xz => 7800,
            // No byte is surer than 16,383 in 16,384.
            #[cfg(feature = "zip-ppmd")]
            Self::Ppmd => 91_000,
            #[cfg(feature = "zstd")]
            Self::Zstandard => lysa_frames::zstd::max_content_len(1),
        }
    }

    /// Reads the `len` bytes that `stored` stands for.
    #[cfg_attr(not(feature = "zip-lzma"), expect(unused_variables, reason = "only LZMA needs it"))]
    pub fn decoder(self, stored: impl BufRead + Send + 'static, len: u64) -> io::Result<Decoder> {
        Ok(match self {
            Self::Store => Box::new(stored),
            Self::Deflate => Box::new(flate2::bufread::DeflateDecoder::new(stored)),
            Self::Deflate64 => Box::new(deflate64::Deflate64Decoder::with_buffer(stored)),
            #[cfg(feature = "zip-bzip2")]
            Self::Bzip2 => Box::new(bzip2::bufread::MultiBzDecoder::new(stored)),
            #[cfg(feature = "zip-lzma")]
            Self::Lzma => lzma(stored, len)?,
            #[cfg(feature = "zip-lzma")]
            Self::Xz => Box::new(lzma_rust2::XzReader::new(stored, true)),
            #[cfg(feature = "zip-ppmd")]
            Self::Ppmd => ppmd(stored)?,
            #[cfg(feature = "zstd")]
            Self::Zstandard => Box::new(lysa_frames::zstd::Stream::new(stored)),
        })
    }
}

fn not_built_in(method: CompressionMethod) -> String {
    let feature = match method {
        CompressionMethod::BZIP2 => "zip-bzip2",
        CompressionMethod::LZMA | CompressionMethod::XZ => "zip-lzma",
        CompressionMethod::PPMD => "zip-ppmd",
        CompressionMethod::ZSTD | CompressionMethod::ZSTD_DEPRECATED => "zstd",
        _ => return format!("it uses method {method}, which is not read; zip it with Deflate"),
    };
    format!("it uses method {method}; zip it with Deflate, or turn on lysa-vfs's {feature} feature")
}

/// The encoder's version and the length of its properties come first. An end marker is optional.
#[cfg(feature = "zip-lzma")]
fn lzma(mut stored: impl BufRead + Send + 'static, len: u64) -> io::Result<Decoder> {
    let mut header = [0; 9];
    stored.read_exact(&mut header)?;
    let [_, _, 5, 0, properties, window @ ..] = header else {
        return Err(crate::error::invalid_data("its LZMA header is damaged"));
    };
    let window = u32::from_le_bytes(window);
    Ok(Box::new(lzma_rust2::LzmaReader::new_with_props(stored, len, properties, window, None)?))
}

/// Two bytes come first, with the model's order, its size in MiB, and what happens when it is full.
#[cfg(feature = "zip-ppmd")]
fn ppmd(mut stored: impl BufRead + Send + 'static) -> io::Result<Decoder> {
    let mut header = [0; 2];
    stored.read_exact(&mut header)?;
    let bits = u32::from(u16::from_le_bytes(header));
    let (order, mebibytes) = ((bits & 0xF) + 1, (bits >> 4 & 0xFF) + 1);
    match ppmd_rust::Ppmd8Decoder::new(stored, order, mebibytes << 20, (bits >> 12).into()) {
        Ok(decoder) => Ok(Box::new(decoder)),
        Err(error) => Err(crate::error::invalid_data(format!("its PPMd cannot be read: {error}"))),
    }
}
