//! Primitives compressed with Draco.

use std::collections::BTreeMap;

use gltf::json::Root;
use gltf::json::mesh::{Primitive, Semantic};
use gltf::json::validation::Checked;
use serde::Deserialize;

use super::accessor::Accessor;
use super::views::Views;
use crate::document::extensions::{DRACO, Extensions};
use crate::error::{Result, invalid};

/// Where a primitive's compressed bytes are.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Stream {
    pub buffer_view: usize,
    /// The id that each attribute has inside the stream.
    #[cfg_attr(not(feature = "draco"), expect(dead_code, reason = "only the decoder reads it"))]
    attributes: BTreeMap<Checked<Semantic>, u32>,
}

/// What a stream holds. The primitive's other attributes are in ordinary accessors.
pub(crate) struct Decoded<'a> {
    pub indices: Vec<u32>,
    pub attributes: BTreeMap<Semantic, Accessor<'a>>,
}

impl Stream {
    /// The stream of the primitive at JSON path `at`, or `None` if its accessors are to be read.
    pub fn of(root: &Root, primitive: &Primitive, at: &str) -> Result<Option<Self>> {
        let mut accessors =
            primitive.attributes.values().map(|index| &root.accessors[index.value()]);
        if !cfg!(feature = "draco") && accessors.all(|accessor| accessor.buffer_view.is_some()) {
            return Ok(None);
        }
        Extensions::of(&primitive.extensions).get(DRACO, at)
    }

    #[cfg(not(feature = "draco"))]
    pub fn decode<'a>(&self, _: &'a Views<'_>, _: &Primitive, at: &str) -> Result<Decoded<'a>> {
        Err(invalid(at, "it is compressed, which needs the `draco` feature of lysa-gltf-import"))
    }
}

#[cfg(feature = "draco")]
impl Stream {
    pub fn decode<'a>(
        &self,
        views: &'a Views<'_>,
        primitive: &Primitive,
        at: &str,
    ) -> Result<Decoded<'a>> {
        use draco_core::{DataType, DecoderBuffer, Mesh, MeshDecoder};

        let at = format!("{at}.extensions.{DRACO}");
        let packed = views.bytes(self.buffer_view)?;
        let mut input = DecoderBuffer::new(&packed).with_limits(limits(views, primitive, &at)?);
        let mut mesh = Mesh::new();
        MeshDecoder::new()
            .decode(&mut input, &mut mesh)
            .map_err(|error| invalid(&at, format!("its data is damaged: {error}")))?;
        views.budget.spend(mesh.num_faces() as u64, size_of::<[u32; 3]>(), &at)?;

        let mut attributes = BTreeMap::new();
        for (key, &id) in &self.attributes {
            let (Checked::Valid(semantic), Some(index)) = (key, primitive.attributes.get(key))
            else {
                continue;
            };
            let attribute = mesh.attribute_by_unique_id(id).ok_or_else(|| {
                invalid(&at, format!("its data has no attribute {id} for {}", semantic.to_string()))
            })?;
            let is_float = matches!(attribute.data_type(), DataType::Float32 | DataType::Float64);
            let count = mesh.num_points();
            let values = |width| attribute.read_f32s(count, width);
            let accessor = Accessor::decoded(views, index.value(), count, is_float, values)?;
            attributes.insert(semantic.clone(), accessor);
        }
        let indices = mesh.faces().as_flattened().iter().map(|point| point.0).collect();
        Ok(Decoded { indices, attributes })
    }
}

/// Holds the stream to about the size that its accessors state. Real files are a little off, as
/// the encoder splits points at seams.
#[cfg(feature = "draco")]
fn limits(views: &Views<'_>, primitive: &Primitive, at: &str) -> Result<draco_core::DecodeLimits> {
    const BYTES_PER_POINT: usize = 256;
    let accessors = primitive.attributes.values().chain(&primitive.indices);
    let stated = accessors.map(|index| views.root.accessors[index.value()].count.0).max();
    let stated = stated.unwrap_or(0);
    views.budget.foresee(stated, size_of::<u32>(), at)?;
    let most = stated * 2 + 1024;
    Ok(draco_core::DecodeLimits::default()
        .with_max_points(most)
        .with_max_faces(most)
        .with_max_decoded_bytes(most.saturating_mul(BYTES_PER_POINT as u64)))
}
