//! Geometry.

use super::list::List;
use super::stream::Stream;
use super::wire::wired;

wired! {
    /// Geometry that nodes can share.
    #[derive(Clone, Debug, Default, PartialEq)]
    pub struct Mesh<'a> {
        /// The name, of any length.
        pub name: &'a str,
        /// Custom properties as JSON text, or empty.
        pub extras: &'a str,
        /// The default weight of each morph target. No surface has more targets than this.
        pub weights: List<'a, f32>,
        /// The morph targets' names, as far as they have any.
        pub target_names: List<'a, &'a str>,
        /// The surfaces, in drawing order.
        pub surfaces: List<'a, Surface<'a>>,
    }

    /// An indexed triangle list with one material.
    ///
    /// Each attribute is empty or has a value for each position. Only in Lysa's view of another
    /// writer's file may one be shorter.
    #[derive(Clone, Debug, Default, PartialEq)]
    pub struct Surface<'a> {
        /// `None` stands for the default material.
        pub material: Option<usize>,
        /// Three for each triangle, counting from this surface's first vertex. In Lysa's view of
        /// another writer's file they may reach, wrapping, into the mesh's other surfaces.
        pub indices: Stream<'a, u32>,
        /// In the mesh's space, before morphing and skinning.
        pub positions: Stream<'a, [f32; 3]>,
        /// Without normals a surface is shaded flat.
        pub normals: Stream<'a, [f32; 3]>,
        /// The bitangent is `cross(normal, tangent.xyz) * tangent.w`.
        pub tangents: Stream<'a, [f32; 4]>,
        /// Linear RGBA, which multiplies the base colour.
        pub colors: Stream<'a, [f32; 4]>,
        /// The UV sets by number, with the origin at the top left.
        pub uv_sets: List<'a, Stream<'a, [f32; 2]>>,
        /// The joints that move each vertex, in sets of four.
        pub influences: List<'a, Influences<'a>>,
        /// In the order of the mesh's weights.
        pub targets: List<'a, MorphTarget<'a>>,
    }

    /// Four joints for each vertex. A vertex's weights add up to 1 over all its sets.
    #[derive(Clone, Copy, Debug, Default, PartialEq)]
    pub struct Influences<'a> {
        /// Indices into the joints of the node's skin.
        pub joints: Stream<'a, [u16; 4]>,
        /// How much each of them counts.
        pub weights: Stream<'a, [f32; 4]>,
    }

    /// What a morph target adds to each vertex at weight 1. An empty stream adds nothing.
    #[derive(Clone, Copy, Debug, Default, PartialEq)]
    pub struct MorphTarget<'a> {
        /// Added to the positions.
        pub positions: Stream<'a, [f32; 3]>,
        /// Added to the normals.
        pub normals: Stream<'a, [f32; 3]>,
        /// Added to the tangents' `xyz`.
        pub tangents: Stream<'a, [f32; 3]>,
    }
}

impl Mesh<'_> {
    /// The number of vertices in all its surfaces.
    pub fn vertex_count(&self) -> u64 {
        self.surfaces.iter().map(|surface| surface.positions.len() as u64).sum()
    }
}
