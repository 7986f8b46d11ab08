//! Works out a report's figures.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::{FileReport, KindReport, LeftOut, Mode, PackReport, Report, TextureReport};
use crate::check::Project;
use crate::model::Model;
use crate::output::{Item, Written};
use crate::plan::Plan;

/// Each kind of file, and its extensions.
const KINDS: [(&str, &str); 8] = [
    ("model", "assets gltf glb fbx obj"),
    ("image", "png jpg jpeg webp gif bmp tga svg hdr exr ktx2 dds ase aseprite"),
    ("audio", "wav ogg opus flac mp3 mod s3m xm it"),
    ("font", "ttf otf woff woff2 fnt"),
    ("shader", "spv glsl vert frag comp wgsl hlsl slang dxil"),
    ("map", "tmj tsj tj tmx tsx tx"),
    ("data", "json xml toml yaml csv txt atlas asset"),
    ("script", "lua js"),
];

impl Report {
    /// Leaves the folder, whether it changed and the warnings for the caller to fill in.
    pub(crate) fn new(
        project: &Project<'_>,
        plan: &Plan<'_>,
        items: &[Item<'_>],
        models: Vec<Model>,
        written: Written,
        mode: Mode,
    ) -> Self {
        let (mut textures, mut rebuilt, mut textures_encoded) = (Vec::new(), Vec::new(), 0);
        for model in models {
            textures.extend(model.record.textures);
            rebuilt.extend(model.rebuilt);
            textures_encoded += model.textures_encoded;
        }
        let psnr = |texture: &TextureReport| texture.psnr.unwrap_or(f64::INFINITY);
        textures.sort_by(|(a, _), (b, _)| psnr(a).total_cmp(&psnr(b)));
        let (textures, previews) = textures.into_iter().unzip();

        let files: Vec<FileReport> = items.iter().map(file).collect();
        let packs = project.pack_names().into_iter().map(|name| PackReport {
            budget: project.settings.budget(name),
            ..pack(name, &files, &written)
        });
        let left_out = plan.left_out.iter();
        Self {
            folder: Default::default(),
            mode,
            changed: true,
            packs: packs.collect(),
            kinds: kinds(&files),
            files,
            textures,
            textures_encoded,
            left_out: left_out
                .map(|(&path, why)| LeftOut { path: path.into(), reason: why.clone() })
                .collect(),
            rebuilt: [rebuilt, written.rebuilt].concat(),
            outputs: written.files,
            warnings: Vec::new(),
            previews,
        }
    }
}

fn file(item: &Item<'_>) -> FileReport {
    let extension = item.path.rsplit_once('.').map_or("", |(_, end)| end).to_ascii_lowercase();
    let kind = KINDS.iter().find(|(_, known)| known.split(' ').any(|known| known == extension));
    FileReport {
        path: item.path.to_owned(),
        pack: item.pack.to_owned(),
        kind: kind.map_or("other", |(kind, _)| kind),
        source_bytes: item.source_bytes,
        bytes: item.bytes,
    }
}

fn pack(name: &str, files: &[FileReport], written: &Written) -> PackReport {
    let members = files.iter().filter(|file| file.pack == name);
    let [own_file, block] = [&written.files, &written.blocks].map(|files| {
        files.iter().find(|file| file.name.strip_suffix(".data") == Some(name)).map(|f| f.bytes)
    });
    PackReport {
        name: name.to_owned(),
        files: members.clone().count(),
        bytes: block.or(own_file).unwrap_or_else(|| members.map(|file| file.bytes).sum()),
        base64_bytes: block.map(|bytes| bytes.div_ceil(3) * 4),
        budget: None,
    }
}

fn kinds(files: &[FileReport]) -> Vec<KindReport> {
    let mut kinds = BTreeMap::new();
    for &FileReport { kind, source_bytes, bytes, .. } in files {
        let sum =
            kinds.entry(kind).or_insert(KindReport { kind, files: 0, source_bytes: 0, bytes: 0 });
        sum.files += 1;
        sum.source_bytes += source_bytes;
        sum.bytes += bytes;
    }
    let mut kinds: Vec<KindReport> = kinds.into_values().collect();
    kinds.sort_by_key(|kind| Reverse(kind.bytes));
    kinds
}
