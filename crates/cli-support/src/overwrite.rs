use std::path::Path;

use lysa_replace::{Kind, Replacement, Result, check_is_no_input};

// The `--force` flag, to flatten into a command's arguments. clap would take a doc comment here for
// the command's own description.
#[allow(missing_docs)]
#[derive(clap::Args, Clone, Copy, Debug, Default)]
pub struct Overwrite {
    /// Replace an existing file even if these tools did not write it. An input is never replaced
    #[arg(long)]
    pub force: bool,
}

impl Overwrite {
    /// Refuses a `target` that is one of `inputs` or, without `--force`, no earlier output of `kind`.
    pub fn check(
        self,
        target: &Path,
        kind: Kind,
        inputs: impl IntoIterator<Item = impl AsRef<Path>>,
    ) -> Result<()> {
        check_is_no_input(target, inputs)?;
        if self.force { Ok(()) } else { kind.check_replaceable(target) }
    }

    /// Starts the file, if it passes [`check`](Self::check).
    pub fn create(
        self,
        target: &Path,
        kind: Kind,
        inputs: impl IntoIterator<Item = impl AsRef<Path>>,
    ) -> Result<Replacement> {
        self.check(target, kind, inputs)?;
        Replacement::create(target)
    }
}
