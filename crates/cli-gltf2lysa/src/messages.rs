//! What the program prints. A closed stream is no reason to fail a conversion, so writes go unchecked.

use std::io::{self, Write};
use std::path::Path;
use std::time::Duration;

use lysa_convert::{ImageReport, Loss, Report};
use lysa_pack::ByteSize;

use crate::arguments::Arguments;

/// A list is cut after this many items, or once it is this long.
const ITEMS_SHOWN: usize = 6;
const CHARACTERS_SHOWN: usize = 300;

pub fn losses(losses: &[Loss], arguments: &Arguments) {
    for Loss { kind, items, .. } in losses {
        let level = match (arguments.allow.contains(kind), arguments.strict) {
            (true, _) if !arguments.verbose => continue,
            (true, _) => "allowed",
            (false, true) => "error",
            (false, false) => "warning",
        };
        let items = if arguments.verbose { items.join(", ") } else { abridged(items) };
        print(io::stderr(), &format!("{level}[{kind}]: {}: {items}", kind.meaning()));
    }
}

/// Says what the options did that their names do not make obvious.
pub fn notes(report: &Report) {
    let note = |what: &str, applies: fn(&ImageReport) -> bool| {
        let images = report.images.iter().enumerate().filter(|(_, image)| applies(image));
        let names: Vec<String> = images.map(|(index, image)| name(index, image)).collect();
        if !names.is_empty() {
            print(io::stderr(), &format!("note: {what}: {}", abridged(&names)));
        }
    };
    note("BC3 is used where alpha matters, as BC1 has none", |image| image.promoted);
    note("images are resampled to fit --max-size", |image| image.capped);
}

pub fn summary(Report { images, counts, bytes, .. }: &Report, output: &Path, time: Duration) {
    let line = |text: String| print(io::stdout(), &text);
    if !images.is_empty() {
        line(format!(
            "{:<18}  {:<8}  {:>11}  {:>10}  {:>8}  image",
            "role", "format", "size", "bytes", "time"
        ));
    }
    for (index, image) in images.iter().enumerate() {
        line(format!(
            "{:<18}  {:<8}  {:>11}  {:>10}  {:>5} ms  {}",
            image.role,
            image.format,
            format!("{}x{}", image.size.0, image.size.1),
            ByteSize(image.bytes),
            image.time.as_millis(),
            name(index, image)
        ));
    }
    let kinds = [
        ("headers", bytes.headers, vec![("nodes", counts.nodes), ("materials", counts.materials)]),
        (
            "geometry",
            bytes.geometry,
            vec![
                ("meshes", counts.meshes),
                ("triangles", counts.triangles),
                ("vertices", counts.vertices),
            ],
        ),
        ("animation", bytes.animation, vec![("clips", counts.clips), ("keys", counts.keys)]),
        ("images", bytes.images, vec![("images", images.len()), ("textures", counts.textures)]),
    ];
    for (kind, bytes, counts) in kinds {
        let counts: Vec<_> =
            counts.iter().map(|(what, count)| format!("{what}: {count}")).collect();
        line(format!("{kind:<9}  {:>10}  {}", ByteSize(bytes), counts.join(", ")));
    }
    let (total, seconds) = (ByteSize(bytes.total), time.as_secs_f32());
    line(format!("Wrote {}: {total} in {seconds:.2} s", output.display()));
}

/// Lysa's Blender add-on reports success whatever happens, so this must stand out in its console.
/// The cause comes last, for tools that show only the end of a log.
pub fn failure(error: &anyhow::Error, input: &Path, output: &Path) {
    let fate = if output.is_file() { "is unchanged" } else { "was not written" };
    let rule = "!".repeat(72);
    let message = format!("error: {error:#}");
    let verdict = format!("gltf2lysa FAILED on {}: {} {fate}", input.display(), output.display());
    for line in [&*rule, &verdict, &rule].into_iter().chain(message.lines()) {
        print(io::stderr(), line);
    }
}

fn name(index: usize, image: &ImageReport) -> String {
    if image.name.is_empty() { format!("#{index}") } else { image.name.clone() }
}

fn abridged(items: &[String]) -> String {
    let mut text = String::new();
    for (index, item) in items.iter().enumerate() {
        if index == ITEMS_SHOWN || text.len() > CHARACTERS_SHOWN {
            return format!("{text} and {} more (-v lists all)", items.len() - index);
        }
        text.extend([if index == 0 { "" } else { ", " }, item]);
    }
    text
}

/// Prints one line. Names come from the model, and must not steer the terminal.
fn print(mut stream: impl Write, line: &str) {
    let mut safe = String::new();
    for character in line.chars() {
        match character {
            _ if character.is_control() => safe.extend(character.escape_default()),
            _ => safe.push(character),
        }
    }
    safe.push('\n');
    _ = stream.write_all(safe.as_bytes());
}
