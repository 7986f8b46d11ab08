//! Tests of the public interface.

mod build;
mod compress;
mod extract;
#[cfg(unix)]
mod large;
mod list;
mod patch;
mod samples;
mod select;
#[cfg(feature = "zip")]
mod zip;

use std::fs;

use lysa_pack::PackBuilder;
use tempfile::TempDir;

fn folder(files: &[(&str, &str)]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, content) in files {
        let path = lysa_vfs::AssetPath::new(name).unwrap().to_disk_path(folder.path());
        fs::create_dir_all(path.parent().unwrap()).and_then(|()| fs::write(path, content)).unwrap();
    }
    folder
}

fn builder(files: &[(&str, &str)]) -> PackBuilder {
    let mut builder = PackBuilder::new();
    for &(name, content) in files {
        builder.add_bytes(name, content.to_owned());
    }
    builder
}

fn lines(faults: &[lysa_pack::Fault]) -> Vec<String> {
    faults.iter().map(ToString::to_string).collect()
}
