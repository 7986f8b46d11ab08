//! What a build tool can plug into, or ask of, the texture pipeline.

use std::fmt;

use bcn_encode::{Channels, Decoder, Error, Level};

use super::buffers::rgba_len;
use super::{Alpha, PlannedImage};

/// Keeps finished textures between conversions. Its methods are called from worker threads.
///
/// A cache cannot fail a conversion: it answers `None` for what it cannot read, and drops what it
/// cannot store. An entry carries its own checksum, so a damaged one is only a miss.
pub trait TextureCache: Sync {
    /// The bytes last stored under `key`.
    fn get(&self, key: &CacheKey) -> Option<Vec<u8>>;

    /// Stores `entry` under `key`.
    fn put(&self, key: &CacheKey, entry: &[u8]);
}

/// A hash of all that decides a texture's bytes: source content, settings and encoder version.
///
/// It displays as 64 hexadecimal digits, which suit a file name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct CacheKey(pub(super) [u8; 32]);

impl CacheKey {
    /// The hash itself.
    pub fn as_bytes(&self) -> &[u8; 32] {
        &self.0
    }
}

impl fmt::Display for CacheKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|byte| write!(f, "{byte:02x}"))
    }
}

/// The `length` bytes of blocks under `key`, if the cache has them undamaged.
pub(super) fn fetch(cache: &dyn TextureCache, key: &CacheKey, length: usize) -> Option<Vec<u8>> {
    let mut entry = cache.get(key)?;
    let (blocks, checksum) = entry.split_at_checked(length)?;
    if blake3::keyed_hash(&key.0, blocks) != *checksum {
        return None;
    }
    entry.truncate(length);
    Some(entry)
}

pub(super) fn store(cache: &dyn TextureCache, key: &CacheKey, blocks: &mut Vec<u8>) {
    let (length, checksum) = (blocks.len(), blake3::keyed_hash(&key.0, blocks));
    blocks.reserve_exact(blake3::OUT_LEN);
    blocks.extend(checksum.as_bytes());
    cache.put(key, blocks);
    blocks.truncate(length);
}

/// A texture's top level, before and after block compression.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Comparison {
    /// In decibels, over RGB, and alpha where it matters. Infinite if nothing was lost.
    pub psnr: f64,
    /// What the encoder was given.
    pub before: Preview,
    /// What a GPU decodes.
    pub after: Preview,
}

impl Comparison {
    /// `blocks` starts with the encoded `top`.
    pub(super) fn new(image: &PlannedImage, top: Level<'_>, blocks: &[u8]) -> Result<Self, Error> {
        let blocks = &blocks[..image.blocks.encoded_len(top.width, top.height)];
        let decoded = Decoder::new(image.blocks).decode(blocks, top.width, top.height)?;
        let opaque = image.recipe.alpha() == Alpha::Opaque;
        let channels = if opaque { Channels::Rgb } else { Channels::Rgba };
        Ok(Self {
            psnr: bcn_encode::psnr(top.rgba, &decoded, channels).unwrap_or_default(),
            before: Preview::new(image, top.rgba)?,
            after: Preview::new(image, &decoded)?,
        })
    }
}

/// A picture of at most [`Preview::MAX_SIDE`] pixels a side.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Preview {
    /// The width in pixels.
    pub width: u32,
    /// The height in pixels.
    pub height: u32,
    /// Four bytes a pixel, top row first.
    pub rgba: Vec<u8>,
}

impl Preview {
    /// The longest side that a preview has.
    pub const MAX_SIDE: u32 = 128;

    fn new(image: &PlannedImage, full: &[u8]) -> Result<Self, Error> {
        let size = (image.width, image.height);
        let longest = size.0.max(size.1);
        if longest <= Self::MAX_SIDE {
            return Ok(Self { width: size.0, height: size.1, rgba: full.to_vec() });
        }
        let [width, height] = [size.0, size.1].map(|side| (side * Self::MAX_SIDE / longest).max(1));
        let mut rgba = vec![0; rgba_len(width, height)];
        image.recipe.filter().resize_into(full, size, &mut rgba, (width, height))?;
        Ok(Self { width, height, rgba })
    }
}
