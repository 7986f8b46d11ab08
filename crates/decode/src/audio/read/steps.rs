//! The packets of a file's streams as one list, each with its place in the track, so that a seek
//! is a search. `H` is what a decoder needs from a stream's headers.

use std::ops::Range;
use std::sync::Arc;

use crate::Bytes;

pub(super) struct Steps<H>(Vec<Step<H>>);

/// One packet to decode.
pub(super) struct Step<H> {
    pub headers: Arc<H>,
    pub data: Bytes,
    /// The frame of the track at which `kept` begins.
    pub start: u64,
    /// The part of the packet's frames that is heard.
    pub kept: Range<usize>,
}

impl<H> Step<H> {
    fn end(&self) -> u64 {
        self.start + self.kept.len() as u64
    }
}

impl<H> Steps<H> {
    pub fn new() -> Self {
        Self(Vec::new())
    }

    /// Appends a stream. Its packets come with their frames, counted as `heard` is.
    pub fn push_stream<'a>(
        &mut self,
        headers: H,
        packets: impl IntoIterator<Item = (&'a Bytes, Range<i64>)>,
        heard: Range<i64>,
    ) {
        let headers = Arc::new(headers);
        for (data, frames) in packets {
            let within =
                |frame: i64| (frame.clamp(frames.start, frames.end) - frames.start) as usize;
            let (first, start) = (within(heard.start), self.frames());
            let kept = first..within(heard.end).max(first);
            self.0.push(Step { headers: headers.clone(), data: data.clone(), start, kept });
        }
    }

    pub fn frames(&self) -> u64 {
        self.0.last().map_or(0, Step::end)
    }

    /// The index of the first step that ends after `frame`.
    pub fn holder_of(&self, frame: u64) -> usize {
        self.0.partition_point(|step| step.end() <= frame)
    }

    /// The step, and whether the next one is of the same stream.
    pub fn get(&self, index: usize) -> Option<(&Step<H>, bool)> {
        let step = self.0.get(index)?;
        let is_alike = |next: &Step<H>| Arc::ptr_eq(&next.headers, &step.headers);
        Some((step, self.0.get(index + 1).is_some_and(is_alike)))
    }
}
