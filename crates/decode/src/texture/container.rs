//! KTX2 and DDS files as textures that share the file's bytes.

use std::borrow::Cow;

use lysa_texture_format::{Error as Fault, Texture as Stored};

use super::stored::Texture;
use crate::{Bytes, Error, ErrorKind, Result};

pub(super) fn read(file: &Bytes) -> Result<Texture> {
    let stored = Stored::parse(file).map_err(|fault| restate(fault, file))?;
    let (format, shape, meaning) = (stored.format(), stored.shape(), stored.meaning());
    let levels = stored.into_levels().into_iter().map(|level| match level {
        Cow::Borrowed(bytes) => file.slice_ref(bytes),
        Cow::Owned(bytes) => bytes.into(),
    });
    Ok(Texture::new(format, shape, meaning, levels))
}

fn restate(fault: Fault, file: &[u8]) -> Error {
    match fault {
        Fault::UnknownContainer => crate::error::not_a("a KTX2 or DDS file", file),
        Fault::NoGpuFormat | Fault::Unsupported(_) => Error::new(ErrorKind::Unsupported, fault),
        Fault::TooLarge(_) => Error::new(ErrorKind::Limit, fault),
        _ => Error::invalid(fault),
    }
}
