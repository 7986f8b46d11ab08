use std::format;
use std::io::{self, Seek, SeekFrom, Write};
use std::string::String;
use std::vec::Vec;

use zerocopy::IntoBytes;

use super::directory::Directory;
use super::error::Limit;
use super::frame::Piece;
use super::header::{FrameRecord, RawHeader, VERSION};
use super::listing::{self, Listing};
use crate::raw::FRAMED_MAGIC;
use crate::write::{check_path, misuse};

/// What a pack will hold, which is settled before any frame is compressed.
#[derive(Clone, Debug, Default)]
pub struct Contents {
    /// The decoded length of each frame, in the order in which they will be written.
    pub frame_lens: Vec<u32>,
    /// The path and the pieces of each file, sorted by path.
    pub files: Vec<(String, Vec<Piece>)>,
}

/// Writes a framed pack a frame at a time, keeping only the directory in memory.
#[derive(Debug)]
pub struct Writer<W> {
    output: W,
    header: RawHeader,
    stored_listing: Vec<u8>,
    table: Vec<FrameRecord>,
}

impl<W: Write + Seek> Writer<W> {
    /// Starts a pack at the start of an empty `output`, unless a reader would refuse `contents`.
    /// `compress` turns the list of files into Zstandard data.
    pub fn new(
        mut output: W,
        contents: &Contents,
        compress: impl FnOnce(&[u8]) -> Vec<u8>,
    ) -> io::Result<Self> {
        contents.files.iter().try_for_each(|(path, _)| check_path(path))?;
        let listing = listing::serialize(&contents.frame_lens, &contents.files);
        let frame_count = Limit::Frames.check(contents.frame_lens.len() as u64)? as u32;
        let listing_len = Limit::ListingLen.check(listing.len() as u64)? as u32;
        Listing::parse(&listing, frame_count)?;
        let stored_listing = compress(&listing);
        let mut header = RawHeader {
            magic: FRAMED_MAGIC,
            version: VERSION.into(),
            pack_len: 0.into(),
            frame_count: frame_count.into(),
            listing_stored_len: (stored_listing.len() as u32).into(),
            listing_len: listing_len.into(),
        };
        header.pack_len = output.seek(SeekFrom::Start(header.directory_end()))?.into();
        Ok(Self { output, header, stored_listing, table: Vec::new() })
    }

    /// Adds the next frame, as `lysa_frames::encode` gave it.
    pub fn write_frame(&mut self, stored: &[u8]) -> io::Result<()> {
        self.output.write_all(stored)?;
        self.header.pack_len += stored.len() as u64;
        let (stored_len, hash) = (stored.len() as u32, lysa_frames::hash(stored));
        self.table.push(FrameRecord { stored_len: stored_len.into(), hash: hash.into() });
        Ok(())
    }

    /// Writes the directory and returns it, leaving the output flushed and at the pack's end.
    pub fn finish(mut self) -> io::Result<Directory> {
        let (written, count) = (self.table.len(), self.header.frame_count.get());
        if written != count as usize {
            return Err(misuse(format!("{written} of {count} frames were written")));
        }
        let mut front =
            [self.header.as_bytes(), &self.stored_listing, self.table.as_bytes()].concat();
        front.extend(lysa_frames::hash(&front).to_le_bytes());
        let directory = Directory::parse(&front)?;
        self.output.rewind()?;
        self.output.write_all(&front)?;
        self.output.seek(SeekFrom::Start(self.header.pack_len.get()))?;
        self.output.flush()?;
        Ok(directory)
    }
}

/// A framed pack of these paths and contents, in memory.
///
/// It cuts files every 256 KiB whatever they hold. `lysa-pack` knows models and textures, and makes
/// smaller packs.
#[cfg(feature = "encode")]
pub fn to_vec(files: &[(impl AsRef<str>, impl AsRef<[u8]>)]) -> io::Result<Vec<u8>> {
    let mut files: Vec<_> =
        files.iter().map(|(path, data)| (path.as_ref(), data.as_ref())).collect();
    files.sort_by_key(|&(path, _)| path);
    let (mut contents, mut chunks) = (Contents::default(), Vec::new());
    let mut numbers = std::collections::HashMap::new();
    for (path, data) in files {
        let pieces = data.chunks(lysa_frames::MAX_LEN).map(|chunk| {
            let frame = *numbers.entry(chunk).or_insert_with(|| {
                chunks.push(chunk);
                chunks.len() as u32 - 1
            });
            Piece { frame, start: 0, len: chunk.len() as u32 }
        });
        contents.files.push((path.into(), pieces.collect()));
    }
    contents.frame_lens = chunks.iter().map(|chunk| chunk.len() as u32).collect();

    let mut pack = io::Cursor::new(Vec::new());
    let mut writer = Writer::new(&mut pack, &contents, lysa_frames::zstd::compress)?;
    for chunk in chunks {
        writer.write_frame(&lysa_frames::encode(chunk, lysa_frames::Content::Bytes))?;
    }
    writer.finish()?;
    Ok(pack.into_inner())
}
