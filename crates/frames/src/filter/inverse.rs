//! From filtered data back to the content.

use alloc::vec::Vec;

use super::columns;
use super::layout::{
    Field, Filter, MAX_CLASSES, Shape, TAG_NEW_DISTANCE, TAG_PREVIOUS, TAG_SAME_DISTANCE,
};
use crate::error::Error;

/// The most filtered bytes that `len` bytes of content make, whatever the filter.
pub(crate) const fn max_filtered_len(len: usize) -> usize {
    2 * len + 512
}

/// Buffers that are kept from one frame to the next.
#[derive(Default)]
pub(crate) struct Unfilter {
    /// The elements that are not repeats, class by class.
    fresh: Vec<u8>,
    planes: Vec<u8>,
    words: Vec<u8>,
}

impl Unfilter {
    /// Fills `content`, and spoils `filtered` in doing so.
    pub fn run(
        &mut self,
        filter: Filter,
        mut filtered: &mut [u8],
        content: &mut [u8],
    ) -> Result<(), Error> {
        let (rest, width) = (&mut filtered, filter.width());
        let total = content.len() / width;
        let (elements, tail) = content.split_at_mut(total * width);
        let mut counts = [0; MAX_CLASSES];
        for count in &mut counts[..filter.class_count()] {
            *count = take_count(rest, total)?;
        }
        let fresh_count: usize = counts.iter().sum();
        let distance_count = take_count(rest, total)?;
        if fresh_count > total {
            return Err(Error::Filter);
        }
        tail.copy_from_slice(take(rest, tail.len())?);
        let classes = || counts.into_iter().enumerate().filter(|&(_, count)| count > 0);
        let shapes: Vec<_> = classes().map(|(class, count)| (filter.shape(class), count)).collect();
        let mut predictors =
            take(rest, shapes.iter().map(|(shape, _)| shape.column_count()).sum())?;
        let has_tags = counts[0] < total;
        let tags = take(rest, if has_tags { total } else { 0 })?;
        let distances = take(rest, 2 * distance_count)?;

        let Self { fresh, planes, words } = self;
        let mut room = if has_tags { grown(fresh, fresh_count * width) } else { &mut *elements };
        for (shape, count) in shapes {
            let (column_count, column_len) = (shape.column_count(), shape.column_len(count));
            let columns = take(rest, column_count * column_len)?;
            columns::restore(columns, column_len, take(&mut predictors, column_count)?)?;
            let class = take(&mut room, count * width)?;
            join(&shape, columns, class, width, planes, words);
            add_up_steps(filter, class);
        }
        if !rest.is_empty() {
            return Err(Error::Filter);
        }
        let place = match width {
            _ if !has_tags => return Ok(()),
            2 => place::<2>,
            4 => place::<4>,
            8 => place::<8>,
            12 => place::<12>,
            _ => place::<16>,
        };
        place(tags, distances, &fresh[..fresh_count * width], &counts, elements)
            .ok_or(Error::Filter)
    }
}

fn take<'a>(rest: &mut &'a mut [u8], len: usize) -> Result<&'a mut [u8], Error> {
    rest.split_off_mut(..len).ok_or(Error::Filter)
}

fn take_count(rest: &mut &mut [u8], most: usize) -> Result<usize, Error> {
    let count = take(rest, 4)?.first_chunk().map(|bytes| u32::from_le_bytes(*bytes) as usize);
    count.filter(|&count| count <= most).ok_or(Error::Filter)
}

/// The first `len` bytes of `buffer`, whatever they held.
pub(crate) fn grown(buffer: &mut Vec<u8>, len: usize) -> &mut [u8] {
    if buffer.len() < len {
        buffer.resize(len, 0);
    }
    &mut buffer[..len]
}

/// Makes the elements of one class from its columns.
fn join(
    shape: &Shape,
    columns: &mut [u8],
    elements: &mut [u8],
    width: usize,
    planes: &mut Vec<u8>,
    words: &mut Vec<u8>,
) {
    let count = elements.len() / width;
    let planes = match shape {
        Shape::Words(ways) => return interleave_words(columns, *ways, elements),
        Shape::Bytes(_) => columns,
        Shape::Fields { marker, pairs, fields } => {
            let planes = grown(planes, elements.len());
            planes[..count].fill(*marker);
            planes[count..].fill(0);
            restore_ends(&fields[..*pairs], columns, count);
            for (field, column) in fields.iter().zip(columns.chunks(count)) {
                insert(*field, column, &mut planes[usize::from(field.at / 8) * count..]);
            }
            planes
        }
    };
    match width {
        2 => interleave_bytes::<2>(planes, elements),
        4 => interleave_bytes::<4>(planes, elements),
        _ => {
            let words = grown(words, elements.len());
            for (planes, words) in planes.chunks(4 * count).zip(words.chunks_mut(4 * count)) {
                interleave_bytes::<4>(planes, words);
            }
            interleave_words(words, width / 4, elements);
        }
    }
}

/// Turns the middles and lengths of ranges back into their two ends.
fn restore_ends(pairs: &[Field], columns: &mut [u8], count: usize) {
    let (middles, lengths) = columns.split_at_mut(pairs.len() * count);
    let columns = middles.chunks_mut(count).zip(lengths.chunks_mut(count));
    for (&field, (middles, lengths)) in pairs.iter().zip(columns) {
        for (middle, length) in middles.iter_mut().zip(lengths) {
            *middle = middle.wrapping_sub(field.half(*length));
            *length = length.wrapping_add(*middle);
        }
    }
}

/// Puts a field into the one or two byte planes that it lies in, which start `planes`.
fn insert(field: Field, column: &[u8], planes: &mut [u8]) {
    let (low, high) = planes.split_at_mut(column.len());
    // Masked, so that the compiler sees that no shift can overflow.
    let (unused, shift) = ((8 - field.bits) & 7, field.at & 7);
    low.iter_mut().zip(column).for_each(|(byte, value)| *byte |= (value >> unused) << shift);
    if shift > unused {
        let down = (8 - (shift - unused)) & 7;
        high.iter_mut().zip(column).for_each(|(byte, value)| *byte |= value >> down);
    }
}

/// Takes a byte from each of `WAYS` equal rows in turn.
fn interleave_bytes<const WAYS: usize>(rows: &[u8], output: &mut [u8]) {
    let output = output.as_chunks_mut::<WAYS>().0;
    for (bytes, output) in across(rows, output.len(), WAYS).zip(output) {
        // As shifts this is vectorised, and as four stores it is not.
        let [a, b, c, d] = bytes.map(u32::from);
        output.copy_from_slice(&(a | b << 8 | c << 16 | d << 24).to_le_bytes()[..WAYS]);
    }
}

/// Takes a 32-bit word from each of `ways` equal rows in turn.
fn interleave_words(rows: &[u8], ways: usize, output: &mut [u8]) {
    fn interleave<const WAYS: usize>(rows: &[[u8; 4]], output: &mut [[u8; 4]]) {
        let output = output.as_chunks_mut::<WAYS>().0;
        for (words, output) in across(rows, output.len(), WAYS).zip(output) {
            output.copy_from_slice(&words[..WAYS]);
        }
    }
    let (rows, output) = (rows.as_chunks().0, output.as_chunks_mut().0);
    match ways {
        2 => interleave::<2>(rows, output),
        3 => interleave::<3>(rows, output),
        _ => interleave::<4>(rows, output),
    }
}

/// The items at each place of up to four rows of `len`. Zipped, they need no bounds checks.
#[inline(always)]
fn across<T: Copy>(rows: &[T], len: usize, ways: usize) -> impl Iterator<Item = [T; 4]> {
    let [a, b, c, d] = [0, 1, 2, 3].map(|row| &rows[row % ways * len..][..len]);
    a.iter().zip(b).zip(c).zip(d).map(|(((&a, &b), &c), &d)| [a, b, c, d])
}

/// Replaces each integer, a zigzag step from the same one of the element before, by its value.
fn add_up_steps(filter: Filter, elements: &mut [u8]) {
    macro_rules! add_up {
        ($integer:ty, $lanes:literal) => {{
            let integers = elements.as_chunks_mut::<{ size_of::<$integer>() }>().0;
            let mut sums: [$integer; $lanes] = [0; $lanes];
            for element in integers.as_chunks_mut::<$lanes>().0 {
                for (bytes, sum) in element.iter_mut().zip(&mut sums) {
                    let step = <$integer>::from_le_bytes(*bytes);
                    *sum = sum.wrapping_add((step >> 1) ^ (step & 1).wrapping_neg());
                    *bytes = sum.to_le_bytes();
                }
            }
        }};
    }
    match filter {
        Filter::Steps16x1 => add_up!(u16, 1),
        Filter::Steps16x2 => add_up!(u16, 2),
        Filter::Steps32x1 => add_up!(u32, 1),
        Filter::Steps32x2 => add_up!(u32, 2),
        Filter::Steps32x3 => add_up!(u32, 3),
        Filter::Steps32x4 => add_up!(u32, 4),
        _ => {}
    }
}

/// Follows the tags, each of which takes a fresh element or repeats an earlier one.
fn place<const WIDTH: usize>(
    tags: &[u8],
    distances: &[u8],
    fresh: &[u8],
    counts: &[usize; MAX_CLASSES],
    elements: &mut [u8],
) -> Option<()> {
    let (fresh, elements) = (fresh.as_chunks::<WIDTH>().0, elements.as_chunks_mut::<WIDTH>().0);
    let (low_bytes, high_bytes) = distances.split_at(distances.len() / 2);
    let mut distances = low_bytes.iter().zip(high_bytes);
    let (mut next, mut ends, mut distance) = ([0; MAX_CLASSES], [0; MAX_CLASSES], 1);
    for class in 0..MAX_CLASSES {
        next[class] = if class == 0 { 0 } else { ends[class - 1] };
        ends[class] = next[class] + counts[class];
    }
    let mut element = [0; WIDTH];
    for (at, &tag) in tags[..elements.len()].iter().enumerate() {
        if let Some(next) = next.get_mut(usize::from(tag)) {
            element = *fresh.get(*next)?;
            *next += 1;
        } else if tag != TAG_PREVIOUS {
            match tag {
                TAG_SAME_DISTANCE => {}
                TAG_NEW_DISTANCE => {
                    let (&low, &high) = distances.next()?;
                    distance = usize::from(u16::from_le_bytes([low, high]));
                }
                _ => return None,
            }
            element = *elements[..at].get(at.wrapping_sub(distance))?;
        }
        elements[at] = element;
    }
    (next == ends && distances.next().is_none()).then_some(())
}
