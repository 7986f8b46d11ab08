//! ufbx's numbers as ours.

use super::Matrix;

pub(super) fn index(element: &ufbx::Element) -> usize {
    element.typed_id as usize
}

pub(super) fn matrix(m: &ufbx::Matrix) -> Matrix {
    let columns = [
        [m.m00, m.m10, m.m20, 0.0],
        [m.m01, m.m11, m.m21, 0.0],
        [m.m02, m.m12, m.m22, 0.0],
        [m.m03, m.m13, m.m23, 1.0],
    ];
    columns.map(|column| column.map(|part| part as f32))
}

pub(super) fn vector(ufbx::Vec3 { x, y, z }: ufbx::Vec3) -> [f32; 3] {
    [x, y, z].map(|part| part as f32)
}
