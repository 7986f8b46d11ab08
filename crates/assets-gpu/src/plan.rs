//! Where each row lies in the staging buffers.

use std::ops::Range;

use crate::{Error, ErrorKind, Result};

/// What the device demands of a copy from a buffer.
#[derive(Clone, Copy, Debug)]
pub struct Alignment {
    pub pitch: u64,
    pub offset: u64,
}

impl Alignment {
    /// With `UNRESTRICTED_BYTES_PER_ROW`. Every block size divides 16.
    pub const TIGHT: Self = Self { pitch: 1, offset: 16 };
    /// Without it. Some Direct3D 12 drivers make a further copy of what is not at a multiple of 512.
    pub const PADDED: Self = Self { pitch: 256, offset: 512 };
}

/// The size of something to copy.
#[derive(Clone, Copy, Debug)]
pub struct Shape {
    pub rows: u32,
    pub row_bytes: u64,
}

/// Some rows of one shape, in a staging buffer.
#[derive(Clone, Debug, PartialEq)]
pub struct Placement {
    pub shape: usize,
    pub rows: Range<u32>,
    pub offset: u64,
    pub pitch: u64,
}

/// One staging buffer.
#[derive(Debug, Default)]
pub struct Batch {
    pub size: u64,
    pub placements: Vec<Placement>,
}

/// Fills as few buffers as `limit` allows, cutting a shape between rows where a buffer ends.
pub fn plan(
    shapes: impl IntoIterator<Item = Shape>,
    alignment: Alignment,
    limit: u64,
) -> Result<Vec<Batch>> {
    // A mapped buffer's size is a multiple of 4.
    let limit = limit & !3;
    let mut batches = Vec::new();
    let mut batch = Batch::default();
    for (shape, Shape { rows, row_bytes }) in shapes.into_iter().enumerate() {
        let pitch = row_bytes.next_multiple_of(alignment.pitch);
        if pitch > limit {
            let cause = format!("a row of {pitch} bytes is over the buffer limit of {limit}");
            return Err(Error::new(ErrorKind::TooLarge, cause));
        }
        let mut first = 0;
        while first < rows {
            let offset = batch.size.next_multiple_of(alignment.offset);
            let count = (limit.saturating_sub(offset) / pitch).min(u64::from(rows - first));
            if count == 0 {
                batches.push(std::mem::take(&mut batch));
                continue;
            }
            let end = first + count as u32;
            batch.placements.push(Placement { shape, rows: first..end, offset, pitch });
            batch.size = (offset + count * pitch).next_multiple_of(4);
            first = end;
        }
    }
    batches.extend(Some(batch).filter(|batch| batch.size > 0));
    Ok(batches)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_row_is_placed_once_aligned_and_within_the_limit() {
        for seed in 0..300 {
            let mut random = fastrand::Rng::with_seed(seed);
            let shapes: Vec<_> = (0..random.usize(..12))
                .map(|_| Shape { rows: random.u32(1..40), row_bytes: random.u64(1..700) })
                .collect();
            let alignment = if random.bool() { Alignment::TIGHT } else { Alignment::PADDED };
            let limit = random.u64(768..40_000);

            let mut placed = vec![0; shapes.len()];
            for batch in plan(shapes.clone(), alignment, limit).unwrap() {
                let mut end = 0;
                for Placement { shape, rows, offset, pitch } in batch.placements {
                    assert!(offset >= end && offset % alignment.offset == 0);
                    assert!(pitch >= shapes[shape].row_bytes && pitch % alignment.pitch == 0);
                    assert_eq!(std::mem::replace(&mut placed[shape], rows.end), rows.start);
                    end = offset + pitch * rows.len() as u64;
                }
                assert!(0 < end && end <= batch.size && batch.size <= limit && batch.size % 4 == 0);
            }
            assert!(placed.into_iter().eq(shapes.iter().map(|shape| shape.rows)));
            assert_eq!(
                plan(shapes.clone(), alignment, 1 << 28).unwrap().len(),
                shapes.len().min(1)
            );
        }
    }

    #[test]
    fn a_row_over_the_limit_is_refused() {
        let shape = Shape { rows: 1, row_bytes: 257 };
        assert!(plan([shape], Alignment::TIGHT, 511).is_ok());
        assert_eq!(plan([shape], Alignment::PADDED, 511).unwrap_err().kind(), ErrorKind::TooLarge);
    }
}
