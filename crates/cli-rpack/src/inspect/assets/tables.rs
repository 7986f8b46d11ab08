//! An `.assets` file as tables for people to read.

use std::io::{self, Write};

use lysa_cli_support::{ByteSize, counted, write_table};

use super::looks::{Fitting, Image, Material, Texture};
use super::report::{Clip, Mesh, Node, Scene, Skin, Surface};
use super::words::{first_names, numbers};

/// Deeper nodes show their depth as a number, so that a long chain cannot fill the screen.
const MAX_INDENT: usize = 16;
/// The JSON report has custom properties in full.
const MAX_EXTRAS_LEN: usize = 80;

pub fn print(scene: &Scene<'_>, stdout: &mut dyn Write) -> io::Result<()> {
    let triangles: usize = scene.meshes.iter().map(|mesh| mesh.triangles).sum();
    let gpu_bytes = ByteSize(scene.images.iter().map(|image| image.gpu_bytes).sum());
    let (version, len) = (scene.version, ByteSize(scene.file_bytes as u64));
    write!(
        stdout,
        "assets {version}, {len}: {triangles} triangles, {gpu_bytes} of images on the GPU"
    )?;
    match (scene.node_size, scene.tail_bytes as u64) {
        (None, _) => writeln!(stdout),
        (Some(size), 0) => writeln!(stdout, ", {size}-byte nodes, no tail"),
        (Some(size), tail) => writeln!(stdout, ", {size}-byte nodes, a tail of {}", ByteSize(tail)),
    }?;

    section(stdout, "Nodes", [">#", "Name", "Mesh", "Translation", "Also"], tree_rows(scene))?;
    let headings = [">#", "Name", ">Vertices", ">Triangles", ">Surfaces", "Materials", "Also"];
    section(stdout, "Meshes", headings, rows(&scene.meshes, |at, mesh| mesh_row(at, mesh, scene)))?;
    let headings =
        [">#", "Name", "Alpha", "Culls", "Albedo", ">Metallic", ">Roughness", "Textures", "Also"];
    section(stdout, "Materials", headings, rows(&scene.materials, material_row))?;
    let headings = [">#", "Image", "Min filter", "Mag filter", "U", "V"];
    section(
        stdout,
        "Textures",
        headings,
        rows(&scene.textures, |at, texture| texture_row(at, texture, scene)),
    )?;
    let headings = [">#", "Name", "Format", ">Size", ">Levels", ">GPU bytes", ">File bytes"];
    section(stdout, "Images", headings, rows(&scene.images, image_row))?;
    let headings = [">#", "Name", ">Seconds", ">Tracks", ">Keys", "Moves"];
    section(stdout, "Clips", headings, rows(&scene.clips, |at, clip| clip_row(at, clip, scene)))?;

    let skins = rows(&scene.skins, |at, skin| skin_row(at, skin, scene));
    section_if_any(stdout, "Skins", [">#", "Name", ">Joints", "Follows"], skins)?;
    let headings = [">#", "Name", "Kind", "Settings"];
    section_if_any(stdout, "Lights", headings, rows(&scene.lights, fitting_row))?;
    section_if_any(stdout, "Cameras", headings, rows(&scene.cameras, fitting_row))?;
    section_if_any(stdout, "Custom properties", ["Of", "Name", "JSON"], extras_rows(scene))?;
    let chunks =
        scene.chunks.iter().map(|c| [c.tag.clone(), c.offset.to_string(), c.bytes.to_string()]);
    section_if_any(stdout, "Chunks", ["Tag", ">Offset", ">Bytes"], chunks.collect())
}

/// For what most models lack.
fn section_if_any<const N: usize>(
    stdout: &mut dyn Write,
    title: &str,
    headings: [&str; N],
    rows: Vec<[String; N]>,
) -> io::Result<()> {
    if rows.is_empty() { Ok(()) } else { section(stdout, title, headings, rows) }
}

fn section<const N: usize>(
    stdout: &mut dyn Write,
    title: &str,
    headings: [&str; N],
    rows: Vec<[String; N]>,
) -> io::Result<()> {
    writeln!(stdout, "\n{title} ({})", rows.len())?;
    if rows.is_empty() { Ok(()) } else { write_table(stdout, headings, rows) }
}

fn rows<T, R>(items: &[T], row: impl Fn(String, &T) -> R) -> Vec<R> {
    items.iter().enumerate().map(|(number, item)| row(number.to_string(), item)).collect()
}

fn tree_rows(scene: &Scene<'_>) -> Vec<[String; 5]> {
    let mut rows = Vec::with_capacity(scene.nodes.len());
    let mut pending: Vec<(usize, usize)> =
        scene.roots.iter().rev().map(|&root| (root, 0)).collect();
    while let Some((number, depth)) = pending.pop() {
        let node = &scene.nodes[number];
        let mut indent = "  ".repeat(depth.min(MAX_INDENT));
        if depth > MAX_INDENT {
            indent += &format!("[{depth}] ");
        }
        let mesh = node.mesh.map_or("", |mesh| scene.meshes[mesh].name);
        rows.push([
            number.to_string(),
            indent + node.name,
            mesh.into(),
            numbers(&node.transform[3][..3]),
            node_parts(node),
        ]);
        pending.extend(node.children.iter().rev().map(|&child| (child, depth + 1)));
    }
    rows
}

fn node_parts(node: &Node<'_>) -> String {
    let parts = [("skin", node.skin), ("light", node.light), ("camera", node.camera)];
    let parts = parts.map(|(part, index)| index.map(|index| format!("{part} {index}")));
    listed(parts.into_iter().chain([(!node.visible).then(|| "hidden".into())]))
}

fn mesh_parts(mesh: &Mesh<'_>) -> String {
    let most = |count: fn(&Surface) -> usize| mesh.surfaces.iter().map(count).max().unwrap_or(0);
    let (uv_sets, joints) = (most(|s| s.uv_sets), most(|s| s.joints_per_vertex));
    listed([
        (uv_sets > 1).then(|| counted(uv_sets, "UV set")),
        mesh.surfaces.iter().any(|surface| surface.colors).then(|| "colours".into()),
        (joints > 0).then(|| format!("{joints} joints a vertex")),
        (!mesh.weights.is_empty()).then(|| counted(mesh.weights.len(), "morph target")),
    ])
}

fn listed(parts: impl IntoIterator<Item = Option<String>>) -> String {
    parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
}

fn mesh_row(number: String, mesh: &Mesh<'_>, scene: &Scene<'_>) -> [String; 7] {
    let materials = mesh
        .surfaces
        .iter()
        .map(|surface| surface.material.map_or("none", |at| scene.materials[at].name));
    [
        number,
        mesh.name.into(),
        mesh.vertices.to_string(),
        mesh.triangles.to_string(),
        mesh.surfaces.len().to_string(),
        first_names(materials),
        mesh_parts(mesh),
    ]
}

fn material_row(number: String, material: &Material<'_>) -> [String; 9] {
    let extensions = material.extensions.keys().copied().chain(material.unlit.then_some("unlit"));
    let extensions = extensions.map(|name| name.trim_start_matches("KHR_materials_"));
    let alpha = match material.transparency {
        "opaque" => "opaque".into(),
        _ if material.alpha_scissor > 0.0 => format!("mask {}", numbers(&[material.alpha_scissor])),
        _ => "blend".into(),
    };
    let slots: Vec<String> =
        material.slots.iter().map(|(role, slot)| format!("{role} {}", slot.texture)).collect();
    [
        number,
        material.name.into(),
        alpha,
        material.cull_mode.clone(),
        numbers(&material.albedo),
        format!("{:.2}", material.metallic),
        format!("{:.2}", material.roughness),
        slots.join(", "),
        extensions.collect::<Vec<_>>().join(", "),
    ]
}

fn texture_row(number: String, texture: &Texture, scene: &Scene<'_>) -> [String; 6] {
    [
        number,
        texture.image.map_or("none".into(), |at| format!("{at} {}", scene.images[at].name)),
        texture.min_filter.clone(),
        texture.mag_filter.clone(),
        texture.address_u.clone(),
        texture.address_v.clone(),
    ]
}

fn image_row(number: String, image: &Image<'_>) -> [String; 7] {
    [
        number,
        image.name.into(),
        image.format.clone(),
        format!("{}x{}", image.width, image.height),
        image.levels.to_string(),
        image.gpu_bytes.to_string(),
        image.file_bytes.to_string(),
    ]
}

fn clip_row(number: String, clip: &Clip<'_>, scene: &Scene<'_>) -> [String; 6] {
    [
        number,
        clip.name.into(),
        format!("{:.3}", clip.seconds),
        clip.tracks.len().to_string(),
        clip.tracks.iter().map(|track| track.keys).sum::<usize>().to_string(),
        first_names(clip.tracks.iter().map(|track| scene.nodes[track.node].name)),
    ]
}

fn skin_row(number: String, skin: &Skin<'_>, scene: &Scene<'_>) -> [String; 4] {
    let joints = skin.joints.iter().map(|&node| scene.nodes[node].name);
    [number, skin.name.into(), skin.joints.len().to_string(), first_names(joints)]
}

fn fitting_row(number: String, fitting: &Fitting<'_>) -> [String; 4] {
    let settings =
        fitting.settings.iter().map(|(name, all)| Some(format!("{name} {}", numbers(all))));
    [number, fitting.name.into(), fitting.kind.into(), listed(settings)]
}

fn extras_rows(scene: &Scene<'_>) -> Vec<[String; 3]> {
    let owners = [("scene", scene.name, &scene.extras)]
        .into_iter()
        .chain(scene.nodes.iter().map(|of| ("node", of.name, &of.extras)))
        .chain(scene.meshes.iter().map(|of| ("mesh", of.name, &of.extras)))
        .chain(scene.materials.iter().map(|of| ("material", of.name, &of.extras)))
        .chain(scene.clips.iter().map(|of| ("clip", of.name, &of.extras)))
        .chain(scene.lights.iter().map(|of| ("light", of.name, &of.extras)))
        .chain(scene.cameras.iter().map(|of| ("camera", of.name, &of.extras)));
    let rows = owners.filter(|(.., extras)| !extras.is_null()).map(|(kind, name, extras)| {
        let mut text = extras.to_string();
        if let Some((end, _)) = text.char_indices().nth(MAX_EXTRAS_LEN) {
            text.replace_range(end.., "...");
        }
        [kind.into(), name.into(), text]
    });
    rows.collect()
}
