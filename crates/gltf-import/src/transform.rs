//! Where a node lies.

use glam::{DMat4, Mat4, Quat, Vec3};

/// An affine transform as four columns, as in glTF: `matrix[3]` is the translation.
pub type Matrix = [[f32; 4]; 4];

/// A scale, then a rotation, then a translation.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Trs {
    /// The translation.
    pub translation: [f32; 3],
    /// A unit quaternion: x, y, z, w.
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
    pub fn matrix(&self) -> Matrix {
        let matrix = DMat4::from_scale_rotation_translation(
            Vec3::from(self.scale).as_dvec3(),
            Quat::from_array(self.rotation).as_dquat().normalize(),
            Vec3::from(self.translation).as_dvec3(),
        );
        matrix.as_mat4().to_cols_array_2d()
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

/// A quaternion scaled to unit length. Some exporters write all zeros for no rotation.
pub(crate) fn unit_rotation(rotation: [f32; 4]) -> [f32; 4] {
    let precise = Quat::from_array(rotation).as_dquat();
    match precise.length() {
        0.0 => Trs::default().rotation,
        length if (length - 1.0).abs() < 1e-6 => rotation,
        length => (precise / length).to_array().map(|part| part as f32),
    }
}
