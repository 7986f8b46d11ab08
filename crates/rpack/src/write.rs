//! The streaming writer.

use std::io::{self, Cursor, Seek, SeekFrom, Write};
use std::string::String;
use std::vec::Vec;
use std::{format, vec};

use zerocopy::{FromZeros, IntoBytes};

use crate::raw::{self, Header, MAX_PATH_LEN, Record, Seal, Sums};

const ALIGNMENT: u64 = 16;

/// How a pack is laid out. Lysa reads both.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Layout {
    /// Data aligned to 16 bytes, after a block with the file's length and checksums.
    #[default]
    Checked,
    /// The bytes that Lysa's own builder writes: no gaps and no checksums.
    Reference,
}

/// Writes a pack, one entry after another, keeping only the directory in memory.
///
/// Call [`start_entry`](Self::start_entry), then write the entry's data to the writer itself. The
/// directory comes first in the file but is written last, so the number of entries must be known.
/// Give it a buffered, empty output.
///
/// ```
/// use std::io::{Cursor, Write};
/// use lysa_rpack::{Layout, Pack, Writer};
///
/// let mut writer = Writer::new(Cursor::new(Vec::new()), 2, Layout::Checked)?;
/// let first = writer.start_entry("a.txt")?;
/// writer.write_all(b"same")?;
/// writer.share_entry("b.txt", first)?;
/// let bytes = writer.finish()?.into_inner();
/// assert_eq!(Pack::parse(&bytes)?.get("b.txt"), Some(&b"same"[..]));
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Debug)]
pub struct Writer<W> {
    output: W,
    layout: Layout,
    count: u32,
    position: u64,
    entries: Vec<Written>,
    /// Whether the last entry still takes data.
    is_open: bool,
}

#[derive(Clone, Debug)]
struct Written {
    path: String,
    offset: u64,
    size: u64,
    crc: crc32fast::Hasher,
}

impl<W: Write + Seek> Writer<W> {
    /// Starts a pack of exactly `count` entries at the start of `output`.
    pub fn new(mut output: W, count: usize, layout: Layout) -> io::Result<Self> {
        let count = u32::try_from(count)
            .map_err(|_| misuse(format!("an .rpack holds at most {} entries", u32::MAX)))?;
        let position = match layout {
            Layout::Checked => raw::sums_offset(count, count),
            Layout::Reference => raw::record_offset(count),
        };
        output.seek(SeekFrom::Start(position))?;
        Ok(Self { output, layout, count, position, entries: Vec::new(), is_open: false })
    }

    /// Starts the next entry and returns its number. The path is stored as it is given; it must
    /// have 1 to [`MAX_PATH_LEN`] bytes and no NUL.
    pub fn start_entry(&mut self, path: &str) -> io::Result<usize> {
        self.check_next(path)?;
        if self.layout == Layout::Checked {
            let padding = self.position.next_multiple_of(ALIGNMENT) - self.position;
            self.output.write_all(&[0; ALIGNMENT as usize][..padding as usize])?;
            self.position += padding;
        }
        let crc = crc32fast::Hasher::new();
        self.entries.push(Written { path: path.into(), offset: self.position, size: 0, crc });
        self.is_open = true;
        Ok(self.entries.len() - 1)
    }

    /// Adds an entry that shares the data of the earlier entry numbered `original`.
    pub fn share_entry(&mut self, path: &str, original: usize) -> io::Result<()> {
        self.check_next(path)?;
        let Some(original) = self.entries.get(original) else {
            return Err(misuse(format!("{path}: entry {original} has not been written")));
        };
        self.entries.push(Written { path: path.into(), ..original.clone() });
        self.is_open = false;
        Ok(())
    }

    /// Writes the directory and returns the output, flushed and positioned at the pack's end.
    pub fn finish(mut self) -> io::Result<W> {
        if self.entries.len() != self.count as usize {
            let written = self.entries.len();
            return Err(misuse(format!("{written} of {} entries were written", self.count)));
        }
        self.output.rewind()?;
        self.write_directory()?;
        self.output.seek(SeekFrom::Start(self.position))?;
        self.output.flush()?;
        Ok(self.output)
    }

    fn check_next(&self, path: &str) -> io::Result<()> {
        check_path(path)?;
        if self.entries.len() == self.count as usize {
            return Err(misuse(format!(
                "{path}: the pack was started with {} entries",
                self.count
            )));
        }
        Ok(())
    }

    fn write_directory(&mut self) -> io::Result<()> {
        let header =
            Header { magic: raw::MAGIC, version: raw::VERSION.into(), count: self.count.into() };
        self.output.write_all(header.as_bytes())?;
        let mut directory_crc = crc32fast::Hasher::new();
        directory_crc.update(header.as_bytes());
        let mut table = vec![Sums::new_zeroed(); self.entries.len()];
        for (entry, sums) in self.entries.iter().zip(&mut table) {
            let record = Record::new(&entry.path, entry.offset, entry.size);
            self.output.write_all(record.as_bytes())?;
            directory_crc.update(record.as_bytes());
            sums.record_crc = crc32fast::hash(record.as_bytes()).into();
            sums.data_crc = entry.crc.clone().finalize().into();
        }
        match self.layout {
            Layout::Checked => self.write_checksums(directory_crc.finalize(), &table),
            Layout::Reference => Ok(()),
        }
    }

    fn write_checksums(&mut self, directory_crc: u32, table: &[Sums]) -> io::Result<()> {
        let mut seal = Seal {
            magic: raw::SEAL_MAGIC,
            version: raw::SEAL_VERSION.into(),
            file_len: self.position.into(),
            directory_crc: directory_crc.into(),
            table_crc: crc32fast::hash(table.as_bytes()).into(),
            own_crc: 0.into(),
        };
        seal.own_crc = seal.compute_own_crc().into();
        self.output.write_all(seal.as_bytes())?;
        self.output.write_all(table.as_bytes())
    }
}

impl<W: Write> Write for Writer<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let Some(entry) = self.entries.last_mut().filter(|_| self.is_open) else {
            return Err(misuse("data was written before start_entry".into()));
        };
        let written = self.output.write(bytes)?;
        if self.layout == Layout::Checked {
            entry.crc.update(&bytes[..written]);
        }
        entry.size += written as u64;
        self.position += written as u64;
        Ok(written)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.output.flush()
    }
}

/// A pack of these paths and contents, in this order, in memory.
pub fn to_vec(
    entries: &[(impl AsRef<str>, impl AsRef<[u8]>)],
    layout: Layout,
) -> io::Result<Vec<u8>> {
    let mut writer = Writer::new(Cursor::new(Vec::new()), entries.len(), layout)?;
    for (path, data) in entries {
        writer.start_entry(path.as_ref())?;
        writer.write_all(data.as_ref())?;
    }
    Ok(writer.finish()?.into_inner())
}

pub(crate) fn check_path(path: &str) -> io::Result<()> {
    if path.is_empty() || path.len() > MAX_PATH_LEN || path.contains('\0') {
        let message = format!("{path:?}: a path needs 1 to {MAX_PATH_LEN} bytes, without NUL");
        return Err(misuse(message));
    }
    Ok(())
}

pub(crate) fn misuse(message: String) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidInput, message)
}
