//! From the content to filtered data.

use alloc::vec;
use alloc::vec::Vec;

use super::columns::{self, Predictor};
use super::layout::{
    Field, Filter, MAX_CLASSES, Shape, TAG_NEW_DISTANCE, TAG_PREVIOUS, TAG_SAME_DISTANCE,
};

/// Filtered data, with the places where its bytes change their meaning.
pub(crate) struct Filtered {
    pub bytes: Vec<u8>,
    /// The end of each part. The last is the end of the bytes.
    pub ends: Vec<usize>,
}

impl Filtered {
    fn push(&mut self, part: &[u8]) {
        if !part.is_empty() {
            self.bytes.extend_from_slice(part);
            self.ends.push(self.bytes.len());
        }
    }
}

/// `choose` is given the columns of a class and their length, and names a predictor for each.
pub(crate) fn run(
    filter: Filter,
    finds_repeats: bool,
    content: &[u8],
    choose: impl Fn(&[u8], usize) -> Vec<Predictor>,
) -> Filtered {
    let width = filter.width();
    let (elements, tail) = content.split_at(content.len() / width * width);
    let Sorted { tags, distances, mut classes } = Sorted::new(filter, finds_repeats, elements);
    let counts = classes[..filter.class_count()].iter().map(|class| class.len() / width);
    let counts = counts.chain([distances.len()]).flat_map(|count| (count as u32).to_le_bytes());
    let mut head: Vec<u8> = counts.chain(tail.iter().copied()).collect();

    let mut tables = Vec::new();
    for (number, class) in classes.iter_mut().enumerate().filter(|(_, class)| !class.is_empty()) {
        if let Some(step_len) = filter.step_len() {
            take_steps(class, width, step_len);
        }
        let shape = filter.shape(number);
        let (mut columns, len) =
            (split(&shape, class, width), shape.column_len(class.len() / width));
        let predictors = choose(&columns, len);
        columns::predict(&mut columns, len, &predictors);
        head.extend(predictors.iter().map(|predictor| predictor.0));
        tables.push((columns, len));
    }

    let mut filtered = Filtered { bytes: Vec::new(), ends: Vec::new() };
    filtered.push(&head);
    if classes[0].len() < elements.len() {
        filtered.push(&tags);
    }
    for byte in 0..2 {
        let plane: Vec<u8> =
            distances.iter().map(|distance| distance.to_le_bytes()[byte]).collect();
        filtered.push(&plane);
    }
    for (columns, len) in tables {
        columns.chunks(len).for_each(|column| filtered.push(column));
    }
    filtered
}

/// The elements, as fresh ones of each class and references to earlier ones.
#[derive(Default)]
struct Sorted {
    tags: Vec<u8>,
    distances: Vec<u16>,
    classes: [Vec<u8>; MAX_CLASSES],
}

impl Sorted {
    fn new(filter: Filter, finds_repeats: bool, elements: &[u8]) -> Self {
        let values: Vec<u128> = elements.chunks(filter.width()).map(value_of).collect();
        // Where an element with each hash was last seen. A clash only loses a reference.
        let slot_bits = values.len().max(1).ilog2() + 4;
        let mut last_seen = vec![0_u32; if finds_repeats { 1 << slot_bits } else { 0 }];
        let (mut sorted, mut distance) = (Self::default(), 1);
        for (at, (&value, element)) in
            values.iter().zip(elements.chunks(filter.width())).enumerate()
        {
            let slot = last_seen.get_mut((scramble(value) >> (64 - slot_bits)) as usize);
            let seen = slot.map(|slot| at - core::mem::replace(slot, at as u32) as usize);
            let repeats = |back: usize| (1..=at).contains(&back) && values[at - back] == value;
            let tag = match seen.map(u16::try_from) {
                Some(_) if repeats(1) => TAG_PREVIOUS,
                Some(_) if repeats(distance) => TAG_SAME_DISTANCE,
                Some(Ok(back)) if repeats(back.into()) => {
                    distance = back.into();
                    sorted.distances.push(back);
                    TAG_NEW_DISTANCE
                }
                _ => {
                    let class = filter.class_of(element);
                    sorted.classes[usize::from(class)].extend_from_slice(element);
                    class
                }
            };
            sorted.tags.push(tag);
        }
        sorted
    }
}

/// Up to 16 bytes as a little-endian number.
fn value_of(bytes: &[u8]) -> u128 {
    match bytes.first_chunk() {
        Some(&bytes) => u128::from_le_bytes(bytes),
        None => bytes.iter().rev().fold(0, |value, &byte| value << 8 | u128::from(byte)),
    }
}

pub(crate) fn scramble(value: u128) -> u64 {
    const ODD: u64 = 0x9e37_79b9_7f4a_7c15;
    let mixed = (value as u64).wrapping_mul(ODD).rotate_left(32) ^ (value >> 64) as u64;
    (mixed ^ (mixed >> 29)).wrapping_mul(ODD)
}

/// Replaces each integer by its zigzag step from the same one of the element before.
fn take_steps(elements: &mut [u8], width: usize, step_len: usize) {
    // In the high bits of a word, integers of either length wrap alike.
    let unused_bits = 32 - 8 * step_len;
    let mut previous = [0; 4];
    for element in elements.chunks_mut(width) {
        for (bytes, previous) in element.chunks_mut(step_len).zip(&mut previous) {
            let value = (value_of(bytes) as i32) << unused_bits;
            let step = value.wrapping_sub(core::mem::replace(previous, value));
            let zigzag = ((step << 1) ^ (step >> 31)) >> unused_bits;
            bytes.iter_mut().zip(zigzag.to_le_bytes()).for_each(|(byte, new)| *byte = new);
        }
    }
}

/// The columns of one class, end to end.
fn split(shape: &Shape, elements: &[u8], width: usize) -> Vec<u8> {
    let mut columns = Vec::with_capacity(shape.column_count() * elements.len() / width);
    let elements = elements.chunks_exact(width);
    match shape {
        Shape::Bytes(_) => {
            (0..width).for_each(|at| columns.extend(elements.clone().map(|element| element[at])));
        }
        Shape::Words(_) => {
            for at in (0..width).step_by(4) {
                elements.clone().for_each(|element| columns.extend_from_slice(&element[at..][..4]));
            }
        }
        Shape::Fields { pairs, fields, .. } => {
            for &field in fields {
                columns.extend(elements.clone().map(|element| extract(field, element)));
            }
            let (firsts, seconds) = columns.split_at_mut(pairs * elements.len());
            let ends = firsts.chunks_mut(elements.len()).zip(seconds.chunks_mut(elements.len()));
            for (field, (firsts, seconds)) in fields.iter().zip(ends) {
                for (first, second) in firsts.iter_mut().zip(seconds) {
                    *second = second.wrapping_sub(*first);
                    *first = first.wrapping_add(field.half(*second));
                }
            }
        }
    }
    columns
}

fn extract(field: Field, element: &[u8]) -> u8 {
    let at = usize::from(field.at / 8);
    let window = u16::from_le_bytes([element[at], element.get(at + 1).copied().unwrap_or(0)]);
    ((window >> (field.at % 8)) as u8) << (8 - field.bits)
}
