use std::format;
use std::io::{self, Seek, SeekFrom, Write};
use std::vec::Vec;

use zerocopy::IntoBytes;
use zerocopy::little_endian::U32;

use crate::raw::{self, Footer, Header, LaterRecord, Record};
use crate::write::{check_path, misuse};

/// Writes a pack of 281-byte records without gaps, then a footer of checksums that Lysa never reads.
///
/// Write an entry's stored bytes to the writer itself, then call [`end_entry`](Self::end_entry).
/// Give it a buffered, empty output.
pub struct Writer<W> {
    output: W,
    count: u32,
    entry_start: u64,
    position: u64,
    records: Vec<LaterRecord>,
    crcs: Vec<U32>,
}

impl<W: Write + Seek> Writer<W> {
    /// Starts a pack of exactly `count` entries at the start of `output`.
    pub fn new(mut output: W, count: usize) -> io::Result<Self> {
        let count = u32::try_from(count)
            .map_err(|_| misuse(format!("an .rpack holds at most {} entries", u32::MAX)))?;
        let position = raw::record_offset(0) + u64::from(count) * size_of::<LaterRecord>() as u64;
        output.seek(SeekFrom::Start(position))?;
        let (records, crcs) = (Vec::new(), Vec::new());
        Ok(Self { output, count, entry_start: position, position, records, crcs })
    }

    /// Makes an entry of the bytes written since the last one. `size` and `crc32` are those of the
    /// content; if fewer bytes than `size` were written, they are one Zstandard frame of it.
    pub fn end_entry(&mut self, path: &str, size: u64, crc32: u32) -> io::Result<()> {
        check_path(path)?;
        let stored_size = self.position - self.entry_start;
        if stored_size > size {
            return Err(misuse(format!("{path}: {stored_size} bytes were written for {size}")));
        }
        self.records.push(LaterRecord {
            record: Record::new(path, self.entry_start, size),
            stored_size: stored_size.into(),
            compression: (stored_size < size).into(),
        });
        self.crcs.push(crc32.into());
        self.entry_start = self.position;
        Ok(())
    }

    /// Adds an entry that shares the stored bytes of the earlier entry numbered `original`.
    pub fn share_entry(&mut self, path: &str, original: usize) -> io::Result<()> {
        check_path(path)?;
        let Some(&later) = self.records.get(original) else {
            return Err(misuse(format!("{path}: entry {original} has not been written")));
        };
        let record = Record::new(path, later.record.offset.get(), later.record.size.get());
        self.records.push(LaterRecord { record, ..later });
        self.crcs.push(self.crcs[original]);
        Ok(())
    }

    /// Writes the footer and the directory, and returns the output, flushed and at the pack's end.
    pub fn finish(mut self) -> io::Result<W> {
        let (written, count) = (self.records.len(), self.count);
        if written != count as usize {
            return Err(misuse(format!("{written} of {count} entries were written")));
        }
        let header =
            Header { magic: raw::MAGIC, version: raw::VERSION.into(), count: count.into() };
        self.output.rewind()?;
        self.output.write_all(header.as_bytes())?;
        self.output.write_all(self.records.as_bytes())?;

        let mut crc = crc32fast::Hasher::new();
        for covered in [header.as_bytes(), self.records.as_bytes(), self.crcs.as_bytes()] {
            crc.update(covered);
        }
        let footer = Footer { crc: crc.finalize().into(), magic: raw::FOOTER_MAGIC };
        self.output.seek(SeekFrom::Start(self.position))?;
        self.output.write_all(self.crcs.as_bytes())?;
        self.output.write_all(footer.as_bytes())?;
        self.output.flush()?;
        Ok(self.output)
    }
}

impl<W: Write> Write for Writer<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = self.output.write(bytes)?;
        self.position += written as u64;
        Ok(written)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.output.flush()
    }
}

/// A pack of these paths and contents, in this order, in memory. Files that shrink are compressed.
#[cfg(feature = "encode")]
pub fn to_vec(entries: &[(impl AsRef<str>, impl AsRef<[u8]>)]) -> io::Result<Vec<u8>> {
    let mut writer = Writer::new(io::Cursor::new(Vec::new()), entries.len())?;
    for (path, content) in entries {
        let content = content.as_ref();
        let compressed = lysa_frames::zstd::compress(content);
        writer.write_all(if compressed.len() < content.len() { &compressed } else { content })?;
        writer.end_entry(path.as_ref(), content.len() as u64, crc32fast::hash(content))?;
    }
    Ok(writer.finish()?.into_inner())
}
