//! Streaming the content of a pack's files, and noticing when one changes meanwhile.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use lysa_vfs::names::near_match;
use lysa_vfs::text::is_git_lfs_pointer;
use lysa_vfs::{Bytes, FileStamp};

use super::report::Progress;
use crate::error::{Error, Fault, Result};

const CHUNK_LEN: usize = 256 << 10;
/// Git LFS promises that its pointers are shorter.
const MAX_LFS_POINTER_LEN: u64 = 1024;

/// Images, audio, video, fonts and archives that are compressed already.
#[cfg(any(feature = "zip", feature = "compress"))]
const COMPRESSED_EXTENSIONS: &[&str] = &[
    "png", "jpg", "jpeg", "gif", "webp", "avif", "jxl", "basis", //
    "ogg", "oga", "opus", "mp3", "flac", "aac", "m4a", //
    "mp4", "m4v", "mov", "mkv", "webm", "ogv", "avi", "mpg", "mpeg", "bik", "bk2", //
    "woff", "woff2", "zip", "gz", "bz2", "xz", "zst", "br", "7z",
];

#[derive(Clone, Debug)]
pub(super) struct Input {
    pub name: String,
    pub content: Content,
    /// The BLAKE3 hash that the content is said to have.
    pub hash: Option<[u8; 32]>,
}

#[derive(Clone, Debug)]
pub(super) enum Content {
    File(PathBuf),
    Memory(Bytes),
}

impl Content {
    /// For a file that is missing, the name beside it that was probably meant.
    pub fn similar_file(&self) -> Option<String> {
        let Self::File(path) = self else { return None };
        let wanted = path.file_name()?.to_str()?;
        let siblings = fs::read_dir(path.parent()?).ok()?;
        let names = siblings.filter_map(|sibling| sibling.ok()?.file_name().into_string().ok());
        near_match(wanted, names).filter(|name| name != wanted && !path.exists())
    }
}

/// An input as it was when the build began.
pub(super) struct Planned<'a> {
    pub name: &'a str,
    pub content: &'a Content,
    #[cfg_attr(not(feature = "compress"), expect(dead_code))]
    pub hash: Option<[u8; 32]>,
    len: u64,
    stamp: Option<FileStamp>,
}

impl<'a> Planned<'a> {
    pub fn new(name: &'a str, input: &'a Input) -> std::result::Result<Self, Fault> {
        let Input { content, hash, .. } = input;
        let (len, stamp) = match content {
            Content::Memory(bytes) => (bytes.len() as u64, None),
            Content::File(path) => {
                let stamp =
                    regular_file(path).map_err(|cause| Fault::new(path.display(), cause))?;
                (stamp.len(), Some(stamp))
            }
        };
        Ok(Self { name, content, hash: *hash, len, stamp })
    }

    pub fn len(&self) -> u64 {
        self.len
    }

    #[cfg(any(feature = "zip", feature = "compress"))]
    pub fn is_compressible(&self) -> bool {
        let is_compressed = |path: &lysa_vfs::AssetPath| {
            COMPRESSED_EXTENSIONS.iter().any(|known| path.has_extension(known))
        };
        self.len > 0 && !lysa_vfs::AssetPath::new(self.name).is_ok_and(is_compressed)
    }

    fn open(&self) -> Result<Chunks<'_>> {
        let reader = match self.content {
            Content::Memory(bytes) => Reader::Memory(bytes),
            Content::File(path) => {
                Reader::File(File::open(path).map_err(|cause| Error::read(path, cause))?, path)
            }
        };
        Ok(Chunks { reader, stamp: self.stamp, left: self.len() })
    }
}

#[cfg(feature = "compress")]
impl Planned<'_> {
    /// Fills `buffer` from `offset`, unless the file has changed. Any thread may call this.
    pub fn read_at(&self, offset: u64, buffer: &mut [u8]) -> Result<()> {
        use std::io::{Seek, SeekFrom};

        match self.open()?.reader {
            Reader::Memory(bytes) => {
                buffer.copy_from_slice(&bytes[offset as usize..][..buffer.len()])
            }
            Reader::File(mut file, path) => file
                .seek(SeekFrom::Start(offset))
                .and_then(|_| read_unchanged(&mut file, buffer, self.stamp))
                .and_then(|()| read_unchanged(&mut file, &mut [], self.stamp))
                .map_err(|cause| Error::read(path, cause))?,
        }
        Ok(())
    }

    /// Refuses content whose hash is not the one that came with it, or that it had before.
    pub fn check_hash(&self, expected: &[u8; 32], found: blake3::Hash) -> Result<()> {
        let path = match self.content {
            _ if found == *expected => return Ok(()),
            Content::File(path) => path,
            Content::Memory(_) => Path::new(self.name),
        };
        Err(Error::read(path, io::Error::other("it is damaged, or has changed; build again")))
    }
}

fn regular_file(path: &Path) -> io::Result<FileStamp> {
    match FileStamp::of(path) {
        Ok(stamp) if stamp.is_file() => Ok(stamp),
        Ok(_) if path.is_dir() => Err(io::Error::other("it is a directory, not a file")),
        Ok(_) => Err(io::Error::other("it is not a regular file")),
        Err(error) if error.kind() == io::ErrorKind::NotFound => {
            Err(io::Error::other("file not found"))
        }
        Err(error) => Err(error),
    }
}

struct Chunks<'a> {
    reader: Reader<'a>,
    stamp: Option<FileStamp>,
    left: u64,
}

enum Reader<'a> {
    File(File, &'a Path),
    Memory(&'a [u8]),
}

impl Chunks<'_> {
    /// Fills `buffer` or reaches the end, so two files of one length are cut alike.
    fn next<'b>(&mut self, buffer: &'b mut [u8]) -> Result<Option<&'b [u8]>> {
        let count = self.left.min(buffer.len() as u64) as usize;
        let chunk = &mut buffer[..count];
        self.left -= count as u64;
        match &mut self.reader {
            Reader::Memory(rest) => {
                let (head, tail) = rest.split_at(count);
                chunk.copy_from_slice(head);
                *rest = tail;
            }
            Reader::File(file, path) => {
                read_unchanged(file, chunk, self.stamp)
                    .map_err(|cause| Error::read(path, cause))?;
            }
        }
        Ok((count > 0).then_some(chunk))
    }
}

/// An empty `chunk` marks the end, which is when the file's stamp is compared.
fn read_unchanged(file: &mut File, chunk: &mut [u8], stamp: Option<FileStamp>) -> io::Result<()> {
    let changed = || io::Error::other("it changed while it was being packed; build again");
    match file.read_exact(chunk) {
        Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => Err(changed()),
        Ok(()) if chunk.is_empty() && Some(FileStamp::of_open(file)?) != stamp => Err(changed()),
        outcome => outcome,
    }
}

fn lfs_fault(file: &Planned<'_>, content: &[u8]) -> Option<Fault> {
    let message = "it is a Git LFS pointer, not the file itself; run `git lfs pull`";
    (file.len() < MAX_LFS_POINTER_LEN && is_git_lfs_pointer(content))
        .then(|| Fault::new(file.name, message))
}

/// Moves content through two fixed buffers, whatever its size.
pub(super) struct Copier<'a> {
    buffers: [Vec<u8>; 2],
    output_name: &'a Path,
    progress: Progress,
    on_progress: &'a mut dyn FnMut(Progress),
    pub lfs_pointers: Vec<Fault>,
}

impl<'a> Copier<'a> {
    pub fn new(
        files: &[Planned<'_>],
        output_name: &'a Path,
        on_progress: &'a mut dyn FnMut(Progress),
    ) -> Self {
        let progress = Progress { done: 0, total: files.iter().map(Planned::len).sum() };
        let buffers = [vec![0; CHUNK_LEN], vec![0; CHUNK_LEN]];
        Self { buffers, output_name, progress, on_progress, lfs_pointers: Vec::new() }
    }

    pub fn write_failed(&self, cause: io::Error) -> Error {
        Error::write(self.output_name, cause)
    }

    pub fn copy(&mut self, file: &Planned<'_>, output: &mut dyn Write) -> Result<()> {
        let mut chunks = file.open()?;
        while let Some(chunk) = chunks.next(&mut self.buffers[0])? {
            self.lfs_pointers.extend(lfs_fault(file, chunk));
            let len = chunk.len() as u64;
            output.write_all(chunk).map_err(|cause| Error::write(self.output_name, cause))?;
            self.advance(len);
        }
        Ok(())
    }

    /// For a file that is packed without [`copy`](Self::copy).
    #[cfg(feature = "compress")]
    pub fn look_for_lfs_pointer(&mut self, file: &Planned<'_>) -> Result<()> {
        if file.len() < MAX_LFS_POINTER_LEN {
            let content = &mut self.buffers[0][..file.len() as usize];
            file.read_at(0, content)?;
            self.lfs_pointers.extend(lfs_fault(file, content));
        }
        Ok(())
    }

    pub fn advance(&mut self, len: u64) {
        self.progress.done += len;
        (self.on_progress)(self.progress);
    }

    pub fn crc32(&mut self, file: &Planned<'_>) -> Result<u32> {
        let (mut chunks, mut crc) = (file.open()?, crc32fast::Hasher::new());
        while let Some(chunk) = chunks.next(&mut self.buffers[0])? {
            crc.update(chunk);
        }
        Ok(crc.finalize())
    }

    pub fn are_equal(&mut self, a: &Planned<'_>, b: &Planned<'_>) -> Result<bool> {
        let (mut a, mut b, [buffer_a, buffer_b]) = (a.open()?, b.open()?, &mut self.buffers);
        loop {
            match (a.next(buffer_a)?, b.next(buffer_b)?) {
                (None, None) => return Ok(true),
                (a, b) if a != b => return Ok(false),
                _ => {}
            }
        }
    }
}
