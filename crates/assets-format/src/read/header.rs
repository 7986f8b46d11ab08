use crate::cursor::Cursor;
use crate::error::Result;
use crate::{ErrorKind, ParseError, raw};

/// Takes the header of a file of either version.
pub fn read_header<'data>(cursor: &mut Cursor<'data>) -> Result<&'data raw::Header> {
    check_magic(cursor.rest())?;
    let header: &raw::Header = cursor.take()?;
    if header.version != raw::VERSION && header.version != raw::VERSION_2 {
        let cause = "only versions 1 and 2 of the .assets format are supported";
        return Err(ParseError::new(ErrorKind::UnsupportedVersion, 0, cause).found(header.version));
    }
    if header.version == raw::VERSION_2 && header.has_tail != 1 {
        let cause = "this is another program's version 2, which does not hold the whole model";
        return Err(ParseError::new(ErrorKind::UnsupportedVersion, 0, cause));
    }
    Ok(header)
}

fn check_magic(data: &[u8]) -> Result<()> {
    const MISTAKEN: [(&[u8], &str); 4] = [
        (b"glTF", "this is a glTF file, not an .assets file; convert it with gltf2lysa"),
        (b"LYPACK", "this is an .rpack, not an .assets file; read the scene from inside it"),
        (b"LYSA_AP", "this is Lysa's format from before June 2025; convert the model again"),
        (
            b"version https://git-lfs",
            "this is a Git LFS pointer; fetch the file with `git lfs pull`",
        ),
    ];
    if data.starts_with(&raw::MAGIC) || raw::MAGIC.starts_with(data) {
        return Ok(());
    }
    let mistaken = MISTAKEN.iter().find(|(start, _)| data.starts_with(start));
    let cause = mistaken.map_or("not an .assets file: it does not start with ASSETS", |m| m.1);
    Err(ParseError::new(ErrorKind::BadMagic, 0, cause))
}
