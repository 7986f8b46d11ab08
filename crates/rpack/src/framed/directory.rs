use alloc::vec;
use alloc::vec::Vec;
use core::fmt;

use lysa_frames::zstd::Decompressor;
use zerocopy::FromBytes;

use super::error::Error;
use super::frame::{Frame, Piece};
use super::header::{FrameRecord, HASH_LEN, HEADER_LEN, Header};
use super::listing::{ListedFile, Listing, PlacedPiece};

/// The checked list of a framed pack's files and frames. It holds no data and borrows nothing.
#[derive(Clone)]
pub struct Directory {
    header: Header,
    hash: u64,
    frames: Vec<Frame>,
    listing: Listing,
}

/// What a file takes in its pack. Files that share a frame split it by their lengths.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Share {
    /// Stored bytes that no earlier file uses.
    pub stored_len: u64,
    /// Stored bytes that it uses but did not add, as the same data came earlier in the pack.
    pub shared_len: u64,
}

impl Directory {
    /// Reads the directory at the start of `front`, which may end where the directory does.
    pub fn parse(front: &[u8]) -> Result<Self, Error> {
        let header = Header::parse(front)?;
        let needed = header.directory_end();
        let cut_off = Error::CutOff { needed, len: front.len() as u64 };
        let front = front.get(..needed as usize).ok_or(cut_off)?;
        let (covered, hash) = front.split_last_chunk::<HASH_LEN>().ok_or(cut_off)?;
        let hash = u64::from_le_bytes(*hash);
        if lysa_frames::hash(covered) != hash {
            return Err(Error::DamagedDirectory);
        }

        let (stored, table) = covered.split_at(header.0.table_start() as usize);
        let listing = Decompressor::new()
            .decompress_to_vec(&stored[HEADER_LEN..], header.0.listing_len.get().into())
            .map_err(|_| Error::BadDirectory("the list of files cannot be decompressed"))?;
        let listing = Listing::parse(&listing, header.0.frame_count.get())?;
        let table = FromBytes::ref_from_bytes(table).unwrap_or_default();
        let frames = place_frames(&header, table, &listing.frame_lens)?;
        Ok(Self { header, hash, frames, listing })
    }

    /// Reads the directory from the start of a pack, and no byte more. A fault in it is an error of
    /// kind `InvalidData`.
    #[cfg(feature = "std")]
    pub fn read(reader: impl std::io::Read) -> std::io::Result<Self> {
        use std::io::Read;

        let (mut reader, mut front) = (reader.take(HEADER_LEN as u64), Vec::new());
        reader.read_to_end(&mut front)?;
        reader.set_limit(Header::parse(&front)?.directory_end() - HEADER_LEN as u64);
        reader.read_to_end(&mut front)?;
        Ok(Self::parse(&front)?)
    }

    /// The lengths of the directory and the pack.
    pub fn header(&self) -> Header {
        self.header
    }

    /// The directory's own hash. It covers the hash of each frame, so it tells packs apart.
    pub fn hash(&self) -> u64 {
        self.hash
    }

    /// Checks that a file of `len` bytes is long enough to be this pack.
    pub fn check_len(&self, len: u64) -> Result<(), Error> {
        let needed = self.header.pack_len();
        if len < needed { Err(Error::CutOff { needed, len }) } else { Ok(()) }
    }

    /// Every frame, in the order in which they fill the pack after the directory.
    pub fn frames(&self) -> &[Frame] {
        &self.frames
    }

    /// Every file, sorted by the bytes of its path. No path is repeated, but one need not be clean.
    pub fn files(&self) -> impl ExactSizeIterator<Item = File<'_>> + Clone {
        (0..self.listing.files.len()).map(|number| File { directory: self, number })
    }

    /// The file at this place in [`files`](Self::files).
    pub fn file(&self, number: usize) -> Option<File<'_>> {
        (number < self.listing.files.len()).then_some(File { directory: self, number })
    }

    /// The file whose path is exactly `path`.
    pub fn find(&self, path: &str) -> Option<File<'_>> {
        let listing = &self.listing;
        self.file(listing.files.binary_search_by(|file| listing.path(file).cmp(path)).ok()?)
    }

    /// What each of the [`files`](Self::files) takes in the pack.
    pub fn shares(&self) -> Vec<Share> {
        // How far into each frame the files so far have reached.
        let mut used = vec![0; self.frames.len()];
        let share_of = |file: File<'_>| {
            let mut share = Share::default();
            for piece in file.pieces() {
                let (frame, used) =
                    (&self.frames[piece.frame as usize], &mut used[piece.frame as usize]);
                let stored_before =
                    |at: u32| u64::from(at) * u64::from(frame.stored_len) / u64::from(frame.len);
                let end = piece.start + piece.len;
                // Padding before a new piece counts with it.
                let new_from = end.min(*used);
                share.shared_len +=
                    stored_before(new_from).saturating_sub(stored_before(piece.start));
                share.stored_len += stored_before(end) - stored_before(new_from);
                *used = end.max(*used);
            }
            share
        };
        self.files().map(share_of).collect()
    }
}

fn place_frames(header: &Header, table: &[FrameRecord], lens: &[u32]) -> Result<Vec<Frame>, Error> {
    let mut frames = Vec::with_capacity(table.len());
    let mut offset = header.directory_end();
    for (record, &len) in table.iter().zip(lens) {
        let stored_len = record.stored_len.get();
        if !(1..=lysa_frames::max_stored_len(len as usize)).contains(&(stored_len as usize)) {
            return Err(Error::BadDirectory("a frame is stored in no bytes or in too many"));
        }
        frames.push(Frame { offset, stored_len, len, hash: record.hash.get() });
        offset += u64::from(stored_len);
    }
    match offset == header.pack_len() {
        true => Ok(frames),
        false => Err(Error::BadDirectory("the frames do not add up to the pack's length")),
    }
}

impl fmt::Debug for Directory {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Directory")
            .field("files", &self.listing.files.len())
            .field("frames", &self.frames.len())
            .finish_non_exhaustive()
    }
}

/// One file of a [`Directory`].
#[derive(Clone, Copy)]
pub struct File<'a> {
    directory: &'a Directory,
    number: usize,
}

impl<'a> File<'a> {
    /// The path as it is stored.
    pub fn path(&self) -> &'a str {
        self.directory.listing.path(self.listed())
    }

    /// The length of its content.
    pub fn len(&self) -> u64 {
        self.placed_pieces().last().map_or(0, |placed| placed.end)
    }

    /// Whether it has no content.
    pub fn is_empty(&self) -> bool {
        self.placed_pieces().is_empty()
    }

    /// Its place among the directory's files, for [`Directory::file`].
    pub fn number(&self) -> usize {
        self.number
    }

    /// The pieces that, end to end, are its content.
    pub fn pieces(&self) -> impl ExactSizeIterator<Item = Piece> + Clone + use<'a> {
        self.placed_pieces().iter().map(|placed| placed.piece)
    }

    /// The frame of each piece.
    pub fn frames(&self) -> impl ExactSizeIterator<Item = &'a Frame> + Clone + use<'a> {
        let frames = self.directory.frames();
        self.pieces().map(|piece| &frames[piece.frame as usize])
    }

    /// The content from `offset` on, as frames and the pieces to take of them.
    pub(super) fn pieces_from(
        &self,
        offset: u64,
    ) -> impl Iterator<Item = (&'a Frame, Piece)> + use<'a> {
        let (frames, placed) = (self.directory.frames(), self.placed_pieces());
        let first = placed.partition_point(|placed| placed.end <= offset);
        placed[first..].iter().map(move |&PlacedPiece { piece, end }| {
            let len = u64::from(piece.len).min(end - offset) as u32;
            let start = piece.start + piece.len - len;
            (&frames[piece.frame as usize], Piece { start, len, ..piece })
        })
    }

    fn listed(&self) -> &'a ListedFile {
        &self.directory.listing.files[self.number]
    }

    fn placed_pieces(&self) -> &'a [PlacedPiece] {
        self.directory.listing.pieces(self.listed())
    }
}

impl fmt::Debug for File<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("File").field("path", &self.path()).field("len", &self.len()).finish()
    }
}
