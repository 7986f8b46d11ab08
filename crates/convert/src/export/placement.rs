//! Turns any affine matrix into what glTF nodes can hold.
//!
//! A glTF node is a scale, a rotation and a translation, so it cannot shear. By the singular value
//! decomposition every matrix is such a transform after one more rotation, which takes a second
//! node. The decomposition is one-sided Jacobi: turn pairs of columns until all are perpendicular.

use glam::{DMat3, DQuat, DVec3, Mat4};
use lysa_assets_format::Matrix;
use lysa_assets_format::model::Trs;

/// A cosine between columns that counts as rounding, and is not worth a second node.
const ROUNDING: f64 = 1e-4;
/// Each sweep about squares the error.
const SWEEPS: usize = 8;
const PAIRS: [(usize, usize); 3] = [(0, 1), (0, 2), (1, 2)];

/// The transform and, if the matrix shears, the rotation that applies before it.
pub(super) fn decompose(matrix: &Matrix) -> (Trs, Option<[f32; 4]>) {
    let linear = DMat3::from_mat4(Mat4::from_cols_array_2d(matrix).as_dmat4());
    let mut columns = [linear.x_axis, linear.y_axis, linear.z_axis];
    let cosine = |(a, b): (usize, usize)| {
        columns[a].normalize_or_zero().dot(columns[b].normalize_or_zero()).abs()
    };
    let shears = PAIRS.into_iter().any(|pair| cosine(pair) > ROUNDING);
    let first = shears.then(|| quaternion(make_perpendicular(&mut columns).transpose()));
    let axes = right_handed_axes(columns);
    let [x, y, z, _] = matrix[3];
    let scale = [0, 1, 2].map(|axis| columns[axis].dot(axes.col(axis)) as f32);
    (Trs { translation: [x, y, z], rotation: quaternion(axes), scale }, first)
}

/// Gives the rotation that it multiplied the matrix by.
fn make_perpendicular(columns: &mut [DVec3; 3]) -> DMat3 {
    let mut turned = DVec3::AXES;
    for (a, b) in PAIRS.repeat(SWEEPS) {
        let gap = columns[a].length_squared() - columns[b].length_squared();
        let (sin, cos) = libm::sincos(libm::atan2(2.0 * columns[a].dot(columns[b]), gap) / 2.0);
        for of in [&mut *columns, &mut turned] {
            (of[a], of[b]) = (of[a] * cos + of[b] * sin, of[b] * cos - of[a] * sin);
        }
    }
    DMat3::from_cols(turned[0], turned[1], turned[2])
}

/// Axes along perpendicular columns, of which any may be zero. X takes any mirroring, as it does
/// for Lysa's keys.
fn right_handed_axes(columns: [DVec3; 3]) -> DMat3 {
    let mut order = [0, 1, 2];
    order.sort_by(|&a, &b| columns[b].length().total_cmp(&columns[a].length()));
    let [longest, middle, shortest] = order;
    let mut axes = DVec3::AXES;
    axes[longest] = columns[longest].try_normalize().unwrap_or(axes[longest]);
    let across = |hint: DVec3| {
        let part = hint.normalize_or_zero().reject_from_normalized(axes[longest]);
        (part.length() > 0.5).then(|| part.normalize())
    };
    axes[middle] = (across(columns[middle]).or(across(axes[middle])))
        .unwrap_or_else(|| axes[longest].any_orthonormal_vector());
    axes[shortest] = axes[(shortest + 1) % 3].cross(axes[(shortest + 2) % 3]);
    if columns[shortest].dot(axes[shortest]) < 0.0 {
        axes[shortest] *= -1.0;
        axes[0] *= -1.0;
    }
    DMat3::from_cols(axes[0], axes[1], axes[2])
}

fn quaternion(rotation: DMat3) -> [f32; 4] {
    DQuat::from_mat3(&rotation).normalize().as_quat().to_array()
}

#[cfg(test)]
mod tests {
    use glam::{Quat, Vec3};

    use super::*;

    #[test]
    fn every_matrix_is_put_back_together_and_only_a_shear_takes_two_nodes() {
        let cases = [
            ([[0.0, 200.0, 0.0], [-3.0, 0.0, 0.0], [0.0, 0.0, 1.0]], false),
            ([[3.0, 0.0, 0.0], [0.0, -2.0, 0.0], [0.0, 0.0, 1.0]], false),
            ([[0.0, 0.0, 0.0], [0.0, 0.0, 2.0], [0.0, 0.0, 0.0]], false),
            ([[0.0; 3]; 3], false),
            ([[1.0, 0.0, 0.0], [0.5, 1.0, 0.0], [0.2, -0.7, -2.0]], true),
            ([[1.0, 1.0, 0.0], [2.0, 2.0, 0.0], [-1.0, -1.0, 0.0]], true),
        ];
        for (columns, shears) in cases {
            let [x, y, z] = columns.map(|[x, y, z]| [x, y, z, 0.0]);
            let matrix = [x, y, z, [4.0, 5.0, 6.0, 1.0]];
            let (Trs { translation, rotation, scale }, first) = decompose(&matrix);
            let (scale, rotation) = (Vec3::from(scale), Quat::from_array(rotation));
            let whole = Mat4::from_scale_rotation_translation(scale, rotation, translation.into())
                * first.map_or(Mat4::IDENTITY, |first| Mat4::from_quat(Quat::from_array(first)));
            assert!(whole.abs_diff_eq(Mat4::from_cols_array_2d(&matrix), 1e-4), "{columns:?}");
            assert_eq!(first.is_some(), shears);
            assert!(scale.y >= 0.0 && scale.z >= 0.0);
        }
    }
}
