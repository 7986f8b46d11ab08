//! A whole mip level, whose faces, layers or slices follow one another.

use lysa_texture_format::{Shape, Texture};

use crate::decoder::Decoder;
use crate::error::Error;

/// One level as RGBA8. Its faces, layers or slices follow one another.
pub fn level_rgba8(texture: &Texture<'_>, level: usize) -> Result<Vec<u8>, Error> {
    let decoder = Decoder::of(texture.format()).ok_or(Error::NotRgba8(texture.format()))?;
    each_image(texture, level, |stored, width, height| decoder.rgba8(stored, width, height))
}

/// One level of a floating-point texture as RGBA, in the same order.
pub fn level_floats(texture: &Texture<'_>, level: usize) -> Result<Vec<f32>, Error> {
    let decoder = Decoder::of(texture.format()).ok_or(Error::NotFloats(texture.format()))?;
    each_image(texture, level, |stored, width, height| decoder.floats(stored, width, height))
}

fn each_image<T>(
    texture: &Texture<'_>,
    level: usize,
    decode: impl Fn(&[u8], u32, u32) -> Result<Vec<T>, Error>,
) -> Result<Vec<T>, Error> {
    let count = texture.levels().len();
    let stored = texture.levels().nth(level).ok_or(Error::NoSuchLevel { level, count })?;
    let Shape { width, height, .. } = texture.shape().at_level(level as u32);
    let image_len = Shape::flat(width, height).level_len(texture.format(), 0) as usize;
    let (first, others) = stored.split_at(image_len);
    let mut pixels = decode(first, width, height)?;
    pixels.reserve_exact(others.len() / image_len * pixels.len());
    for image in others.chunks(image_len) {
        pixels.append(&mut decode(image, width, height)?);
    }
    Ok(pixels)
}
