//! Decoding the sources in order, and working on the bands on all threads.

use std::iter::Peekable;
use std::ops::Range;
use std::sync::Mutex;
use std::vec;

use lysa_pixels::Reader;
use rayon::Scope;

use super::strip::{Strip, StripPool, Strips};
use super::top::Top;
use crate::codec::Progress;
use crate::hooks::Hooks;
use crate::image::PlannedImage;
use crate::memory::{lock, rgba_len};
use crate::source::{SourceFault, Sources, Stop};

/// An image to make, and what making it may use.
pub(crate) struct Job<'a, 'source> {
    pub image: &'a PlannedImage,
    pub sources: &'a Sources<'source>,
    pub hooks: Hooks<'a>,
    pub progress: &'a Progress<'a>,
    pub strips: &'a StripPool,
}

/// The rows of the top level that a band needs, and where its results go.
pub(super) type Band<T> = (Range<u32>, T);

type Work<'a, T> = dyn Fn(Band<T>, &mut Strips) -> Result<(), Stop> + Sync + 'a;

/// Calls `work` for each band, with the sources' rows for it in the strips. The bands run from the
/// top of the image to the bottom, and may overlap.
pub(super) fn for_each<T: Send>(
    job: &Job<'_, '_>,
    top: &Top<'_>,
    bands: Vec<Band<T>>,
    work: &Work<'_, T>,
) -> Result<(), Stop> {
    let mut files = Vec::new();
    for (input, survey) in job.image.inputs.iter().enumerate() {
        let Some(survey) = survey else { continue };
        let file = (job.sources)(survey.source);
        files.push((input, survey, file.map_err(|cause| SourceFault::new(survey.source, cause))?));
    }
    let decoders = files.iter().map(|&(input, survey, ref file)| {
        let reader = survey.reopen(file, job.hooks.cache.is_some())?;
        Ok(Decoder { input, source: survey.source, reader, overlap: Vec::new() })
    });
    let decoders = decoders.collect::<Result<_, SourceFault>>()?;

    let relay = Relay { strips: job.strips, top, work, failure: Mutex::new(None) };
    rayon::scope(|scope| relay.next_band(scope, decoders, bands.into_iter().peekable()));
    lock(&relay.failure).take().map_or(Ok(()), Err)
}

struct Relay<'a, T> {
    strips: &'a StripPool,
    top: &'a Top<'a>,
    work: &'a Work<'a, T>,
    failure: Mutex<Option<Stop>>,
}

impl<T: Send> Relay<'_, T> {
    fn next_band<'s>(
        &'s self,
        scope: &Scope<'s>,
        mut decoders: Vec<Decoder<'s>>,
        mut bands: Peekable<vec::IntoIter<Band<T>>>,
    ) {
        let Some(band) = bands.next().filter(|_| lock(&self.failure).is_none()) else { return };
        let done = self.strips.lend(|strips| {
            for decoder in &mut decoders {
                let rows = |(rows, _): &Band<T>| self.top.input_rows(decoder.input, rows.clone());
                let (rows, next_start) = (rows(&band), bands.peek().map(|next| rows(next).start));
                decoder.read(rows, next_start, &mut strips.inputs[decoder.input])?;
            }
            scope.spawn(move |scope| self.next_band(scope, decoders, bands));
            (self.work)(band, strips)
        });
        if let Err(stop) = done {
            lock(&self.failure).get_or_insert(stop);
        }
    }
}

struct Decoder<'file> {
    input: usize,
    source: usize,
    reader: Reader<'file>,
    /// The rows that the last band shares with the next.
    overlap: Vec<u8>,
}

impl Decoder<'_> {
    fn read(
        &mut self,
        rows: Range<u32>,
        next_start: Option<u32>,
        strip: &mut Strip,
    ) -> Result<(), SourceFault> {
        let width = self.reader.info().width;
        let pixels = strip.reset(width, rows.clone());
        let (shared, fresh) = pixels.split_at_mut(self.overlap.len());
        shared.copy_from_slice(&self.overlap);
        self.reader.read_rows(fresh).map_err(|cause| SourceFault::new(self.source, cause))?;
        let unshared = rgba_len((width, next_start.unwrap_or(rows.end) - rows.start));
        pixels[unshared..].clone_into(&mut self.overlap);
        Ok(())
    }
}
