use std::fs::File;
use std::path::Path;

use lysa_diagnostics::{Doing, Error};
use skap::{ReadError, Reader};

pub(crate) fn open(pack: &Path) -> Result<Reader<File>, Error> {
    Reader::new(File::open(pack).doing("open", pack)?).or_else(|error| match error {
        ReadError::Io(cause) => Err(cause).doing("read", pack),
        other => Err(Error::refused(pack, other.to_string())),
    })
}
