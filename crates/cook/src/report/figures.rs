//! The figures of a build, as data.

use std::path::PathBuf;

use lysa_diagnostics::Fault;
use serde::Serialize;

use super::model::ModelReport;
use super::texture::{ImageSaving, Previews, TextureReport};
use crate::request::Compression;

pub(crate) const SOURCE_KIND: &str = "source";

/// What a build made. It displays as a short summary, and `{:#}` adds why each thing was rebuilt.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Report {
    /// The output folder.
    #[serde(skip)]
    pub folder: PathBuf,
    // An earlier JSON report is known by these two coming first.
    /// The kind of build that was made.
    pub mode: Mode,
    /// Whether the output folder differs from what it was.
    pub changed: bool,
    /// Who the build is for, by the name that `--target` takes.
    pub target: &'static str,
    /// How its packs store their files.
    pub compression: Compression,
    /// The files in the output folder.
    pub outputs: Vec<OutputFile>,
    /// The manifest's packs, also in a build that puts them all in one file.
    pub packs: Vec<PackReport>,
    /// The sizes by kind of file, largest first.
    pub kinds: Vec<KindReport>,
    /// Every file that the game can read from the output, by path.
    pub files: Vec<FileReport>,
    /// The converted models, the largest download first.
    pub models: Vec<ModelReport>,
    /// Their textures and the cooked images, the most damaged first if that was measured.
    pub textures: Vec<TextureReport>,
    /// How many of them were encoded, as the cache lacked them.
    pub textures_encoded: usize,
    /// What a rule would save on each image that has none, the most first, if that was measured.
    pub savings: Vec<ImageSaving>,
    /// What lies in the asset folder but is not shipped, by path.
    pub left_out: Vec<LeftOut>,
    /// The work that was done.
    pub rebuilt: Vec<Rebuilt>,
    /// What looks wrong, but did not stop the build.
    pub warnings: Vec<Fault>,
    /// What is worth knowing, but not wrong.
    pub notes: Vec<Fault>,
    /// For each of `textures`.
    #[serde(skip)]
    pub(crate) previews: Vec<Option<Previews>>,
}

/// How a game gets at a build's files.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Mode {
    /// All at once, from one pack.
    Eager,
    /// Pack by pack, on request.
    Lazy,
    /// From a folder laid over the sources.
    Loose,
}

/// One file that a build wrote.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct OutputFile {
    /// Its path in the output folder.
    pub name: String,
    /// Its size on disk.
    pub bytes: u64,
}

/// One pack of the manifest.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct PackReport {
    /// `boot`, `game`, or a name from the manifest.
    pub name: String,
    /// How many files it holds.
    pub files: usize,
    /// The size of its own file in a lazy build, else the sum of its files' stored sizes.
    pub bytes: u64,
    /// The size of its files as the game reads them.
    pub raw_bytes: u64,
    /// The sum of its files' [`shared_bytes`](FileReport::shared_bytes).
    pub shared_bytes: u64,
    /// The size of its block, if it has one in a page.
    pub base64_bytes: Option<u64>,
    /// The most that `bytes` may be.
    pub budget: Option<u64>,
}

/// All files of one kind.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct KindReport {
    /// As in [`FileReport::kind`].
    pub kind: &'static str,
    /// How many shipped files are of this kind.
    pub files: usize,
    /// The size of their sources.
    pub source_bytes: u64,
    /// Their size as the game reads them.
    pub bytes: u64,
    /// What they add to the packs.
    pub stored_bytes: u64,
    /// The sum of their [`shared_bytes`](FileReport::shared_bytes).
    pub shared_bytes: u64,
}

/// One file as it is shipped.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct FileReport {
    /// The path that the game reads it by.
    pub path: String,
    /// The manifest's pack for its source.
    pub pack: String,
    /// Such as `model`, `image` or `audio`, going by its extension. An editor's own file is a `source`.
    pub kind: &'static str,
    /// The size of its source, with the side files of a converted model.
    pub source_bytes: u64,
    /// Its size as the game reads it.
    pub bytes: u64,
    /// What it adds to its pack, after compression.
    pub stored_bytes: u64,
    /// What it would add besides, if an earlier file did not hold the same data.
    pub shared_bytes: u64,
}

/// Something in the asset folder that is not shipped.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct LeftOut {
    /// From the top of the asset folder.
    pub path: String,
    /// A folder stands for its content, which is not listed.
    pub is_folder: bool,
    /// The rule that applied.
    pub cause: Cause,
    /// The same in words, with the pattern or the model concerned.
    pub reason: String,
}

/// Why something is [`LeftOut`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Cause {
    /// It is hidden, a backup, or belongs to version control or a file manager.
    Private,
    /// It is a pack, report or cache that an earlier build wrote.
    EarlierOutput,
    /// A pattern of `ignore` matches it.
    Ignored,
    /// It ships in another form, under another name.
    Converted,
    /// It is an image or a buffer that only converted models use, and they hold it.
    Embedded,
    /// It is the pack manifest or the cook settings.
    Settings,
}

/// Something that could not be taken from the cache or the previous output.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Rebuilt {
    /// A model, one of its textures, an image, a pack or a page.
    pub what: String,
    /// What changed, or what the cache lacked.
    pub reason: String,
}

impl Report {
    /// The shipped files that look like an editor's own, such as `.blend`, `.psd` and `.import`.
    pub fn shipped_sources(&self) -> impl Iterator<Item = &FileReport> {
        self.files.iter().filter(|file| file.kind == SOURCE_KIND)
    }
}

impl LeftOut {
    pub(crate) fn file(path: &str, cause: Cause, reason: String) -> Self {
        Self { path: path.to_owned(), is_folder: false, cause, reason }
    }
}
