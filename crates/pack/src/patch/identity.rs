use std::io::Write;
use std::path::Path;

use zerocopy::little_endian::U64;
use zerocopy::{FromBytes, Immutable, IntoBytes};

use super::source::Source;
use crate::error::{Error, Result};

/// Tells one file from every other.
#[derive(Clone, Copy, PartialEq, Eq, FromBytes, IntoBytes, Immutable)]
#[repr(C)]
pub(super) struct Identity {
    pub len: U64,
    pub hash: [u8; 32],
}

impl Identity {
    pub fn of(source: &mut Source<'_>) -> Result<Self> {
        Ok(Self { len: source.len.into(), hash: source.hash(source.len)? })
    }
}

/// An output that keeps the identity of what it was given.
pub(super) struct Hashed<'a> {
    name: &'a Path,
    output: &'a mut dyn Write,
    hasher: blake3::Hasher,
}

impl<'a> Hashed<'a> {
    pub fn new(name: &'a Path, output: &'a mut dyn Write) -> Self {
        Self { name, output, hasher: blake3::Hasher::new() }
    }

    pub fn write(&mut self, bytes: &[u8]) -> Result<()> {
        self.hasher.update(bytes);
        self.output.write_all(bytes).map_err(|cause| Error::write(self.name, cause))
    }

    pub fn len(&self) -> u64 {
        self.hasher.count()
    }

    pub fn identity(&self) -> Identity {
        Identity { len: self.len().into(), hash: self.hasher.finalize().into() }
    }
}
