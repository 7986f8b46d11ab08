//! The compressed part of the directory: the frames' lengths, the paths, and each file's pieces.

use alloc::string::String;
use alloc::vec::Vec;
use core::ffi::CStr;
use core::ops::Range;

use super::error::{Error, Limit};
use super::frame::Piece;
use crate::MAX_PATH_LEN;

const TOO_SHORT: Error = Error::BadDirectory("the list of files ends too soon");

#[derive(Clone, Default)]
pub(super) struct Listing {
    pub frame_lens: Vec<u32>,
    /// All paths, end to end.
    paths: String,
    pub files: Vec<ListedFile>,
    pieces: Vec<PlacedPiece>,
}

#[derive(Clone)]
pub(super) struct ListedFile {
    path: Range<u32>,
    pieces: Range<u32>,
}

#[derive(Clone, Copy)]
pub(super) struct PlacedPiece {
    pub piece: Piece,
    /// Where it ends in its file.
    pub end: u64,
}

impl Listing {
    pub fn parse(bytes: &[u8], frame_count: u32) -> Result<Self, Error> {
        let (mut listing, mut rest) = (Self::default(), bytes);
        for _ in 0..frame_count {
            match Limit::FrameLen.check(take_number(&mut rest)?)? {
                0 => return Err(Error::BadDirectory("a frame is empty")),
                len => listing.frame_lens.push(len as u32),
            }
        }
        for _ in 0..Limit::Files.check(take_number(&mut rest)?)? {
            listing.take_path(&mut rest)?;
        }
        for number in 0..listing.files.len() {
            listing.files[number].pieces = listing.take_pieces(&mut rest)?;
        }
        match rest.is_empty() {
            true => Ok(listing),
            false => Err(Error::BadDirectory("bytes follow the list of files")),
        }
    }

    pub fn path(&self, file: &ListedFile) -> &str {
        &self.paths[file.path.start as usize..file.path.end as usize]
    }

    pub fn pieces(&self, file: &ListedFile) -> &[PlacedPiece] {
        &self.pieces[file.pieces.start as usize..file.pieces.end as usize]
    }

    fn take_path(&mut self, rest: &mut &[u8]) -> Result<(), Error> {
        let path = CStr::from_bytes_until_nul(rest).map_err(|_| TOO_SHORT)?.to_str().ok();
        let path = path
            .filter(|path| (1..=MAX_PATH_LEN).contains(&path.len()))
            .ok_or(Error::BadDirectory("a path is empty, too long or not UTF-8"))?;
        if self.files.last().is_some_and(|previous| self.path(previous) >= path) {
            return Err(Error::BadDirectory("the paths are repeated or out of order"));
        }
        *rest = &rest[path.len() + 1..];
        let start = self.paths.len() as u32;
        self.paths.push_str(path);
        self.files.push(ListedFile { path: start..self.paths.len() as u32, pieces: 0..0 });
        Ok(())
    }

    /// Adds the pieces of the next file, and gives their numbers.
    fn take_pieces(&mut self, rest: &mut &[u8]) -> Result<Range<u32>, Error> {
        let first = self.pieces.len() as u64;
        let last = Limit::Pieces.check(first.saturating_add(take_number(rest)?))?;
        let (mut end, mut partial_pieces) = (0, 0);
        for _ in first..last {
            let piece = self.take_piece(rest)?;
            end += u64::from(piece.len);
            partial_pieces += u64::from(piece.len < self.frame_lens[piece.frame as usize]);
            self.pieces.push(PlacedPiece { piece, end });
        }
        Limit::FileLen.check(end)?;
        Limit::PartialPieces.check(partial_pieces)?;
        Ok(first as u32..last as u32)
    }

    fn take_piece(&self, rest: &mut &[u8]) -> Result<Piece, Error> {
        let (step, start, len) = (take_number(rest)?, take_number(rest)?, take_number(rest)?);
        let previous = self.pieces.last().map_or(0, |placed| u64::from(placed.piece.frame));
        let frame = previous.wrapping_add((step >> 1) ^ (step & 1).wrapping_neg());
        let frame_len = usize::try_from(frame).ok().and_then(|frame| self.frame_lens.get(frame));
        let frame_len = *frame_len.ok_or(Error::BadDirectory("a file names a missing frame"))?;
        let room = u64::from(frame_len).saturating_sub(start);
        if room == 0 || len > room {
            return Err(Error::BadDirectory("a piece of a file leaves its frame"));
        }
        let len = if len == 0 { room } else { len };
        Ok(Piece { frame: frame as u32, start: start as u32, len: len as u32 })
    }
}

/// LEB128, of at most five bytes.
fn take_number(rest: &mut &[u8]) -> Result<u64, Error> {
    let mut number = 0;
    for shift in (0..35).step_by(7) {
        let byte = rest.split_off_first().ok_or(TOO_SHORT)?;
        number |= u64::from(byte & 0x7f) << shift;
        if byte & 0x80 == 0 {
            return Ok(number);
        }
    }
    Err(Error::BadDirectory("a number is longer than five bytes"))
}

/// The bytes that [`Listing::parse`] reads. It alone judges them.
#[cfg(feature = "std")]
pub(super) fn serialize(frame_lens: &[u32], files: &[(String, Vec<Piece>)]) -> Vec<u8> {
    let mut bytes = Vec::new();
    frame_lens.iter().for_each(|&len| put_number(&mut bytes, len.into()));
    put_number(&mut bytes, files.len() as u64);
    files.iter().for_each(|(path, _)| bytes.extend(path.bytes().chain([0])));
    let mut previous = 0;
    for (_, pieces) in files {
        put_number(&mut bytes, pieces.len() as u64);
        for piece in pieces {
            let step = i64::from(piece.frame) - previous;
            previous = piece.frame.into();
            let end = piece.start.saturating_add(piece.len);
            let ends_the_frame = frame_lens.get(piece.frame as usize) == Some(&end);
            put_number(&mut bytes, ((step << 1) ^ (step >> 63)) as u64);
            put_number(&mut bytes, piece.start.into());
            put_number(&mut bytes, if ends_the_frame { 0 } else { piece.len.into() });
        }
    }
    bytes
}

#[cfg(feature = "std")]
fn put_number(bytes: &mut Vec<u8>, mut number: u64) {
    while number >= 0x80 {
        bytes.push(number as u8 | 0x80);
        number >>= 7;
    }
    bytes.push(number as u8);
}
