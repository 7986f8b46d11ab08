//! Writes a pack's assets back as ordinary files.

use std::collections::HashSet;
use std::fs;
use std::io::{self, Write};
use std::path::Path;

use lysa_diagnostics::{Doing, Error};
use lysa_pack::{ExtractOptions, Extraction, Fault, extract_files};
use lysa_vfs::{AssetPath, AssetPathBuf, names};
use skap::{ImageInfo, Info, Kind};

use crate::open::open;

/// Writes images as PNG, sounds as WAV and models as `.assets`, and music and shaders as they are.
///
/// A file keeps its asset's name with the extension replaced, or added if that name is taken. The
/// rules are those of [`extract_files`]: nothing is written outside `folder`, or over other content.
pub fn extract(pack: &Path, folder: &Path) -> Result<Extraction, Error> {
    extract_with(pack, folder, &ExtractOptions::default())
}

/// Like [`extract`], with another limit or with leave to replace files.
pub fn extract_with(
    pack: &Path,
    folder: &Path,
    options: &ExtractOptions,
) -> Result<Extraction, Error> {
    let mut reader = open(pack)?;
    let pack_len = fs::metadata(pack).doing("read", pack)?.len();
    options.check_len(pack, pack_len, reader.index().entries().map(|entry| entry.size))?;
    let assets: Vec<(Kind, String)> =
        reader.index().entries().map(|entry| (entry.kind(), entry.name.into())).collect();

    let mut file_names = FileNames::new(&assets);
    let (mut named, mut files, mut failures) = (Vec::new(), Vec::new(), Vec::new());
    for (kind, name) in &assets {
        match file_names.choose(*kind, name) {
            Ok(file) => {
                named.push((*kind, name));
                files.push(file);
            }
            Err(problem) => failures.push(Fault::new(name, problem)),
        }
    }
    let mut extraction = extract_files(folder, &files, options, |number, output| {
        let (kind, name) = named[number];
        let (entry, blob) = reader.read(kind, name)?.ok_or(io::ErrorKind::NotFound)?;
        match entry.info {
            Info::Image(image) => write_png(image, &blob, output),
            Info::Sound(sound) => sound.write_wav(&blob, output),
            _ => output.write_all(&blob),
        }
    })?;
    extraction.failures.splice(..0, failures);
    Ok(extraction)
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
