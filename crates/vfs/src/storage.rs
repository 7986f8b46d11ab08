//! An archive's bytes, in memory or in a file that all threads read without a shared position.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;
use std::sync::Arc;

use crate::error::invalid_data;
use crate::memory_limits::filled_buffer;
use crate::stream::{open_regular_file, seek_position};
use crate::{Bytes, Error, Result, Stream};

/// Ranges given to its methods must lie within [`len`](Self::len).
#[derive(Clone)]
pub(crate) enum Storage {
    Memory(Bytes),
    File { file: Arc<File>, len: u64 },
}

/// The three ways to open an archive. Each hands the bytes to `parse`, and names them in its error.
impl Storage {
    pub fn open<T>(path: &Path, parse: fn(Self) -> io::Result<T>) -> Result<T> {
        let opened = open_regular_file(path)
            .and_then(|(file, len)| Self::File { file: Arc::new(file), len }.parse_with(parse));
        opened.map_err(|cause| Error::on_disk(path, cause))
    }

    /// # Safety
    ///
    /// The file must not be changed or truncated while any bytes of it are in use.
    #[cfg(feature = "mmap")]
    #[allow(unsafe_code)]
    pub unsafe fn map<T>(path: &Path, parse: fn(Self) -> io::Result<T>) -> Result<T> {
        let opened = open_regular_file(path).and_then(|(file, _)| {
            // SAFETY: The caller promises that the file stays as it is.
            let mapping = unsafe { memmap2::Mmap::map(&file) }?;
            Self::Memory(Bytes::from_owner(mapping)).parse_with(parse)
        });
        opened.map_err(|cause| Error::on_disk(path, cause))
    }

    pub fn in_memory<T>(bytes: Bytes, parse: fn(Self) -> io::Result<T>) -> Result<T> {
        Self::Memory(bytes).parse_with(parse).map_err(|cause| Error::io("archive in memory", cause))
    }

    /// First names the usual reasons why a file is not the archive that it should be.
    fn parse_with<T>(self, parse: fn(Self) -> io::Result<T>) -> io::Result<T> {
        match self.head()? {
            head if head.is_empty() => Err(invalid_data("the file is empty")),
            head if crate::text::is_git_lfs_pointer(&head) => Err(invalid_data(
                "it is a Git LFS pointer, not the file itself; run `git lfs pull`",
            )),
            _ => parse(self),
        }
    }
}

impl Storage {
    pub fn len(&self) -> u64 {
        match self {
            Self::Memory(bytes) => bytes.len() as u64,
            Self::File { len, .. } => *len,
        }
    }

    #[inline]
    pub fn read(&self, offset: u64, len: u64) -> io::Result<Bytes> {
        match self {
            Self::Memory(bytes) => {
                let range = offset as usize..(offset + len) as usize;
                #[cfg(target_arch = "x86_64")]
                prefetch(&bytes[range.clone()]);
                Ok(bytes.slice(range))
            }
            Self::File { file, .. } => {
                filled_buffer(len, |buffer| read_exact_at(file, buffer, offset))
            }
        }
    }

    /// The bytes of `range`: borrowed from memory, or else read into `buffer`.
    #[cfg(feature = "zstd")]
    pub fn view<'a>(
        &'a self,
        range: std::ops::Range<u64>,
        buffer: &'a mut Vec<u8>,
    ) -> io::Result<&'a [u8]> {
        match self {
            Self::Memory(bytes) => Ok(&bytes[range.start as usize..range.end as usize]),
            Self::File { file, .. } => {
                let len = (range.end - range.start) as usize;
                buffer.resize(len.max(buffer.len()), 0);
                read_exact_at(file, &mut buffer[..len], range.start).map(|()| &buffer[..len])
            }
        }
    }

    /// Enough of the start to tell what kind of file this is.
    pub fn head(&self) -> io::Result<Bytes> {
        self.read(0, self.len().min(64))
    }

    pub fn stream(&self, offset: u64, len: u64) -> io::Result<Stream> {
        match self {
            Self::Memory(_) => self.read(offset, len).map(Stream::from),
            Self::File { file, .. } => {
                Ok(Stream::new(Window { file: Arc::clone(file), offset, len, position: 0 }, len))
            }
        }
    }
}

#[cfg(feature = "zip")]
impl rawzip::ReaderAt for Storage {
    fn read_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
        match self {
            _ if offset >= self.len() => Ok(0),
            Self::Memory(bytes) => bytes[..].read_at(buffer, offset),
            Self::File { file, .. } => read_at(file, buffer, offset),
        }
    }
}

/// A small file is read at once and is over before the processor sees the pattern, so its cache
/// misses are started together here. A prefetch never faults, so no disk is waited for.
#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code)]
#[inline]
fn prefetch(bytes: &[u8]) {
    use std::arch::x86_64::{_MM_HINT_T1, _mm_prefetch};
    const CACHE_LINE: usize = 64;
    const MAX_LEN: usize = 16 << 10;
    for byte in bytes[..bytes.len().min(MAX_LEN)].iter().step_by(CACHE_LINE) {
        // SAFETY: Every x86-64 processor has SSE, and the instruction only hints at an address.
        unsafe { _mm_prefetch::<_MM_HINT_T1>(std::ptr::from_ref(byte).cast()) };
    }
}

struct Window {
    file: Arc<File>,
    offset: u64,
    len: u64,
    position: u64,
}

impl Read for Window {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.len.saturating_sub(self.position).min(buffer.len() as u64) as usize;
        if count > 0 {
            read_exact_at(&self.file, &mut buffer[..count], self.offset + self.position)?;
            self.position += count as u64;
        }
        Ok(count)
    }
}

impl Seek for Window {
    fn seek(&mut self, target: SeekFrom) -> io::Result<u64> {
        self.position = seek_position(target, self.position, self.len)?;
        Ok(self.position)
    }
}

fn read_exact_at(file: &File, mut buffer: &mut [u8], mut offset: u64) -> io::Result<()> {
    while !buffer.is_empty() {
        match read_at(file, buffer, offset) {
            Ok(0) => return Err(invalid_data("the archive was cut off after it was opened")),
            Ok(count) => (buffer, offset) = (&mut buffer[count..], offset + count as u64),
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => return Err(error),
        }
    }
    Ok(())
}

#[cfg(unix)]
fn read_at(file: &File, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
    std::os::unix::fs::FileExt::read_at(file, buffer, offset)
}

#[cfg(windows)]
fn read_at(file: &File, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
    std::os::windows::fs::FileExt::seek_read(file, buffer, offset)
}

#[cfg(not(any(unix, windows)))]
fn read_at(_: &File, _: &mut [u8], _: u64) -> io::Result<usize> {
    Err(io::Error::new(io::ErrorKind::Unsupported, "this platform reads archives only from bytes"))
}
