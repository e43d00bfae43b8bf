//! Classical scaling, and placing by distances from the landmarks.
//!
//! With S the landmarks' squared geodesics and H the matrix that subtracts the mean, the axes are
//! the leading eigenvectors v of `-H S H / 2`, with eigenvalues λ. A sample whose squared geodesics
//! are s has the coordinate `-v·(s - mean row of S) / (2 √λ)`. For a landmark that is `v √λ`.

use faer::{Mat, MatRef};
use rayon::prelude::*;

use crate::eigen::{self, Eigen};
use crate::{Matrix, Samples};

/// Rows or columns of the geodesics that one thread takes at a time.
const BAND: usize = 32;
const SPAN: usize = 512;
const TOLERANCE: f64 = 1e-6;
/// An eigenvalue below this share of the first is the rounding error of the geodesics.
const NEGLIGIBLE: f64 = 1e-6;

#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Scaling {
    pub variances: Vec<f64>,
    /// For each axis, `-v / (2 √λ)`.
    weights: Vec<Vec<f64>>,
    mean_squares: Vec<f64>,
}

impl Scaling {
    /// `geodesics` has a row for each landmark, and `landmarks` are their columns.
    pub fn new(geodesics: &Matrix, landmarks: &[usize], axes: usize) -> Self {
        let count = landmarks.len();
        let times = |block: MatRef<f64>| {
            centred(times_squares(geodesics, landmarks, &centred(block)).as_ref()) * -0.5
        };
        let Eigen { values, vectors } = eigen::leading(count, axes, TOLERANCE, &times);
        let means = times_squares(geodesics, landmarks, &Mat::full(count, 1, 1.0 / count as f64));
        let mut scaling = Self {
            variances: vec![0.0; axes],
            weights: vec![vec![0.0; count]; axes],
            mean_squares: means.col(0).iter().copied().collect(),
        };
        let spanned = values.iter().take_while(|&&value| value > NEGLIGIBLE * values[0].abs());
        for (axis, value) in spanned.enumerate() {
            let vector = vectors.col(axis);
            let largest = vector.iter().copied().max_by(|a, b| a.abs().total_cmp(&b.abs()));
            let factor = -0.5 * largest.map_or(1.0, f64::signum) / value.sqrt();
            scaling.weights[axis] = vector.iter().map(|entry| entry * factor).collect();
            scaling.variances[axis] = value / count as f64;
        }
        scaling
    }

    pub fn truncate(&mut self, axes: usize) {
        self.variances.truncate(axes);
        self.weights.truncate(axes);
    }

    /// A row of coordinates for each column of `geodesics`.
    pub fn place(&self, geodesics: &Matrix) -> Matrix {
        let axes = self.weights.len();
        let mut placed = Matrix::zeros(geodesics.width, axes);
        placed.values.par_chunks_mut(SPAN * axes).enumerate().for_each(|(span, coordinates)| {
            let count = coordinates.len() / axes;
            let mut sums = vec![0.0; coordinates.len()];
            let mut excess = vec![0.0; count];
            for (landmark, row) in geodesics.rows().enumerate() {
                for (excess, &geodesic) in excess.iter_mut().zip(&row[span * SPAN..]) {
                    *excess = f64::from(geodesic).powi(2) - self.mean_squares[landmark];
                }
                for (sums, weights) in sums.chunks_exact_mut(count).zip(&self.weights) {
                    let weight = weights[landmark];
                    sums.iter_mut().zip(&excess).for_each(|(sum, excess)| *sum += weight * excess);
                }
            }
            for (place, coordinate) in coordinates.iter_mut().enumerate() {
                *coordinate = sums[place % axes * count + place / axes] as f32;
            }
        });
        placed
    }
}

fn centred(block: MatRef<f64>) -> Mat<f64> {
    let means: Vec<_> =
        block.col_iter().map(|column| column.sum() / block.nrows() as f64).collect();
    Mat::from_fn(block.nrows(), block.ncols(), |row, column| block[(row, column)] - means[column])
}

/// S times `block`. S is formed a band at a time, as it would take twice the geodesics' memory.
fn times_squares(geodesics: &Matrix, landmarks: &[usize], block: &Mat<f64>) -> Mat<f64> {
    let band_product = |squares: &mut Vec<f64>, band: &[f32]| {
        squares.clear();
        for row in band.chunks_exact(geodesics.width) {
            squares.extend(landmarks.iter().map(|&landmark| f64::from(row[landmark]).powi(2)));
        }
        let rows = band.len() / geodesics.width;
        block.transpose() * MatRef::from_column_major_slice(squares, landmarks.len(), rows)
    };
    let bands = geodesics.values.par_chunks(BAND * geodesics.width);
    let bands: Vec<Mat<f64>> = bands.map_init(Vec::new, band_product).collect();
    Mat::from_fn(geodesics.count(), block.ncols(), |row, column| {
        bands[row / BAND][(column, row % BAND)]
    })
}
