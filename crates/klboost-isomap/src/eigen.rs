//! The leading eigenvectors of a symmetric matrix that is known only by its products, by block
//! Lanczos iteration with full reorthogonalisation.

use faer::{Mat, MatRef, Side};
use rand::prelude::*;

use crate::statistics::Random;

/// Vectors carried beyond those wanted, which makes the last wanted ones converge quickly.
const SPARE: usize = 6;
/// Only equal eigenvalues take longer, and then any mixture of their vectors is as good.
const MAX_STEPS: usize = 40;
/// Up to this size, solving the whole matrix is quicker.
const SMALL: usize = 200;

/// Eigenvalues, falling, and their eigenvectors as columns.
pub(crate) struct Eigen {
    pub values: Vec<f64>,
    pub vectors: Mat<f64>,
}

/// At most `wanted` eigenpairs, each with a residual below `tolerance` times the largest value.
pub(crate) fn leading(
    size: usize,
    wanted: usize,
    tolerance: f64,
    times: &dyn Fn(MatRef<f64>) -> Mat<f64>,
) -> Eigen {
    let width = wanted + SPARE;
    let mut random = Random::seed_from_u64(0);
    let mut block = Mat::from_fn(size, width, |_, _| random.random_range(-1.0..1.0));
    let (mut basis, mut images) = (Mat::zeros(size, 0), Mat::zeros(size, 0));
    while size > SMALL && basis.ncols() + 2 * width <= size {
        // The second time removes what rounding left of the basis.
        for _ in 0..2 {
            block = (&block - &basis * (basis.transpose() * &block)).qr().compute_thin_Q();
        }
        append(&mut basis, &block);
        block = times(block.as_ref());
        append(&mut images, &block);

        let Eigen { values, vectors: mixtures } = dense(&(basis.transpose() * &images), wanted);
        let (vectors, products) = (&basis * &mixtures, &images * &mixtures);
        let residual = |axis| (products.col(axis) - vectors.col(axis) * values[axis]).norm_l2();
        let has_converged = (0..wanted).all(|axis| residual(axis) <= tolerance * values[0].abs());
        if has_converged || basis.ncols() >= MAX_STEPS * width {
            return Eigen { values, vectors };
        }
    }
    dense(&times(Mat::identity(size, size).as_ref()), wanted.min(size))
}

fn append(columns: &mut Mat<f64>, more: &Mat<f64>) {
    let old = columns.ncols();
    columns.resize_with(more.nrows(), old + more.ncols(), |row, column| more[(row, column - old)]);
}

fn dense(symmetric: &Mat<f64>, wanted: usize) -> Eigen {
    let rising = symmetric.self_adjoint_eigen(Side::Lower).expect("finite matrices converge");
    Eigen {
        values: rising.S().column_vector().iter().rev().take(wanted).copied().collect(),
        vectors: rising.U().reverse_cols().subcols(0, wanted).to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_largest_values_win_over_larger_negative_ones_and_zeros() {
        for size in [5, 500] {
            let diagonal = |row| [-90.0, 2.0, 7.0, 3.0].get(row).copied().unwrap_or(0.0);
            let times = |block: MatRef<f64>| {
                Mat::from_fn(size, block.ncols(), |row, column| {
                    diagonal(row) * block[(row, column)]
                })
            };
            let Eigen { values, vectors } = leading(size, 4, 1e-9, &times);
            for (found, expected) in values.iter().zip([7.0, 3.0, 2.0, 0.0]) {
                assert!((found - expected).abs() < 1e-8, "{values:?}");
            }
            assert!((vectors[(2, 0)].abs() - 1.0).abs() < 1e-8);
        }
    }
}
