//! KLBoosting on a matrix of samples. The classifier is the paper's equation 2:
//!
//! ```text
//! score(x) = bias + sum over features of coefficient * log(h+(projection . x) / h-(projection . x))
//! ```
//!
//! where `h+` and `h-` are the weighted histograms of the two classes along the projection. A
//! [`Pursuit`] finds the projections, and [`Rules`] say how they are binned, combined and boosted.
//!
//! ```
//! use klboost_learn::boost::{Booster, Samples};
//!
//! // No straight line separates a band from what lies on both sides of it; one feature does.
//! let points: Vec<[f32; 2]> = (0..400).map(|i| [(i % 20) as f32, (i / 20) as f32]).collect();
//! let in_band: Vec<bool> = points.iter().map(|[x, y]| (x - y).abs() < 4.0).collect();
//! let mut booster = Booster::new(&Samples::new(points.as_flattened(), &in_band)?);
//! booster.add_feature();
//! let classifier = booster.classifier();
//! assert!(classifier.score(&[9.0, 9.0]) > 0.0 && classifier.score(&[2.0, 15.0]) < 0.0);
//! # Ok::<(), klboost_learn::boost::SamplesError>(())
//! ```

mod booster;
mod classifier;
mod curve;
mod histograms;
mod least_error;
mod logistic;
mod pursuit;
mod reweight;
mod samples;
mod table;

pub use booster::{Booster, Coefficients, Rules};
pub use classifier::{Classifier, Distance, Feature, Linear, Projection};
pub use curve::{Curve, Grid};
pub use histograms::{Binning, Classes, Histograms};
pub(crate) use logistic::{fit_logistic, logistic_loss, sigmoid};
pub(crate) use pursuit::standardise;
pub use pursuit::{Fisher, Found, Gradient, Pursuit, Radial, Stochastic};
pub use reweight::Reweighting;
pub use samples::{Samples, SamplesError};
pub use table::Table;

/// Fewer rows than this are not worth handing to another thread.
pub(crate) const ROWS_PER_JOB: usize = 16_384;

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::{Draw, Seed};

    /// The paper's figure 2: positives inside a triangle, negatives beyond each of its sides.
    fn triangle(seed: u64) -> (Vec<[f32; 2]>, Vec<bool>) {
        let mut random = Seed(seed).stream();
        let outside = |[x, y]: [f32; 2]| {
            let beyond = |angle: f32| x * angle.to_radians().cos() + y * angle.to_radians().sin();
            beyond(30.0).max(beyond(150.0)).max(beyond(270.0)) - 1.0
        };
        let points = std::iter::repeat_with(|| [random.within(2.2), random.within(2.2)]);
        let clear = points.filter(|&point| outside(point).abs() > 0.25);
        clear.take(1500).map(|point| (point, outside(point) < 0.0)).unzip()
    }

    #[test]
    fn a_few_features_separate_a_triangle_on_unseen_points() {
        let (points, inside) = triangle(1);
        let mut booster = Booster::new(&Samples::new(points.as_flattened(), &inside).unwrap());
        (0..6).for_each(|_| booster.add_feature());
        let (classifier, (points, inside)) = (booster.classifier(), triangle(2));
        let wrong =
            |&(point, &inside): &(&[f32; 2], &bool)| (classifier.score(point) > 0.0) != inside;
        assert!(points.iter().zip(&inside).filter(wrong).count() <= 5);
    }

    #[test]
    fn pursuit_finds_the_one_direction_in_which_only_the_spread_differs() {
        let mut random = Seed(3).stream();
        let positive: Vec<bool> = (0..4000).map(|row| row % 2 == 0).collect();
        let spread = |at: usize| if at % 20 == 7 { 0.2 } else { 1.0 };
        let values: Vec<f32> = (0..40_000).map(|at| random.normal(spread(at))).collect();
        let samples = Samples::new(&values, &positive).unwrap();
        let classes =
            Classes { positive: &positive, weights: &[1.0; 4000], binning: Binning::default() };
        let found = [
            Gradient::new(&samples).pursue(&classes),
            Stochastic::new(&samples, 400, 1).pursue(&classes),
        ];
        for Found { projection: Linear { weights, .. }, .. } in found {
            assert!(weights[7].powi(2) > 0.98 * weights.iter().map(|w| w * w).sum::<f32>());
        }
    }

    #[test]
    fn constant_samples_give_the_prior() {
        let mut booster = Booster::new(
            &Samples::new(&[3.0; 800], &[true, false, false, false].repeat(100)).unwrap(),
        );
        booster.add_feature();
        assert!((sigmoid(booster.classifier().score(&[3.0; 2])) - 0.25).abs() < 0.01);
    }
}
