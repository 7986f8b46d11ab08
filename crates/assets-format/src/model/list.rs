//! One kind of list for the reader, which decodes as it goes, and the writer, which is given a `Vec`.

#[cfg(feature = "alloc")]
use alloc::vec::Vec;
use core::fmt;
use core::marker::PhantomData;

use super::wire::{Decode, Encode, Sink};
use crate::cursor::Cursor;
use crate::error::Result;
use crate::read::records::{Context, Records};

/// What a [`List`] can hold.
pub trait Record<'a>: Decode<'a> + Clone {
    /// The bytes that one takes in a chunk, if that never varies. A list of them is only stepped
    /// over when it is decoded, and left to `check::tables`.
    #[doc(hidden)]
    const FIXED_LEN: Option<u64> = None;

    /// Reads the record of Lysa's view that stands for one of these, if it has any.
    #[doc(hidden)]
    fn from_lysa(_cursor: &mut Cursor<'a>, _context: &mut Context<'a>) -> Option<Self> {
        None
    }
}

/// Records in a row. A list from a file decodes them on each pass; for lookup by index, collect it.
///
/// To write one, convert or collect a `Vec`.
#[derive(Clone)]
pub struct List<'a, T> {
    source: Source<'a, T>,
}

#[derive(Clone)]
enum Source<'a, T> {
    File(Run<'a>, PhantomData<T>),
    #[cfg(feature = "alloc")]
    Owned(Vec<T>),
}

/// Checked records in a file: in a chunk or, with a context, in Lysa's view.
#[derive(Clone, Copy)]
struct Run<'a> {
    cursor: Cursor<'a>,
    left: u32,
    lysa: Option<Context<'a>>,
}

impl<'a, T> List<'a, T> {
    fn in_file(cursor: Cursor<'a>, left: u32, lysa: Option<Context<'a>>) -> Self {
        Self { source: Source::File(Run { cursor, left, lysa }, PhantomData) }
    }

    /// The `count` records at `cursor`, which must be checked and stored as in a chunk.
    pub(super) fn stored(cursor: Cursor<'a>, count: usize) -> Self {
        Self::in_file(cursor, count as u32, None)
    }

    /// The `count` records of Lysa's view at `cursor`, which must be checked.
    pub(super) fn of_lysa(cursor: Cursor<'a>, count: usize, context: Context<'a>) -> Self {
        Self::in_file(cursor, count as u32, Some(context))
    }

    pub(super) fn of_records<Lysa>(records: Records<'a, Lysa>) -> Self {
        Self::in_file(records.cursor, records.left, Some(records.context))
    }

    /// Where the records start, if they lie in a chunk.
    pub(super) fn place_in_chunk(&self) -> Option<Cursor<'a>> {
        match self.source {
            Source::File(Run { cursor, lysa: None, .. }, _) => Some(cursor),
            _ => None,
        }
    }

    /// The number of records.
    pub fn len(&self) -> usize {
        match &self.source {
            Source::File(run, _) => run.left as usize,
            #[cfg(feature = "alloc")]
            Source::Owned(records) => records.len(),
        }
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }
}

impl<'a, T: Record<'a>> List<'a, T> {
    /// The records, in order.
    pub fn iter(&self) -> Iter<'a, T, core::iter::Cloned<core::slice::Iter<'_, T>>> {
        match &self.source {
            Source::File(run, _) => Iter::new(Some(*run), [].iter().cloned()),
            #[cfg(feature = "alloc")]
            Source::Owned(records) => Iter::new(None, records.iter().cloned()),
        }
    }

    /// The records, for lookup by index.
    #[cfg(feature = "alloc")]
    pub fn to_vec(&self) -> Vec<T> {
        self.iter().collect()
    }

    /// The records, each with its offset in the file, or 0 if it is not in one.
    pub(crate) fn located(&self) -> impl Iterator<Item = (usize, T)> {
        let mut records = self.iter();
        core::iter::from_fn(move || {
            Some((records.run.map_or(0, |run| run.cursor.offset()), records.next()?))
        })
    }
}

/// The iterator of a [`List`].
#[derive(Clone)]
pub struct Iter<'a, T, Owned> {
    run: Option<Run<'a>>,
    owned: Owned,
    record: PhantomData<T>,
}

impl<'a, T, Owned> Iter<'a, T, Owned> {
    fn new(run: Option<Run<'a>>, owned: Owned) -> Self {
        Self { run, owned, record: PhantomData }
    }
}

impl<'a, T: Record<'a>, Owned: ExactSizeIterator<Item = T>> Iterator for Iter<'a, T, Owned> {
    type Item = T;

    fn next(&mut self) -> Option<T> {
        let Some(run) = &mut self.run else { return self.owned.next() };
        run.left = run.left.checked_sub(1)?;
        match &mut run.lysa {
            Some(context) => T::from_lysa(&mut run.cursor, context),
            None => T::decode(&mut run.cursor).ok(),
        }
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        let len = self.run.map_or(self.owned.len(), |run| run.left as usize);
        (len, Some(len))
    }
}

impl<'a, T: Record<'a>, Owned: ExactSizeIterator<Item = T>> ExactSizeIterator
    for Iter<'a, T, Owned>
{
}

#[cfg(feature = "alloc")]
type OwnedRecords<T> = alloc::vec::IntoIter<T>;
#[cfg(not(feature = "alloc"))]
type OwnedRecords<T> = core::iter::Empty<T>;

impl<'a, T: Record<'a>> IntoIterator for List<'a, T> {
    type Item = T;
    type IntoIter = Iter<'a, T, OwnedRecords<T>>;

    fn into_iter(self) -> Self::IntoIter {
        match self.source {
            Source::File(run, _) => Iter::new(Some(run), OwnedRecords::default()),
            #[cfg(feature = "alloc")]
            Source::Owned(records) => Iter::new(None, records.into_iter()),
        }
    }
}

impl<'a, 'list, T: Record<'a>> IntoIterator for &'list List<'a, T> {
    type Item = T;
    type IntoIter = Iter<'a, T, core::iter::Cloned<core::slice::Iter<'list, T>>>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl<T> Default for List<'_, T> {
    fn default() -> Self {
        Self::stored(Cursor::new(&[]), 0)
    }
}

#[cfg(feature = "alloc")]
impl<T> From<Vec<T>> for List<'_, T> {
    fn from(records: Vec<T>) -> Self {
        Self { source: Source::Owned(records) }
    }
}

#[cfg(feature = "alloc")]
impl<T> FromIterator<T> for List<'_, T> {
    fn from_iter<I: IntoIterator<Item = T>>(records: I) -> Self {
        Vec::from_iter(records).into()
    }
}

impl<'a, T: Record<'a> + PartialEq> PartialEq for List<'a, T> {
    fn eq(&self, other: &Self) -> bool {
        self.len() == other.len() && self.iter().eq(other)
    }
}

impl<'a, T: Record<'a> + fmt::Debug> fmt::Debug for List<'a, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self).finish()
    }
}

impl<'a, T: Record<'a>> Decode<'a> for List<'a, T> {
    fn decode(cursor: &mut Cursor<'a>) -> Result<Self> {
        let count = usize::decode(cursor)?;
        let list = Self::stored(*cursor, count);
        match T::FIXED_LEN {
            Some(len) => _ = cursor.take_part(count as u64 * len).ok_or(cursor.truncated())?,
            None => (0..count).try_for_each(|_| T::decode(cursor).map(drop))?,
        }
        Ok(list)
    }
}

impl<'a, T: Record<'a> + Encode<'a>> Encode<'a> for List<'a, T> {
    fn encode(&self, field: &'static str, sink: &mut dyn Sink<'a>) {
        self.len().encode(field, sink);
        self.iter().for_each(|record| record.encode(field, sink));
    }
}
