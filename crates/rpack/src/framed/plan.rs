use alloc::vec::Vec;
use core::ops::Range;

use hashbrown::HashMap;

use super::directory::Directory;

/// How to put a new pack together from an old one, given only the two directories.
///
/// Write the new directory, then carry out the steps in order. Pass each frame through
/// [`Frame::check`](super::Frame::check): the old pack may be damaged, and so may a download.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Plan {
    steps: Vec<Step>,
}

/// A run of the new pack's frames that all come from one place.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Step {
    /// The run's bytes in the new pack.
    pub range: Range<u64>,
    /// The run's place in the new [`Directory::frames`].
    pub frames: Range<usize>,
    /// Where the same bytes start in the old pack, or `None` if they must be fetched.
    pub from: Option<u64>,
}

impl Plan {
    /// Without an old pack, every frame is missing.
    pub fn new(old: Option<&Directory>, new: &Directory) -> Self {
        let old_frames = old.map_or(&[][..], Directory::frames);
        let old_offsets: HashMap<_, _> =
            old_frames.iter().map(|frame| (frame.identity(), frame.offset)).collect();
        let mut steps: Vec<Step> = Vec::new();
        for (number, frame) in new.frames().iter().enumerate() {
            let from = old_offsets.get(&frame.identity()).copied();
            match steps.last_mut() {
                Some(last) if last.from.map(|start| start + last.len()) == from => {
                    last.range.end = frame.range().end;
                    last.frames.end = number + 1;
                }
                _ => steps.push(Step { range: frame.range(), frames: number..number + 1, from }),
            }
        }
        Self { steps }
    }

    /// The steps, which cover the new pack from the end of its directory, in order.
    pub fn steps(&self) -> &[Step] {
        &self.steps
    }

    /// How many bytes must be fetched, besides the directory.
    pub fn missing_len(&self) -> u64 {
        self.steps.iter().filter(|step| step.from.is_none()).map(Step::len).sum()
    }
}

impl Step {
    fn len(&self) -> u64 {
        self.range.end - self.range.start
    }
}
