//! What the fuzz targets share.

use std::fmt::Display;
use std::io;
use std::sync::LazyLock;

use lysa_vfs::{AssetPath, Bytes, Kind, Source, Stat, Stream, Vfs};

/// Defines a target for which only a panic that escapes is a finding.
///
/// libFuzzer's hook aborts at any panic, even one in another crate's parser that `lysa-decode`
/// turns into an error. Without the hook, it aborts once a panic has unwound as far as itself.
#[macro_export]
macro_rules! target {
    (|$data:ident: &[u8]| $body:expr) => {
        libfuzzer_sys::fuzz_target!(init: drop(std::panic::take_hook()), |$data: &[u8]| $body);
    };
}

/// Drops an error after formatting it, since that must not panic either.
pub fn ok<T>(result: Result<T, impl Display>) -> Option<T> {
    result.map_err(|error| error.to_string()).ok()
}

pub fn bytes(data: &[u8]) -> Bytes {
    Bytes::copy_from_slice(data)
}

/// A file system in which `main` holds the input, and every link leads somewhere.
///
/// Images are a valid PNG. Other side files hold what follows the input's first form feed or, if
/// there is none, the input again, which makes cycles.
pub fn linked_files(main: &'static str, data: &[u8]) -> Vfs {
    let all = bytes(data);
    let (content, side) = match data.iter().position(|&byte| byte == b'\x0c') {
        Some(split) => (all.slice(..split), all.slice(split + 1..)),
        None => (all.clone(), all),
    };
    Vfs::new(LinkedFiles { main, content, side })
}

#[derive(Debug)]
struct LinkedFiles {
    main: &'static str,
    content: Bytes,
    side: Bytes,
}

impl LinkedFiles {
    fn file(&self, path: &AssetPath) -> Option<Bytes> {
        match path.extension()? {
            _ if path == self.main => Some(self.content.clone()),
            "png" | "jpg" => Some(PNG.clone()),
            _ => Some(self.side.clone()),
        }
    }
}

impl Source for LinkedFiles {
    fn stat(&self, path: &AssetPath) -> io::Result<Option<Stat>> {
        Ok(Some(self.file(path).map_or(Stat::directory(), |file| Stat::file(file.len() as u64))))
    }

    fn open(&self, path: &AssetPath) -> io::Result<Option<Stream>> {
        Ok(self.file(path).map(Stream::from))
    }

    fn list(&self, _: &AssetPath, _: &mut dyn FnMut(&str, Kind)) -> io::Result<()> {
        Ok(())
    }
}

static PNG: LazyLock<Bytes> = LazyLock::new(|| {
    const SIDE: u32 = 64;
    let mut file = Vec::new();
    let mut writer = png::Encoder::new(&mut file, SIDE, SIDE).write_header().unwrap();
    writer.write_image_data(&[128; (SIDE * SIDE) as usize]).unwrap();
    writer.finish().unwrap();
    file.into()
});

/// Verifies an archive, and reads every file that it serves, whole and as a stream.
pub fn read_archive(data: &[u8]) {
    let Some(archive) = ok(lysa_pack::Archive::from_bytes("fuzzed", bytes(data))) else { return };
    ok(archive.verify());
    for path in archive.vfs().files("") {
        let whole = ok(archive.vfs().read(&path));
        let mut streamed = Vec::new();
        if let (Some(whole), Some(())) = (whole, ok(archive.vfs().read_into(&path, &mut streamed)))
        {
            assert_eq!(whole, streamed);
        }
    }
}
