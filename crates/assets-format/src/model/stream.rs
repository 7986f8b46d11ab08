//! Runs of indices, vertices and keys.

use core::fmt;
use core::marker::PhantomData;

use zerocopy::{FromBytes, Immutable, IntoBytes};

use super::wire::{Decode, Elements, Encode, Sink};
use crate::cursor::{Cursor, slice};
use crate::error::Result;
use crate::{ErrorKind, raw};

/// What a [`Stream`] can hold.
pub trait Element: FromBytes + IntoBytes + Immutable + Copy + 'static {
    #[doc(hidden)]
    const NUMBER_SIZE: u8 = 4;

    #[doc(hidden)]
    const IS_INDEX: bool = false;

    #[doc(hidden)]
    fn rebased(self, _base: u32) -> Self {
        self
    }
}

impl Element for f32 {}
impl Element for [f32; 2] {}
impl Element for [f32; 3] {}
impl Element for [f32; 4] {}

impl Element for [u16; 4] {
    const NUMBER_SIZE: u8 = 2;
}

impl Element for u32 {
    const IS_INDEX: bool = true;

    fn rebased(self, base: u32) -> Self {
        self.wrapping_sub(base)
    }
}

/// A run of indices, vertices or keys, borrowed from a file or, through `From`, from a slice.
///
/// Two streams are equal if their elements have the same bits.
#[derive(Clone, Copy)]
pub struct Stream<'a, T> {
    pub(crate) elements: Elements<'a>,
    element: PhantomData<T>,
}

impl<'a, T: Element> Stream<'a, T> {
    /// `bytes` must reach the end of the last element, and `stride` be no less than an element.
    pub(super) fn stored(bytes: &'a [u8], len: usize, stride: u32, base: u32) -> Self {
        let (size, number_size) = (size_of::<T>() as u8, T::NUMBER_SIZE);
        let elements = Elements {
            bytes,
            len,
            stride,
            base,
            size,
            number_size,
            is_index: T::IS_INDEX,
            native: false,
        };
        Self { elements, element: PhantomData }
    }

    /// The number of elements.
    pub fn len(&self) -> usize {
        self.elements.len
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The element at `index`, in constant time.
    #[inline]
    pub fn get(&self, index: usize) -> Option<T> {
        let start = index.checked_mul(self.elements.stride as usize)?;
        self.read(self.elements.bytes.get(start..)?)
    }

    /// The elements where they lie, if they are aligned, without gaps and need no change.
    pub fn as_slice(&self) -> Option<&'a [T]> {
        let Elements { bytes, len, stride, base, native, .. } = self.elements;
        let is_ready = native || cfg!(target_endian = "little");
        let (slice, _) = <[T]>::ref_from_prefix_with_elems(bytes, len).ok()?;
        (is_ready && base == 0 && stride as usize == size_of::<T>()).then_some(slice)
    }

    /// The elements, in order.
    pub fn iter(
        &self,
    ) -> impl ExactSizeIterator<Item = T> + DoubleEndedIterator + Clone + use<'a, T> {
        let stream = *self;
        (0..self.len()).map(move |index| stream.get(index).unwrap_or_else(T::new_zeroed))
    }

    /// Hands `each` the elements in order, a few hundred at a time. This is the fast way to go
    /// through them all, since loops over a slice are vectorised.
    pub fn for_each_batch(&self, mut each: impl FnMut(&mut [T])) {
        let mut batch = [T::new_zeroed(); 256];
        let Elements { bytes, len, stride, .. } = self.elements;
        for first in (0..len).step_by(batch.len()) {
            let batch = &mut batch[..(len - first).min(256)];
            let stored = &bytes[first * stride as usize..];
            let read =
                |(element, bytes): (&mut T, _)| *element = self.read(bytes).unwrap_or(*element);
            if stride as usize == size_of::<T>() {
                batch.iter_mut().zip(stored.chunks_exact(size_of::<T>())).for_each(read);
            } else {
                batch.iter_mut().zip(stored.chunks(stride as usize)).for_each(read);
            }
            each(batch);
        }
    }

    #[inline]
    fn read(&self, bytes: &[u8]) -> Option<T> {
        let (mut element, _) = T::read_from_prefix(bytes).ok()?;
        if cfg!(target_endian = "big") && !self.elements.native {
            element.as_mut_bytes().chunks_mut(T::NUMBER_SIZE.into()).for_each(<[u8]>::reverse);
        }
        Some(element.rebased(self.elements.base))
    }
}

impl<'a> Stream<'a, [f32; 4]> {
    /// The first three numbers of each element.
    pub(super) fn narrowed(self) -> Stream<'a, [f32; 3]> {
        Stream { elements: Elements { size: 12, ..self.elements }, element: PhantomData }
    }
}

impl<'a, T: Element> From<&'a [T]> for Stream<'a, T> {
    fn from(slice: &'a [T]) -> Self {
        let mut stream = Self::stored(slice.as_bytes(), slice.len(), size_of::<T>() as u32, 0);
        stream.elements.native = true;
        stream
    }
}

impl<T: Element> Default for Stream<'_, T> {
    fn default() -> Self {
        Self::stored(&[], 0, size_of::<T>() as u32, 0)
    }
}

impl<T: Element> PartialEq for Stream<'_, T> {
    fn eq(&self, other: &Self) -> bool {
        let (a, b) = (self.elements, other.elements);
        if a.native && b.native && a.stride == b.stride && a.stride == u32::from(a.size) {
            return core::ptr::eq(a.bytes, b.bytes) || a.bytes == b.bytes;
        }
        a.len == b.len && self.iter().zip(other.iter()).all(|(a, b)| a.as_bytes() == b.as_bytes())
    }
}

impl<T: Element + fmt::Debug> fmt::Debug for Stream<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}

impl<'a, T: Element> Decode<'a> for Stream<'a, T> {
    #[inline]
    fn decode(cursor: &mut Cursor<'a>) -> Result<Self> {
        let at = *cursor;
        let record: &raw::Stream = cursor.take()?;
        let (count, stride) = (record.count.get(), record.stride.get());
        let Some(last) = count.checked_sub(1) else { return Ok(Self::default()) };
        if record.encoding != 0 {
            let cause = "the encoding of its vertices or keys needs a later release";
            return Err(at.error(ErrorKind::UnsupportedVersion, cause).found(record.encoding));
        }
        let len = u64::from(last) * u64::from(stride) + size_of::<T>() as u64;
        let bytes = slice(at.file(), record.offset.get(), len)
            .filter(|_| stride as usize >= size_of::<T>())
            .ok_or_else(|| {
                at.error(ErrorKind::BadRange, "its vertices or keys overlap or leave the file")
            })?;
        let base = if T::IS_INDEX { record.base.get() } else { 0 };
        Ok(Self::stored(bytes, count as usize, stride, base))
    }
}

impl<'a, T> Encode<'a> for Stream<'a, T> {
    fn encode(&self, field: &'static str, sink: &mut dyn Sink<'a>) {
        sink.stream(field, self.elements);
    }
}
