//! What a build made, and where its bytes went.

mod gather;
mod html;
mod text;
mod texture;

use std::fs;
use std::path::{Path, PathBuf};

use serde::Serialize;
use serde_json::Value;

pub(crate) use texture::Previews;
pub use texture::TextureReport;

use crate::error::{Doing, Error};
use crate::fault::Fault;

/// What a build made. It displays as a short summary, and `{:#}` adds why each thing was rebuilt.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Report {
    /// The output folder.
    #[serde(skip)]
    pub folder: PathBuf,
    /// The kind of build that was made.
    pub mode: Mode,
    /// Whether the output folder differs from what it was.
    pub changed: bool,
    /// The files in the output folder.
    pub outputs: Vec<OutputFile>,
    /// The manifest's packs, also in a build that puts them all in one file.
    pub packs: Vec<PackReport>,
    /// The sizes by kind of file, largest first.
    pub kinds: Vec<KindReport>,
    /// Every file that the game can read from the output, by path.
    pub files: Vec<FileReport>,
    /// The converted models' textures, the most damaged first if that was measured.
    pub textures: Vec<TextureReport>,
    /// How many of them were encoded, as the cache lacked them.
    pub textures_encoded: usize,
    /// The files of the asset folder that are not shipped.
    pub left_out: Vec<LeftOut>,
    /// The work that was done.
    pub rebuilt: Vec<Rebuilt>,
    /// What looks wrong, but did not stop the build.
    pub warnings: Vec<Fault>,
    /// For each of `textures`.
    #[serde(skip)]
    previews: Vec<Option<Previews>>,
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
    /// Its size.
    pub bytes: u64,
}

/// One pack of the manifest.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct PackReport {
    /// Its name.
    pub name: String,
    /// How many files it holds.
    pub files: usize,
    /// The size of its own file in a lazy build, else the sum of its files' sizes.
    pub bytes: u64,
    /// The size of its block, if it has one in a page.
    pub base64_bytes: Option<u64>,
    /// The most that `bytes` may be.
    pub budget: Option<u64>,
}

/// All files of one kind.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct KindReport {
    /// As in [`FileReport::kind`].
    pub kind: &'static str,
    /// How many there are.
    pub files: usize,
    /// The size of their sources.
    pub source_bytes: u64,
    /// Their size as shipped.
    pub bytes: u64,
}

/// One file as it is shipped.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct FileReport {
    /// The path that the game reads it by.
    pub path: String,
    /// Its pack.
    pub pack: String,
    /// Such as `model`, `image` or `audio`, going by its extension.
    pub kind: &'static str,
    /// The size of its source, with the side files of a converted model.
    pub source_bytes: u64,
    /// Its size.
    pub bytes: u64,
}

/// A file of the asset folder that is not shipped.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct LeftOut {
    /// Its path.
    pub path: String,
    /// Why not.
    pub reason: String,
}

/// Something that could not be taken from the cache or the previous output.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Rebuilt {
    /// A model, one of its textures, a pack or a page.
    pub what: String,
    /// Why not.
    pub reason: String,
}

impl Report {
    /// The figures as a JSON object, with the names of this type's fields.
    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).expect("a report has only text keys") + "\n"
    }

    /// The figures as a web page that needs no other file.
    pub fn to_html(&self) -> String {
        html::Page(self).to_string()
    }

    /// Whether `file` exists, and is not a report in either form.
    pub(crate) fn would_destroy(file: &Path) -> bool {
        let is_report = |text: String| {
            let is_json =
                |json: Value| json["textures_encoded"].is_u64() && json["left_out"].is_array();
            text.contains(html::TITLE) || serde_json::from_str(&text).is_ok_and(is_json)
        };
        file.is_file() && !fs::read_to_string(file).is_ok_and(is_report)
    }

    pub(crate) fn save(&self, file: &Path) -> Result<(), Error> {
        let is_json = file.extension().is_some_and(|end| end.eq_ignore_ascii_case("json"));
        fs::create_dir_all(file.parent().unwrap_or(file)).doing("create the folder of", file)?;
        Ok(lysa_pack::replace_file(file, if is_json { self.to_json() } else { self.to_html() })?)
    }
}
