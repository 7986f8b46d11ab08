//! What an `.assets` file holds. These structs are the JSON report; lists are in file order, and
//! refer to each other by position.

use std::collections::BTreeMap;
use std::fmt::Debug;
use std::io::Write;

use anyhow::Result;
use lysa_assets_format::{self as format, AssetsPack};
use serde::Serialize;

use crate::output;

#[derive(Serialize)]
pub struct Scene<'a> {
    format: &'static str,
    pub file_bytes: u64,
    pub node_size: usize,
    pub roots: &'a [usize],
    pub nodes: Vec<Node<'a>>,
    pub meshes: Vec<Mesh<'a>>,
    pub materials: Vec<Material<'a>>,
    pub textures: Vec<Texture>,
    pub images: Vec<Image<'a>>,
    pub clips: Vec<Clip<'a>>,
}

#[derive(Serialize)]
pub struct Node<'a> {
    pub name: &'a str,
    pub mesh: Option<usize>,
    parent: Option<usize>,
    pub children: &'a [usize],
    /// Four columns, relative to the parent.
    pub transform: format::Matrix,
}

#[derive(Serialize)]
pub struct Mesh<'a> {
    pub name: &'a str,
    pub vertices: u32,
    pub triangles: usize,
    pub surfaces: Vec<Surface>,
}

#[derive(Serialize)]
pub struct Surface {
    pub material: Option<usize>,
    vertices: usize,
    triangles: usize,
    uv_sets: usize,
}

#[derive(Serialize)]
pub struct Material<'a> {
    pub name: &'a str,
    pub cull_mode: String,
    pub transparency: String,
    pub alpha_scissor: f32,
    pub albedo: [f32; 4],
    pub metallic: f32,
    pub roughness: f32,
    emissive: [f32; 3],
    emissive_strength: f32,
    normal_scale: f32,
    /// The slots that have a texture, by role.
    pub slots: BTreeMap<&'static str, Slot>,
}

#[derive(Serialize)]
pub struct Slot {
    pub texture: usize,
    uv_set: u32,
    transform: [[f32; 2]; 3],
}

#[derive(Serialize)]
pub struct Texture {
    pub image: Option<usize>,
    pub min_filter: String,
    pub mag_filter: String,
    pub address_u: String,
    pub address_v: String,
}

#[derive(Serialize)]
pub struct Image<'a> {
    pub name: &'a str,
    pub format: String,
    pub width: u32,
    pub height: u32,
    pub levels: u32,
    /// All levels, without the file's row padding.
    pub gpu_bytes: u64,
    pub file_bytes: u64,
}

#[derive(Serialize)]
pub struct Clip<'a> {
    pub name: &'a str,
    pub seconds: f32,
    pub tracks: Vec<Track>,
}

#[derive(Serialize)]
pub struct Track {
    pub node: usize,
    kind: String,
    interpolation: String,
    pub keys: usize,
}

pub fn print(bytes: &[u8], json: bool, stdout: &mut dyn Write) -> Result<()> {
    let pack = AssetsPack::parse(bytes)?;
    let index = pack.index()?;
    let scene = Scene {
        format: "assets",
        file_bytes: bytes.len() as u64,
        node_size: pack.node_size(),
        roots: index.graph().roots(),
        nodes: index.graph().nodes().iter().map(node).collect(),
        meshes: pack.meshes().map(mesh).collect(),
        materials: pack.materials().map(material).collect(),
        textures: pack.textures().map(texture).collect(),
        images: pack.images().map(image).collect(),
        clips: pack.clips().map(clip).collect(),
    };
    if json {
        output::json(stdout, &scene)
    } else {
        Ok(super::assets_tables::print(&scene, stdout)?)
    }
}

fn node(node: &format::scene::SceneNode) -> Node<'_> {
    let format::scene::SceneNode { name, mesh, transform, parent, children, .. } = node;
    Node { name, mesh: *mesh, parent: *parent, children, transform: *transform }
}

fn mesh(mesh: format::Mesh<'_>) -> Mesh<'_> {
    let surface = |surface: format::Surface<'_>| Surface {
        material: surface.material(),
        vertices: surface.positions().len(),
        triangles: surface.indices().len() / 3,
        uv_sets: surface.uv_sets().len(),
    };
    let surfaces: Vec<Surface> = mesh.surfaces().map(surface).collect();
    let triangles = surfaces.iter().map(|surface| surface.triangles).sum();
    Mesh { name: mesh.name(), vertices: mesh.vertex_count(), triangles, surfaces }
}

fn material(material: format::Material<'_>) -> Material<'_> {
    let slots = [
        ("albedo", material.albedo_slot),
        ("metallic", material.metallic_slot),
        ("roughness", material.roughness_slot),
        ("emissive", material.emissive_slot),
        ("normal", material.normal_slot),
    ];
    let used = slots.into_iter().filter_map(|(role, slot)| {
        Some((
            role,
            Slot { texture: slot.texture?, uv_set: slot.uv_set, transform: slot.transform },
        ))
    });
    Material {
        name: material.name,
        cull_mode: variant_name(material.cull_mode),
        transparency: variant_name(material.transparency),
        alpha_scissor: material.alpha_scissor,
        albedo: material.albedo,
        metallic: material.metallic,
        roughness: material.roughness,
        emissive: material.emissive,
        emissive_strength: material.emissive_strength,
        normal_scale: material.normal_scale,
        slots: used.collect(),
    }
}

fn texture(texture: format::Texture) -> Texture {
    Texture {
        image: texture.image,
        min_filter: variant_name(texture.min_filter),
        mag_filter: variant_name(texture.mag_filter),
        address_u: variant_name(texture.address_u),
        address_v: variant_name(texture.address_v),
    }
}

fn image(image: format::Image<'_>) -> Image<'_> {
    Image {
        name: image.name(),
        format: image.format().to_string(),
        width: image.width(),
        height: image.height(),
        levels: image.level_count(),
        gpu_bytes: image.levels().map(|level| level.layout().tight_len()).sum(),
        file_bytes: image.data().len() as u64,
    }
}

fn clip(clip: format::Clip<'_>) -> Clip<'_> {
    let track = |track: format::Track<'_>| Track {
        node: track.node(),
        kind: variant_name(track.kind()),
        interpolation: variant_name(track.interpolation()),
        keys: track.times().len(),
    };
    Clip { name: clip.name(), seconds: clip.duration(), tracks: clip.tracks().map(track).collect() }
}

/// `ClampToEdge` as `clamp_to_edge`.
fn variant_name(variant: impl Debug) -> String {
    let mut name = String::new();
    for letter in format!("{variant:?}").chars() {
        if letter.is_uppercase() && !name.is_empty() {
            name.push('_');
        }
        name.push(letter.to_ascii_lowercase());
    }
    name
}
