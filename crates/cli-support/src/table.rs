use std::io::{self, Write};

use lysa_words::printable;
use unicode_width::UnicodeWidthStr;

/// Writes `rows` in aligned columns. A heading that starts with `>` aligns its column to the right.
pub fn write_table<const N: usize>(
    output: &mut dyn Write,
    headings: [&str; N],
    rows: impl IntoIterator<Item = [String; N]>,
) -> io::Result<()> {
    let mut lines = vec![headings.map(|heading| heading.trim_start_matches('>').to_owned())];
    lines.extend(rows.into_iter().map(|row| row.map(|cell| printable(&cell))));
    let widths: [usize; N] = std::array::from_fn(|column| {
        lines.iter().map(|line| line[column].width()).max().unwrap_or(0)
    });
    for line in &lines {
        let cells: [String; N] = std::array::from_fn(|column| {
            let padding = " ".repeat(widths[column] - line[column].width());
            match headings[column].starts_with('>') {
                true => padding + &line[column],
                false => line[column].clone() + &padding,
            }
        });
        writeln!(output, "{}", cells.join("  ").trim_end())?;
    }
    Ok(())
}
