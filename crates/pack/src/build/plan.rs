//! Everything that can be checked before a byte is written.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use lysa_replace::Kind;
use lysa_rpack::MAX_PATH_LEN;
use lysa_vfs::{AssetPath, MAX_ZIP_LEVELS, names};

use super::format::Format;
use super::input::{Content, Input, Planned};
use crate::error::{Error, Fault, Result};

/// Each one lists a folder, which would be slow for a list that is wrong throughout.
const MAX_SUGGESTIONS: usize = 20;

/// What a builder was given, still unchecked.
#[derive(Clone, Debug, Default)]
pub(super) struct Request {
    pub inputs: Vec<Input>,
    /// From the walks of folders.
    pub warnings: Vec<Fault>,
    pub strict: bool,
    pub force: bool,
}

pub(super) struct Plan<'a> {
    pub files: Vec<Planned<'a>>,
    pub warnings: Vec<Fault>,
}

/// What the checks have found so far.
struct Findings {
    format: Format,
    faults: Vec<Fault>,
    warnings: Vec<Fault>,
}

impl<'a> Plan<'a> {
    pub fn new(request: &'a Request, format: Format, output: Option<&Path>) -> Result<Self> {
        let mut findings =
            Findings { format, faults: Vec::new(), warnings: request.warnings.clone() };
        let previous = output.and_then(PreviousOutput::find);
        let mut files = Vec::with_capacity(request.inputs.len());
        for input in &request.inputs {
            let name = findings.check_name(&input.name);
            match name.and_then(|name| Planned::new(name, input)) {
                Ok(file) => match previous.as_ref().filter(|previous| previous.is(&file)) {
                    Some(previous) => findings.leave_out(&file, previous),
                    None => files.push(file),
                },
                Err(fault) => findings.refuse(fault, input),
            }
        }
        if format != Format::ReferenceRpack {
            files.sort_by_key(|file| file.name);
        }
        findings.check_together(&files);
        if let Some(output) = output.filter(|_| files.is_empty() && findings.faults.is_empty()) {
            findings.warnings.push(Fault::new(
                output.display(),
                "the pack is empty, as there are no files to pack",
            ));
        }

        let Findings { mut faults, mut warnings, .. } = findings;
        if request.strict {
            faults.append(&mut warnings);
        }
        if !faults.is_empty() {
            return Err(Error::Faults(faults));
        }
        if let Some(output) = output.filter(|_| !request.force) {
            check_replaceable(output, format)?;
        }
        Ok(Self { files, warnings })
    }
}

impl Findings {
    /// The name to store.
    fn check_name<'n>(&mut self, name: &'n str) -> std::result::Result<&'n str, Fault> {
        let stored = match AssetPath::new(name) {
            _ if name.is_empty() || name.contains('\0') => {
                return Err(Fault::new(name, "a name cannot be empty or hold a NUL"));
            }
            Ok(path) => path.as_str(),
            Err(error) if self.format == Format::ReferenceRpack => {
                let message =
                    format!("stored as written, but a game may not find it, as {}", error.fault);
                self.warnings.push(Fault::new(name, message));
                name
            }
            Err(error) => return Err(Fault::new(name, error.fault)),
        };
        let is_rpack = !self.format.is_zip();
        if is_rpack && stored.len() > MAX_PATH_LEN {
            let len = stored.len();
            let message =
                format!("the path is too long: {len} bytes, and an .rpack holds {MAX_PATH_LEN}");
            return Err(Fault::new(name, message));
        }
        if !is_rpack && stored.contains(':') {
            return Err(Fault::new(name, "a name in a zip cannot hold a colon; rename it"));
        }
        if !is_rpack && stored.split('/').count() > MAX_ZIP_LEVELS {
            let message =
                format!("the path is deeper than a zip's limit of {MAX_ZIP_LEVELS} levels");
            return Err(Fault::new(name, message));
        }
        Ok(stored)
    }

    fn refuse(&mut self, mut fault: Fault, input: &Input) {
        if input.name.trim() != input.name {
            fault.message += "; the spaces around a name are part of it";
        } else if self.faults.len() < MAX_SUGGESTIONS
            && let Some(similar) = input.content.similar_file()
        {
            fault.message += &format!("; did you mean {similar}?");
        }
        self.faults.push(fault);
    }

    fn leave_out(&mut self, file: &Planned<'_>, previous: &PreviousOutput) {
        if !previous.is_ours {
            let message = "the output would overwrite this input; name another file";
            self.faults.push(Fault::new(file.name, message));
        } else if self.format == Format::ReferenceRpack {
            self.warnings.push(Fault::new(file.name, "left out, as it is the output itself"));
        }
    }

    fn check_together(&mut self, files: &[Planned<'_>]) {
        // The reference builder stores whatever it is told to.
        let clashes = match self.format {
            Format::ReferenceRpack => &mut self.warnings,
            _ => &mut self.faults,
        };
        let mut names = HashSet::with_capacity(files.len());
        for file in files.iter().filter(|file| !names.insert(file.name)) {
            clashes.push(Fault::new(file.name, "duplicate name: it is listed more than once"));
        }
        let mut folders = HashSet::new();
        for file in files {
            let above = file.name.rmatch_indices('/').map(|(end, _)| &file.name[..end]);
            let unseen = above.take_while(|&folder| folders.insert(folder));
            let both = unseen.filter(|folder| names.contains(folder));
            clashes.extend(both.map(|name| Fault::new(name, "it is both a file and a folder")));
        }
        for (first, second) in names::collisions(files.iter().map(|file| file.name)) {
            let message = format!(
                "differs from {first} only by letter case or Unicode form, \
                 so Windows and macOS cannot hold both; rename one"
            );
            self.warnings.push(Fault::new(second, message));
        }
    }
}

/// The file that the build will replace.
struct PreviousOutput {
    path: PathBuf,
    len: u64,
    is_ours: bool,
}

impl PreviousOutput {
    fn find(output: &Path) -> Option<Self> {
        let is_ours = check_replaceable(output, Format::Rpack).is_ok();
        Some(Self {
            path: fs::canonicalize(output).ok()?,
            len: fs::metadata(output).ok()?.len(),
            is_ours,
        })
    }

    fn is(&self, file: &Planned<'_>) -> bool {
        let Content::File(path) = file.content else { return false };
        file.len() == self.len && fs::canonicalize(path).is_ok_and(|path| path == self.path)
    }
}

/// An earlier pack in any format may go. The error speaks of the one that is being written.
fn check_replaceable(output: &Path, format: Format) -> lysa_replace::Result<()> {
    let [wanted, other] =
        if format.is_zip() { [Kind::ZIP, Kind::RPACK] } else { [Kind::RPACK, Kind::ZIP] };
    other.check_replaceable(output).or_else(|_| wanted.check_replaceable(output))
}
