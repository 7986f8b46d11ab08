use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;
use core::ops::Range;

use lysa_frames::Decoder;
use zerocopy::FromZeros;

use super::directory::{Directory, File};
use super::error::Error;
use super::frame::{Frame, Piece};

/// Where a pack's bytes lie: in memory, in a mapping, or behind positional reads.
pub trait Storage {
    /// A failure to get bytes, or a fault in them.
    type Error: From<Error>;

    /// The bytes of `range`, borrowed from the storage or read into `buffer`.
    fn stored<'a>(
        &'a self,
        range: Range<u64>,
        buffer: &'a mut Vec<u8>,
    ) -> Result<&'a [u8], Self::Error>;
}

impl Storage for [u8] {
    type Error = Error;

    fn stored<'a>(&'a self, range: Range<u64>, _: &'a mut Vec<u8>) -> Result<&'a [u8], Error> {
        let cut_off = Error::CutOff { needed: range.end, len: self.len() as u64 };
        let end = usize::try_from(range.end).map_err(|_| cut_off)?;
        self.get(range.start as usize..end).ok_or(cut_off)
    }
}

/// A file that [`Reader::verify`] could not read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{path}: {cause}")]
#[non_exhaustive]
pub struct Damage {
    /// The file's path.
    pub path: String,
    /// The fault of its first bad frame.
    pub cause: Error,
}

/// Decodes files of any framed pack, checking each frame against its hash first.
///
/// It grows to about 1.5 MB of buffers, so keep one for each thread or stream. It remembers the last
/// frame that it took only a part of, which makes small reads in order cheap.
#[derive(Default)]
pub struct Reader {
    frames: FrameDecoder,
    held: Option<Frame>,
    held_content: Vec<u8>,
}

#[derive(Default)]
struct FrameDecoder {
    decoder: Decoder,
    stored: Vec<u8>,
}

impl Reader {
    /// A reader that has taken no memory yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// The whole of a file. A small pack can hold a huge one, so mind [`File::len`].
    pub fn read<S: Storage + ?Sized>(
        &mut self,
        storage: &S,
        file: File<'_>,
    ) -> Result<Vec<u8>, S::Error> {
        let len = usize::try_from(file.len()).unwrap_or(usize::MAX);
        let mut content = u8::new_vec_zeroed(len).map_err(|_| Error::OutOfMemory(file.len()))?;
        self.read_at(storage, file, 0, &mut content)?;
        Ok(content)
    }

    /// Fills `output` from `offset` in the file, decoding only the frames that it needs. Gives the
    /// number of bytes read, which is less than asked only at the file's end.
    pub fn read_at<S: Storage + ?Sized>(
        &mut self,
        storage: &S,
        file: File<'_>,
        offset: u64,
        output: &mut [u8],
    ) -> Result<usize, S::Error> {
        let mut filled = 0;
        for (frame, piece) in file.pieces_from(offset) {
            let count = (output.len() - filled).min(piece.len as usize);
            if count == 0 {
                break;
            }
            self.read_piece(storage, frame, piece, &mut output[filled..filled + count])?;
            filled += count;
        }
        Ok(filled)
    }

    /// The decoded bytes of one frame.
    pub fn read_frame<S: Storage + ?Sized>(
        &mut self,
        storage: &S,
        frame: &Frame,
    ) -> Result<&[u8], S::Error> {
        if !self.holds(frame) {
            self.held = None;
            self.held_content.resize(frame.len as usize, 0);
            self.frames.decode(storage, frame, &mut self.held_content)??;
            self.held = Some(*frame);
        }
        Ok(&self.held_content)
    }

    /// Decodes every frame once, and names each file that has a bad one.
    pub fn verify<S: Storage + ?Sized>(
        &mut self,
        storage: &S,
        directory: &Directory,
    ) -> Result<Vec<Damage>, S::Error> {
        self.held = None;
        let mut faults = Vec::with_capacity(directory.frames().len());
        for frame in directory.frames() {
            self.held_content.resize(frame.len as usize, 0);
            faults.push(self.frames.decode(storage, frame, &mut self.held_content)?.err());
        }
        let damage = directory.files().filter_map(|file| {
            let cause = file.pieces().find_map(|piece| faults[piece.frame as usize])?;
            Some(Damage { path: file.path().into(), cause })
        });
        Ok(damage.collect())
    }

    fn read_piece<S: Storage + ?Sized>(
        &mut self,
        storage: &S,
        frame: &Frame,
        piece: Piece,
        output: &mut [u8],
    ) -> Result<(), S::Error> {
        if output.len() == frame.len as usize && !self.holds(frame) {
            return Ok(self.frames.decode(storage, frame, output)??);
        }
        let content = &self.read_frame(storage, frame)?[piece.start as usize..];
        output.copy_from_slice(&content[..output.len()]);
        Ok(())
    }

    fn holds(&self, frame: &Frame) -> bool {
        self.held.is_some_and(|held| held.identity() == frame.identity())
    }
}

impl FrameDecoder {
    /// The outer error is the storage's, and the inner one the frame's.
    fn decode<S: Storage + ?Sized>(
        &mut self,
        storage: &S,
        frame: &Frame,
        output: &mut [u8],
    ) -> Result<Result<(), Error>, S::Error> {
        let stored = storage.stored(frame.range(), &mut self.stored)?;
        Ok(frame.check(stored).and_then(|()| {
            let bad_frame = |cause| Error::BadFrame { offset: frame.offset, cause };
            self.decoder.decode(stored, output).map_err(bad_frame)
        }))
    }
}

impl fmt::Debug for Reader {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Reader").field("held", &self.held).finish_non_exhaustive()
    }
}
