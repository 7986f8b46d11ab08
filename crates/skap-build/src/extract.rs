//! Writes a pack's assets back as ordinary files.

use std::collections::HashSet;
use std::fs;
use std::io::{self, Write};
use std::path::Path;

use bytesize::ByteSize;
use lysa_diagnostics::{Doing, Error, Fault, FaultKind};
use lysa_pack::create_within;
use lysa_vfs::{AssetPath, AssetPathBuf, names};
use skap::{ImageInfo, Index, Info, Kind};

use crate::open::open;

const ALWAYS_ALLOWED_BYTES: u64 = 16 << 30;
const ALLOWED_GROWTH: u64 = 100;

/// What [`extract`] wrote.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Extraction {
    /// The files that were written, relative to the folder.
    pub files: Vec<AssetPathBuf>,
    /// The assets that were not, because their names are unsafe or they could not be written.
    pub failures: Vec<Fault>,
}

/// Writes images as PNG, sounds as WAV and models as `.assets`, and music and shaders as they are.
///
/// A file keeps its asset's name with the extension replaced, or added if that name is taken.
/// Nothing is written outside `folder`, and one bad asset does not stop the rest.
pub fn extract(pack: &Path, folder: &Path) -> Result<Extraction, Error> {
    let mut reader = open(pack)?;
    check_growth(pack, reader.index())?;
    let assets: Vec<(Kind, String)> =
        reader.index().entries().map(|entry| (entry.kind(), entry.name.into())).collect();
    let mut file_names = FileNames::new(&assets);
    fs::create_dir_all(folder).doing("create", folder)?;

    let mut extraction = Extraction::default();
    for (kind, name) in &assets {
        let file = match file_names.choose(*kind, name) {
            Ok(file) => file,
            Err(problem) => {
                extraction.failures.push(Fault::error(FaultKind::FileName, name, problem));
                continue;
            }
        };
        let Some((entry, blob)) = reader.read(*kind, name).doing("read", pack)? else { continue };
        match write_file(folder, &file, entry.info, &blob) {
            Ok(()) => extraction.files.push(file),
            Err(error) => extraction.failures.push(Fault::error(
                FaultKind::Conversion,
                name,
                error.to_string(),
            )),
        }
    }
    Ok(extraction)
}

/// Records may share a blob, so a small pack could fill a disk.
fn check_growth(pack: &Path, index: &Index) -> Result<(), Error> {
    let total = index.entries().fold(0, |sum: u64, entry| sum.saturating_add(entry.size));
    let length = fs::metadata(pack).doing("read", pack)?.len();
    let limit = length.saturating_mul(ALLOWED_GROWTH).max(ALWAYS_ALLOWED_BYTES);
    if total <= limit {
        return Ok(());
    }
    let (total, limit) = (ByteSize(total), ByteSize(limit));
    Err(Error::refused(pack, format!("it unpacks to {total}, over the limit of {limit}")))
}

/// Gives each asset a file of its own, even where letter case is ignored.
struct FileNames {
    /// The names that need no new extension, and so have the first claim.
    reserved: HashSet<String>,
    given: HashSet<String>,
}

impl FileNames {
    fn new(assets: &[(Kind, String)]) -> Self {
        let unchanged = assets.iter().filter_map(|(kind, name)| {
            AssetPath::clean(name).ok().filter(|path| new_extension(*kind, path).is_none())
        });
        Self {
            reserved: unchanged.map(|path| names::fold(path.as_str())).collect(),
            given: HashSet::new(),
        }
    }

    fn choose(&mut self, kind: Kind, name: &str) -> Result<AssetPathBuf, String> {
        let path = AssetPath::clean(name).map_err(|error| error.fault.to_string())?;
        if path.is_root() {
            return Err("it names no file".into());
        }
        let Some(extension) = new_extension(kind, &path) else {
            let is_first = self.given.insert(path.to_string());
            return if is_first {
                Ok(path)
            } else {
                Err(format!("another asset was written as {path}"))
            };
        };
        let old_length = path.extension().map_or(0, |old| old.len() + 1);
        let mut file =
            format!("{}.{extension}", &path.as_str()[..path.as_str().len() - old_length]);
        let mut longer = path.to_string();
        while !self.reserved.insert(names::fold(&file)) {
            longer = format!("{longer}.{extension}");
            file.clone_from(&longer);
        }
        AssetPathBuf::new(file).map_err(|error| error.fault.to_string())
    }
}

fn new_extension(kind: Kind, path: &AssetPath) -> Option<&'static str> {
    let extension = match kind {
        Kind::Image => "png",
        Kind::Sound => "wav",
        Kind::Model => "assets",
        _ => return None,
    };
    (!path.has_extension(extension)).then_some(extension)
}

fn write_file(folder: &Path, file: &AssetPath, info: Info, blob: &[u8]) -> io::Result<()> {
    let mut output = create_within(folder, file)?;
    match info {
        Info::Image(image) => write_png(image, blob, &mut output),
        Info::Sound(sound) => sound.write_wav(blob, &mut output),
        _ => output.write_all(blob),
    }?;
    Ok(output.commit_unsynced()?)
}

fn write_png(image: ImageInfo, blob: &[u8], output: impl Write) -> io::Result<()> {
    let unsupported =
        || io::Error::other(format!("its pixels are {}, which a PNG cannot hold", image.format));
    let pixels = image.to_rgba8(blob).ok_or_else(unsupported)?;
    let mut encoder = png::Encoder::new(output, image.width, image.height);
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_compression(png::Compression::Fast);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&pixels)?;
    Ok(writer.finish()?)
}
