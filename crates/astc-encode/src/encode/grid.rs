//! Moves values between a block's pixels and its grid of weights.
//!
//! The format fills in a pixel's weight bilinearly, which is one matrix along the rows and one along
//! the columns, but for the rounding of a product of two sixteenths. The grid that best matches some
//! pixels' values therefore comes from two pseudo-inverses. Each lane looks up the matrices for its
//! own grid, which lies in the top left corner of a block-sized array.

use lysa_lanes::{Int, Isa, Place, each, vectorised};

use crate::format::mode::grid_position;

/// A value for each pixel or grid point, in rows as long as the block's side.
pub(super) type Field<S> = [Int<S>; 64];

/// By output, input, and one less than the number of grid points: half of the factor, in 2¹⁵ths.
pub(super) type Matrix = [[[i16; 8]; 8]; 8];

type Rows = [[f64; 8]; 8];

pub(super) struct Matrices {
    side: usize,
    pub to_grid: Matrix,
    pub to_pixels: Matrix,
    /// How far each grid point should move, were it to take up the pixels' residuals alone.
    pub to_moves: Matrix,
    /// The mean of the pixels' values, by each one's squared share in the grid point.
    pub to_means: Matrix,
    /// Orthonormal polynomials of rising degree. A grid of `n` points holds nearly what the first `n`
    /// of them do.
    pub to_degrees: Matrix,
}

impl Matrices {
    pub fn new(side: usize) -> Self {
        let matrix = |for_points: &dyn Fn(usize) -> Rows| -> Matrix {
            let all: [Rows; 8] =
                std::array::from_fn(|place| for_points((place + 1).clamp(2, side)));
            let fraction = |factor: f64| (factor * 16384.0).round() as i16;
            std::array::from_fn(|to| {
                std::array::from_fn(|from| all.map(|it| fraction(it[to][from])))
            })
        };
        Self {
            side,
            to_grid: matrix(&|points| pseudo_inverse(&infill(side, points), points)),
            to_pixels: matrix(&|points| infill(side, points)),
            to_moves: matrix(&|points| per_square(&infill(side, points), |share| share)),
            to_means: matrix(&|points| per_square(&infill(side, points), |share| share * share)),
            to_degrees: matrix(&|_| polynomials(side)),
        }
    }

    /// Applies `matrix` along both axes, and leaves a quarter of the result.
    #[inline(always)]
    pub fn apply<S: Isa>(
        &self,
        simd: S,
        matrix: &Matrix,
        places: &[Place<S>; 2],
        field: &mut Field<S>,
    ) {
        match self.side {
            4 => along_both::<S, 4>(simd, matrix, places, field),
            5 => along_both::<S, 5>(simd, matrix, places, field),
            6 => along_both::<S, 6>(simd, matrix, places, field),
            _ => along_both::<S, 8>(simd, matrix, places, field),
        }
    }
}

fn along_both<S: Isa, const SIDE: usize>(
    simd: S,
    matrix: &Matrix,
    places: &[Place<S>; 2],
    field: &mut Field<S>,
) {
    vectorised!(simd, {
        let mut turned = [[Int::splat(simd, 0); SIDE]; SIDE];
        let rows = &mut field.as_chunks_mut::<SIDE>().0[..SIDE];
        along_rows(matrix, places[0], rows, &mut turned);
        along_rows(matrix, places[1], &turned, rows);
    });
}

/// Writes rows as columns, so that a second call does the other axis and turns them back.
#[inline(always)]
fn along_rows<S: Isa, const SIDE: usize>(
    matrix: &Matrix,
    place: Place<S>,
    rows: &[[Int<S>; SIDE]],
    columns: &mut [[Int<S>; SIDE]],
) {
    for (tables, column) in matrix.iter().zip(columns) {
        let factors: [_; SIDE] = each!(|from| place.of(&tables[from]));
        for row in 0..SIDE {
            let mut sum = rows[row][0].mul_q15(factors[0]);
            for from in 1..SIDE {
                sum = sum + rows[row][from].mul_q15(factors[from]);
            }
            column[row] = sum;
        }
    }
}

/// By pixel and grid point.
fn infill(side: usize, points: usize) -> Rows {
    let mut rows = [[0.0; 8]; 8];
    for (pixel, row) in rows.iter_mut().enumerate().take(side) {
        let (point, sixteenths) = grid_position(side, points, pixel);
        row[point] = 1.0 - sixteenths as f64 / 16.0;
        if sixteenths > 0 {
            row[point + 1] = sixteenths as f64 / 16.0;
        }
    }
    rows
}

/// By grid point and pixel: a function of the share, over the sum of the point's squared shares.
fn per_square(infill: &Rows, of_share: fn(f64) -> f64) -> Rows {
    let columns: Rows = std::array::from_fn(|point| infill.map(|row| row[point]));
    columns.map(|shares| shares.map(|share| of_share(share) / dot(&shares, &shares).max(1e-9)))
}

/// Solves the normal equations by elimination. They are diagonally dominant, so no pivot is small.
fn pseudo_inverse(infill: &Rows, points: usize) -> Rows {
    let mut inverse: Rows = std::array::from_fn(|point| infill.map(|row| row[point]));
    let mut normal: Rows = inverse.map(|a| inverse.map(|b| dot(&a, &b)));
    for pivot in 0..points {
        for row in (0..points).filter(|&row| row != pivot) {
            let factor = normal[row][pivot] / normal[pivot][pivot];
            normal[row] = less_multiple(normal[row], factor, &normal[pivot]);
            inverse[row] = less_multiple(inverse[row], factor, &inverse[pivot]);
        }
    }
    for point in 0..points {
        inverse[point] = inverse[point].map(|value| value / normal[point][point]);
    }
    inverse
}

/// By degree and pixel.
fn polynomials(side: usize) -> Rows {
    let mut rows = [[0.0; 8]; 8];
    let mut next: [f64; 8] = std::array::from_fn(|pixel| f64::from(pixel < side));
    for degree in 0..side {
        for lower in &rows[..degree] {
            next = less_multiple(next, dot(&next, lower), lower);
        }
        rows[degree] = next.map(|value| value / dot(&next, &next).sqrt());
        next = std::array::from_fn(|pixel| rows[degree][pixel] * pixel as f64);
    }
    rows
}

fn dot(a: &[f64; 8], b: &[f64; 8]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

fn less_multiple(row: [f64; 8], factor: f64, other: &[f64; 8]) -> [f64; 8] {
    std::array::from_fn(|i| row[i] - factor * other[i])
}
