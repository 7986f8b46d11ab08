//! What the program prints.

use std::io::{self, Write};
use std::path::Path;
use std::time::Duration;

use lysa_cli_support::{ByteSize, some_of, tell, write_line, write_table};
use lysa_convert::{ImageReport, Loss, Report};

use crate::arguments::Arguments;

/// A list is cut after this many items, or once it is this long.
const ITEMS_SHOWN: usize = 6;
const CHARACTERS_SHOWN: usize = 300;

pub fn losses(losses: &[Loss], arguments: &Arguments) {
    for loss @ Loss { kind, items, .. } in losses {
        let level = match (arguments.allow.contains(kind), arguments.strict) {
            (true, _) if !arguments.verbose => continue,
            (true, _) => "allowed",
            (false, true) => "error",
            (false, false) => "warning",
        };
        let items = if arguments.verbose { items.join(", ") } else { abridged(items) };
        tell(&format!("{level}[{kind}]"), [format!("{}: {items}", loss.meaning())]);
    }
}

/// Says what the options did that their names do not make obvious.
pub fn notes(report: &Report) {
    let note = |what: &str, applies: fn(&ImageReport) -> bool| {
        let images = report.images.iter().enumerate().filter(|(_, image)| applies(image));
        let names: Vec<String> = images.map(|(index, image)| name(index, image)).collect();
        if !names.is_empty() {
            tell("note", [format!("{what}: {}", abridged(&names))]);
        }
    };
    note("BC3 is used where alpha matters, as BC1 has none", |image| image.promoted);
    note("images are resampled to fit --max-size", |image| image.capped);
    tell("note", &report.notes);
}

pub fn summary(
    stdout: &mut dyn Write,
    Report { images, counts, bytes, rounding, .. }: &Report,
    output: &Path,
    time: Duration,
) -> io::Result<()> {
    if !images.is_empty() {
        let rows = images.iter().enumerate().map(|(index, image)| {
            [
                image.role.to_string(),
                image.format.to_string(),
                format!("{}x{}", image.size.0, image.size.1),
                ByteSize(image.bytes).to_string(),
                format!("{} ms", image.time.as_millis()),
                name(index, image),
            ]
        });
        write_table(stdout, ["role", "format", ">size", ">bytes", ">time", "image"], rows)?;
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
        writeln!(stdout, "{kind:<9}  {:>10}  {}", ByteSize(bytes), counts.join(", "))?;
    }
    if let Some(rounding) = rounding {
        let [position, motion] = [rounding.position, rounding.motion].map(|metres| metres * 1e3);
        writeln!(
            stdout,
            "Rounding moves a vertex by {position:.3} mm at most, and clips by {motion:.3} mm"
        )?;
    }
    let (total, seconds) = (ByteSize(bytes.total), time.as_secs_f32());
    write_line(stdout, format_args!("Wrote {}: {total} in {seconds:.2} s", output.display()))
}

/// Lysa's Blender add-on reports success whatever happens, so this must stand out in its console.
/// The cause follows it, for tools that show only the end of a log.
pub fn announce_failure(input: &Path, output: &Path) {
    let fate = if output.is_file() { "is unchanged" } else { "was not written" };
    let rule = "!".repeat(72);
    let verdict = format!("gltf2lysa FAILED on {}: {} {fate}", input.display(), output.display());
    for line in [&rule, &verdict, &rule] {
        _ = write_line(&mut io::stderr(), line);
    }
}

fn name(index: usize, image: &ImageReport) -> String {
    if image.name.is_empty() { format!("#{index}") } else { image.name.clone() }
}

fn abridged(items: &[String]) -> String {
    let mut length = 0;
    let fits = |item: &&String| {
        let is_short = length <= CHARACTERS_SHOWN;
        length += item.len();
        is_short
    };
    let shown = items.iter().take(ITEMS_SHOWN).take_while(fits).count();
    some_of(items, shown) + if shown < items.len() { " (-v lists all)" } else { "" }
}
