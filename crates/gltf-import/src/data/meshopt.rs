//! Buffer views compressed with meshopt, under either of the extension's names.

use gltf::json::Root;
use serde::Deserialize;

use crate::document::extensions::{Extensions, MESHOPT};
use crate::error::Result;

/// Where a view's compressed bytes are, and how to expand them.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(not(feature = "meshopt"), expect(dead_code, reason = "only the decoder reads some"))]
pub(super) struct Stream {
    pub buffer: usize,
    #[serde(default)]
    pub byte_offset: u64,
    pub byte_length: u64,
    pub byte_stride: usize,
    pub count: usize,
    mode: Mode,
    #[serde(default)]
    filter: Filter,
}

#[derive(Deserialize)]
#[serde(rename_all = "UPPERCASE")]
enum Mode {
    Attributes,
    Triangles,
    Indices,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
enum Filter {
    #[default]
    None,
    Octahedral,
    Quaternion,
    Exponential,
    Color,
}

impl Stream {
    /// The stream of a view, or `None` if the view is to be read as it is.
    pub fn of(root: &Root, view: usize) -> Result<Option<Self>> {
        let json = &root.buffer_views[view];
        let has_fallback = root.buffers.get(json.buffer.value()).is_some_and(|b| b.uri.is_some());
        if has_fallback && !cfg!(feature = "meshopt") {
            return Ok(None);
        }
        let extensions = Extensions::of(&json.extensions);
        match MESHOPT.into_iter().find(|name| extensions.has(name)) {
            Some(name) => extensions.get(name, format_args!("bufferViews[{view}]")),
            None => Ok(None),
        }
    }

    #[cfg(feature = "meshopt")]
    pub fn decode(&self, packed: &[u8]) -> Result<Vec<u8>, String> {
        self.expand(packed).map_err(|error| format!("its meshopt data is damaged: {error}"))
    }

    #[cfg(not(feature = "meshopt"))]
    pub fn decode(&self, _: &[u8]) -> Result<Vec<u8>, String> {
        Err("it is compressed, which needs the `meshopt` feature of lysa-gltf-import".to_owned())
    }

    #[cfg(feature = "meshopt")]
    fn expand(&self, packed: &[u8]) -> Result<Vec<u8>, meshoptimizer_rs::Error> {
        use meshoptimizer_rs::{Error, Limits, Workspace, codec};

        // No mode stores more than this many bytes in one, so a larger count is a lie.
        const BEST_RATIO: usize = 1024;
        let (count, stride) = (self.count, self.byte_stride);
        if count.saturating_mul(stride) > packed.len().saturating_mul(BEST_RATIO) {
            return Err(Error::InvalidStream);
        }
        let workspace = &mut Workspace::new(Limits { max_bytes: usize::MAX, max_work: u64::MAX });
        let mut data = match self.mode {
            Mode::Attributes => codec::decode_vertex_buffer(count, stride, packed, workspace),
            Mode::Triangles => codec::decode_index_buffer(count, stride, packed, workspace),
            Mode::Indices => codec::decode_index_sequence(count, stride, packed, workspace),
        }?;
        match self.filter {
            Filter::None => Ok(()),
            Filter::Octahedral => codec::decode_filter_oct(&mut data, count, stride, workspace),
            Filter::Quaternion => codec::decode_filter_quat(&mut data, count, stride, workspace),
            Filter::Exponential => codec::decode_filter_exp(&mut data, count, stride, workspace),
            Filter::Color => codec::decode_filter_color(&mut data, count, stride, workspace),
        }?;
        Ok(data)
    }
}
