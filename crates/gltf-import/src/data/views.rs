//! The bytes of buffer views, read and decompressed when first needed.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Mutex, PoisonError};

use bytes::Bytes;
use gltf::json::Root;

use super::budget::Budget;
use super::meshopt::Stream;
use crate::Blob;
use crate::error::{Result, invalid};

pub(crate) struct Views<'a> {
    pub root: &'a Root,
    pub budget: Budget,
    buffers: BTreeMap<usize, Blob>,
    loaded: Vec<Mutex<Option<Bytes>>>,
}

/// The buffer that must be opened to read a view.
pub(crate) fn source_buffer(root: &Root, view: usize) -> Result<usize> {
    Ok(Stream::of(root, view)?.map_or(root.buffer_views[view].buffer.value(), |s| s.buffer))
}

impl<'a> Views<'a> {
    /// `buffers` holds the source buffer of every view that will be asked for.
    pub fn new(
        root: &'a Root,
        buffers: BTreeMap<usize, Blob>,
        stored_len: u64,
        draco_views: &BTreeSet<usize>,
    ) -> Self {
        let compressed_len = |view: usize| match Stream::of(root, view) {
            Ok(Some(stream)) => stream.byte_length,
            _ if draco_views.contains(&view) => root.buffer_views[view].byte_length.0,
            _ => 0,
        };
        let compressed =
            (0..root.buffer_views.len()).map(compressed_len).fold(0, u64::saturating_add);
        let loaded = root.buffer_views.iter().map(|_| Mutex::default()).collect();
        Self { root, budget: Budget::new(stored_len, compressed), buffers, loaded }
    }

    /// A view's bytes, which are kept for the next caller.
    pub fn bytes(&self, view: usize) -> Result<Bytes> {
        let mut slot = self.loaded[view].lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(bytes) = &*slot {
            return Ok(bytes.clone());
        }
        Ok(slot.insert(self.load(&self.blob(view)?, view)?).clone())
    }

    /// A view's bytes, left on disk if that is where they are.
    pub fn blob(&self, view: usize) -> Result<Blob> {
        let Some(stream) = Stream::of(self.root, view)? else {
            let json = &self.root.buffer_views[view];
            let offset = json.byte_offset.map_or(0, |offset| offset.0);
            return self.range(json.buffer.value(), offset, json.byte_length.0, view);
        };
        let packed = self.range(stream.buffer, stream.byte_offset, stream.byte_length, view)?;
        let at = format_args!("bufferViews[{view}]");
        self.budget.spend(stream.count as u64, stream.byte_stride, at)?;
        let unpacked = stream.decode(&self.load(&packed, view)?);
        Ok(unpacked.map_err(|cause| invalid(at, cause))?.into())
    }

    fn range(&self, buffer: usize, offset: u64, len: u64, view: usize) -> Result<Blob> {
        let data = &self.buffers[&buffer];
        data.slice(offset, len).ok_or_else(|| {
            let cause = format!(
                "its {len} bytes at offset {offset} run past buffers[{buffer}], which has {}",
                data.len()
            );
            invalid(format!("bufferViews[{view}]"), cause)
        })
    }

    fn load(&self, data: &Blob, view: usize) -> Result<Bytes> {
        let at = format_args!("bufferViews[{view}]");
        self.budget.spend(data.len(), 1, at)?;
        data.read().map_err(|error| invalid(at, error))
    }
}
