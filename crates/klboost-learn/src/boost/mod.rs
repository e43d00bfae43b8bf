//! KLBoosting on a matrix of samples. The classifier is the paper's equation 2:
//!
//! ```text
//! score(x) = bias + sum over features of coefficient * log(h+(projection . x) / h-(projection . x))
//! ```
//!
//! where `h+` and `h-` are the weighted histograms of the two classes along the projection.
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

mod histograms;
mod logistic;
mod pursuit;
mod samples;
mod table;
mod whiten;

use faer::{Col, Mat};
pub(crate) use logistic::{fit_logistic, sigmoid};
pub use samples::{Samples, SamplesError};
pub use table::Table;

use self::{histograms::Histograms, whiten::Whitened};

/// A projection and the table that turns its value into evidence.
#[derive(Clone, Debug, PartialEq)]
pub struct Feature {
    /// One weight for each column.
    pub weights: Vec<f32>,
    /// Added to the projection, to centre it on the table.
    pub offset: f32,
    /// The logarithm of the histograms' ratio, times the feature's coefficient.
    pub table: Table,
    /// The symmetric KL divergence that the feature had when it was found.
    pub divergence: f32,
}

/// A sum of features.
#[derive(Clone, Debug, PartialEq)]
pub struct Classifier {
    /// In the order in which they were found.
    pub features: Vec<Feature>,
    /// Added to every score.
    pub bias: f32,
}

impl Classifier {
    /// The log-odds that a sample is positive.
    pub fn score(&self, sample: &[f32]) -> f32 {
        let evidence = |feature: &Feature| {
            let projection: f32 = feature.weights.iter().zip(sample).map(|(w, x)| w * x).sum();
            feature.table.at(projection + feature.offset)
        };
        self.bias + self.features.iter().map(evidence).sum::<f32>()
    }
}

/// The loop of the paper's figure 1, one feature a call.
///
/// Coefficients minimise the logistic loss, and samples are weighted by its gradient. The paper's
/// equations 6 to 9 put nearly all weight on a few samples after two features.
pub struct Booster {
    whitened: Whitened,
    positive: Vec<bool>,
    features: Vec<Feature>,
    /// Each sample's evidence: a column of ones, then a column for each feature.
    evidence: Mat<f32>,
    coefficients: Col<f32>,
    weights: Vec<f32>,
}

impl Booster {
    /// Starts with no features and with equal weights.
    pub fn new(samples: &Samples) -> Self {
        let count = samples.positive.len();
        Self {
            whitened: Whitened::new(samples.values),
            positive: samples.positive.to_vec(),
            features: Vec::new(),
            evidence: Mat::ones(count, 1),
            coefficients: Col::zeros(1),
            weights: vec![1.0; count],
        }
    }

    /// Pursues a feature, refits all coefficients, and reweights the samples.
    pub fn add_feature(&mut self) {
        let direction = pursuit::pursue(self.whitened.values(), &self.positive, &self.weights);
        self.tabulate(&direction);
        self.fit_coefficients();
        self.reweight();
    }

    /// The classifier so far.
    pub fn classifier(&self) -> Classifier {
        let weigh = |(feature, &coefficient): (&Feature, &f32)| Feature {
            table: Table(feature.table.0.map(|knot| knot * coefficient)),
            ..feature.clone()
        };
        let features = self.features.iter().zip(self.coefficients.iter().skip(1)).map(weigh);
        Classifier { features: features.collect(), bias: self.coefficients[0] }
    }

    fn tabulate(&mut self, direction: &Col<f32>) {
        let values = pursuit::project(self.whitened.values(), direction);
        let histograms = Histograms::new(&values, &self.positive, &self.weights);
        let table = histograms.log_ratio();
        self.evidence
            .push_col(Col::from_iter(values.iter().map(|&value| table.at(value))).as_ref());
        let (weights, offset) = self.whitened.in_original_terms(direction);
        self.features.push(Feature { weights, offset, table, divergence: histograms.divergence() });
    }

    fn fit_coefficients(&mut self) {
        self.coefficients.resize_with(self.evidence.ncols(), |_| 0.0);
        let equal = vec![1.0; self.positive.len()];
        fit_logistic(self.evidence.as_ref(), &self.positive, &equal, &mut self.coefficients);
    }

    fn reweight(&mut self) {
        let scores = &self.evidence * &self.coefficients;
        let error = |(&score, &positive)| sigmoid(if positive { -1.0 } else { 1.0 } * score);
        self.weights = scores.iter().zip(&self.positive).map(error).collect();
    }
}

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
        let mut booster = Booster::new(&Samples::new(&values, &positive).unwrap());
        booster.add_feature();
        let weights = &booster.classifier().features[0].weights;
        assert!(weights[7].powi(2) > 0.98 * weights.iter().map(|w| w * w).sum::<f32>());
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
