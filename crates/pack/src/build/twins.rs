use std::collections::HashMap;

use super::input::{Copier, Planned};
use crate::error::Result;

/// Finds equal files: by length, then by checksum, and for certainty byte by byte.
pub(super) struct Twins<'a> {
    files: &'a [Planned<'a>],
    files_of_len: HashMap<u64, usize>,
    originals: HashMap<(u64, u32), Vec<usize>>,
}

impl<'a> Twins<'a> {
    pub fn new(files: &'a [Planned<'a>]) -> Self {
        let mut files_of_len = HashMap::new();
        files.iter().for_each(|file| *files_of_len.entry(file.len()).or_default() += 1);
        Self { files, files_of_len, originals: HashMap::new() }
    }

    /// The earlier file that equals file `number`. Call it for each file in turn.
    pub fn find_original(
        &mut self,
        number: usize,
        copier: &mut Copier<'_>,
    ) -> Result<Option<usize>> {
        let file = &self.files[number];
        if file.len() == 0 || self.files_of_len[&file.len()] == 1 {
            return Ok(None);
        }
        let candidates = self.originals.entry((file.len(), copier.crc32(file)?)).or_default();
        for &candidate in candidates.iter() {
            if copier.are_equal(&self.files[candidate], file)? {
                return Ok(Some(candidate));
            }
        }
        candidates.push(number);
        Ok(None)
    }
}
