//! Putting the bottom row first.

pub(super) fn rows(pixels: &mut [u8], row_length: usize) {
    let mut rows = pixels.chunks_exact_mut(row_length);
    while let (Some(top), Some(bottom)) = (rows.next(), rows.next_back()) {
        top.swap_with_slice(bottom);
    }
}
