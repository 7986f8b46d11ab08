//! Holds a build to the sizes that its settings allow.

use std::cmp::Reverse;

use bytesize::ByteSize;
use lysa_diagnostics::{Fault, FaultKind};

use crate::project::{ALL_PACKS, Settings};
use crate::report::{FileReport, Mode, Report};

const LARGEST_NAMED: usize = 5;

pub(crate) fn check(report: &Report, settings: &Settings) -> Vec<Fault> {
    if report.mode == Mode::Loose {
        return Vec::new();
    }
    let packs = report.packs.iter().map(|pack| (pack.name.as_str(), pack.bytes));
    let total = report.outputs.iter().map(|file| file.bytes).sum();
    let over_budget = packs.chain([(ALL_PACKS, total)]).filter_map(|(name, bytes)| {
        let budget = settings.budget(name).filter(|&budget| bytes > budget)?;
        let subject =
            if name == ALL_PACKS { "the output".into() } else { format!("the pack {name}") };
        let members = report.files.iter().filter(|file| name == ALL_PACKS || file.pack == name);
        let message = format!(
            "{subject} is {}, which is {} over its budget of {}. Its largest files:{}",
            ByteSize(bytes),
            ByteSize(bytes - budget),
            ByteSize(budget),
            largest(members.collect()),
        );
        let fix = "shrink some, move them to another pack, or raise the budget";
        Some(Fault::error(FaultKind::Budget, &settings.file, message).with_fix(fix))
    });
    over_budget.collect()
}

fn largest(mut files: Vec<&FileReport>) -> String {
    files.sort_by_key(|file| Reverse(file.stored_bytes));
    let line =
        |file: &&FileReport| format!("\n  {:>12}  {}", ByteSize(file.stored_bytes), file.path);
    files.iter().take(LARGEST_NAMED).map(line).collect()
}
