//! One band's way down the largest levels.

use std::mem::swap;
use std::ops::Range;
use std::sync::Mutex;

use bcn_encode::Resizer;
use bcn_encode::transparency::{Coverage, bleed};

use super::bands::{Band, Job};
use super::strip::Strips;
use crate::codec::stored_len;
use crate::compare::Comparer;
use crate::memory::{lock, rgba_len};
use crate::recipe::Alpha;
use crate::source::Stop;

/// Bands reach down to this level, which is held whole.
pub(super) const LAST_BANDED: usize = 2;
/// A band and its half-size copy fit in a core's own cache.
pub(super) const BAND_PIXELS: u32 = 1 << 17;
/// Overlapping bands share up to a dozen rows, which must stay a small part of the work.
const LEAST_OVERLAPPING_ROWS: u32 = 64;

/// What is to be done with the top level.
#[derive(Clone, Copy)]
pub(crate) struct Pass<'a> {
    /// If not, its blocks are there already.
    pub encodes: bool,
    pub comparer: Option<&'a Comparer<'a>>,
}

/// What the bands saw of the top level.
#[derive(Clone, Copy, Default)]
pub(crate) struct Seen {
    pub coverage: Coverage,
    pub lost_alpha: bool,
}

/// Where a level's rows go.
pub(super) enum Sink<'a> {
    Blocks(&'a mut [u8]),
    Pixels(&'a mut [u8]),
}

/// A band's part of one level.
pub(super) struct Share<'a> {
    /// The rows that go to `sink`.
    own: Range<u32>,
    /// Those, and the rows around them that filters look at.
    made: Range<u32>,
    sink: Sink<'a>,
}

pub(super) struct Levels<'a, 'source> {
    job: &'a Job<'a, 'source>,
    pass: Pass<'a>,
    /// The first makes level 1.
    halvers: Vec<Resizer>,
    band_rows: u32,
    seen: Mutex<Seen>,
}

impl<'a, 'source> Levels<'a, 'source> {
    pub fn new(job: &'a Job<'a, 'source>, pass: Pass<'a>, count: usize) -> Result<Self, Stop> {
        let image = job.image;
        let halver = |level| {
            Resizer::new(
                image.recipe.filter(),
                image.level_size(level - 1),
                image.level_size(level),
            )
        };
        let halvers = (1..count as u32).map(halver).collect::<Result<_, _>>()?;
        let overlaps = image.recipe.alpha.is_transparency()
            || image.source_size != (image.width, image.height)
            || !image.height.is_multiple_of(1 << LAST_BANDED);
        let rows =
            (BAND_PIXELS / image.width).max(if overlaps { LEAST_OVERLAPPING_ROWS } else { 1 });
        // Each step is the height of a block times a power of two, so the greatest suits them all.
        let step = |level| image.codec.independent_rows(image.level_size(level).0) << level;
        let steps = (0..LAST_BANDED as u32).map(step);
        let band_rows =
            rows.next_multiple_of(steps.fold(image.format.block().height << LAST_BANDED, u32::max));
        Ok(Self { job, pass, halvers, band_rows, seen: Mutex::default() })
    }

    /// Cuts each level's sink into bands.
    pub fn bands<'out>(&self, mut sinks: Vec<Sink<'out>>) -> Vec<Band<Vec<Share<'out>>>> {
        let starts = (0..self.job.image.height).step_by(self.band_rows as usize);
        let band = |start: u32| {
            let shares =
                (0..).zip(&mut sinks).map_while(|(level, sink)| self.share(start, level, sink));
            let mut shares: Vec<_> = shares.collect();
            for level in (0..shares.len()).rev() {
                let mut made = shares[level].own.clone();
                if let Some(below) = shares.get(level + 1) {
                    let above = self.halvers[level].source_rows(below.made.clone());
                    made = made.start.min(above.start)..made.end.max(above.end);
                }
                let (margin, height) =
                    (self.bleeds(level).into(), self.job.image.level_size(level as u32).1);
                shares[level].made =
                    made.start.saturating_sub(margin)..height.min(made.end + margin);
            }
            (shares[0].made.clone(), shares)
        };
        starts.map(band).collect()
    }

    /// Takes the part of the band at `start` off the front of `sink`. The last band may have none.
    fn share<'out>(&self, start: u32, level: u32, sink: &mut Sink<'out>) -> Option<Share<'out>> {
        let (width, height) = self.job.image.level_size(level);
        let own = start >> level..height.min((start + self.band_rows) >> level);
        let size = Some((width, own.len() as u32)).filter(|_| !own.is_empty())?;
        let sink = match sink {
            Sink::Blocks(rest) => {
                Sink::Blocks(rest.split_off_mut(..stored_len(self.job.image.format, size))?)
            }
            Sink::Pixels(rest) => Sink::Pixels(rest.split_off_mut(..rgba_len(size))?),
        };
        Some(Share { made: own.clone(), own, sink })
    }

    /// A blended top level is left as it is. The held level is bled whole, which saves overlap.
    fn bleeds(&self, level: usize) -> bool {
        let alpha = self.job.image.recipe.alpha;
        if level == 0 { alpha.is_mask() } else { level < LAST_BANDED && alpha.is_transparency() }
    }

    /// The first strip holds the band's rows of the top level.
    pub fn run(&self, shares: Vec<Share<'_>>, strips: &mut Strips) -> Result<(), Stop> {
        let (Job { image, progress, .. }, Strips { inputs: [strip, ..], spare }) =
            (self.job, strips);
        // With few bands, they alone would leave threads idle.
        let parallel =
            image.height.div_ceil(self.band_rows) < 2 * rayon::current_num_threads() as u32;
        for (level, Share { own, made, sink }) in shares.into_iter().enumerate() {
            let width = image.level_size(level as u32).0;
            if level > 0 {
                spare.resize_from(strip, &self.halvers[level - 1], width, made);
                swap(strip, spare);
            }
            if self.bleeds(level) {
                bleed(strip.all_mut(), width);
            }
            let pixels = strip.get(own.clone());
            match sink {
                Sink::Pixels(held) => held.copy_from_slice(pixels),
                Sink::Blocks(blocks) => {
                    if self.pass.encodes {
                        image.codec.encode(
                            pixels,
                            (width, own.len() as u32),
                            blocks,
                            parallel,
                            progress,
                        )?;
                    }
                    if let Some(comparer) = self.pass.comparer.filter(|_| level == 0) {
                        comparer.add(own.clone(), pixels, blocks, spare.reset(width, own))?;
                    }
                }
            }
            if level == 0 {
                self.look_at(pixels);
            }
        }
        Ok(())
    }

    fn look_at(&self, top_rows: &[u8]) {
        let (image, alpha) = (self.job.image, self.job.image.recipe.alpha);
        let coverage = alpha.threshold().map(|threshold| Coverage::of(top_rows, threshold));
        let may_lose_alpha = alpha != Alpha::Opaque && !image.format.has_channel('a');
        let lost_alpha =
            may_lose_alpha && top_rows.as_chunks::<4>().0.iter().any(|texel| texel[3] < 255);
        let mut seen = lock(&self.seen);
        seen.coverage += coverage.unwrap_or_default();
        seen.lost_alpha |= lost_alpha;
    }

    pub fn seen(&self) -> Seen {
        *lock(&self.seen)
    }
}
