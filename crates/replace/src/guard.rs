//! Which existing files an output may replace.

use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::path::Path;

use same_file::Handle;

use crate::error::{Error, Result};

/// What the tools sign a file with when people keep sources in its format too.
pub const SOFTWARE: &str = "lysa-assets";

const HEAD_LEN: u64 = 4096;

/// A kind of output, and how to know one that the tools wrote.
#[derive(Clone, Copy, Debug)]
pub struct Kind {
    description: &'static str,
    recognises: fn(&[u8]) -> bool,
}

impl Kind {
    /// A model, of any version.
    pub const ASSETS: Self = Self::new("an .assets model", |head| head.starts_with(b"ASSETS"));
    /// A plain or a framed pack.
    pub const RPACK: Self = Self::new("an .rpack", |head| {
        head.starts_with(b"LYPACK") || head.starts_with(b"\x89FRAME")
    });
    /// A pack of decoded assets.
    pub const SKAP: Self = Self::new("a .skap", |head| head.starts_with(b"SKAP"));
    /// A zip that is empty, or whose first entry has the builder's date, midnight of 1980-01-01, and
    /// either its extra field or, as 0.1.0 wrote it, a data descriptor and no field.
    pub const ZIP: Self = Self::new("a zip that rpack built", |head| match head {
        [b'P', b'K', 3, 4, _, _, flags, _, _, _, 0, 0, 0x21, 0, rest @ ..] => {
            contains(rest, b"LY\0\0") || flags & 8 != 0 && rest.get(14..16) == Some(&[0, 0])
        }
        _ => head.starts_with(b"PK\x05\x06"),
    });
    /// A KTX2 file that names the encoder as its writer.
    pub const KTX2: Self = Self::new("a KTX2 that bcn wrote", |head| {
        head.starts_with(b"\xABKTX 20\xBB") && contains(head, b"KTXwriter\0bcn-encode")
    });
    /// A DDS file that the encoder signed, or one of blocks with its flags and nothing where image
    /// editors sign or put masks.
    pub const DDS: Self = Self::new("a DDS that bcn wrote", |head| {
        head.starts_with(b"DDS ") && head.get(32..42) == Some(b"bcn-encode")
            || head.starts_with(b"DDS |\0\0\0\x07\x10\x0A\0")
                && head.get(32..76) == Some(&[0; 44])
                && head.get(88..108) == Some(&[0; 20])
    });
    /// A PNG whose text chunk `Software` is [`SOFTWARE`] and comes before the pixels.
    pub const PNG: Self = Self::new("a PNG that these tools wrote", |head| {
        head.starts_with(b"\x89PNG") && contains(head, format!("tEXtSoftware\0{SOFTWARE}"))
    });
    /// A binary glTF whose JSON names [`SOFTWARE`] as the generator near its start.
    pub const GLB: Self = Self::new("a model that rpack exported", |head| {
        head.starts_with(b"glTF") && contains(head, format!(r#""generator":"{SOFTWARE}"#))
    });

    /// A kind that `recognises` knows by a file's first 4 KiB. The description follows "it is not".
    pub const fn new(description: &'static str, recognises: fn(&[u8]) -> bool) -> Self {
        Self { description, recognises }
    }

    /// Refuses a `target` that holds anything but an earlier output of this kind.
    pub fn check_replaceable(self, target: impl AsRef<Path>) -> Result<()> {
        let target = target.as_ref();
        // Nothing is lost in a device or a pipe, and reading one could wait for ever.
        if !target.is_file() {
            return Ok(());
        }
        let mut head = Vec::new();
        File::open(target)
            .and_then(|file| file.take(HEAD_LEN).read_to_end(&mut head))
            .map_err(|cause| Error::new(target, cause))?;
        if head.is_empty() || (self.recognises)(&head) {
            return Ok(());
        }
        let message = format!(
            "it exists and is not {}; name another file, or replace it with --force",
            self.description
        );
        Err(Error::new(target, io::Error::new(ErrorKind::AlreadyExists, message)))
    }
}

/// Refuses a `target` that is one of `inputs`, under any spelling or through any link.
pub fn check_is_no_input(
    target: impl AsRef<Path>,
    inputs: impl IntoIterator<Item = impl AsRef<Path>>,
) -> Result<()> {
    let identity = |path: &Path| path.is_file().then(|| Handle::from_path(path).ok()).flatten();
    let target = target.as_ref();
    let Some(existing) = identity(target) else { return Ok(()) };
    match inputs.into_iter().find(|input| identity(input.as_ref()).is_some_and(|it| it == existing))
    {
        None => Ok(()),
        Some(input) => {
            let message = format!(
                "it is the input {}; name another file",
                dunce::simplified(input.as_ref()).display()
            );
            Err(Error::new(target, io::Error::new(ErrorKind::AlreadyExists, message)))
        }
    }
}

fn contains(bytes: &[u8], part: impl AsRef<[u8]>) -> bool {
    bytes.windows(part.as_ref().len()).any(|window| window == part.as_ref())
}
