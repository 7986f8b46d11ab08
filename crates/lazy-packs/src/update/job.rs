//! The update of one pack, up to a whole and checked file in the staging folder.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use lysa_vfs::PackSource;

use super::error::{Result, UpdateError};
use super::frames::Assembly;
use super::remote::{CHUNK_LEN, Remote};
use super::report::Meter;
use super::staging::Staging;
use crate::catalog::PackInfo;
use crate::transport::http::HttpTransport;

pub(super) struct Job<'a> {
    remote: Remote<'a>,
    /// What the catalog says of the pack, if there is one.
    listed: Option<&'a PackInfo>,
    installed: PathBuf,
    staged: PathBuf,
    /// `None` for a pack that is not framed, and so is fetched whole.
    assembly: Option<Assembly>,
}

impl<'a> Job<'a> {
    /// `None` if the installed pack is the host's, and sound.
    pub fn plan(
        host: &'a HttpTransport,
        staging: &Staging,
        file: &str,
        listed: Option<&'a PackInfo>,
        meter: &mut Meter<'_>,
    ) -> Result<Option<Self>> {
        let (installed, staged) = (staging.installed_path(file), staging.staged_path(file, listed));
        if listed.is_some_and(|pack| is_file_of(pack, &installed)) {
            return staging.discard(&staged).map(|()| None);
        }
        let mut remote = Remote::new(host, file, listed.map(|pack| format!("{:.16}", pack.sha256)));
        let assembly = Assembly::plan(&mut remote, &installed, &staged, meter)?;
        remote.hang_up();
        match (&assembly, listed) {
            (Some(assembly), None) if assembly.is_installed() => return Ok(None),
            (Some(assembly), None) => {
                remote.version = Some(format!("{:016x}", assembly.directory().hash()));
            }
            (Some(assembly), Some(pack))
                if assembly.directory().header().pack_len() != pack.size =>
            {
                return Err(UpdateError::damaged(file, "it does not have the catalog's size"));
            }
            _ => {}
        }
        Ok(Some(Self { remote, listed, installed, staged, assembly }))
    }

    pub fn file(&self) -> &str {
        &self.remote.file
    }

    pub fn download_len(&self) -> Option<u64> {
        match (&self.assembly, self.listed) {
            (Some(assembly), _) => Some(assembly.download_len(self.remote.serves_ranges)),
            (None, Some(pack)) if self.remote.serves_ranges => {
                Some(pack.size - self.resume_offset())
            }
            (None, listed) => listed.map(|pack| pack.size),
        }
    }

    /// Gives whether the staged pack differs from the installed one.
    pub fn stage(&mut self, meter: &mut Meter<'_>) -> Result<bool> {
        let path = self.staged.clone();
        let on_disk = UpdateError::on_disk(&path);
        let output = File::options().write(true).create(true).truncate(false).open(&path);
        let output = output.map_err(on_disk)?;
        match &self.assembly {
            Some(assembly) => assembly.write(&mut self.remote, (&output, &path), meter),
            None => self.fetch_whole(&output, meter),
        }?;
        output.sync_all().map_err(on_disk)?;
        drop(output);
        if let Some(fault) = self.find_fault() {
            fs::remove_file(&path).map_err(on_disk)?;
            return Err(UpdateError::damaged(self.file(), fault));
        }
        let was_compared = self.assembly.is_some() || self.listed.is_some();
        Ok(was_compared || !are_equal(&path, &self.installed).unwrap_or(false))
    }

    /// Only a catalog tells that the bytes of an earlier run are of the same version.
    fn resume_offset(&self) -> u64 {
        let staged_len = fs::metadata(&self.staged).map_or(0, |staged| staged.len());
        self.listed.map_or(0, |pack| staged_len.min(pack.size))
    }

    fn fetch_whole(&mut self, mut output: &File, meter: &mut Meter<'_>) -> Result<()> {
        let on_disk = UpdateError::on_disk(&self.staged);
        let (start, end) = (self.resume_offset(), self.listed.map_or(u64::MAX, |pack| pack.size));
        output
            .set_len(start)
            .and_then(|()| output.seek(SeekFrom::Start(start)))
            .map_err(on_disk)?;
        let mut chunk = Vec::new();
        for offset in (start..end).step_by(CHUNK_LEN as usize) {
            chunk.clear();
            self.remote.read(offset..end.min(offset + CHUNK_LEN), end, &mut chunk, meter)?;
            output.write_all(&chunk).map_err(on_disk)?;
            if chunk.len() < CHUNK_LEN as usize {
                break;
            }
        }
        Ok(())
    }

    fn find_fault(&self) -> Option<String> {
        match (self.listed, &self.assembly) {
            (Some(pack), _) if is_file_of(pack, &self.staged) => None,
            (Some(_), _) => Some("it does not have the catalog's size and SHA-256".into()),
            // Each frame was checked on its way in.
            (None, Some(_)) => None,
            (None, None) => PackSource::open(&self.staged)
                .map_err(io::Error::from)
                .and_then(|pack| pack.verify())
                .map_or_else(|error| Some(error.to_string()), |faults| faults.into_iter().next()),
        }
    }
}

fn is_file_of(pack: &PackInfo, path: &Path) -> bool {
    let measure = || PackInfo::measure(&pack.name, File::open(path)?, Vec::new());
    fs::metadata(path).is_ok_and(|file| file.len() == pack.size)
        && measure().is_ok_and(|found| found.sha256 == pack.sha256)
}

fn are_equal(a: &Path, b: &Path) -> io::Result<bool> {
    let [mut a, mut b] = [File::open(a)?, File::open(b)?].map(BufReader::new);
    loop {
        let (left, right) = (a.fill_buf()?, b.fill_buf()?);
        let count = left.len().min(right.len());
        if count == 0 || left[..count] != right[..count] {
            return Ok(left.is_empty() && right.is_empty());
        }
        a.consume(count);
        b.consume(count);
    }
}
