//! Compares what a page says that a command prints with what it did print.

use anyhow::{Result, ensure};

/// Whether each line of `shown` was printed, in that order. Numbers may differ, as sizes and times
/// do, and `...` stands for the rest of a line or for other lines.
pub fn was_printed(shown: &str, printed: &str) -> bool {
    let mut printed = printed.lines().map(shape);
    shown.lines().all(|line| match line.strip_suffix("...") {
        Some("") => true,
        Some(start) => printed.any(|other| other.starts_with(&shape(start))),
        None => printed.any(|other| other == shape(line)),
    })
}

/// The words of a line, with `0` for each number.
fn shape(line: &str) -> String {
    let mut shape = String::new();
    for letter in line.split_whitespace().collect::<Vec<_>>().join(" ").chars() {
        match letter {
            '0'..='9' | '.' | ',' if shape.ends_with('0') => {}
            '0'..='9' => shape.push('0'),
            _ => shape.push(letter),
        }
    }
    shape
}

pub fn matches_only_what_was_printed() -> Result<()> {
    let printed = "warning: no camera\nwrote  12 files in 0.25 s\n";
    for (shown, expected) in [
        ("wrote 3 files in 10.5 s", true),
        ("warning: no ...\n...\nwrote 12 files in 0.25 s", true),
        ("wrote 12 packs in 0.25 s", false),
        ("wrote 12 files", false),
        ("wrote ...\nwarning: no camera", false),
    ] {
        ensure!(was_printed(shown, printed) == expected, "{shown:?} should give {expected}");
    }
    Ok(())
}
