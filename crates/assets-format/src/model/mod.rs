//! The whole model: skins, morph targets, vertex colours, lights, cameras, custom properties and
//! all else that Lysa's view cannot hold.
//!
//! [`Model::parse`] reads every kind of file alike: version 2, version 1 with the whole model in
//! its tail, and version 1 without one, whose whole model is what Lysa sees.
//!
//! ```
//! use lysa_assets_format::model::{Mesh, Model, Node, Surface};
//! use lysa_assets_format::write::{self, Writer};
//!
//! let surface = Surface {
//!     indices: [0, 1, 2].as_slice().into(),
//!     positions: [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]].as_slice().into(),
//!     colors: [[1.0, 0.0, 0.0, 1.0]; 3].as_slice().into(),
//!     ..Surface::default()
//! };
//! let model = write::Model {
//!     meshes: vec![Mesh { surfaces: vec![surface].into(), ..Mesh::default() }].into(),
//!     nodes: vec![Node { extras: r#"{"health":3}"#, mesh: Some(0), ..Node::default() }].into(),
//!     ..Default::default()
//! };
//! let file = Writer::version_2(std::io::Cursor::new(Vec::new()), &model)?.finish()?.into_inner();
//!
//! let model = Model::parse(&file)?;
//! assert_eq!(model.nodes.iter().next().unwrap().extras, r#"{"health":3}"#);
//! for surface in model.meshes.iter().flat_map(|mesh| mesh.surfaces) {
//!     assert_eq!(surface.colors.get(2), Some([1.0, 0.0, 0.0, 1.0]));
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub(crate) mod check;
mod clip;
mod container;
#[cfg(feature = "alloc")]
mod descriptions;
mod list;
mod lysa_view;
mod material;
mod mesh;
mod node;
#[cfg(feature = "alloc")]
mod regions;
pub(crate) mod stored_tracks;
mod stream;
pub(crate) mod tables;
#[cfg(feature = "alloc")]
pub(crate) mod values;
pub(crate) mod wire;

pub use clip::{Clip, Curve, Keys, Track};
pub use container::{Chunk, Container};
#[cfg(feature = "alloc")]
pub use descriptions::Descriptions;
pub use list::{Iter, List, Record};
pub use material::{AlphaMode, Extension, Factor, Material, NamedSlot};
pub use mesh::{Influences, Mesh, MorphTarget, Surface};
pub use node::{Camera, Joint, Light, LightKind, Node, Projection, Skin, Trs};
#[cfg(feature = "alloc")]
pub use regions::{Content, Region};
pub use stream::{Element, Stream};
pub use tables::{Model, SceneInfo};
