//! A report as one web page, with no scripts and no other files.

use std::cmp::Reverse;
use std::fmt::{self, Display, Formatter, Write};

use lysa_pack::ByteSize;

use super::Report;
use crate::fault::counted;

const HEAD: &str = include_str!("head.html");
/// The line of [`HEAD`] by which an earlier report is known.
pub(super) const TITLE: &str = "<title>Cook report</title>";
const LARGEST_LISTED: usize = 25;

pub(super) struct Page<'a>(pub &'a Report);

/// Every cell's text is escaped as it is written, so no name can become markup.
enum Cell<'a> {
    Text(String),
    Number(String),
    /// A size, drawn as its share of a whole.
    Bar(u64, u64),
    Picture(&'a str),
}

use Cell::{Bar, Number, Picture, Text};

impl Display for Page<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let report = self.0;
        let total = ByteSize(report.outputs.iter().map(|file| file.bytes).sum());
        let files = counted(report.files.len(), "file");
        writeln!(f, "{HEAD}<p>{files} in {total}, {} build.</p>", report.mode)?;
        self.sizes(f)?;
        self.textures(f)?;
        let warnings = report.warnings.iter().map(|it| [text(&it.file), text(&it.message)]);
        table(f, "Warnings", ["File", "Warning"], warnings)?;
        let left_out = report.left_out.iter().map(|it| [text(&it.path), text(&it.reason)]);
        table(f, "Left out", ["File", "Reason"], left_out)
    }
}

impl Page<'_> {
    fn sizes(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Report { packs, kinds, files, .. } = self.0;
        let total = packs.iter().map(|pack| pack.bytes).sum();
        let packs = packs.iter().map(|pack| {
            let budget = match pack.budget {
                Some(budget) if pack.bytes > budget => format!("over {}", ByteSize(budget)),
                budget => budget.map(|budget| ByteSize(budget).to_string()).unwrap_or_default(),
            };
            let files = Number(pack.files.to_string());
            [text(&pack.name), files, Number(budget), size(pack.bytes), Bar(pack.bytes, total)]
        });
        table(f, "Packs", ["Pack", "Files", "Budget", "Shipped", ""], packs)?;

        let kinds = kinds.iter().map(|kind| {
            let (files, source) = (Number(kind.files.to_string()), size(kind.source_bytes));
            [text(kind.kind), files, source, size(kind.bytes), Bar(kind.bytes, total)]
        });
        table(f, "Kinds", ["Kind", "Files", "Source", "Shipped", ""], kinds)?;

        let mut files: Vec<_> = files.iter().collect();
        files.sort_by_key(|file| Reverse(file.bytes));
        let files = files.iter().take(LARGEST_LISTED).map(|file| {
            let (path, source) = (text(&file.path), size(file.source_bytes));
            [path, text(&file.pack), source, size(file.bytes), Bar(file.bytes, total)]
        });
        table(f, "Largest files", ["File", "Pack", "Source", "Shipped", ""], files)
    }

    fn textures(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let facts = |format: &str, (width, height), bytes| {
            Text(format!("{width} × {height}\n{}\n{format}", ByteSize(bytes)))
        };
        let rows = self.0.textures.iter().zip(&self.0.previews).map(|(texture, previews)| {
            let [before, after] = match previews {
                Some(previews) => [Picture(&previews.before), Picture(&previews.after)],
                None => [text(""), text("")],
            };
            let names = format!(
                "{} ({})\nfrom {}\nin {}",
                texture.name, texture.role, texture.source, texture.model
            );
            [
                Number(texture.psnr.map(|psnr| format!("{psnr:.2} dB")).unwrap_or_default()),
                Text(names),
                before,
                facts("", texture.source_size, texture.source_bytes),
                after,
                facts(&texture.format, texture.size, texture.bytes),
            ]
        });
        table(f, "Textures, worst first", ["PSNR", "Texture", "Source", "", "Result", ""], rows)
    }
}

fn text(text: &str) -> Cell<'static> {
    Text(text.to_owned())
}

fn size(bytes: u64) -> Cell<'static> {
    Number(ByteSize(bytes).to_string())
}

/// Writes nothing if there are no rows.
fn table<'a, const COLUMNS: usize>(
    f: &mut Formatter<'_>,
    title: &str,
    headings: [&str; COLUMNS],
    rows: impl Iterator<Item = [Cell<'a>; COLUMNS]>,
) -> fmt::Result {
    let mut rows = rows.peekable();
    let Some(first) = rows.peek() else { return Ok(()) };
    write!(f, "<h2>{title}</h2>\n<table>\n<tr>")?;
    for (heading, cell) in headings.iter().zip(first) {
        let class = if matches!(cell, Number(_)) { " class=\"number\"" } else { "" };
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
            Text(text) => write!(f, "<td>{}</td>", Escaped(text)),
            Number(text) => write!(f, "<td class=\"number\">{}</td>", Escaped(text)),
            Bar(part, whole) => {
                write!(f, "<td><meter value=\"{part}\" max=\"{whole}\"></meter></td>")
            }
            Picture(url) => write!(f, "<td><img alt=\"\" src=\"{}\"></td>", Escaped(url)),
        }
    }
}

struct Escaped<'a>(&'a str);

impl Display for Escaped<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.0.chars().try_for_each(|character| match character {
            '&' => f.write_str("&amp;"),
            '<' => f.write_str("&lt;"),
            '>' => f.write_str("&gt;"),
            '"' => f.write_str("&quot;"),
            other => f.write_char(other),
        })
    }
}
