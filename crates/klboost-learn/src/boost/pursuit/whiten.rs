//! Coordinates in which the samples have zero mean and about unit variance in every direction.
//! Gradient ascent converges there in a few steps, and every projection fits one table's range.

use faer::{Col, Mat, MatRef, Side};

use super::{Found, project};
use crate::boost::Linear;

/// The share of the mean variance added in every direction, so that directions in which the
/// samples hardly vary are not magnified into features.
const RIDGE: f32 = 0.3;

pub struct Whitened {
    values: Mat<f32>,
    mean: Col<f32>,
    transform: Mat<f32>,
}

impl Whitened {
    pub fn new(samples: MatRef<f32>) -> Self {
        let (rows, columns) = samples.shape();
        let mean = Col::from_fn(columns, |column| samples.col(column).sum() / rows as f32);
        let centred =
            Mat::from_fn(rows, columns, |row, column| samples[(row, column)] - mean[column]);
        let (variances, axes) = eigen(&(centred.transpose() * &centred / rows as f64));
        let ridge = (RIDGE * variances.sum() / columns as f32).max(1e-12);
        let transform = Mat::from_fn(columns, columns, |column, axis| {
            axes[(column, axis)] / (variances[axis].max(0.0) + ridge).sqrt()
        });
        Self { values: centred * &transform, mean, transform }
    }

    pub fn values(&self) -> MatRef<'_, f32> {
        self.values.as_ref()
    }

    /// The projection that does to an original sample what `direction` does to a whitened one.
    pub fn along(&self, direction: &Col<f32>) -> Found<Linear> {
        let weights = &self.transform * direction;
        let offset = -(weights.transpose() * &self.mean);
        let projection = Linear { weights: weights.iter().copied().collect(), offset };
        Found { projection, values: project(self.values(), direction) }
    }
}

/// A symmetric matrix's eigenvalues, rising, and its eigenvectors as columns.
pub fn eigen(symmetric: &Mat<f32>) -> (Col<f32>, Mat<f32>) {
    let eigen = symmetric.self_adjoint_eigen(Side::Lower).expect("finite matrices converge");
    (eigen.S().column_vector().to_owned(), eigen.U().to_owned())
}
