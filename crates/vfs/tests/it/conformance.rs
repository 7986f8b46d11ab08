//! One suite, every source.

use std::io;
use std::sync::Arc;

use lysa_rpack::Layout;
use lysa_vfs::conformance::{check, files};
use lysa_vfs::{
    ActiveSource, AssetPath, DirSource, Kind, MemorySource, PackSource, Source, Stat, Stream,
    SubSource, Vfs, ZipSource, source_from_bytes,
};

use crate::{deflated, folder, rpack, stored, zipped};

#[test]
fn directory() {
    let folder = folder(&files());
    check(&DirSource::new(&folder).unwrap());
    check(&ActiveSource::new(&folder));
}

#[test]
fn memory() {
    check(&MemorySource::from_files(files()).unwrap());
}

#[test]
#[allow(unsafe_code)]
fn packs() {
    for layout in [Layout::Checked, Layout::Reference] {
        let bytes = lysa_rpack::to_vec(&files(), layout).unwrap();
        let folder = folder(&[("pack", &bytes)]);
        let path = folder.path().join("pack");
        check(&PackSource::open(&path).unwrap());
        check(&PackSource::open(&path).unwrap().verify_reads(false));
        // SAFETY: Nothing else knows of the file.
        check(&unsafe { PackSource::map(&path) }.unwrap());
        check(&PackSource::from_bytes(bytes).unwrap());
    }
}

#[test]
#[allow(unsafe_code)]
fn zips() {
    for options in [stored(), deflated(), deflated().large_file(true)] {
        let bytes = zipped(&files(), options);
        let folder = folder(&[("zip", &bytes)]);
        let path = folder.path().join("zip");
        check(&ZipSource::open(&path).unwrap());
        // SAFETY: Nothing else knows of the file.
        check(&unsafe { ZipSource::map(&path) }.unwrap());
        check(&ZipSource::from_bytes(bytes).unwrap());
    }
}

#[test]
fn a_folder_of_an_apk() {
    let mut apk: Vec<_> =
        files().into_iter().map(|(name, data)| (format!("assets/{name}"), data)).collect();
    apk.push(("classes.dex".into(), b"code".into()));
    let zip = Arc::new(ZipSource::from_bytes(zipped(&apk, stored())).unwrap());
    check(&SubSource::new(zip.clone(), "assets/").unwrap());
    assert!(SubSource::new(zip.clone(), "res").unwrap_err().is_not_found());
    assert!(SubSource::new(zip, "classes.dex").is_err());
}

#[test]
fn a_pack_in_a_zip_in_a_pack() {
    let outer = rpack(&[("mod.zip", zipped(&[("inner.rpack", rpack(&files()))], deflated()))]);
    let zip = Vfs::new(source_from_bytes(outer).unwrap()).read("mod.zip").unwrap();
    let inner = Vfs::new(source_from_bytes(zip).unwrap()).read("inner.rpack").unwrap();
    check(&source_from_bytes(inner).unwrap());
}

#[test]
fn a_stack_of_layers() {
    let files = files();
    let loose = folder(&files[6..]);
    let vfs = Vfs::builder()
        .layer("loose", DirSource::new(&loose).unwrap())
        .layer("zip", ZipSource::from_bytes(zipped(&files[3..7], deflated())).unwrap())
        .layer("pack", PackSource::from_bytes(rpack(&files[..4])).unwrap())
        .build();
    check(&vfs);
}

/// A user's source with only the three required methods, which can be made to ignore case.
#[derive(Debug)]
struct Custom {
    files: MemorySource,
    ignores_case: bool,
}

impl Source for Custom {
    fn stat(&self, path: &AssetPath) -> io::Result<Option<Stat>> {
        let lower = AssetPath::clean(&path.as_str().to_lowercase()).unwrap();
        Ok(self.files.stat(path)?.or(self.files.stat(&lower)?.filter(|_| self.ignores_case)))
    }

    fn open(&self, path: &AssetPath) -> io::Result<Option<Stream>> {
        let bytes = self.files.read(path)?;
        Ok(bytes.map(|bytes| Stream::new(io::Cursor::new(bytes.clone()), bytes.len() as u64)))
    }

    fn list(&self, dir: &AssetPath, visit: &mut dyn FnMut(&str, Kind)) -> io::Result<()> {
        self.files.list(dir, visit)
    }
}

#[test]
fn a_custom_source_gets_whole_reads_for_free() {
    check(&Custom { files: MemorySource::from_files(files()).unwrap(), ignores_case: false });
}

#[test]
#[should_panic = "TEXT must not be found"]
fn the_suite_catches_a_source_that_ignores_case() {
    check(&Custom { files: MemorySource::from_files(files()).unwrap(), ignores_case: true });
}
