//! The tables of the report's page.

use std::fmt::{self, Display, Formatter};

use html_escape::encode_double_quoted_attribute as escaped;

/// A longer table folds away the rest of its rows.
const OPEN_ROWS: usize = 25;

/// Every cell's text is escaped as it is written, so no name can become markup.
pub(super) enum Cell<'a> {
    /// It may be broken anywhere, as paths can be long.
    Text(String),
    /// Its lines are never broken.
    Label(String),
    Number(String),
    /// A size, drawn as its share of a whole.
    Bar(u64, u64),
    /// The address of a picture, and the lines under it.
    Figure(Option<&'a str>, String),
}

/// Writes nothing if there are no rows.
pub(super) fn table<'a, const COLUMNS: usize>(
    f: &mut Formatter<'_>,
    title: &str,
    headings: [&str; COLUMNS],
    rows: impl Iterator<Item = [Cell<'a>; COLUMNS]>,
) -> fmt::Result {
    let rows: Vec<_> = rows.collect();
    if rows.is_empty() {
        return Ok(());
    }
    let (open, folded) = rows.split_at(rows.len().min(OPEN_ROWS));
    writeln!(f, "<h2>{title}</h2>")?;
    write_rows(f, headings, open)?;
    if !folded.is_empty() {
        writeln!(f, "<details><summary>{} more</summary>", folded.len())?;
        write_rows(f, headings, folded)?;
        writeln!(f, "</details>")?;
    }
    Ok(())
}

fn write_rows<const COLUMNS: usize>(
    f: &mut Formatter<'_>,
    headings: [&str; COLUMNS],
    rows: &[[Cell<'_>; COLUMNS]],
) -> fmt::Result {
    f.write_str("<table>\n<tr>")?;
    for (heading, cell) in headings.iter().zip(&rows[0]) {
        let class = if matches!(cell, Cell::Number(_)) { " class=\"number\"" } else { "" };
        write!(f, "<th{class}>{heading}</th>")?;
    }
    for row in rows {
        f.write_str("</tr>\n<tr>")?;
        row.iter().try_for_each(|cell| cell.fmt(f))?;
    }
    f.write_str("</tr>\n</table>\n")
}

impl Display for Cell<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Text(text) => write!(f, "<td>{}</td>", escaped(text)),
            Self::Label(text) => write!(f, "<td class=\"label\">{}</td>", escaped(text)),
            Self::Number(text) => write!(f, "<td class=\"number\">{}</td>", escaped(text)),
            Self::Bar(part, whole) => {
                write!(f, "<td><meter value=\"{part}\" max=\"{whole}\"></meter></td>")
            }
            Self::Figure(url, caption) => {
                f.write_str("<td class=\"label\">")?;
                url.iter()
                    .try_for_each(|url| write!(f, "<img alt=\"\" src=\"{}\">", escaped(url)))?;
                write!(f, "{}</td>", escaped(caption))
            }
        }
    }
}
