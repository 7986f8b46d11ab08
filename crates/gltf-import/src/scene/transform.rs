//! Where a node lies.

use glam::{DMat4, Mat4};

/// An affine transform as four columns, as in glTF: `matrix[3]` is the translation.
pub type Matrix = [[f32; 4]; 4];

/// A scale, then a rotation, then a translation.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Trs {
    /// The translation.
    pub translation: [f32; 3],
    /// A quaternion as stored: x, y, z, w.
    pub rotation: [f32; 4],
    /// The scale along each axis.
    pub scale: [f32; 3],
}

/// A node's place relative to its parent, in the form that the file gives.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Transform {
    /// Separate parts, which clips can replace one by one.
    Trs(Trs),
    /// A matrix, which may shear or flatten.
    Matrix(Matrix),
}

impl Default for Trs {
    fn default() -> Self {
        Self { translation: [0.0; 3], rotation: [0.0, 0.0, 0.0, 1.0], scale: [1.0; 3] }
    }
}

impl Trs {
    /// The three parts as one matrix.
    ///
    /// As in viewers, the quaternion is not normalised first: gltfpack writes a short one to stand
    /// for a shear.
    pub fn matrix(&self) -> Matrix {
        let [x, y, z, w] = self.rotation.map(f64::from);
        let axes = [
            [1.0 - 2.0 * (y * y + z * z), 2.0 * (x * y + z * w), 2.0 * (x * z - y * w)],
            [2.0 * (x * y - z * w), 1.0 - 2.0 * (x * x + z * z), 2.0 * (y * z + x * w)],
            [2.0 * (x * z + y * w), 2.0 * (y * z - x * w), 1.0 - 2.0 * (x * x + y * y)],
        ];
        let column = |axis: usize| {
            let [x, y, z] = axes[axis].map(|part| (part * f64::from(self.scale[axis])) as f32);
            [x, y, z, 0.0]
        };
        let [x, y, z] = self.translation;
        [column(0), column(1), column(2), [x, y, z, 1.0]]
    }
}

impl Transform {
    /// The transform as a matrix.
    pub fn matrix(&self) -> Matrix {
        match self {
            Self::Trs(parts) => parts.matrix(),
            Self::Matrix(matrix) => *matrix,
        }
    }

    /// In double precision, so that errors do not build up along a deep tree.
    pub(crate) fn precise_matrix(&self) -> DMat4 {
        Mat4::from_cols_array_2d(&self.matrix()).as_dmat4()
    }
}
