//! The hash by which content is known.

use std::fs::File;
use std::path::Path;
use std::{fmt, io};

use serde::{Deserialize, Serialize};

use crate::stop::Stop;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub(crate) struct Hash(blake3::Hash);

impl Hash {
    pub fn of(bytes: &[u8]) -> Self {
        Self(blake3::hash(bytes))
    }

    pub fn of_file(path: &Path, stop: &Stop) -> io::Result<Self> {
        Ok(Self(blake3::Hasher::new().update_reader(stop.guard(File::open(path)?))?.finalize()))
    }

    pub fn is_of_file(self, path: &Path, stop: &Stop) -> bool {
        Self::of_file(path, stop).is_ok_and(|found| found == self)
    }

    pub fn as_bytes(&self) -> &[u8; blake3::OUT_LEN] {
        self.0.as_bytes()
    }
}

impl fmt::Display for Hash {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl From<[u8; blake3::OUT_LEN]> for Hash {
    fn from(bytes: [u8; blake3::OUT_LEN]) -> Self {
        Self(bytes.into())
    }
}

impl From<Hash> for String {
    fn from(hash: Hash) -> Self {
        hash.to_string()
    }
}

impl TryFrom<String> for Hash {
    type Error = blake3::HexError;

    fn try_from(digits: String) -> Result<Self, Self::Error> {
        digits.parse().map(Self)
    }
}
