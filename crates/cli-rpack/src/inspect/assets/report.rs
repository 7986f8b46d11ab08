//! The JSON report. Lists are in file order, and refer to each other by position.

use anyhow::Result;
use lysa_assets_format::Matrix;
use lysa_assets_format::model::{self, Container, Keys, Model};
use serde::Serialize;
use serde_json::Value;

use super::looks::{self, Fitting, Image, Material, Texture};
use super::words::{extras, variant_name};

#[derive(Serialize)]
pub struct Scene<'a> {
    format: &'static str,
    pub version: u32,
    pub file_bytes: usize,
    /// The length of Lysa's node records, which version 2 lacks.
    pub node_size: Option<usize>,
    /// What the whole model adds to Lysa's view. In version 2 that is all but the header.
    pub tail_bytes: usize,
    pub chunks: Vec<Chunk>,
    pub name: &'a str,
    pub extras: Value,
    pub roots: Vec<usize>,
    pub nodes: Vec<Node<'a>>,
    pub meshes: Vec<Mesh<'a>>,
    pub materials: Vec<Material<'a>>,
    pub textures: Vec<Texture>,
    pub images: Vec<Image<'a>>,
    pub clips: Vec<Clip<'a>>,
    pub skins: Vec<Skin<'a>>,
    pub lights: Vec<Fitting<'a>>,
    pub cameras: Vec<Fitting<'a>>,
}

#[derive(Serialize)]
pub struct Chunk {
    pub tag: String,
    pub offset: usize,
    pub bytes: usize,
}

#[derive(Serialize)]
pub struct Node<'a> {
    pub name: &'a str,
    pub extras: Value,
    pub visible: bool,
    pub mesh: Option<usize>,
    pub skin: Option<usize>,
    pub light: Option<usize>,
    pub camera: Option<usize>,
    /// Morph weights in place of the mesh's.
    weights: Vec<f32>,
    parent: Option<usize>,
    pub children: Vec<usize>,
    /// Four columns, relative to the parent.
    pub transform: Matrix,
}

#[derive(Serialize)]
pub struct Mesh<'a> {
    pub name: &'a str,
    pub extras: Value,
    pub vertices: u64,
    pub triangles: usize,
    /// One for each morph target.
    pub weights: Vec<f32>,
    target_names: Vec<&'a str>,
    pub surfaces: Vec<Surface>,
}

#[derive(Serialize)]
pub struct Surface {
    pub material: Option<usize>,
    vertices: usize,
    triangles: usize,
    pub uv_sets: usize,
    pub colors: bool,
    pub joints_per_vertex: usize,
}

#[derive(Serialize)]
pub struct Clip<'a> {
    pub name: &'a str,
    pub extras: Value,
    pub seconds: f32,
    pub tracks: Vec<Track>,
}

#[derive(Serialize)]
pub struct Track {
    pub node: usize,
    kind: &'static str,
    interpolation: String,
    pub keys: usize,
}

#[derive(Serialize)]
pub struct Skin<'a> {
    pub name: &'a str,
    /// Nodes.
    pub joints: Vec<usize>,
}

impl<'a> Scene<'a> {
    pub fn new(file: &Container<'_>, model: &Model<'a>, file_bytes: usize) -> Result<Self> {
        let graph = model.graph()?;
        let parents = graph.nodes().iter().map(|node| node.parent);
        let chunk = |model::Chunk { tag, offset, data, .. }| Chunk {
            tag: tag.escape_ascii().to_string(),
            offset,
            bytes: data.len(),
        };
        let skin = |skin: model::Skin<'a>| Skin {
            name: skin.name,
            joints: skin.joints.iter().map(|joint| joint.node).collect(),
        };
        let mut materials: Vec<_> = model.materials.iter().map(looks::material).collect();
        let lysa = file.lysa_view().filter(|lysa| lysa.lysa_model().materials == model.materials);
        for (material, stored) in materials.iter_mut().zip(lysa.iter().flat_map(|l| l.materials()))
        {
            material.show_unused_factors(&stored);
        }
        Ok(Self {
            format: "assets",
            version: file.version(),
            file_bytes,
            node_size: file.lysa_view().map(|lysa| lysa.node_size()),
            tail_bytes: file.tail().map_or(0, |tail| tail.len()),
            chunks: file.chunks().map(chunk).collect(),
            name: model.scene.name,
            extras: extras(model.scene.extras),
            roots: graph.roots().to_vec(),
            nodes: model.nodes.iter().zip(parents).map(node).collect(),
            meshes: model.meshes.iter().map(mesh).collect(),
            materials,
            textures: model.textures.iter().map(looks::texture).collect(),
            images: model.images.iter().map(looks::image).collect(),
            clips: model.clips.iter().map(clip).collect(),
            skins: model.skins.iter().map(skin).collect(),
            lights: model.lights.iter().map(looks::light).collect(),
            cameras: model.cameras.iter().map(looks::camera).collect(),
        })
    }
}

fn node((of, parent): (model::Node<'_>, Option<usize>)) -> Node<'_> {
    let model::Node { name, visible, mesh, skin, light, camera, transform, .. } = of;
    let (extras, weights, children) =
        (extras(of.extras), of.weights.to_vec(), of.children.to_vec());
    Node { name, extras, visible, mesh, skin, light, camera, weights, parent, children, transform }
}

fn mesh(of: model::Mesh<'_>) -> Mesh<'_> {
    let surface = |surface: model::Surface<'_>| Surface {
        material: surface.material,
        vertices: surface.positions.len(),
        triangles: surface.indices.len() / 3,
        uv_sets: surface.uv_sets.len(),
        colors: !surface.colors.is_empty(),
        joints_per_vertex: 4 * surface.influences.len(),
    };
    let surfaces: Vec<Surface> = of.surfaces.iter().map(surface).collect();
    Mesh {
        name: of.name,
        extras: extras(of.extras),
        vertices: of.vertex_count(),
        triangles: surfaces.iter().map(|surface| surface.triangles).sum(),
        weights: of.weights.to_vec(),
        target_names: of.target_names.to_vec(),
        surfaces,
    }
}

fn clip(of: model::Clip<'_>) -> Clip<'_> {
    let track = |track: model::Track<'_>| Track {
        node: track.node,
        kind: match track.keys {
            Keys::Translation(_) => "translation",
            Keys::Rotation(_) => "rotation",
            Keys::Scale(_) => "scale",
            Keys::Weights(_) => "weights",
        },
        interpolation: variant_name(track.curve),
        keys: track.times.len(),
    };
    let tracks = of.tracks.iter().map(track).collect();
    Clip { name: of.name, extras: extras(of.extras), seconds: of.duration(), tracks }
}
