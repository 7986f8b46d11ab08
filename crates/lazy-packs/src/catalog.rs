//! `packs.json`: the packs of a build, with the size, hash and paths of each.

use std::collections::HashSet;
use std::fmt::{self, Write as _};
use std::io::{self, Read};

use lysa_vfs::AssetPath;
use serde_json::Value;
use sha2::{Digest, Sha256};

use crate::BOOT;

const VERSION: u32 = 1;
/// The largest whole number that every JSON reader holds exactly.
const MAX_SIZE: u64 = (1 << 53) - 1;

/// The packs of one lazy build. Every path is in one pack only, and there is a `boot` pack.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Catalog {
    packs: Vec<PackInfo>,
}

/// What the catalog says of one pack.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PackInfo {
    /// What a game requests it by.
    pub name: String,
    /// The length of its file in bytes.
    pub size: u64,
    /// The SHA-256 of its file, as 64 lowercase hexadecimal digits.
    pub sha256: String,
    /// The assets in it.
    pub paths: Vec<String>,
}

/// Why bytes are not a [`Catalog`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{detail}")]
pub struct CatalogError {
    kind: CatalogErrorKind,
    detail: String,
}

/// The rule that a catalog breaks. The JavaScript module's errors have the same names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum CatalogErrorKind {
    /// It is not JSON in UTF-8.
    Syntax,
    /// Its version is not one that this reader knows.
    UnsupportedVersion,
    /// A member is missing, or has the wrong type or range.
    BadField,
    /// A pack's name is not allowed.
    BadName,
    /// A hash is not 64 lowercase hexadecimal digits.
    BadHash,
    /// A path is not a valid asset path.
    BadPath,
    /// Two packs have one name.
    DuplicatePack,
    /// A path is listed twice.
    DuplicatePath,
    /// No pack is named `boot`.
    MissingBoot,
}

impl Catalog {
    /// The catalog's name in a lazy build's folder.
    pub const FILE_NAME: &str = "packs.json";

    /// Checks that `packs` obey a catalog's rules.
    pub fn new(packs: Vec<PackInfo>) -> Result<Self, CatalogError> {
        let (mut names, mut paths) = (HashSet::new(), HashSet::new());
        for pack in &packs {
            pack.check()?;
            if !names.insert(pack.name.as_str()) {
                return Err(Kind::DuplicatePack.at(format!("two packs are named {}", pack.name)));
            }
            if let Some(path) = pack.paths.iter().find(|path| !paths.insert(path.as_str())) {
                return Err(Kind::DuplicatePath.at(format!("{path:?} is listed twice")));
            }
        }
        if !names.contains(BOOT) {
            return Err(Kind::MissingBoot.at("no pack is named boot"));
        }
        Ok(Self { packs })
    }

    /// Reads the text of a `packs.json`. Members that it does not know are ignored.
    pub fn parse(json: &[u8]) -> Result<Self, CatalogError> {
        let json = json.strip_prefix("\u{feff}".as_bytes()).unwrap_or(json);
        let root: Value = serde_json::from_slice(json)
            .map_err(|error| Kind::Syntax.at(format!("not valid JSON: {error}")))?;
        let version = member(&root, "version", "a number", Value::as_f64)?;
        if version != f64::from(VERSION) {
            let detail = format!("version {version} is not supported; this reader knows {VERSION}");
            return Err(Kind::UnsupportedVersion.at(detail));
        }
        let packs = member(&root, "packs", "a list", Value::as_array)?;
        Self::new(packs.iter().map(PackInfo::from_json).collect::<Result<_, _>>()?)
    }

    /// The text of a `packs.json`, with one path on each line so that builds compare well.
    pub fn to_json(&self) -> String {
        let packs: Vec<String> = self.packs.iter().map(PackInfo::to_json).collect();
        format!("{{\n  \"version\": {VERSION},\n  \"packs\": [\n{}\n  ]\n}}\n", packs.join(",\n"))
    }

    /// Every pack, in the catalog's order.
    pub fn packs(&self) -> &[PackInfo] {
        &self.packs
    }

    /// The pack called `name`.
    pub fn pack(&self, name: &str) -> Option<&PackInfo> {
        self.packs.iter().find(|pack| pack.name == name)
    }
}

impl PackInfo {
    /// The longest name that a pack can have.
    pub const MAX_NAME_LENGTH: usize = 200;

    /// Describes a pack whose size and hash are known.
    pub fn new(name: &str, size: u64, sha256: &str, paths: Vec<String>) -> Self {
        Self { name: name.to_owned(), size, sha256: sha256.to_owned(), paths }
    }

    /// Describes a pack by reading its file to the end.
    pub fn measure(name: &str, mut file: impl Read, paths: Vec<String>) -> io::Result<Self> {
        let mut tally = Tally::default();
        let size = io::copy(&mut file, &mut tally)?;
        Ok(Self { name: name.to_owned(), size, sha256: tally.finish(), paths })
    }

    /// Whether `name` has only lowercase letters, digits, `-` and `_`, and a permitted length.
    pub fn is_valid_name(name: &str) -> bool {
        (1..=Self::MAX_NAME_LENGTH).contains(&name.len())
            && name.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-' | b'_'))
    }

    /// The name of the pack's file, beside the catalog.
    pub fn file_name(&self) -> String {
        format!("{}.data", self.name)
    }

    fn from_json(pack: &Value) -> Result<Self, CatalogError> {
        Ok(Self::new(
            member(pack, "name", "text", Value::as_str)?,
            member(pack, "size", "a whole number of bytes", as_size)?,
            member(pack, "sha256", "text", Value::as_str)?,
            member(pack, "paths", "a list of texts", as_texts)?,
        ))
    }

    fn to_json(&self) -> String {
        let Self { name, size, sha256, paths } = self;
        let paths: Vec<String> =
            paths.iter().map(|path| format!("\n      {}", Value::from(path.as_str()))).collect();
        format!(
            r#"    {{"name": "{name}", "size": {size}, "sha256": "{sha256}", "paths": [{}]}}"#,
            paths.join(",")
        )
    }

    fn check(&self) -> Result<(), CatalogError> {
        let Self { name, size, sha256, paths } = self;
        if !Self::is_valid_name(name) {
            return Err(Kind::BadName.at(format!("{name:?} cannot be a pack's name")));
        }
        if *size > MAX_SIZE {
            return Err(Kind::BadField.at(format!("the size of {name} is over {MAX_SIZE}")));
        }
        if sha256.len() != 64 || !sha256.bytes().all(|byte| b"0123456789abcdef".contains(&byte)) {
            let detail = format!("the sha256 of {name} is not 64 lowercase hexadecimal digits");
            return Err(Kind::BadHash.at(detail));
        }
        paths.iter().try_for_each(|path| match AssetPath::new(path) {
            Ok(checked) if checked == path.as_str() && !checked.is_root() => Ok(()),
            Ok(_) => Err(Kind::BadPath.at(format!("in the pack {name}: {path:?} names no file"))),
            Err(error) => Err(Kind::BadPath.at(format!("in the pack {name}: {error}"))),
        })
    }
}

impl CatalogError {
    /// The rule that was broken.
    pub fn kind(&self) -> CatalogErrorKind {
        self.kind
    }
}

type Kind = CatalogErrorKind;

impl Kind {
    fn at(self, detail: impl fmt::Display) -> CatalogError {
        CatalogError { kind: self, detail: detail.to_string() }
    }
}

fn member<'a, T>(
    object: &'a Value,
    name: &str,
    expected: &str,
    read: impl FnOnce(&'a Value) -> Option<T>,
) -> Result<T, CatalogError> {
    let value = object.get(name).and_then(read);
    value.ok_or_else(|| Kind::BadField.at(format!("\"{name}\" must be {expected}")))
}

/// Goes by value, as JavaScript does: `1e3` is a size.
fn as_size(value: &Value) -> Option<u64> {
    let size = value.as_f64()?;
    (size.fract() == 0.0 && (0.0..=MAX_SIZE as f64).contains(&size)).then_some(size as u64)
}

fn as_texts(value: &Value) -> Option<Vec<String>> {
    value.as_array()?.iter().map(|text| text.as_str().map(str::to_owned)).collect()
}

/// The hash of a pack, taken as its bytes go by.
#[derive(Debug, Default)]
pub(crate) struct Tally(Sha256);

impl Tally {
    pub fn add(&mut self, bytes: &[u8]) {
        self.0.update(bytes);
    }

    pub fn finish(&mut self) -> String {
        self.0.finalize_reset().iter().fold(String::new(), |mut text, byte| {
            let _ = write!(text, "{byte:02x}");
            text
        })
    }
}

impl io::Write for Tally {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.add(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
