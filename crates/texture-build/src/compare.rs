//! What compression did to a texture's top level, gathered a band at a time.

use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use bcn_encode::{Channels, Error, Resizer, SquaredError};
use lysa_texture_format::TextureFormat;

use crate::codec::decoder;
use crate::image::PlannedImage;
use crate::memory::{lock, rgba_len};
use crate::source::Stop;

/// How near a texture's top level is to what the encoder was given.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Fidelity {
    /// In decibels. Infinite if nothing was lost. For HDR it is that of the bit patterns of half
    /// floats, which are nearly logarithms.
    pub psnr: f64,
    /// Those that `psnr` covers: what the format stores, less an alpha that is 255 throughout.
    pub channels: Channels,
    /// The greatest change of a stored channel, not counting the colour of invisible texels. For
    /// HDR it is that of the picture in sRGB, clipped at 1.
    pub worst_error: u8,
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

    pub(crate) fn size_for((width, height): (u32, u32)) -> (u32, u32) {
        let longest = width.max(height).max(Self::MAX_SIDE);
        let shrink = |side: u32| (side * Self::MAX_SIDE / longest).max(1);
        (shrink(width), shrink(height))
    }
}

pub(crate) struct Comparer<'a> {
    image: &'a PlannedImage,
    preview_size: (u32, u32),
    /// Makes rows as narrow as the previews. Their number is cut once all are there.
    narrower: Option<Resizer>,
    tally: Mutex<Tally>,
}

#[derive(Default)]
struct Tally {
    error: SquaredError,
    worst: [u8; 4],
    is_translucent: bool,
    /// Before and after.
    narrow: [Vec<u8>; 2],
}

impl<'a> Comparer<'a> {
    pub fn new(image: &'a PlannedImage, with_previews: bool) -> Result<Self, Error> {
        let size = (image.width, image.height);
        let preview_size = Preview::size_for(size);
        let (mut tally, mut narrower) = (Tally::default(), None);
        if with_previews {
            let narrow_size = (preview_size.0, size.1);
            tally.narrow = [(); 2].map(|()| vec![0; rgba_len(narrow_size)]);
            narrower = Some(Resizer::new(image.recipe.filter(), size, narrow_size)?);
        }
        Ok(Self { image, preview_size, narrower, tally: Mutex::new(tally) })
    }

    /// Takes some `rows` of the top level and their blocks. `after` is room for as many pixels.
    pub fn add(
        &self,
        rows: Range<u32>,
        before: &[u8],
        blocks: &[u8],
        after: &mut [u8],
    ) -> Result<(), Stop> {
        let image = self.image;
        let decoded =
            decoder(image.format).rgba8_into(blocks, image.width, rows.len() as u32, after);
        decoded.map_err(Stop::codec)?;
        let narrow_len = rgba_len((self.preview_size.0, 1));
        let narrow = [before, &*after].map(|pixels| {
            let mut narrow = Vec::new();
            if let Some(narrower) = &self.narrower {
                narrow.resize(narrow_len * rows.len(), 0);
                narrower.resize_rows(pixels, rows.clone(), &mut narrow);
            }
            narrow
        });

        let has_holes =
            matches!(image.format, TextureFormat::BC1_RGBA | TextureFormat::BC1_RGBA_SRGB);
        let hides_colour = image.recipe.alpha.is_transparency();
        let (mut worst, mut least_alpha) = ([0; 4], u8::MAX);
        for (before, after) in before.as_chunks::<4>().0.iter().zip(after.as_chunks_mut::<4>().0) {
            if has_holes && after[3] == 0 {
                // A hole in BC1 has no colour to compare.
                after[..3].copy_from_slice(&before[..3]);
            }
            let first = if hides_colour && before[3] == 0 { 3 } else { 0 };
            (first..4).for_each(|i| worst[i] = before[i].abs_diff(after[i]).max(worst[i]));
            least_alpha = least_alpha.min(before[3]);
        }
        let error = SquaredError::between(before, after);

        let mut tally = lock(&self.tally);
        tally.error += error;
        tally.worst = std::array::from_fn(|channel| worst[channel].max(tally.worst[channel]));
        tally.is_translucent |= least_alpha < u8::MAX;
        for (all, part) in tally.narrow.iter_mut().zip(narrow).filter(|(all, _)| !all.is_empty()) {
            all[narrow_len * rows.start as usize..][..part.len()].copy_from_slice(&part);
        }
        Ok(())
    }

    pub fn finish(self) -> Result<(Fidelity, Option<Comparison>), Error> {
        let Self { image, preview_size: (width, height), narrower, tally } = self;
        let tally = tally.into_inner().unwrap_or_else(PoisonError::into_inner);
        let (channels, count) =
            match ['g', 'b', 'a'].map(|channel| image.format.has_channel(channel)) {
                [false, ..] => (Channels::R, 1),
                [_, false, _] => (Channels::Rg, 2),
                [.., true] if tally.is_translucent => (Channels::Rgba, 4),
                _ => (Channels::Rgb, 3),
            };
        let psnr = tally.error.psnr(channels);
        let worst_error = tally.worst.into_iter().take(count).fold(0, u8::max);
        let preview = |narrow: &[u8]| {
            let mut rgba = vec![0; rgba_len((width, height))];
            let filter = image.recipe.filter();
            filter.resize_into(narrow, (width, image.height), &mut rgba, (width, height))?;
            Ok::<_, Error>(Preview { width, height, rgba })
        };
        let [before, after] = &tally.narrow;
        let comparison = match narrower {
            Some(_) => Some(Comparison { psnr, before: preview(before)?, after: preview(after)? }),
            None => None,
        };
        Ok((Fidelity { psnr, channels, worst_error }, comparison))
    }
}
