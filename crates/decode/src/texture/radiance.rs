//! Radiance files as half floats, which hold their 8 bits of precision and every device can filter.

use half::f16;
use lysa_pixels::{HdrReader, Info};
use lysa_texture_format::{Meaning, Shape, TextureFormat};

use super::flip;
use super::options::TextureOptions;
use super::stored::Texture;
use crate::image::restate;
use crate::{Error, ErrorKind, Result};

const FORMAT: TextureFormat = TextureFormat::RGBA16_FLOAT;

pub(super) fn read(file: &[u8], options: &TextureOptions) -> Result<Texture> {
    let reader = HdrReader::new(file).map_err(|error| restate(error, file))?;
    let Info { width, height, .. } = reader.info();
    let shape = Shape::flat(width, height);
    shape.check(FORMAT, 1).map_err(|fault| Error::new(ErrorKind::Limit, fault))?;
    let image = reader.decode().map_err(|error| restate(error, file))?;
    // A sun can be brighter than the largest half, and one infinity spreads through a whole frame.
    let half = |value: &f32| f16::from_f32(value.min(f16::MAX.to_f32())).to_le_bytes();
    let mut pixels = image.rgba.iter().map(half).collect::<Vec<_>>().into_flattened();
    if options.flip_vertically {
        flip::rows(&mut pixels, (width * FORMAT.block().bytes) as usize);
    }
    let mut meaning = Meaning::default();
    meaning.premultiplied = options.premultiply_alpha;
    meaning.flipped = options.flip_vertically;
    Ok(Texture::new(FORMAT, shape, meaning, [pixels.into()]))
}
