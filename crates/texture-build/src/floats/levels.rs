//! The mip chain of one HDR image.

use std::time::Duration;

use bcn_encode::Quality;
use lysa_texture_format::Shape;
use rayon::prelude::*;

use super::compare::compare;
use super::picture::{BRIGHTEST, Picture};
use super::store;
use crate::codec::{Progress, stored_len};
use crate::encoding::HdrEncoding;
use crate::hooks::{Hooks, ImageStats};
use crate::source::Stop;

/// What one thread encodes between two looks at whether to go on.
const BAND_PIXELS: u32 = 1 << 15;

/// How each image of a texture is stored.
pub(crate) struct Chain<'a> {
    pub encoding: HdrEncoding,
    pub quality: Quality,
    pub shape: Shape,
    pub hooks: Hooks<'a>,
    pub progress: &'a Progress<'a>,
}

impl Chain<'_> {
    /// Adds the image's part to the end of each level.
    pub fn append(&self, mut picture: Picture, levels: &mut [Vec<u8>]) -> Result<ImageStats, Stop> {
        let format = self.encoding.format();
        // Averaging leaves an opaque texel a little short of 1.
        let is_translucent = picture.texels().iter().any(|texel| texel[3] < 0.999);
        let mut stats = ImageStats {
            bytes: 0,
            time: Duration::ZERO,
            cached: false,
            lost_alpha: is_translucent && !format.has_channel('a'),
            clipped: picture.values.iter().any(|&value| value > BRIGHTEST),
            fidelity: None,
            comparison: None,
        };
        for (number, level) in (0..).zip(levels) {
            let Shape { width, height, .. } = self.shape.at_level(number);
            if picture.size != (width, height) {
                picture = picture.resized((width, height));
            }
            let start = level.len();
            level.resize(start + stored_len(format, picture.size), 0);
            self.encode(&picture, &mut level[start..])?;
            if number == 0 && (self.hooks.measure || self.hooks.compare) {
                let (fidelity, comparison) = compare(&picture, format, &level[start..])?;
                stats.fidelity = Some(fidelity);
                stats.comparison = Some(comparison).filter(|_| self.hooks.compare);
            }
        }
        Ok(stats)
    }

    fn encode(&self, picture: &Picture, stored: &mut [u8]) -> Result<(), Stop> {
        let (format, width) = (self.encoding.format(), picture.size.0);
        let rows = (BAND_PIXELS / width).next_multiple_of(format.block().height);
        let bands = picture.texels().par_chunks((rows * width) as usize);
        let outputs = stored.par_chunks_mut(stored_len(format, (width, rows)));
        bands.zip(outputs).try_for_each(|(texels, stored)| {
            store::encode(self.encoding, self.quality, texels, width, stored)?;
            let blocks = stored.len() / format.block().bytes as usize;
            (self.progress)(blocks).continue_value().ok_or(Stop::Cancelled)
        })
    }
}
