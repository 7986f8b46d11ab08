//! The fast way to make an opaque image: a band of rows at a time, while it is still in the cache.
//!
//! A thread decodes a band, passes the decoder on, and then encodes the band at levels 0 and 1. So
//! decoding overlaps encoding even within one image, and only a sixteenth of its pixels, level 2,
//! is ever held whole. The bytes are the same as from the whole image, because sides are multiples
//! of 4 and so neither a block nor a 2x2 average crosses a band's edge.

use std::iter::Zip;
use std::slice::ChunksMut;
use std::sync::Mutex;

use lysa_pixels::Reader;
use rayon::Scope;

use super::bake::Bake;
use super::buffers::{Pixels, fit, lock, rgba_len};
use super::job::{Job, Stop};
use super::{Alpha, Recipe};

/// A band and its half-size copy fit in a core's own cache.
const BAND_PIXELS: u32 = 1 << 17;

impl Job<'_, '_> {
    /// Transparency and resampling look across a band's edge, so they need the whole image.
    pub fn streamable_source(&self) -> Option<usize> {
        let image = self.image;
        match image.recipe {
            _ if image.source_size != (image.width, image.height) => None,
            Recipe::Color { source, alpha: Alpha::Opaque, .. }
            | Recipe::Data { source }
            | Recipe::Normal { source } => Some(source),
            _ => None,
        }
    }

    pub fn stream(
        &self,
        source: usize,
        blocks: &mut [u8],
        pixels: &mut Pixels,
    ) -> Result<(), Stop> {
        let (image, format) = (self.image, self.image.blocks);
        let (width, height) = (image.width, image.height);
        let file = self.fetch(source)?;
        let reader = self.open(source, &file)?;
        let (level_0, rest) = blocks.split_at_mut(format.encoded_len(width, height));
        let (level_1, rest) = rest.split_at_mut(format.encoded_len(width / 2, height / 2));
        fit(&mut pixels.top, rgba_len(width / 4, height / 4))?;

        let rows = (BAND_PIXELS / width).next_multiple_of(8);
        let bands = level_0
            .chunks_mut(format.encoded_len(width, rows))
            .zip(level_1.chunks_mut(format.encoded_len(width / 2, rows / 2)))
            .zip(pixels.top.chunks_mut(rgba_len(width / 4, rows / 4)));
        let bake = image.recipe.bake(reader.info());
        let stream = Stream { job: self, source, bake, failure: Mutex::new(None) };
        rayon::scope(|scope| stream.next_band(scope, reader, bands));
        if let Some(stop) = lock(&stream.failure).take() {
            return Err(stop);
        }

        let levels =
            pixels.chain.build(image.recipe.filter(), &pixels.top, width / 4, height / 4)?;
        self.encode_levels(&levels[..image.mip_levels as usize - 2], rest)
    }
}

/// A band's share of the blocks of levels 0 and 1, and of the pixels of level 2.
type Band<'a> = ((&'a mut [u8], &'a mut [u8]), &'a mut [u8]);
type Bands<'a> = Zip<Zip<ChunksMut<'a, u8>, ChunksMut<'a, u8>>, ChunksMut<'a, u8>>;

struct Stream<'a, 'source> {
    job: &'a Job<'a, 'source>,
    source: usize,
    bake: Bake,
    failure: Mutex<Option<Stop>>,
}

impl Stream<'_, '_> {
    fn next_band<'s>(&'s self, scope: &Scope<'s>, mut reader: Reader<'s>, mut bands: Bands<'s>) {
        let Some(band) = bands.next().filter(|_| lock(&self.failure).is_none()) else { return };
        let mut scratch = lock(self.job.spare_bands).pop().unwrap_or_default();
        let level_2_len = band.1.len();
        scratch.resize(scratch.len().max((16 + 4) * level_2_len), 0);
        let (full, half) = scratch.split_at_mut(16 * level_2_len);

        let done = match reader.read_rows(full) {
            Ok(()) => {
                scope.spawn(move |scope| self.next_band(scope, reader, bands));
                self.encode(full, &mut half[..4 * level_2_len], band).map_err(Stop::from)
            }
            Err(cause) => Err(Stop::at(self.source, cause)),
        };
        if let Err(stop) = done {
            lock(&self.failure).get_or_insert(stop);
        }
        lock(self.job.spare_bands).push(scratch);
    }

    fn encode(
        &self,
        full: &mut [u8],
        half: &mut [u8],
        ((blocks_0, blocks_1), quarter): Band<'_>,
    ) -> Result<(), bcn_encode::Error> {
        let (encoder, filter) = (self.job.encoder(), self.job.image.recipe.filter());
        let width = self.job.image.width;
        let rows = (full.len() / rgba_len(width, 1)) as u32;
        self.bake.apply(full);
        filter.resize_into(full, (width, rows), half, (width / 2, rows / 2))?;
        filter.resize_into(half, (width / 2, rows / 2), quarter, (width / 4, rows / 4))?;
        encoder.encode_into(full, width, rows, blocks_0)?;
        encoder.encode_into(half, width / 2, rows / 2, blocks_1)
    }
}
