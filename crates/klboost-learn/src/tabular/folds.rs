//! Cross-validation: how many features to learn, and how far to trust their sum.

use faer::{Col, Mat};
use rand::seq::SliceRandom;
use rayon::prelude::*;

use super::search::Search;
use crate::boost::{Booster, fit_logistic, logistic_loss};
use crate::random::Seed;

/// Features are added this many at a time between looks at the loss.
const STRIDE: usize = 10;
/// Boosting goes on for this many features, and a quarter more, past the best so far. Columns that
/// only tell anything together can take that long to be drawn together.
const PATIENCE: usize = 100;
/// The share by which more features must lower the loss to be worth having.
const LEAST_GAIN: f64 = 0.0005;

/// Deals the rows into `count` folds, each with its share of every class.
pub(super) fn deal(labels: &[u32], count: usize, seed: Seed) -> Vec<Vec<usize>> {
    let mut rows: Vec<usize> = (0..labels.len()).collect();
    rows.shuffle(&mut seed.stream());
    rows.sort_by_key(|&row| labels[row]);
    let fold = |first| {
        let mut fold: Vec<usize> = rows.iter().copied().skip(first).step_by(count).collect();
        fold.sort_unstable();
        fold
    };
    (0..count).map(fold).collect()
}

/// The best place to stop.
pub(super) struct Stop {
    pub features: usize,
    /// The calibrated log-odds of each held-out row, fold after fold.
    pub scores: Vec<f32>,
    /// Platt's calibration: the log-odds are `slope * score + intercept`.
    pub slope: f32,
    pub intercept: f32,
    loss: f64,
}

/// Grows the boosters, each of which holds out its fold, until the held-out loss stops falling.
pub(super) fn grow(
    boosters: &mut [Booster<Search>],
    folds: &[Vec<usize>],
    positive: &[bool],
    max_features: usize,
    on_feature: &(dyn Fn() + Sync),
) -> Stop {
    let truth: Vec<bool> = folds.iter().flatten().map(|&row| positive[row]).collect();
    let mut best: Option<Stop> = None;
    let mut features = 0;
    loop {
        let stride = STRIDE.min(max_features - features);
        boosters.par_iter_mut().for_each(|booster| add_features(booster, stride, on_feature));
        features += stride;
        let held_out = boosters.iter().zip(folds);
        let scores =
            held_out.flat_map(|(booster, fold)| fold.iter().map(|&row| booster.scores()[row]));
        let now = Stop::calibrated(features, scores.collect(), &truth);
        let leader =
            best.take().filter(|best| best.loss <= now.loss * (1.0 + LEAST_GAIN)).unwrap_or(now);
        if features == max_features || features >= leader.features + PATIENCE + leader.features / 4
        {
            return leader;
        }
        best = Some(leader);
    }
}

pub(super) fn add_features(booster: &mut Booster<Search>, count: usize, on_feature: &dyn Fn()) {
    for _ in 0..count {
        on_feature();
        booster.add_feature();
    }
}

impl Stop {
    fn calibrated(features: usize, mut scores: Vec<f32>, truth: &[bool]) -> Self {
        let inputs = Mat::from_fn(scores.len(), 2, |row, column| [scores[row], 1.0][column]);
        let mut line = Col::from_iter([1.0, 0.0]);
        fit_logistic(inputs.as_ref(), truth, &vec![1.0; truth.len()], &mut line);
        // Where there is nothing to learn, held-out scores run against the truth. A fit to all the
        // rows would not, so the model falls back on the classes' shares.
        if line[0] < 0.0 {
            let positives = truth.iter().filter(|&&positive| positive).count() as f32;
            line = Col::from_iter([
                0.0,
                ((positives + 0.5) / (truth.len() as f32 - positives + 0.5)).ln(),
            ]);
        }
        let (slope, intercept) = (line[0], line[1]);
        scores.iter_mut().for_each(|score| *score = slope * *score + intercept);
        let loss = scores
            .iter()
            .zip(truth)
            .map(|(&score, &positive)| logistic_loss(score, positive))
            .sum();
        Self { features, scores, slope, intercept, loss }
    }
}
