//! Works out a report's figures.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use lysa_diagnostics::Severity;

use crate::output::Written;
use crate::plan::Plan;
use crate::project::Project;
use crate::report::{
    FileReport, KindReport, ModelReport, OutputFile, PackReport, Previews, Report, SOURCE_KIND,
    TextureReport,
};
use crate::request::Request;
use crate::savings;
use crate::step::{Product, Work};
use crate::verdict::Verdict;

/// Each kind of file, and its extensions.
const KINDS: [(&str, &str); 9] = [
    ("model", "assets gltf glb fbx obj"),
    ("image", "png jpg jpeg webp gif bmp tga svg hdr exr ktx2 dds ase aseprite"),
    ("audio", "wav ogg opus flac mp3 mod s3m xm it"),
    ("font", "ttf otf woff woff2 fnt"),
    ("shader", "spv glsl vert frag comp wgsl hlsl slang dxil"),
    ("map", "tmj tsj tj tmx tsx tx ldtk ldtkl"),
    ("data", "json xml toml yaml csv txt atlas asset"),
    ("script", "lua js"),
    // What editors save and keep for themselves, which no game reads.
    (
        SOURCE_KIND,
        "blend blend1 blend2 max ma mb c4d hip hiplc ztl zpr spp sbs psd psb xcf kra ora clip pdn \
         afphoto afdesign ai sketch procreate spine tps aup aup3 als flp rpp import meta uid \
         tiled-project tiled-session",
    ),
];

pub(crate) fn gather(
    request: &Request,
    project: &Project<'_>,
    plan: &Plan<'_>,
    products: &[Product<'_>],
    repairs: Vec<Work>,
    written: &Written,
    verdict: &Verdict,
) -> Report {
    let mut textures: Vec<_> = products.iter().flat_map(|it| textures(it, written)).collect();
    let psnr = |texture: &TextureReport| texture.psnr.unwrap_or(f64::INFINITY);
    textures.sort_by(|(a, _), (b, _)| psnr(a).total_cmp(&psnr(b)));
    let (textures, previews) = textures.into_iter().unzip();
    let mut models: Vec<_> = products.iter().filter_map(|it| model(it, written)).collect();
    models.sort_by_key(|model| Reverse(model.stored_bytes));
    let images = if request.reports.is_empty() { &[][..] } else { &plan.images_without_rule };

    let work: Vec<Work> = products.iter().filter_map(|it| it.work.clone()).chain(repairs).collect();
    let textures_encoded = work.iter().map(|work| work.textures_encoded).sum();
    let rebuilt = work.into_iter().flat_map(|work| [work.product].into_iter().chain(work.textures));

    let files: Vec<FileReport> = products.iter().map(|it| file(project, it, written)).collect();
    let packs = project.pack_names().into_iter().map(|name| PackReport {
        budget: project.settings.budget(name),
        ..pack(name, &files, written)
    });
    let (notes, warnings) =
        verdict.faults.iter().cloned().partition(|fault| fault.severity == Severity::Note);
    Report {
        folder: request.folder.clone(),
        mode: written.mode,
        changed: written.is_changed(),
        target: request.scope.target.name(),
        compression: request.compression(),
        outputs: written.files().cloned().collect(),
        packs: packs.collect(),
        kinds: kinds(&files),
        files,
        models,
        textures,
        textures_encoded,
        savings: savings::estimate(project.sources, images, request.scope.target),
        left_out: plan.left_out.clone(),
        rebuilt: rebuilt.chain(written.contents.rebuilt.iter().cloned()).collect(),
        warnings,
        notes,
        previews,
    }
}

fn textures(product: &Product<'_>, written: &Written) -> Vec<(TextureReport, Option<Previews>)> {
    let mut textures = product.file.facts.textures.clone();
    let stored =
        written.contents.shares.get(product.path()).into_iter().flat_map(|it| &it.textures);
    textures.iter_mut().zip(stored).for_each(|((texture, _), &bytes)| texture.stored_bytes = bytes);
    textures
}

fn model(product: &Product<'_>, written: &Written) -> Option<ModelReport> {
    let mut model = product.file.facts.model.clone()?;
    if let Some(share) = written.contents.shares.get(product.path()) {
        model.stored_bytes = share.stored + share.shared;
    }
    Some(model)
}

fn file(project: &Project<'_>, product: &Product<'_>, written: &Written) -> FileReport {
    let (path, bytes) = (product.path(), product.file.bytes);
    let extension = path.rsplit_once('.').map_or("", |(_, end)| end).to_ascii_lowercase();
    let kind = KINDS.iter().find(|(_, known)| known.split(' ').any(|known| known == extension));
    let share = written.contents.shares.get(path);
    FileReport {
        path: path.to_owned(),
        pack: project.pack_of(product.step.source).to_owned(),
        kind: kind.map_or("other", |(kind, _)| kind),
        source_bytes: product.step.inputs.iter().map(|input| project.sources.size(input)).sum(),
        bytes,
        stored_bytes: share.map_or(bytes, |share| share.stored),
        shared_bytes: share.map_or(0, |share| share.shared),
    }
}

fn pack(name: &str, files: &[FileReport], written: &Written) -> PackReport {
    let members = files.iter().filter(|file| file.pack == name);
    let sum = |size: fn(&FileReport) -> u64| members.clone().map(size).sum();
    let is_its_file = |file: &&OutputFile| file.name.strip_suffix(".data") == Some(name);
    let block = written.contents.blocks.iter().find(is_its_file);
    let own_file = block.or_else(|| written.files().find(is_its_file));
    PackReport {
        name: name.to_owned(),
        files: members.clone().count(),
        bytes: own_file.map_or_else(|| sum(|file| file.stored_bytes), |file| file.bytes),
        raw_bytes: sum(|file| file.bytes),
        shared_bytes: sum(|file| file.shared_bytes),
        base64_bytes: block.map(|block| block.bytes.div_ceil(3) * 4),
        budget: None,
    }
}

fn kinds(files: &[FileReport]) -> Vec<KindReport> {
    let mut kinds: BTreeMap<&str, KindReport> = BTreeMap::new();
    for file in files {
        let sum = kinds.entry(file.kind).or_default();
        sum.kind = file.kind;
        sum.files += 1;
        sum.source_bytes += file.source_bytes;
        sum.bytes += file.bytes;
        sum.stored_bytes += file.stored_bytes;
        sum.shared_bytes += file.shared_bytes;
    }
    let mut kinds: Vec<KindReport> = kinds.into_values().collect();
    kinds.sort_by_key(|kind| Reverse(kind.stored_bytes));
    kinds
}
