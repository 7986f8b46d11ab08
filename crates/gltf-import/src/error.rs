//! Why a file could not be read.

use std::fmt::{self, Display};
use std::io;

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a file could not be read. The caller knows the file's name, and should add it.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// Reading the file itself failed.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The file is cut off, or is not glTF at all.
    #[error("{0}")]
    Container(String),
    /// A value is wrong, unsupported or past a limit.
    #[error("{json_path}: {cause}")]
    #[non_exhaustive]
    Invalid {
        /// Where it is, such as `meshes[0].primitives[1].indices`.
        json_path: String,
        /// What is wrong with it.
        cause: String,
    },
    /// The side files that could not be opened.
    #[error("{}", list(.0))]
    MissingFiles(Vec<MissingFile>),
    /// The scene that was asked for is not in the file.
    #[error("no scene is named {wanted:?}; the file's scenes are {available:?}")]
    #[non_exhaustive]
    NoSuchScene {
        /// The name that was asked for.
        wanted: String,
        /// The file's scenes, by name or else by index.
        available: Vec<String>,
    },
}

/// A side file that could not be opened.
#[derive(Debug)]
#[non_exhaustive]
pub struct MissingFile {
    /// Where the file names it, such as `images[2].uri`.
    pub json_path: String,
    /// Its decoded path.
    pub path: String,
    /// The materials that use it.
    pub materials: Vec<String>,
    /// Why it could not be opened.
    pub cause: io::Error,
}

impl Display for MissingFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: \"{}\"", self.json_path, self.path)?;
        if !self.materials.is_empty() {
            write!(f, " (material {})", self.materials.join(", "))?;
        }
        write!(f, ": {}", self.cause)
    }
}

fn list(files: &[MissingFile]) -> String {
    match files {
        [file] => file.to_string(),
        _ => files
            .iter()
            .fold(format!("{} side files cannot be used:", files.len()), |text, file| {
                text + &format!("\n  {file}")
            }),
    }
}

pub(crate) fn invalid(json_path: impl Display, cause: impl Display) -> Error {
    Error::Invalid { json_path: json_path.to_string(), cause: cause.to_string() }
}

/// Refuses NaN and infinity, which a JSON number becomes when it is too large for `f32`.
pub(crate) fn ensure_finite(values: &[f32], json_path: impl Display) -> Result<()> {
    match values.iter().find(|value| !value.is_finite()) {
        Some(value) => Err(invalid(json_path, format!("{value} is not a finite number"))),
        None => Ok(()),
    }
}
