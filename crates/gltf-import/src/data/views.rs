//! The bytes of buffer views, read and decompressed when first needed.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Mutex, PoisonError};

use bytes::Bytes;
use gltf::json::Root;

use super::budget::Budget;
use super::files::{Buffer, Files};
use super::meshopt::Stream;
use crate::blob::Blob;
use crate::error::{Result, invalid};
use crate::notes::Notes;

pub(crate) struct Views<'a> {
    pub root: &'a Root,
    pub budget: Budget,
    /// If not, ranges and counts are checked as ever, but every accessor gives no elements.
    pub decodes: bool,
    buffers: &'a BTreeMap<usize, Buffer>,
    loaded: Vec<Mutex<Option<Bytes>>>,
}

/// The bytes of a buffer that a view states, which are compressed if it has a stream.
struct Stored {
    buffer: usize,
    offset: u64,
    len: u64,
    stream: Option<Stream>,
}

impl Stored {
    fn of(root: &Root, view: usize) -> Result<Self> {
        let json = &root.buffer_views[view];
        let stream = Stream::of(root, view)?;
        let (buffer, offset, len) = match &stream {
            Some(stream) => (stream.buffer, stream.byte_offset, stream.byte_length),
            None => (json.buffer.value(), json.byte_offset.map_or(0, |o| o.0), json.byte_length.0),
        };
        Ok(Self { buffer, offset, len, stream })
    }
}

/// The buffer that must be opened to read a view.
pub(crate) fn source_buffer(root: &Root, view: usize) -> Result<usize> {
    Ok(Stored::of(root, view)?.buffer)
}

impl<'a> Views<'a> {
    /// `files` holds the source buffer of every view that will be asked for.
    pub fn new(root: &'a Root, files: &'a Files, draco_views: &BTreeSet<usize>) -> Self {
        let compressed_len = |view: usize| match Stored::of(root, view) {
            Ok(stored) if stored.stream.is_some() || draco_views.contains(&view) => stored.len,
            _ => 0,
        };
        let compressed =
            (0..root.buffer_views.len()).map(compressed_len).fold(0, u64::saturating_add);
        Self {
            root,
            budget: Budget::new(files.stored_len, compressed),
            decodes: files.are_open,
            buffers: &files.buffers,
            loaded: root.buffer_views.iter().map(|_| Mutex::default()).collect(),
        }
    }

    /// The length of [`Self::bytes`], without reading them.
    pub fn len(&self, view: usize) -> Result<u64> {
        let stored = Stored::of(self.root, view)?;
        let Some(stream) = &stored.stream else { return Ok(self.present_len(&stored)) };
        self.require_whole(view)?;
        Ok((stream.count as u64).saturating_mul(stream.byte_stride as u64))
    }

    /// Refuses a view that runs past its buffer.
    pub fn require_whole(&self, view: usize) -> Result<()> {
        let stored = Stored::of(self.root, view)?;
        if self.present_len(&stored) == stored.len {
            return Ok(());
        }
        let Stored { buffer, offset, len, .. } = stored;
        if let Some(cause) = self.buffers[&buffer].shortfall() {
            return Err(invalid(format!("buffers[{buffer}].byteLength"), cause));
        }
        let cause = format!(
            "its {len} bytes at offset {offset} run past buffers[{buffer}], which has {}",
            self.buffers[&buffer].len
        );
        Err(invalid(format!("bufferViews[{view}]"), cause))
    }

    /// Names the lengths that are wrong. If anything lay in the missing bytes, the file is refused.
    pub fn note_wrong_lengths(&self, used: impl Iterator<Item = usize>, notes: &Notes) {
        let remedy = "it is longer than the data, but no used byte is missing";
        for (index, _) in self.buffers.iter().filter(|(_, buffer)| buffer.shortfall().is_some()) {
            notes.mend(format_args!("buffers[{index}].byteLength"), remedy);
        }
        for view in used.filter(|&view| self.require_whole(view).is_err()) {
            notes.mend(format_args!("bufferViews[{view}].byteLength"), remedy);
        }
    }

    /// A view's bytes, which are kept for the next caller.
    pub fn bytes(&self, view: usize) -> Result<Bytes> {
        let mut slot = self.loaded[view].lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(bytes) = &*slot {
            return Ok(bytes.clone());
        }
        Ok(slot.insert(self.load(&self.blob(view)?, view)?).clone())
    }

    /// As much of a view as its buffer holds, left on disk if that is where it is.
    pub fn blob(&self, view: usize) -> Result<Blob> {
        let stored = Stored::of(self.root, view)?;
        let data = self.buffers[&stored.buffer].data.as_ref().filter(|_| self.decodes);
        let Some(data) = data.and_then(|data| data.slice(stored.offset, self.present_len(&stored)))
        else {
            return Ok(Bytes::new().into());
        };
        let Some(stream) = stored.stream else { return Ok(data) };
        let at = format_args!("bufferViews[{view}]");
        self.budget.spend(stream.count as u64, stream.byte_stride, at)?;
        let unpacked = stream.decode(&self.load(&data, view)?);
        Ok(unpacked.map_err(|cause| invalid(at, cause))?.into())
    }

    fn present_len(&self, stored: &Stored) -> u64 {
        stored.len.min(self.buffers[&stored.buffer].len.saturating_sub(stored.offset))
    }

    fn load(&self, data: &Blob, view: usize) -> Result<Bytes> {
        let at = format_args!("bufferViews[{view}]");
        self.budget.spend(data.len(), 1, at)?;
        data.read().map_err(|error| invalid(at, error))
    }
}
