//! Indices, matrices and runs of numbers, as C wants them.

use lysa_assets_format::Matrix;
use lysa_assets_format::model::{Element, Stream};

use crate::owner::{LysaOwner, pointer_to};

/// The index that refers to nothing.
pub const LYSA_NONE: u32 = u32::MAX;

/// An affine transform.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct LysaMatrix {
    /// Column after column, as in glTF and OpenGL: the translation is `m[12]` to `m[14]`.
    pub m: [f32; 16],
}

impl From<Matrix> for LysaMatrix {
    fn from(matrix: Matrix) -> Self {
        Self { m: std::array::from_fn(|index| matrix[index / 4][index % 4]) }
    }
}

pub fn index(index: Option<usize>) -> u32 {
    index.map_or(LYSA_NONE, |index| index as u32)
}

/// The stream where it lies in the file, which `owner` must keep, or else an aligned, tight copy.
pub fn array_of<T: Element>(owner: &mut LysaOwner, stream: Stream<'_, T>) -> *const T {
    stream.as_slice().map_or_else(|| owner.array(copy_of(stream)), pointer_to)
}

pub fn copy_of<T: Element>(stream: Stream<'_, T>) -> Vec<T> {
    let mut copy = Vec::with_capacity(stream.len());
    stream.for_each_batch(|batch| copy.extend_from_slice(batch));
    copy
}
