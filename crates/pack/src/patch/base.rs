//! The old pack, as something to copy from.

use std::collections::VecDeque;
use std::ops::Range;

use lysa_frames::Decoder;
use lysa_rpack::framed::{Directory, Frame};

use super::source::Source;
use crate::error::Result;

const STORED_WINDOW_LEN: u64 = 64 << 10;
const KEPT_WINDOWS: usize = 64;

/// What an offset into the old pack counts.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Space {
    /// The bytes of the file.
    Stored,
    /// The decoded bytes of its frames, end to end.
    Content,
}

/// A decoded frame, or a stretch of the file.
pub(super) struct Window {
    space: Space,
    pub start: u64,
    pub bytes: Vec<u8>,
}

impl Window {
    pub fn from(&self, offset: u64) -> &[u8] {
        &self.bytes[(offset - self.start) as usize..]
    }
}

pub(super) struct Base<'a> {
    pub source: Source<'a>,
    pub directory: Option<Directory>,
    /// Each frame, and where it lies in [`Space::Content`].
    pub frames: Vec<(Frame, Range<u64>)>,
    decoder: Decoder,
    /// The one used last comes first.
    windows: VecDeque<Window>,
}

impl<'a> Base<'a> {
    pub fn new(mut source: Source<'a>) -> Result<Self> {
        let directory = source.framed_directory()?;
        let mut end = 0;
        let frames = directory.iter().flat_map(Directory::frames).map(|frame| {
            end += u64::from(frame.len);
            (*frame, end - u64::from(frame.len)..end)
        });
        let frames = frames.collect();
        Ok(Self { source, directory, frames, decoder: Decoder::new(), windows: VecDeque::new() })
    }

    pub fn len(&self, space: Space) -> u64 {
        match space {
            Space::Stored => self.source.len,
            Space::Content => self.frames.last().map_or(0, |(_, content)| content.end),
        }
    }

    /// Whether [`window`](Self::window) would have nothing to read.
    pub fn is_at_hand(&self, space: Space, offset: u64) -> bool {
        self.find(space, offset).is_some()
    }

    /// The window that holds `offset`, which must be below [`len`](Self::len).
    pub fn window(&mut self, space: Space, offset: u64) -> Result<&Window> {
        let window = match self.find(space, offset).and_then(|place| self.windows.remove(place)) {
            Some(window) => window,
            None => self.read_window(space, offset)?,
        };
        self.windows.truncate(KEPT_WINDOWS);
        self.windows.push_front(window);
        Ok(&self.windows[0])
    }

    fn find(&self, space: Space, offset: u64) -> Option<usize> {
        self.windows.iter().position(|window| {
            window.space == space && offset.wrapping_sub(window.start) < window.bytes.len() as u64
        })
    }

    fn read_window(&mut self, space: Space, offset: u64) -> Result<Window> {
        if space == Space::Stored {
            let start = offset - offset % STORED_WINDOW_LEN;
            let bytes = self.source.read(start..self.source.len.min(start + STORED_WINDOW_LEN))?;
            return Ok(Window { space, start, bytes });
        }
        let (frame, content) =
            &self.frames[self.frames.partition_point(|(_, at)| at.end <= offset)];
        let (stored, mut bytes) = (self.source.read_frame(frame)?, vec![0; frame.len as usize]);
        self.decoder.decode(&stored, &mut bytes).map_err(|cause| self.source.invalid(cause))?;
        Ok(Window { space, start: content.start, bytes })
    }
}
