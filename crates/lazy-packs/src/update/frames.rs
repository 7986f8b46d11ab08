//! Putting a framed pack together from what is on disk and what must be fetched.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};

use lysa_rpack::framed::{Directory, Frame, HEADER_LEN, Header, MAGIC, Plan};

use super::error::{Result, UpdateError};
use super::remote::Remote;
use super::report::Meter;

/// Where each frame of the host's pack will come from.
pub(super) struct Assembly {
    /// The bytes of the directory.
    front: Vec<u8>,
    directory: Directory,
    installed: PathBuf,
    /// For each frame, where the installed pack holds a sound copy.
    copies: Vec<Option<u64>>,
    /// Whether the installed pack has the same directory and length.
    is_same_version: bool,
    /// How many frames an earlier run has staged.
    staged: usize,
}

impl Assembly {
    /// Fetches the directory. `None` if the pack is not framed.
    pub fn plan(
        remote: &mut Remote<'_>,
        installed: &Path,
        staged: &Path,
        meter: &mut Meter<'_>,
    ) -> Result<Option<Self>> {
        let (mut front, header_end) = (Vec::new(), HEADER_LEN as u64);
        remote.read(0..header_end, header_end, &mut front, meter)?;
        if !front.starts_with(&MAGIC) {
            return Ok(None);
        }
        let header =
            Header::parse(&front).map_err(|fault| UpdateError::damaged(&remote.file, fault))?;
        remote.read(
            header_end..header.directory_end(),
            header.directory_end(),
            &mut front,
            meter,
        )?;
        let directory =
            Directory::parse(&front).map_err(|fault| UpdateError::damaged(&remote.file, fault))?;

        let mut old = LocalPack::open(installed);
        let copies = find_copies(old.as_mut(), &directory);
        let is_same_version = old.is_some_and(|old| {
            old.directory.hash() == directory.hash() && old.len == header.pack_len()
        });
        let earlier = LocalPack::open(staged).filter(|it| it.directory.hash() == directory.hash());
        let staged = earlier.map_or(0, |mut earlier| {
            directory
                .frames()
                .iter()
                .take_while(|frame| earlier.read(frame, frame.offset).is_ok())
                .count()
        });
        let installed = installed.into();
        Ok(Some(Self { front, directory, installed, copies, is_same_version, staged }))
    }

    pub fn directory(&self) -> &Directory {
        &self.directory
    }

    pub fn is_installed(&self) -> bool {
        self.is_same_version && self.copies.iter().all(Option::is_some)
    }

    pub fn download_len(&self, serves_ranges: bool) -> u64 {
        let frames = self.directory.frames().iter().zip(&self.copies).skip(self.staged);
        let mut missing = frames.filter(|(_, copy)| copy.is_none()).map(|(frame, _)| frame);
        if serves_ranges {
            missing.map(|frame| u64::from(frame.stored_len)).sum()
        } else {
            missing.next_back().map_or(0, |frame| frame.range().end)
        }
    }

    /// Completes the file at `path`, which is open as `output`.
    pub fn write(
        &self,
        remote: &mut Remote<'_>,
        (mut output, path): (&File, &Path),
        meter: &mut Meter<'_>,
    ) -> Result<()> {
        let on_disk = UpdateError::on_disk(path);
        let frames = &self.directory.frames()[self.staged..];
        let start = frames.first().map_or(self.directory.header().pack_len(), |next| next.offset);
        output.write_all(&self.front).and_then(|()| output.set_len(start)).map_err(on_disk)?;
        output.seek(SeekFrom::Start(start)).map_err(on_disk)?;

        let mut old = LocalPack::open(&self.installed);
        let (mut fetched, mut run_end) = (Vec::new(), 0);
        for (number, frame) in (self.staged..).zip(frames) {
            let copy = old.as_mut().zip(self.copies[number]);
            if let Some(Ok(stored)) = copy.map(|(old, offset)| old.read(frame, offset)) {
                output.write_all(stored).map_err(on_disk)?;
                meter.advance(&remote.file, 0)?;
                continue;
            }
            if run_end <= frame.offset {
                run_end = self.missing_run(number).end;
            }
            fetched.clear();
            remote.read(frame.range(), run_end, &mut fetched, meter)?;
            frame.check(&fetched).map_err(|fault| UpdateError::damaged(&remote.file, fault))?;
            output.write_all(&fetched).map_err(on_disk)?;
        }
        Ok(())
    }

    /// The bytes of frame `first` and of the missing ones straight after it.
    fn missing_run(&self, first: usize) -> Range<u64> {
        let more = self.copies[first + 1..].iter().take_while(|copy| copy.is_none()).count();
        let frames = self.directory.frames();
        frames[first].offset..frames[first + more].range().end
    }
}

/// A frame that is damaged on disk is fetched, so an update also repairs.
fn find_copies(old: Option<&mut LocalPack>, new: &Directory) -> Vec<Option<u64>> {
    let mut copies = vec![None; new.frames().len()];
    let Some(old) = old else { return copies };
    for step in Plan::new(Some(&old.directory), new).steps() {
        for number in step.frames.clone() {
            let frame = &new.frames()[number];
            let offset = step.from.map(|from| from + (frame.offset - step.range.start));
            copies[number] = offset.filter(|&offset| old.read(frame, offset).is_ok());
        }
    }
    copies
}

/// A framed pack on disk, which may be damaged or cut off after its directory.
struct LocalPack {
    file: File,
    len: u64,
    directory: Directory,
    buffer: Vec<u8>,
}

impl LocalPack {
    fn open(path: &Path) -> Option<Self> {
        let file = File::open(path).ok()?;
        let (len, directory) = (file.metadata().ok()?.len(), Directory::read(&file).ok()?);
        Some(Self { file, len, directory, buffer: Vec::new() })
    }

    /// The bytes at `offset`, if they are those of `frame`.
    fn read(&mut self, frame: &Frame, offset: u64) -> io::Result<&[u8]> {
        self.buffer.resize(frame.stored_len as usize, 0);
        self.file.seek(SeekFrom::Start(offset))?;
        self.file.read_exact(&mut self.buffer)?;
        frame.check(&self.buffer)?;
        Ok(&self.buffer)
    }
}
