//! An image of floats, and its resampling.

use std::array;

use bcn_encode::srgb;
use lysa_pixels::{Error, Kind};
use rayon::prelude::*;

/// The greatest half float.
pub(super) const BRIGHTEST: f32 = 65_504.0;

pub(super) type Texel = [f32; 4];

/// RGBA, top row first. Every value is finite.
pub(crate) struct Picture {
    pub size: (u32, u32),
    pub values: Vec<f32>,
}

impl Picture {
    /// Decodes any image file. `is_srgb` says what the bytes of one that is not HDR mean.
    pub fn decode(file: &[u8], is_srgb: bool) -> Result<Self, Error> {
        if Kind::of(file).is_some_and(Kind::is_hdr) {
            let image = lysa_pixels::decode_hdr(file)?;
            let (size, mut values) = ((image.width, image.height), image.rgba);
            // One such value would spread to every texel that is averaged from it.
            for value in values.iter_mut().filter(|value| !value.is_finite()) {
                *value = if value.is_nan() { 0.0 } else { BRIGHTEST.copysign(*value) };
            }
            return Ok(Self { size, values });
        }
        let image = lysa_pixels::decode(file)?;
        let (width, height, mut values) = (image.width, image.height, Vec::new());
        let reserved = values.try_reserve_exact(image.rgba.len());
        reserved.map_err(|_| Error::OutOfMemory { width, height })?;
        values.extend(image.rgba.iter().enumerate().map(|(index, &byte)| {
            if is_srgb && index % 4 < 3 { srgb::to_linear(byte) } else { f32::from(byte) / 255.0 }
        }));
        Ok(Self { size: (width, height), values })
    }

    pub fn texels(&self) -> &[Texel] {
        self.values.as_chunks().0
    }

    /// The square of `side` texels at a place on the grid of such squares.
    pub fn cell(&self, (column, row): (u32, u32), side: u32) -> Self {
        let rows = self.texels().chunks(self.size.0 as usize).skip((row * side) as usize);
        let rows = rows.map(|row| &row[(column * side) as usize..][..side as usize]);
        let values = rows.take(side as usize).collect::<Vec<_>>().concat().into_flattened();
        Self { size: (side, side), values }
    }

    /// Each texel is the average of the area that it covers, so the total light stays the same.
    pub fn resized(&self, size: (u32, u32)) -> Self {
        let (source_width, width) = (self.size.0 as usize, size.0 as usize);
        let columns: Vec<Vec<_>> =
            (0..size.0).map(|x| cover(x, self.size.0, size.0).collect()).collect();
        let mut texels = vec![[0.0; 4]; width * size.1 as usize];
        texels.par_chunks_mut(width).enumerate().for_each(|(y, row)| {
            for (source_y, row_share) in cover(y as u32, self.size.1, size.1) {
                let source = &self.texels()[source_y * source_width..][..source_width];
                for (texel, columns) in row.iter_mut().zip(&columns) {
                    for &(x, share) in columns {
                        add(texel, source[x], row_share * share);
                    }
                }
            }
        });
        Self { size, values: texels.into_flattened() }
    }

    /// Values outside 0 to 1 are clipped.
    pub fn to_rgba8(&self, is_srgb: bool) -> Vec<u8> {
        self.texels().iter().flat_map(|&texel| to_bytes(texel, is_srgb)).collect()
    }
}

pub(super) fn to_bytes(texel: Texel, is_srgb: bool) -> [u8; 4] {
    array::from_fn(|channel| match texel[channel].clamp(0.0, 1.0) {
        value if is_srgb && channel < 3 => srgb::from_linear(value),
        value => (value * 255.0 + 0.5) as u8,
    })
}

pub(super) fn add(sum: &mut Texel, texel: Texel, share: f32) {
    *sum = array::from_fn(|channel| sum[channel] + texel[channel] * share);
}

/// The texels of a side of `from` under texel `index` of a side of `to`, each with its share.
fn cover(index: u32, from: u32, to: u32) -> impl Iterator<Item = (usize, f32)> {
    let (start, end) = (index * from, (index + 1) * from);
    (start / to..end.div_ceil(to)).map(move |source| {
        let overlap = end.min((source + 1) * to) - start.max(source * to);
        (source as usize, overlap as f32 / from as f32)
    })
}
