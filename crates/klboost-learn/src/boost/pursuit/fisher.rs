//! Fisher's discriminant, the baseline of the paper's section 5:
//!
//! ```text
//! direction = (covariance+ + covariance-)^-1 (mean+ - mean-)
//! ```

use faer::{Col, Mat, Side, prelude::Solve};

use super::whiten::Whitened;
use super::{Found, Pursuit, signed_shares, unit};
use crate::boost::{Classes, Linear, Samples};

/// The direction that best parts the classes' weighted means. It is blind to any other difference.
pub struct Fisher {
    whitened: Whitened,
    ridge: f64,
}

impl Fisher {
    /// Takes a whitened copy of the samples.
    pub fn new(samples: &Samples) -> Self {
        Self { whitened: Whitened::new(samples.values), ridge: 0.01 }
    }

    /// Sets what is added to the whitened variances, which are singular once few samples have any
    /// weight. It is 0.01 at first.
    pub fn ridge(self, ridge: f64) -> Self {
        Self { ridge, ..self }
    }
}

impl Pursuit for Fisher {
    type Projection = Linear;

    fn pursue(&mut self, classes: &Classes) -> Found<Linear> {
        let (samples, signed) = (self.whitened.values(), signed_shares(classes));
        let gap = samples.transpose() * &signed;
        // The scatter about the midpoint of the means adds `gap * gap' / 2` to the two covariances,
        // which changes the solution's length only.
        let shares = Col::from_fn(signed.nrows(), |row| signed[row].abs());
        let middle = samples.transpose() * &shares / 2.0;
        let (rows, columns) = samples.shape();
        let centred =
            Mat::from_fn(rows, columns, |row, column| samples[(row, column)] - middle[column]);
        let scatter = centred.transpose() * (shares.as_diagonal() * &centred)
            + Mat::<f32>::identity(columns, columns) * self.ridge;
        let direction = scatter.llt(Side::Lower).map_or(gap.clone(), |factor| factor.solve(&gap));
        self.whitened.along(&unit(direction))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::boost::Binning;
    use crate::random::{Draw, Seed};

    #[test]
    fn shared_noise_is_subtracted() {
        // The covariance is [[2, 1], [1, 1]] and the means differ by [1, 0]: the answer is [1, -1].
        let mut random = Seed(1).stream();
        let positive = [true, false].repeat(10_000);
        let draw = |&positive: &bool| {
            let shared = random.normal(1.0);
            [f32::from(positive) + shared + random.normal(1.0), shared]
        };
        let values: Vec<f32> = positive.iter().flat_map(draw).collect();
        let classes =
            Classes { positive: &positive, weights: &[1.0; 20_000], binning: Binning::default() };
        let found = Fisher::new(&Samples::new(&values, &positive).unwrap()).pursue(&classes);
        let weights = found.projection.weights;
        assert!(weights[0] > 0.0 && (weights[1] / weights[0] + 1.0).abs() < 0.06, "{weights:?}");
    }
}
