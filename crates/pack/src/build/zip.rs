use std::io;

use flate2::Compression;
use flate2::write::DeflateEncoder;
use lysa_vfs::AssetPath;
use rawzip::time::UtcDateTime;
use rawzip::{CompressionMethod, ZipArchiveWriter};

use super::Output;
use super::input::{Copier, Planned};
use crate::{Error, Result};

/// Every entry's date, so that the clock changes nothing: 1980-01-01, the first that zip has.
const DATE: i64 = 315_532_800;

/// Images, audio, video, fonts and archives that deflate cannot shrink.
const COMPRESSED_EXTENSIONS: &[&str] = &[
    "png", "jpg", "jpeg", "gif", "webp", "avif", "jxl", "basis", //
    "ogg", "oga", "opus", "mp3", "flac", "aac", "m4a", //
    "mp4", "m4v", "mov", "mkv", "webm", "ogv", "avi", "mpg", "mpeg", "bik", "bk2", //
    "woff", "woff2", "zip", "gz", "bz2", "xz", "zst", "br", "7z",
];

/// Returns what each file takes in the zip.
pub(super) fn write(
    files: &[Planned<'_>],
    compress: bool,
    output: &mut dyn Output,
    copier: &mut Copier<'_>,
) -> Result<Vec<u64>> {
    let mut archive = ZipArchiveWriter::new(output);
    let stored_lens = files
        .iter()
        .map(|file| write_file(&mut archive, file, compress && is_compressible(file), copier))
        .collect::<Result<_>>()?;
    let output = archive.finish().map_err(|error| failed(copier, error))?;
    output.flush().map_err(|cause| copier.write_failed(cause))?;
    Ok(stored_lens)
}

fn is_compressible(file: &Planned<'_>) -> bool {
    let is_compressed =
        |path: &AssetPath| COMPRESSED_EXTENSIONS.iter().any(|known| path.has_extension(known));
    file.len() > 0 && !AssetPath::new(file.name).is_ok_and(is_compressed)
}

fn write_file(
    archive: &mut ZipArchiveWriter<&mut dyn Output>,
    file: &Planned<'_>,
    deflate: bool,
    copier: &mut Copier<'_>,
) -> Result<u64> {
    let (mut entry, config) = archive
        .new_file(file.name)
        .compression_method(if deflate {
            CompressionMethod::DEFLATE
        } else {
            CompressionMethod::STORE
        })
        .last_modified(UtcDateTime::from_unix(DATE))
        .unix_permissions(0o100_644)
        .start()
        .map_err(|error| failed(copier, error))?;
    let descriptor = if deflate {
        let mut data = config.wrap(DeflateEncoder::new(&mut entry, Compression::default()));
        copier.copy(file, &mut data)?;
        let (encoder, descriptor) = data.finish().map_err(|error| failed(copier, error))?;
        encoder.finish().map_err(|cause| copier.write_failed(cause))?;
        descriptor
    } else {
        let mut data = config.wrap(&mut entry);
        copier.copy(file, &mut data)?;
        data.finish().map_err(|error| failed(copier, error))?.1
    };
    Ok(entry.finish(descriptor).map_err(|error| failed(copier, error))?.compressed_size())
}

fn failed(copier: &Copier<'_>, error: rawzip::Error) -> Error {
    copier.write_failed(match error.into_kind() {
        rawzip::ErrorKind::IO(cause) => cause,
        other => io::Error::other(other.to_string()),
    })
}
