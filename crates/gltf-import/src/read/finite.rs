//! Deals with NaN and infinity in buffers, which exporters write for degenerate faces and bones.

use std::fmt::Display;

use crate::notes::Notes;

pub(super) fn is_finite(numbers: &[f32]) -> bool {
    numbers.iter().all(|number| number.is_finite())
}

/// Replaces each value that is not finite by what `stand_in` gives for its position.
pub(super) fn replace<const N: usize>(
    values: &mut [[f32; N]],
    stand_in: impl Fn(usize) -> [f32; N],
    json_path: impl Display,
    notes: &Notes,
) {
    let mut count = 0;
    for (at, value) in values.iter_mut().enumerate().filter(|(_, value)| !is_finite(*value)) {
        *value = stand_in(at);
        count += 1;
    }
    if count > 0 {
        let all = values.len();
        notes.mend(json_path, format_args!("{count} of {all} values are not finite; replaced"));
    }
}
