//! Extracting an `.rpack` or a zip.

use std::collections::HashSet;
use std::io::{self, Read};
use std::path::Path;

use lysa_vfs::{AssetPath, AssetPathBuf, names};

use super::files::{ExtractOptions, Extraction, extract_files};
use crate::archive::Archive;
use crate::error::{Fault, Result};

const CHUNK_LEN: usize = 256 << 10;
/// Up to this length a file is read in one call, which spares its checksum a pass of its own.
const MAX_WHOLE_LEN: u64 = 16 << 20;

impl Archive {
    /// Writes every sound entry under `folder`, by the rules of [`extract_files`].
    pub fn extract(
        &self,
        folder: impl AsRef<Path>,
        options: &ExtractOptions,
    ) -> Result<Extraction> {
        let lens = self.entries().into_iter().map(|entry| entry.len);
        options.check_len(self.path(), self.file_len(), lens)?;
        let (mut warnings, mut failures) = (Vec::new(), Vec::new());
        let paths = self.distinct_paths(&mut warnings, &mut failures);
        let namesakes = paths.iter().filter(|path| self.path().ends_with(path.file_name()));
        for target in namesakes.map(|path| path.to_disk_path(folder.as_ref())) {
            lysa_replace::check_is_no_input(target, [self.path()])?;
        }
        let mut buffer = vec![0; CHUNK_LEN];
        let mut extraction = extract_files(folder, &paths, options, |number, output| {
            let mut stream = self.source().open(&paths[number])?.ok_or(io::ErrorKind::NotFound)?;
            if stream.len() <= MAX_WHOLE_LEN {
                return output.write_all(&stream.into_bytes()?);
            }
            loop {
                match stream.read(&mut buffer)? {
                    0 => return Ok(()),
                    count => output.write_all(&buffer[..count])?,
                }
            }
        })?;
        extraction.warnings = warnings;
        extraction.failures.splice(..0, failures);
        Ok(extraction)
    }

    fn distinct_paths(
        &self,
        warnings: &mut Vec<Fault>,
        failures: &mut Vec<Fault>,
    ) -> Vec<AssetPathBuf> {
        let (mut paths, mut seen) = (Vec::new(), HashSet::new());
        for entry in self.entries() {
            match AssetPath::clean(entry.path) {
                Err(error) => failures.push(Fault::new(entry.path, error.fault)),
                Ok(path) if path.is_root() => {
                    failures.push(Fault::new(entry.path, "it names no file"))
                }
                Ok(path) if seen.insert(path.clone()) => paths.push(path),
                Ok(path) => {
                    let message = format!("duplicate entry; only one {path} is written");
                    warnings.push(Fault::new(entry.path, message));
                }
            }
        }
        for (first, second) in names::collisions(paths.iter().map(|path| path.as_str())) {
            let message = format!("on Windows and macOS this is the same name as {first}");
            warnings.push(Fault::new(second, message));
        }
        paths
    }
}
