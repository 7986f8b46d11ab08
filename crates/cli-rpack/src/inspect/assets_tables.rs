//! An `.assets` file as tables for people to read.

use std::collections::BTreeSet;
use std::io::{self, Write};

use lysa_cli_support::{ByteSize, write_table};

use super::assets::{Clip, Image, Material, Mesh, Scene, Texture};

/// Deeper nodes show their depth as a number, so that a long chain cannot fill the screen.
const MAX_INDENT: usize = 16;

pub fn print(scene: &Scene<'_>, stdout: &mut dyn Write) -> io::Result<()> {
    let triangles: usize = scene.meshes.iter().map(|mesh| mesh.triangles).sum();
    let gpu_bytes = ByteSize(scene.images.iter().map(|image| image.gpu_bytes).sum());
    let (len, node_size) = (ByteSize(scene.file_bytes), scene.node_size);
    writeln!(
        stdout,
        "assets, {len}: {triangles} triangles, {gpu_bytes} of images on the GPU, {node_size}-byte nodes"
    )?;

    section(stdout, "Nodes", [">#", "Name", "Mesh", "Translation"], tree_rows(scene))?;
    let headings = [">#", "Name", ">Vertices", ">Triangles", ">Surfaces", "Materials"];
    section(stdout, "Meshes", headings, rows(&scene.meshes, |at, mesh| mesh_row(at, mesh, scene)))?;
    let headings =
        [">#", "Name", "Alpha", "Culls", "Albedo", ">Metallic", ">Roughness", "Textures"];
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
    section(stdout, "Clips", headings, rows(&scene.clips, |at, clip| clip_row(at, clip, scene)))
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

fn tree_rows(scene: &Scene<'_>) -> Vec<[String; 4]> {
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
        ]);
        pending.extend(node.children.iter().rev().map(|&child| (child, depth + 1)));
    }
    rows
}

fn mesh_row(number: String, mesh: &Mesh<'_>, scene: &Scene<'_>) -> [String; 6] {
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
        some_of(materials),
    ]
}

fn material_row(number: String, material: &Material<'_>) -> [String; 8] {
    let alpha = match material.transparency.as_str() {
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
        some_of(clip.tracks.iter().map(|track| scene.nodes[track.node].name)),
    ]
}

/// The first few distinct names; the JSON has them all.
fn some_of<'a>(names: impl Iterator<Item = &'a str>) -> String {
    const SHOWN: usize = 4;
    let mut seen = BTreeSet::new();
    let names: Vec<&str> = names.filter(|name| seen.insert(*name)).collect();
    match names.split_at_checked(SHOWN) {
        Some((shown, rest)) if !rest.is_empty() => {
            format!("{} and {} more", shown.join(", "), rest.len())
        }
        _ => names.join(", "),
    }
}

/// Rounded to three decimals, without trailing zeros or a negative zero.
fn numbers(values: &[f32]) -> String {
    let rounded = values
        .iter()
        .map(|&value| ((f64::from(value) * 1000.0).round() / 1000.0 + 0.0).to_string());
    rounded.collect::<Vec<_>>().join(" ")
}
