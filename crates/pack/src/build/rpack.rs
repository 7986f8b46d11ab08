use std::collections::HashMap;

use lysa_rpack::{Layout, Writer};

use super::input::{Copier, Planned};
use super::output::Output;
use crate::error::Result;

/// Returns what each file takes in the pack.
pub(super) fn write(
    files: &[Planned<'_>],
    layout: Layout,
    output: &mut dyn Output,
    copier: &mut Copier<'_>,
) -> Result<Vec<u64>> {
    let mut writer =
        Writer::new(output, files.len(), layout).map_err(|cause| copier.write_failed(cause))?;
    let mut twins = (layout == Layout::Checked).then(|| Twins::new(files));
    let mut stored_lens = Vec::with_capacity(files.len());
    for (number, file) in files.iter().enumerate() {
        let original =
            twins.as_mut().map_or(Ok(None), |twins| twins.find_original(number, copier))?;
        if let Some(original) = original {
            writer.share_entry(file.name, original).map_err(|cause| copier.write_failed(cause))?;
            copier.advance(file.len());
            stored_lens.push(0);
        } else {
            writer.start_entry(file.name).map_err(|cause| copier.write_failed(cause))?;
            copier.copy(file, &mut writer)?;
            stored_lens.push(file.len());
        }
    }
    writer.finish().map_err(|cause| copier.write_failed(cause))?;
    Ok(stored_lens)
}

/// Finds equal files: by length, then by checksum, and for certainty byte by byte.
struct Twins<'a> {
    files: &'a [Planned<'a>],
    files_of_len: HashMap<u64, usize>,
    originals: HashMap<(u64, u32), Vec<usize>>,
}

impl<'a> Twins<'a> {
    fn new(files: &'a [Planned<'a>]) -> Self {
        let mut files_of_len = HashMap::new();
        files.iter().for_each(|file| *files_of_len.entry(file.len()).or_default() += 1);
        Self { files, files_of_len, originals: HashMap::new() }
    }

    /// The earlier file that equals file `number`. Call it for each file in turn.
    fn find_original(&mut self, number: usize, copier: &mut Copier<'_>) -> Result<Option<usize>> {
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
