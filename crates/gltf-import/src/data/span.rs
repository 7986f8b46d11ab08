//! Where an accessor's elements lie in a view.

use std::fmt::Display;

use bytes::Bytes;

use super::views::Views;
use crate::error::{Result, invalid};

/// `count` elements of `size` bytes in a view, not yet checked.
pub(super) struct Span {
    pub view: usize,
    pub offset: u64,
    pub count: u64,
    pub size: usize,
}

pub(super) struct Elements {
    pub bytes: Bytes,
    pub stride: usize,
}

impl Span {
    /// Checks the span. Gives `None` if it is empty, wherever it lies, or if nothing is decoded.
    pub fn read(&self, views: &Views<'_>, owner: impl Display) -> Result<Option<Elements>> {
        let Self { view, offset, count, size } = *self;
        let Some(last) = count.checked_sub(1) else { return Ok(None) };
        let stated = views.root.buffer_views[view].byte_stride.map(|stride| stride.0);
        let stride = stated.filter(|&stride| stride != 0).unwrap_or(size);
        if stride < size {
            let cause = format!("{stride} is less than the {size} bytes of an element of {owner}");
            return Err(invalid(format!("bufferViews[{view}].byteStride"), cause));
        }
        let end = u128::from(offset) + u128::from(last) * stride as u128 + size as u128;
        let len = views.len(view)?;
        if end > len.into() {
            views.require_whole(view)?;
            let cause = format!(
                "its count of {count} from offset {offset} runs past the {len} bytes of \
                 bufferViews[{view}]"
            );
            return Err(invalid(owner, cause));
        }
        if !views.decodes {
            return Ok(None);
        }
        Ok(Some(Elements { bytes: views.bytes(view)?.slice(offset as usize..), stride }))
    }
}

impl Elements {
    /// The bytes from the start of an element onward.
    pub fn at(&self, row: usize) -> &[u8] {
        &self.bytes[row * self.stride..]
    }
}
