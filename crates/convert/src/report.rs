//! What a conversion made.

use std::fmt;
use std::time::Duration;

use bytesize::ByteSize;
use lysa_assets_format::{ImageFormat, write};
use lysa_texture_build::Comparison;

use crate::loss::Loss;

/// What a conversion made, and what it could not keep.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Report {
    /// What could not be kept, and what Lysa will not show, by kind.
    pub losses: Vec<Loss>,
    /// What is worth knowing, although nothing is lost by it.
    pub notes: Vec<Note>,
    /// The output's images: those that Lysa loads, then those that only the whole model has.
    pub images: Vec<ImageReport>,
    /// How many things the output holds.
    pub counts: Counts,
    /// Where its bytes went.
    pub bytes: Sizes,
    /// What rounding did to it. `None` for the target `lysa`, which is exact.
    pub rounding: Option<Rounding>,
}

/// How far the output is from its source at most, in the scene's metres.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Rounding {
    /// The farthest that a vertex has moved, at the largest scale at which it is drawn.
    pub position: f32,
    /// The bound on what the keys of a clip add to that, or 0 if there is no clip.
    pub motion: f32,
}

/// A cost of the output that its source does not suggest. It displays as a sentence.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Note {
    /// Lysa cannot multiply an image by a colour, so each colour is baked into a copy.
    #[non_exhaustive]
    Tints {
        /// The source image, by name or else by JSON path.
        image: String,
        /// How many images the output has of it.
        copies: usize,
        /// Their length together.
        bytes: u64,
    },
}

impl fmt::Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self::Tints { image, copies, bytes } = self;
        write!(
            f,
            "{image} is stored {copies} times ({}), once for each tint, as Lysa cannot multiply an \
             image by a colour; the target `desktop` stores it once",
            ByteSize(*bytes)
        )
    }
}

/// One image of the output.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ImageReport {
    /// Its name in the output.
    pub name: String,
    /// The side file that it came from, relative to the model, unless it was embedded.
    pub source_path: Option<String>,
    /// The length of its encoded source.
    pub source_bytes: u64,
    /// The width and height of its source.
    pub source_size: (u32, u32),
    /// What the first material to use it uses it for.
    pub role: Role,
    /// Its format.
    pub format: ImageFormat,
    /// Its width and height.
    pub size: (u32, u32),
    /// How many mip levels it has.
    pub mip_levels: u32,
    /// Its length in the output, padding included.
    pub bytes: u64,
    /// How long it took to make.
    pub time: Duration,
    /// Whether it came from the cache.
    pub cached: bool,
    /// Whether the maximum size made it smaller.
    pub capped: bool,
    /// Whether it is BC3 although BC1 was asked for, because its alpha matters.
    pub promoted: bool,
    /// What compression did to it, if [`Hooks::compare`](crate::Hooks::compare) was set.
    pub comparison: Option<Comparison>,
}

/// What a material uses an image for. It displays in lower case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Role {
    /// The base colour.
    Albedo,
    /// Metallic in blue and roughness in green.
    MetallicRoughness,
    /// The emitted colour.
    Emissive,
    /// Tangent-space normals.
    Normal,
    /// Ambient occlusion, in red.
    Occlusion,
    /// A map of one of the `KHR_materials_*` extensions.
    Extension,
}

impl fmt::Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Albedo => "albedo",
            Self::MetallicRoughness => "metallic-roughness",
            Self::Emissive => "emissive",
            Self::Normal => "normal",
            Self::Occlusion => "occlusion",
            Self::Extension => "extension",
        })
    }
}

/// How many things Lysa's view holds or, in a file without one, the whole model.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Counts {
    /// Nodes, GPU instances included.
    pub nodes: usize,
    /// Meshes.
    pub meshes: usize,
    /// Triangles, counting a shared mesh once.
    pub triangles: usize,
    /// Vertices, counting a shared mesh once.
    pub vertices: usize,
    /// Materials.
    pub materials: usize,
    /// Pairs of an image and a sampler.
    pub textures: usize,
    /// Clips.
    pub clips: usize,
    /// Keys, in all tracks.
    pub keys: usize,
}

/// The output's bytes by kind.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Sizes {
    /// The records that describe everything else.
    pub headers: u64,
    /// Indices and vertices.
    pub geometry: u64,
    /// Keys and their times.
    pub animation: u64,
    /// Texels, with their padding.
    pub images: u64,
    /// The whole file.
    pub total: u64,
}

impl Counts {
    pub(crate) fn of(model: &write::Model<'_>) -> Self {
        let surfaces = || model.meshes.iter().flat_map(|mesh| mesh.surfaces);
        let tracks = model.clips.iter().flat_map(|clip| clip.tracks);
        Self {
            nodes: model.nodes.len(),
            meshes: model.meshes.len(),
            triangles: surfaces().map(|surface| surface.indices.len() / 3).sum(),
            vertices: surfaces().map(|surface| surface.positions.len()).sum(),
            materials: model.materials.len(),
            textures: model.textures.len(),
            clips: model.clips.len(),
            keys: tracks.map(|track| track.times.len()).sum(),
        }
    }
}

impl Sizes {
    /// What the buffers and keys of Lysa's view take.
    pub(crate) fn of(scene: &write::Scene<'_>) -> Self {
        const VECTOR: usize = size_of::<lysa_assets_format::raw::Vector>();
        let geometry = scene.meshes.iter().flat_map(|mesh| &mesh.surfaces).map(|surface| {
            size_of_val(surface.indices)
                + surface.positions.len() * (3 + surface.uv_sets.len()) * VECTOR
        });
        let tracks = scene.clips.iter().flat_map(|clip| &clip.tracks);
        let animation = tracks.map(|track| size_of_val(track.times) + track.keys.len() * VECTOR);
        Self {
            geometry: geometry.map(|bytes| bytes as u64).sum(),
            animation: animation.map(|bytes| bytes as u64).sum(),
            ..Self::default()
        }
    }

    /// Adds what the whole model and the images take. The headers are the rest.
    pub(crate) fn completed(self, whole: write::StreamBytes, images: u64, total: u64) -> Self {
        let (geometry, animation) = (self.geometry + whole.geometry, self.animation + whole.keys);
        let headers = total.saturating_sub(geometry + animation + images);
        Self { headers, geometry, animation, images, total }
    }
}
