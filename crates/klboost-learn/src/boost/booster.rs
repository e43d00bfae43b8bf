//! The loop of the paper's figure 1.

use faer::{Col, ColRef, Mat, MatRef};
use rayon::prelude::*;

use super::least_error::fit_least_error;
use super::{
    Binning, Classes, Classifier, Feature, Found, Gradient, Pursuit, ROWS_PER_JOB, Reweighting,
    Samples, fit_logistic,
};

/// How the features' evidence is combined.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Coefficients {
    /// All coefficients, and a bias, are refitted for the least logistic loss.
    #[default]
    Logistic,
    /// Equations 6 and 7: all are refitted for the fewest errors. There is no bias.
    LeastError,
    /// Each feature keeps this one, so the first few are a classifier too. Under logistic weights
    /// a log-ratio is close to a Newton step, and this is a learning rate.
    Fixed(f32),
}

/// The choices in the loop, other than the pursuit. The default is what the detector is boosted by.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Rules {
    /// How histograms are made.
    pub binning: Binning,
    /// How features are combined.
    pub coefficients: Coefficients,
    /// How samples are weighted for the next feature.
    pub reweighting: Reweighting,
}

impl Rules {
    /// Equations 6 to 9, with the one repair of [`Reweighting::Repaired`].
    pub fn of_paper(binning: Binning) -> Self {
        Self { binning, coefficients: Coefficients::LeastError, reweighting: Reweighting::Repaired }
    }
}

/// Learns a [`Classifier`], one feature a call.
pub struct Booster<P: Pursuit = Gradient> {
    pursuit: P,
    rules: Rules,
    positive: Vec<bool>,
    /// The rows that are scored but not learnt from.
    held_out: Vec<usize>,
    /// Their curves are bare log-ratios.
    features: Vec<Feature<P::Projection>>,
    /// Each sample's evidence: a column of ones, then one for each feature that may be refitted.
    evidence: Mat<f32>,
    coefficients: Col<f32>,
    scores: Vec<f32>,
    weights: Vec<f32>,
}

impl Booster {
    /// Boosts with the gradient pursuit and the default rules.
    pub fn new(samples: &Samples) -> Self {
        Self::with(Gradient::new(samples), samples.positive, Rules::default())
    }
}

impl<P: Pursuit> Booster<P> {
    /// Starts with no features and with equal weights. The pursuit holds the samples, and
    /// `positive` is the class of each.
    pub fn with(pursuit: P, positive: &[bool], rules: Rules) -> Self {
        let count = positive.len();
        Self {
            pursuit,
            rules,
            positive: positive.to_vec(),
            held_out: Vec::new(),
            features: Vec::new(),
            evidence: Mat::ones(count, 1),
            coefficients: Col::zeros(1),
            scores: vec![0.0; count],
            weights: vec![1.0; count],
        }
    }

    /// Starts from the classes' log-odds, and learns nothing from `rows`, whose
    /// [`scores`](Self::scores) can then validate. It is meant for [`Coefficients::Fixed`].
    pub(crate) fn holding_out(mut self, rows: &[usize]) -> Self {
        self.held_out = rows.to_vec();
        rows.iter().for_each(|&row| self.weights[row] = 0.0);
        let [negatives, positives] = self.classes().totals();
        self.coefficients[0] = ((positives + 0.5) / (negatives + 0.5)).ln();
        self.scores.fill(self.coefficients[0]);
        self.reweight();
        self
    }

    /// Pursues a feature, fits the coefficients, and reweights the samples.
    pub fn add_feature(&mut self) {
        let classes = Classes {
            positive: &self.positive,
            weights: &self.weights,
            binning: self.rules.binning,
        };
        let found = self.pursuit.pursue(&classes);
        let evidence = self.tabulate(found);
        self.coefficients.resize_with(1 + self.features.len(), |_| 0.0);
        match self.rules.coefficients {
            Coefficients::Logistic => self.refit(&evidence, |evidence, positive, coefficients| {
                fit_logistic(evidence, positive, &vec![1.0; positive.len()], coefficients);
            }),
            Coefficients::LeastError => self.refit(&evidence, fit_least_error),
            Coefficients::Fixed(rate) => self.step(&evidence, rate),
        }
        self.reweight();
    }

    /// The classifier so far.
    pub fn classifier(&self) -> Classifier<P::Projection> {
        let weigh = |(feature, &coefficient): (&Feature<P::Projection>, &f32)| Feature {
            curve: feature.curve.scaled(coefficient),
            ..feature.clone()
        };
        let features = self.features.iter().zip(self.coefficients.iter().skip(1)).map(weigh);
        Classifier { features: features.collect(), bias: self.coefficients[0] }
    }

    /// The classes as the next feature will see them.
    pub fn classes(&self) -> Classes<'_> {
        Classes { positive: &self.positive, weights: &self.weights, binning: self.rules.binning }
    }

    /// Each sample's score so far.
    pub fn scores(&self) -> &[f32] {
        &self.scores
    }

    /// Equation 7: the share of the samples that are on the wrong side.
    pub fn error(&self) -> f32 {
        let wrong =
            self.scores.iter().zip(&self.positive).filter(|&(&s, &class)| (s > 0.0) != class);
        wrong.count() as f32 / self.scores.len() as f32
    }

    /// Keeps the feature, and returns its evidence on each sample.
    fn tabulate(&mut self, Found { projection, mut values }: Found<P::Projection>) -> Vec<f32> {
        let histograms = self.classes().histograms(&values);
        let mut curve = histograms.log_ratio();
        if let Coefficients::Fixed(_) = self.rules.coefficients {
            // The bias stays as it is, so the curve carries its correction.
            let correction = histograms.log_odds();
            curve.heights.iter_mut().for_each(|height| *height += correction);
        }
        values
            .par_iter_mut()
            .with_min_len(ROWS_PER_JOB)
            .for_each(|value| *value = curve.at(*value));
        self.features.push(Feature { projection, curve, divergence: histograms.divergence() });
        values
    }

    fn refit(&mut self, evidence: &[f32], fit: impl Fn(MatRef<f32>, &[bool], &mut Col<f32>)) {
        self.evidence.push_col(ColRef::from_slice(evidence));
        fit(self.evidence.as_ref(), &self.positive, &mut self.coefficients);
        self.scores = (&self.evidence * &self.coefficients).iter().copied().collect();
    }

    fn step(&mut self, evidence: &[f32], rate: f32) {
        self.coefficients[self.features.len()] = rate;
        self.scores.iter_mut().zip(evidence).for_each(|(score, own)| *score += rate * own);
    }

    fn reweight(&mut self) {
        let (round, error) = (self.features.len(), self.error());
        self.rules.reweighting.apply(&mut self.weights, &self.scores, &self.positive, round, error);
        self.held_out.iter().for_each(|&row| self.weights[row] = 0.0);
    }
}
