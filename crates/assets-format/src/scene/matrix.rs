use core::array;

use crate::Matrix;

pub fn multiply(left: &Matrix, right: &Matrix) -> Matrix {
    right.map(|column| array::from_fn(|row| (0..4).map(|k| left[k][row] * column[k]).sum()))
}
