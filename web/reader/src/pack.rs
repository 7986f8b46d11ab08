//! A compressed pack of either layout, held in memory.

use std::error::Error;

use lysa_rpack::framed::{self, Reader};
use lysa_rpack::later;

pub struct Pack {
    bytes: Vec<u8>,
    directory: Directory,
}

enum Directory {
    Framed(framed::Directory),
    Later(later::Directory),
}

/// An error's kind, a space and its message.
pub struct Failure(pub String);

impl Pack {
    pub fn parse(bytes: Vec<u8>) -> Result<Self, Failure> {
        let directory = if bytes.starts_with(&framed::MAGIC) {
            let directory = framed::Directory::parse(&bytes)?;
            directory.check_len(bytes.len() as u64)?;
            Directory::Framed(directory)
        } else {
            Directory::Later(later::Directory::parse(&bytes)?)
        };
        Ok(Self { bytes, directory })
    }

    pub fn paths(&self) -> Vec<&str> {
        match &self.directory {
            Directory::Framed(directory) => directory.files().map(|file| file.path()).collect(),
            Directory::Later(directory) => directory.entries().map(|entry| entry.path).collect(),
        }
    }

    pub fn read(&self, number: usize, reader: &mut Reader) -> Result<Vec<u8>, Failure> {
        let missing = || Failure("NotFound the pack has no such file".into());
        match &self.directory {
            Directory::Framed(directory) => {
                Ok(reader.read(&self.bytes[..], directory.file(number).ok_or_else(missing)?)?)
            }
            Directory::Later(directory) => {
                let entry = directory.entries().nth(number).ok_or_else(missing)?;
                Ok(entry
                    .decode(&self.bytes[entry.offset as usize..][..entry.stored_size as usize])?)
            }
        }
    }
}

impl Failure {
    pub fn out_of_memory(length: usize) -> Self {
        Self(format!("OutOfMemory there is no memory for a pack of {length} bytes"))
    }

    /// The kind is the name of the error's variant, as for the module's own readers.
    fn new(error: &dyn Error) -> Self {
        let kind: String =
            format!("{error:?}").chars().take_while(char::is_ascii_alphabetic).collect();
        Self(format!("{kind} {error}"))
    }
}

impl From<framed::Error> for Failure {
    fn from(error: framed::Error) -> Self {
        Self::new(&error)
    }
}

impl From<later::Error> for Failure {
    fn from(error: later::Error) -> Self {
        match error {
            later::Error::Pack(cause) => Self::new(&cause),
            other => Self::new(&other),
        }
    }
}
