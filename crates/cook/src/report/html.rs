//! A report as one web page, with no scripts and no other files. What was lost comes first.

use std::cmp::Reverse;
use std::fmt::{self, Display, Formatter};

use bytesize::ByteSize;
use lysa_diagnostics::{Fault, FaultKind, counted};

use super::figures::{FileReport, Report};
use super::table::Cell::{self, Bar, Figure, Label, Number, Text};
use super::table::table;
use super::texture::{ImageSaving, TextureReport};

const HEAD: &str = include_str!("head.html");
/// The JSON report lists every file.
const FILES_LISTED: usize = 25;

pub(super) struct Page<'a>(pub &'a Report);

impl Display for Page<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(HEAD)?;
        self.summary(f)?;
        self.faults(f)?;
        self.shipped_sources(f)?;
        self.totals(f)?;
        self.files(f)?;
        self.models(f)?;
        self.textures(f)?;
        self.savings(f)?;
        let left_out = self.0.left_out.iter().map(|it| [text(&it.path), text(&it.reason)]);
        table(f, "Left out", ["Path", "Reason"], left_out)
    }
}

impl Page<'_> {
    fn summary(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Report { files, outputs, mode, target, .. } = self.0;
        let raw = ByteSize(files.iter().map(|file| file.bytes).sum());
        let stored = ByteSize(outputs.iter().map(|file| file.bytes).sum());
        let count = counted(files.len(), "file");
        write!(f, "<p>{count} of {raw} in <b>{stored}</b>: {mode} build for the target {target}.")?;
        match files.iter().map(|file| file.shared_bytes).sum() {
            0 => {}
            shared => write!(f, " Storing equal data once saves {}.", ByteSize(shared))?,
        }
        let Report { textures, savings, .. } = self.0;
        if !textures.is_empty() {
            let memory = ByteSize(textures.iter().map(|texture| texture.gpu_bytes).sum());
            write!(f, " GPU memory for {}: <b>{memory}</b>.", counted(textures.len(), "texture"))?;
        }
        if !savings.is_empty() {
            let sum = |size: fn(&ImageSaving) -> u64| ByteSize(savings.iter().map(size).sum());
            write!(
                f,
                " For {} without a rule: {}, of which a rule in <code>textures</code> would save <b>{}</b>.",
                counted(savings.len(), "image"),
                sum(|image| image.gpu_bytes),
                sum(ImageSaving::saved_bytes),
            )?;
        }
        writeln!(f, "</p>")
    }

    fn faults(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let row = |fault: &Fault| [text(&fault.file), text(&fault.message)];
        let warnings = |wanted: fn(FaultKind) -> bool| {
            self.0.warnings.iter().filter(move |fault| wanted(fault.kind)).map(row)
        };
        let lost = warnings(|kind| kind == FaultKind::Conversion);
        table(f, "Lost or changed in conversion", ["File", "What"], lost)?;
        let not_shown = warnings(|kind| kind == FaultKind::LysaView);
        table(f, "Kept, but not shown by Lysa", ["Model", "What"], not_shown)?;
        let others = warnings(|kind| !matches!(kind, FaultKind::Conversion | FaultKind::LysaView));
        table(f, "Other warnings", ["File", "Warning"], others)?;
        table(f, "Notes", ["File", "Note"], self.0.notes.iter().map(row))
    }

    fn totals(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let whole = self.stored_bytes();
        let packs = self.0.packs.iter().map(|pack| {
            let budget = match pack.budget {
                Some(budget) if pack.bytes > budget => format!("over {}", ByteSize(budget)),
                budget => budget.map(|budget| ByteSize(budget).to_string()).unwrap_or_default(),
            };
            let [raw, stored, shared, bar] =
                sizes(pack.raw_bytes, pack.bytes, pack.shared_bytes, whole);
            [text(&pack.name), count(pack.files), Number(budget), raw, stored, shared, bar]
        });
        table(f, "Packs", ["Pack", "Files", "Budget", "Raw", "Stored", "Shared", ""], packs)?;

        let kinds = self.0.kinds.iter().map(|kind| {
            let [raw, stored, shared, bar] =
                sizes(kind.bytes, kind.stored_bytes, kind.shared_bytes, whole);
            [text(kind.kind), count(kind.files), size(kind.source_bytes), raw, stored, shared, bar]
        });
        table(f, "Kinds", ["Kind", "Files", "Source", "Raw", "Stored", "Shared", ""], kinds)
    }

    fn files(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let whole = self.stored_bytes();
        let mut list = |title, measure: fn(&FileReport) -> u64| {
            let mut files: Vec<_> = self.0.files.iter().filter(|file| measure(file) > 0).collect();
            files.sort_by_key(|file| Reverse(measure(file)));
            let rows = files.iter().take(FILES_LISTED).map(|file| {
                let [raw, stored, shared, bar] =
                    sizes(file.bytes, file.stored_bytes, file.shared_bytes, whole);
                let pack = Label(file.pack.clone());
                [text(&file.path), pack, size(file.source_bytes), raw, stored, shared, bar]
            });
            table(f, title, ["File", "Pack", "Source", "Raw", "Stored", "Shared", ""], rows)
        };
        list("Largest files", |file| file.stored_bytes)?;
        list("Files that share the most with others", |file| file.shared_bytes)
    }

    fn shipped_sources(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let mut files: Vec<_> = self.0.shipped_sources().collect();
        files.sort_by_key(|file| Reverse(file.stored_bytes));
        let rows = files.iter().map(|file| [text(&file.path), size(file.stored_bytes)]);
        table(f, "Shipped files that look like sources", ["File", "Download"], rows)?;
        if !files.is_empty() {
            writeln!(f, "<p>If the game does not read them, add them to <code>ignore</code>.</p>")?;
        }
        Ok(())
    }

    fn models(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let rows = self.0.models.iter().map(|model| {
            let [stored, gpu] = [model.stored_bytes, model.gpu_bytes].map(size);
            let [position, motion] = [model.position_error, model.motion_error].map(distance);
            let psnr = decibels(model.psnr);
            [text(&model.path), count(model.triangles), stored, gpu, psnr, position, motion]
        });
        let headings = [
            "Model",
            "Triangles",
            "Download",
            "GPU memory",
            "Worst PSNR",
            "Vertex error",
            "Motion error",
        ];
        table(f, "Models", headings, rows)
    }

    fn textures(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let rows = self.0.textures.iter().zip(&self.0.previews).map(|(texture, previews)| {
            let TextureReport { name, role, source, model, .. } = texture;
            let names = match texture.is_standalone() {
                true => format!("{name} ({role})"),
                false => format!("{name} ({role})\nfrom {source}\nin {model}"),
            };
            let before =
                format!("{}\n{}", sides(texture.source_size), ByteSize(texture.source_bytes));
            let after = format!("{}\n{}", sides(texture.size), texture.format);
            [
                Text(names),
                Figure(previews.as_ref().map(|it| it.before.as_str()), before),
                Figure(previews.as_ref().map(|it| it.after.as_str()), after),
                size(texture.stored_bytes),
                size(texture.gpu_bytes),
                decibels(texture.psnr),
            ]
        });
        let headings = ["Texture", "Source", "Result", "Download", "GPU memory", "PSNR"];
        table(f, "Textures, worst first", headings, rows)
    }

    fn savings(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let savings = &self.0.savings;
        let rows = savings.iter().map(|image| {
            let [now, then, saved] =
                [image.gpu_bytes, image.cooked_gpu_bytes, image.saved_bytes()].map(size);
            [
                text(&image.path),
                Number(sides(image.size)),
                now,
                Label(image.format.clone()),
                then,
                saved,
            ]
        });
        let headings = ["Image", "Pixels", "GPU memory", "With a rule", "GPU memory", "Saved"];
        table(f, "Images without a rule", headings, rows)
    }

    fn stored_bytes(&self) -> u64 {
        self.0.packs.iter().map(|pack| pack.bytes).sum()
    }
}

fn text(text: &str) -> Cell<'static> {
    Text(text.to_owned())
}

fn count(files: usize) -> Cell<'static> {
    Number(files.to_string())
}

fn size(bytes: u64) -> Cell<'static> {
    Number(ByteSize(bytes).to_string())
}

fn sides((width, height): (u32, u32)) -> String {
    format!("{width} × {height}")
}

fn decibels(psnr: Option<f64>) -> Cell<'static> {
    Number(psnr.map(|psnr| format!("{psnr:.2} dB")).unwrap_or_default())
}

fn distance(error: Option<f32>) -> Cell<'static> {
    Number(
        error.filter(|&error| error > 0.0).map_or("exact".into(), |error| format!("{error:.1e}")),
    )
}

fn sizes(raw: u64, stored: u64, shared: u64, whole: u64) -> [Cell<'static>; 4] {
    let shared = if shared == 0 { Number(String::new()) } else { size(shared) };
    [size(raw), size(stored), shared, Bar(stored, whole)]
}
