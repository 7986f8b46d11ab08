//! Collecting files and writing them as a pack.

mod input;
mod plan;
mod rpack;
#[cfg(feature = "zip")]
mod zip;

use std::io::{Seek, Write};
use std::path::{Path, PathBuf};

use lysa_rpack::Layout;
use lysa_vfs::{AssetPath, Bytes, DirSource};

use self::input::{Content, Copier, Input};
use self::plan::Plan;
use crate::{Error, Fault, Replacement, Result};
use lysa_replace::TEMPORARY_PREFIX;

/// Packs every file under `dir` into `output`: a zip if its name ends in `.zip`, else an `.rpack`.
pub fn pack_dir(dir: impl AsRef<Path>, output: impl AsRef<Path>) -> Result<Report> {
    PackBuilder::new().add_dir(&DirSource::new(dir)?)?.write(output)
}

/// The kind of pack to write.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// An `.rpack`: sorted, aligned to 16 bytes, with equal content stored once and checksums.
    Rpack,
    /// The `.rpack` of Lysa's own builder: names as they are given, in the order given, duplicates
    /// included, and no checksums.
    ReferenceRpack,
    /// A sorted zip that deflates what is not compressed already.
    #[cfg(feature = "zip")]
    Zip,
    /// A sorted zip that compresses nothing.
    #[cfg(feature = "zip")]
    StoredZip,
}

impl Format {
    /// Zip for a name that ends in `.zip`, in either case, and otherwise `.rpack`.
    pub fn for_path(output: impl AsRef<Path>) -> Result<Self> {
        let output = output.as_ref();
        match output.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("zip")) {
            #[cfg(feature = "zip")]
            true => Ok(Self::Zip),
            #[cfg(not(feature = "zip"))]
            true => {
                Err(Error::write(output, std::io::Error::other("lysa-pack's zip feature is off")))
            }
            false => Ok(Self::Rpack),
        }
    }
}

/// The files of a pack that is yet to be written. Adding reads no content and checks no name:
/// writing does, and reports all faults at once.
#[derive(Clone, Debug, Default)]
pub struct PackBuilder {
    inputs: Vec<Input>,
    /// What [`add_dir`](Self::add_dir) could not take.
    skipped: Vec<Fault>,
    format: Option<Format>,
    strict: bool,
    allow_lfs_pointers: bool,
}

/// What was written.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Report {
    /// The files, in the pack's order.
    pub files: Vec<PackedFile>,
    /// The length of the pack.
    pub len: u64,
    /// What was left out, and names that may not work everywhere.
    pub warnings: Vec<Fault>,
}

/// One file of a [`Report`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PackedFile {
    /// Its name in the pack.
    pub path: String,
    /// Its length.
    pub len: u64,
    /// What its data takes in the pack: less if it is deflated, 0 if an equal file holds it.
    pub stored_len: u64,
}

/// How far writing has come, in bytes of content.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// Packed so far.
    pub done: u64,
    /// In all.
    pub total: u64,
}

impl PackBuilder {
    /// A builder without files.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds the file at `disk_path` under `name`.
    pub fn add_file(
        &mut self,
        name: impl Into<String>,
        disk_path: impl Into<PathBuf>,
    ) -> &mut Self {
        self.inputs.push(Input { name: name.into(), content: Content::File(disk_path.into()) });
        self
    }

    /// Adds `data` under `name`.
    pub fn add_bytes(&mut self, name: impl Into<String>, data: impl Into<Bytes>) -> &mut Self {
        self.inputs.push(Input { name: name.into(), content: Content::Memory(data.into()) });
        self
    }

    /// Adds every file that `dir` serves, hidden ones too. Whatever else lies there, such as a link
    /// that leads out of it, becomes a warning.
    pub fn add_dir(&mut self, dir: &DirSource) -> Result<&mut Self> {
        let scan = dir.scan()?;
        for file in
            scan.files.into_iter().filter(|file| !file.file_name().starts_with(TEMPORARY_PREFIX))
        {
            let disk_path = file.to_disk_path(dir.root());
            self.add_file(file, disk_path);
        }
        self.skipped
            .extend(scan.skipped.iter().map(|skipped| Fault::left_out(AssetPath::root(), skipped)));
        Ok(self)
    }

    /// Drops the files added so far whose names `keep` refuses.
    pub fn retain(&mut self, mut keep: impl FnMut(&str) -> bool) -> &mut Self {
        self.inputs.retain(|input| keep(&input.name));
        self.skipped.retain(|skipped| keep(&skipped.path));
        self
    }

    /// Sets the format, which is otherwise [chosen by the output's name](Format::for_path).
    pub fn format(&mut self, format: Format) -> &mut Self {
        self.format = Some(format);
        self
    }

    /// Whether warnings are errors.
    pub fn strict(&mut self, strict: bool) -> &mut Self {
        self.strict = strict;
        self
    }

    /// Whether to pack Git LFS pointers, which are otherwise taken for files that were not pulled.
    pub fn allow_lfs_pointers(&mut self, allow: bool) -> &mut Self {
        self.allow_lfs_pointers = allow;
        self
    }

    /// Writes the pack and replaces `output` with it in one step. The previous pack stays whole on
    /// any failure, which includes a file that changes meanwhile, and is never packed into itself.
    pub fn write(&self, output: impl AsRef<Path>) -> Result<Report> {
        self.write_with_progress(output, |_| {})
    }

    /// [`write`](Self::write), calling `progress` after every piece.
    pub fn write_with_progress(
        &self,
        output: impl AsRef<Path>,
        mut progress: impl FnMut(Progress),
    ) -> Result<Report> {
        let output = output.as_ref();
        let format = self.format.map_or_else(|| Format::for_path(output), Ok)?;
        let plan = Plan::new(self, format, Some(output))?;
        let mut file = Replacement::create(output)?;
        let report = self.emit(plan, format, &mut file, output, &mut progress)?;
        file.commit()?;
        Ok(report)
    }

    /// Writes the pack to an empty, buffered `output`; as an `.rpack` unless a format was set.
    pub fn write_to(&self, mut output: impl Write + Seek) -> Result<Report> {
        let format = self.format.unwrap_or(Format::Rpack);
        self.emit(
            Plan::new(self, format, None)?,
            format,
            &mut output,
            "the pack".as_ref(),
            &mut |_| {},
        )
    }

    fn emit(
        &self,
        plan: Plan<'_>,
        format: Format,
        output: &mut dyn Output,
        output_name: &Path,
        progress: &mut dyn FnMut(Progress),
    ) -> Result<Report> {
        let Plan { files, warnings } = plan;
        let mut copier = Copier::new(&files, output_name, progress);
        let stored_lens = match format {
            Format::Rpack => rpack::write(&files, Layout::Checked, output, &mut copier),
            Format::ReferenceRpack => rpack::write(&files, Layout::Reference, output, &mut copier),
            #[cfg(feature = "zip")]
            Format::Zip | Format::StoredZip => {
                zip::write(&files, format == Format::Zip, output, &mut copier)
            }
        }?;
        if !self.allow_lfs_pointers && !copier.lfs_pointers.is_empty() {
            return Err(Error::Faults(copier.lfs_pointers));
        }
        let len = output.stream_position().map_err(|cause| Error::write(output_name, cause))?;
        let files = files.iter().zip(stored_lens).map(|(file, stored_len)| PackedFile {
            path: file.name.into(),
            len: file.len(),
            stored_len,
        });
        Ok(Report { files: files.collect(), len, warnings })
    }
}

trait Output: Write + Seek {}

impl<W: Write + Seek> Output for W {}
