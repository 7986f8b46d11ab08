//! Whether the faults found so far let a build go on.

use std::collections::HashSet;
use std::mem;

use lysa_diagnostics::{Error, Fault, FaultKind, Severity, count_errors, settle};

use crate::plan::Plan;

#[derive(Debug)]
pub(crate) struct Verdict {
    pub faults: Vec<Fault>,
    strict: bool,
    /// Whether to go on past the errors that need not reach the output.
    keeps_going: bool,
}

impl Verdict {
    pub fn new(strict: bool, keeps_going: bool) -> Self {
        Self { faults: Vec::new(), strict, keeps_going }
    }

    /// Gives the files whose errors the build can work around.
    pub fn stop_at_errors(&mut self, plan: &Plan<'_>) -> Result<HashSet<String>, Error> {
        self.faults = settle(mem::take(&mut self.faults), self.strict);
        let errors = self.faults.iter().filter(|fault| fault.severity == Severity::Error);
        let is_avoidable = |error: &Fault| is_in_one_file(error.kind) && !plan.copies(&error.file);
        if errors.clone().all(|error| self.keeps_going && is_avoidable(error)) {
            Ok(errors.map(|error| error.file.clone()).collect())
        } else {
            Err(Error::Faults(mem::take(&mut self.faults)))
        }
    }

    pub fn conclude<T>(self, outcome: T) -> Result<T, Error> {
        match count_errors(&self.faults) {
            0 => Ok(outcome),
            _ => Err(Error::Incomplete(self.faults)),
        }
    }
}

fn is_in_one_file(kind: FaultKind) -> bool {
    use FaultKind::{Conversion, LfsPointer, LysaView, MissingLink, UnportableLink, Unreadable};
    matches!(kind, Conversion | LysaView | LfsPointer | MissingLink | UnportableLink | Unreadable)
}
