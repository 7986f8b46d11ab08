//! A report as a few lines for a terminal.

use std::collections::BTreeMap;
use std::fmt::{self, Display, Formatter};

use bytesize::ByteSize;
use lysa_diagnostics::counted;

use super::figures::{Cause, LeftOut, Mode, Report};
use crate::request::Compression;

impl Display for Mode {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Eager => "eager",
            Self::Lazy => "lazy",
            Self::Loose => "loose",
        })
    }
}

impl Display for Report {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        if f.alternate() {
            self.left_out
                .iter()
                .try_for_each(|it| writeln!(f, "left out {}: {}", it.path, it.reason))?;
            self.shipped_sources().try_for_each(|it| {
                writeln!(f, "shipped {}: it looks like an editor's own file", it.path)
            })?;
            self.rebuilt
                .iter()
                .try_for_each(|it| writeln!(f, "built {}: {}", it.what, it.reason))?;
        }
        if self.mode == Mode::Lazy {
            self.write_packs(f)?;
        }
        let (place, bytes) = match self.outputs.as_slice() {
            [page] if self.mode == Mode::Lazy => (self.folder.join(&page.name), page.bytes),
            [pack, ..] if self.mode == Mode::Eager => (self.folder.join(&pack.name), pack.bytes),
            all => (self.folder.clone(), all.iter().map(|file| file.bytes).sum()),
        };
        let verb = if self.changed { "Cooked" } else { "Up to date:" };
        let (files, size) = (counted(self.files.len(), "file"), ByteSize(bytes));
        write!(f, "{verb} {} ({} build, {files}, {size}", place.display(), self.mode)?;
        if self.compression != Compression::None {
            write!(f, " from {}", ByteSize(self.files.iter().map(|file| file.bytes).sum()))?;
        }
        if !self.textures.is_empty() {
            let textures = counted(self.textures.len(), "texture");
            write!(f, "; {} of {textures} encoded", self.textures_encoded)?;
        }
        f.write_str(")")?;
        self.write_left_out(f)?;
        match self.shipped_sources().count() {
            0 => Ok(()),
            count => write!(f, "; ships {} of an editor's own", counted(count, "file")),
        }
    }
}

impl Report {
    fn write_left_out(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let mut counts = BTreeMap::new();
        for &LeftOut { cause, is_folder, .. } in &self.left_out {
            let adjective = match cause {
                Cause::Private => "private",
                Cause::EarlierOutput => "cooked",
                Cause::Ignored => "ignored",
                Cause::Embedded => "embedded",
                // Nobody expects these to ship.
                Cause::Converted | Cause::Settings => continue,
            };
            *counts.entry((cause, adjective, is_folder)).or_insert(0) += 1;
        }
        let counts = counts.into_iter().map(|((_, adjective, is_folder), count)| {
            counted(count, &format!("{adjective} {}", if is_folder { "folder" } else { "file" }))
        });
        match counts.collect::<Vec<_>>().join(", ") {
            none if none.is_empty() => Ok(()),
            counts => write!(f, "; left out {counts}"),
        }
    }

    fn write_packs(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let width = self.packs.iter().map(|pack| pack.name.len()).max().unwrap_or(0);
        for pack in &self.packs {
            let files = counted(pack.files, "file");
            write!(f, "{:width$}  {files:>11}  {:>11}", pack.name, ByteSize(pack.bytes))?;
            if let Some(base64) = pack.base64_bytes {
                write!(f, " raw  {:>11} base64", ByteSize(base64))?;
            }
            if let Some(budget) = pack.budget {
                write!(f, "  of a budget of {}", ByteSize(budget))?;
            }
            writeln!(f)?;
        }
        Ok(())
    }
}
