//! The way in: adding files, and writing them in the chosen format.

use std::io::{Seek, Write};
use std::path::{Path, PathBuf};

use lysa_replace::Replacement;
use lysa_rpack::Layout;
use lysa_vfs::{Bytes, DirSource};

use super::format::Format;
use super::input::{Content, Copier, Input};
use super::output::Output;
use super::plan::{Plan, Request};
use super::report::{PackedFile, Progress, Report};
use super::rpack;
use crate::error::{Error, Result};
use crate::select::{Filter, LeftOut};

/// Packs the files under `dir` that [ship](Filter) into `output`: a zip if its name ends in `.zip`,
/// else an `.rpack`.
pub fn pack_dir(dir: impl AsRef<Path>, output: impl AsRef<Path>) -> Result<Report> {
    PackBuilder::new().add_dir(&DirSource::new(dir)?)?.write(output)
}

/// The files of a pack that is yet to be written. Adding reads no content and checks no name:
/// writing does, and reports all faults at once.
#[derive(Clone, Debug, Default)]
pub struct PackBuilder {
    request: Request,
    left_out: LeftOut,
    format: Option<Format>,
    allow_lfs_pointers: bool,
    #[cfg(feature = "compress")]
    cache: super::cache::Cache,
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
        self.add(name.into(), Content::File(disk_path.into()), None)
    }

    /// [`add_file`](Self::add_file) with the BLAKE3 hash of the content, which lets a
    /// `cache` spare the file from being read. If compressing does read it, a wrong
    /// hash is an error.
    pub fn add_hashed_file(
        &mut self,
        name: impl Into<String>,
        disk_path: impl Into<PathBuf>,
        hash: [u8; 32],
    ) -> &mut Self {
        self.add(name.into(), Content::File(disk_path.into()), Some(hash))
    }

    /// Adds `data` under `name`.
    pub fn add_bytes(&mut self, name: impl Into<String>, data: impl Into<Bytes>) -> &mut Self {
        self.add(name.into(), Content::Memory(data.into()), None)
    }

    /// Adds the files of `dir` that the default [`Filter`] takes: none that is hidden, a backup or
    /// an earlier output. What cannot be packed, such as a link that leads out, becomes a warning.
    pub fn add_dir(&mut self, dir: &DirSource) -> Result<&mut Self> {
        self.add_dir_with(dir, &Filter::default())
    }

    /// Like [`add_dir`](Self::add_dir), with patterns. One that matches nothing becomes a warning.
    pub fn add_dir_with(&mut self, dir: &DirSource, filter: &Filter) -> Result<&mut Self> {
        let selected = filter.select(dir)?;
        self.request.warnings.extend(selected.warnings());
        self.left_out.append(selected.left_out);
        for file in selected.files {
            let disk_path = file.to_disk_path(dir.root());
            self.add_file(file, disk_path);
        }
        Ok(self)
    }

    /// Drops the files added so far whose names `keep` refuses.
    pub fn retain(&mut self, mut keep: impl FnMut(&str) -> bool) -> &mut Self {
        self.request.inputs.retain(|input| keep(&input.name));
        self.request.warnings.retain(|warning| keep(&warning.path));
        self
    }

    /// Sets the format, which is otherwise [chosen by the output's name](Format::for_path).
    pub fn format(&mut self, format: Format) -> &mut Self {
        self.format = Some(format);
        self
    }

    /// Keeps compressed data in `cache`, so that a later build compresses only what changed. The
    /// pack is the same with or without one.
    #[cfg(feature = "compress")]
    pub fn cache(&mut self, cache: std::sync::Arc<dyn super::cache::FrameCache>) -> &mut Self {
        self.cache = super::cache::Cache::new(cache);
        self
    }

    /// Whether warnings are errors.
    pub fn strict(&mut self, strict: bool) -> &mut Self {
        self.request.strict = strict;
        self
    }

    /// Whether the output may replace a file that is no earlier pack. An input is never replaced.
    pub fn force(&mut self, force: bool) -> &mut Self {
        self.request.force = force;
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
        let plan = Plan::new(&self.request, format, Some(output))?;
        let mut file = Replacement::create(output)?;
        let report = self.emit(plan, format, &mut file, output, &mut progress)?;
        file.commit()?;
        Ok(report)
    }

    /// Writes the pack to an empty, buffered `output`; as an `.rpack` unless a format was set.
    pub fn write_to(&self, mut output: impl Write + Seek) -> Result<Report> {
        let format = self.format.unwrap_or(Format::Rpack);
        self.emit(
            Plan::new(&self.request, format, None)?,
            format,
            &mut output,
            "the pack".as_ref(),
            &mut |_| {},
        )
    }

    fn add(&mut self, name: String, content: Content, hash: Option<[u8; 32]>) -> &mut Self {
        self.request.inputs.push(Input { name, content, hash });
        self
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
        let shares = match format {
            Format::Rpack => rpack::write(&files, Layout::Checked, output, &mut copier),
            Format::ReferenceRpack => rpack::write(&files, Layout::Reference, output, &mut copier),
            #[cfg(feature = "compress")]
            Format::Framed => super::framed::write(&files, &self.cache, output, &mut copier),
            #[cfg(feature = "compress")]
            Format::LysaZstd => super::lysa_zstd::write(&files, &self.cache, output, &mut copier),
            #[cfg(feature = "zip")]
            Format::Zip | Format::StoredZip => {
                super::zip::write(&files, format == Format::Zip, output, &mut copier)
            }
        }?;
        if !self.allow_lfs_pointers && !copier.lfs_pointers.is_empty() {
            return Err(Error::Faults(copier.lfs_pointers));
        }
        let len = output.stream_position().map_err(|cause| Error::write(output_name, cause))?;
        let files = files.iter().zip(shares).map(|(file, share)| PackedFile {
            path: file.name.into(),
            len: file.len(),
            stored_len: share.stored_len,
            shared_len: share.shared_len,
        });
        Ok(Report { files: files.collect(), len, left_out: self.left_out.clone(), warnings })
    }
}
