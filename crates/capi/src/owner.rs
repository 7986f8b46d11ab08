//! The memory behind the pointers that C is given.

use std::any::Any;
use std::ffi::c_char;
use std::ptr;

/// What keeps a struct's pointers alive. It is private to the library.
#[derive(Default)]
pub struct LysaOwner {
    kept: Vec<Box<dyn Any>>,
}

impl LysaOwner {
    /// `value` must be free to drop on any thread.
    pub(crate) fn keep(&mut self, value: impl Any) {
        self.kept.push(Box::new(value));
    }

    pub(crate) fn array<T: 'static>(&mut self, values: impl IntoIterator<Item = T>) -> *const T {
        let values = Vec::from_iter(values);
        let pointer = pointer_to(&values);
        if !values.is_empty() {
            self.keep(values);
        }
        pointer
    }

    /// An array of records that themselves point to more.
    pub(crate) fn table<S, T: 'static>(
        &mut self,
        sources: impl IntoIterator<Item = S>,
        mut describe: impl FnMut(&mut Self, S) -> T,
    ) -> *const T {
        let records: Vec<_> = sources.into_iter().map(|source| describe(self, source)).collect();
        self.array(records)
    }

    pub(crate) fn text(&mut self, text: &str) -> *const c_char {
        if text.is_empty() { c"".as_ptr() } else { self.array(text.bytes().chain([0])).cast() }
    }
}

/// Null for an empty slice, as C expects.
pub(crate) fn pointer_to<T>(values: &[T]) -> *const T {
    if values.is_empty() { ptr::null() } else { values.as_ptr() }
}
