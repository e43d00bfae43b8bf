//! The residual variance (the paper's 2.2): `1 - R²`, with R the correlation between geodesics and
//! distances in the embedding.

use crate::{Matrix, Samples};

/// With more pairs than this, only some landmarks' geodesics are compared.
const MAX_PAIRS: usize = 1 << 20;
/// At the elbow, at most this share of the curve's whole fall is still to come...
const FALL_TO_COME: f64 = 0.1;
/// ...or less than this in all.
const NEGLIGIBLE: f64 = 0.001;

/// The residual variance of the first 1, 2, ... columns of `coordinates`.
pub(super) fn curve(geodesics: &Matrix, landmarks: &[usize], coordinates: &Matrix) -> Vec<f64> {
    let stride = geodesics.values.len().div_ceil(MAX_PAIRS);
    let mut correlations = vec![Correlation::default(); coordinates.width()];
    for (row, &landmark) in geodesics.rows().zip(landmarks).step_by(stride) {
        for (&geodesic, other) in row.iter().zip(coordinates.rows()) {
            let mut squared = 0.0;
            for ((pairs, a), b) in correlations.iter_mut().zip(coordinates.row(landmark)).zip(other)
            {
                squared += f64::from(a - b).powi(2);
                pairs.add(geodesic.into(), squared.sqrt());
            }
        }
    }
    correlations.iter().map(Correlation::unexplained).collect()
}

/// The number of dimensions at the curve's elbow.
pub(super) fn elbow(curve: &[f64]) -> usize {
    let least = curve.iter().copied().fold(f64::INFINITY, f64::min);
    let slack = NEGLIGIBLE.max(FALL_TO_COME * (curve[0] - least));
    1 + curve.iter().take_while(|&&residual| residual > least + slack).count()
}

#[derive(Clone, Default)]
struct Correlation {
    count: f64,
    sums: [f64; 2],
    squares: [f64; 2],
    products: f64,
}

impl Correlation {
    fn add(&mut self, x: f64, y: f64) {
        self.count += 1.0;
        self.sums = [self.sums[0] + x, self.sums[1] + y];
        self.squares = [self.squares[0] + x * x, self.squares[1] + y * y];
        self.products += x * y;
    }

    /// `1 - R²`, or 0 if nothing varies.
    fn unexplained(&self) -> f64 {
        let scatter = |side: usize| self.squares[side] - self.sums[side].powi(2) / self.count;
        let shared = self.products - self.sums[0] * self.sums[1] / self.count;
        // `max` passes over the NaN of 0 / 0.
        (1.0 - (shared / scatter(0)) * (shared / scatter(1))).max(0.0)
    }
}
