//! The paper's baseline: discrete AdaBoost, whose weak learners vote for the class with the taller
//! histogram along one of 1,024 directions.

use std::f32::consts::PI;

use klboost_learn::boost::{Classes, Classifier, Curve, Feature, Grid, Linear};

use crate::{Points, binning};

const DIRECTIONS: u16 = 1024;
/// A vote is a step, so its curve has many knots for each bin.
const KNOTS_OF_VOTE: usize = 4096;

/// Returns the classifier after each of `features` rounds.
pub fn adaboost(points: &Points, features: usize) -> Vec<Classifier> {
    let direction = |index: u16| {
        let (sin, cos) = (PI * f32::from(index) / f32::from(DIRECTIONS)).sin_cos();
        let projection = Linear { weights: vec![cos, sin], offset: 0.0 };
        (points.along(&projection), projection)
    };
    let directions: Vec<_> = (0..DIRECTIONS).map(direction).collect();
    let mut weights = vec![1.0; points.places.len()];
    let mut classifier = Classifier { features: Vec::new(), bias: 0.0 };
    let round = |_| {
        let classes = Classes { positive: &points.positive, weights: &weights, binning: binning() };
        let learners = directions
            .iter()
            .map(|(values, projection)| (Learner::new(values, &classes), projection));
        let (best, projection) =
            learners.min_by(|a, b| a.0.error.total_cmp(&b.0.error)).expect("there are directions");
        let say = ((1.0 - best.error) / best.error.max(1e-9)).ln() / 2.0;
        for (weight, &wrong) in weights.iter_mut().zip(&best.wrong) {
            *weight *= if wrong { say } else { -say }.exp();
        }
        classifier.features.push(Feature {
            projection: projection.clone(),
            curve: best.vote(say),
            divergence: 0.0,
        });
        classifier.clone()
    };
    (0..features).map(round).collect()
}

struct Learner {
    /// The positives' weight less the negatives'.
    lead: Curve,
    wrong: Vec<bool>,
    error: f32,
}

impl Learner {
    fn new(values: &[f32], classes: &Classes) -> Self {
        let (histograms, [negatives, positives]) = (classes.histograms(values), classes.totals());
        let mut lead = histograms.of_class(true).scaled(positives);
        let against = histograms.of_class(false).scaled(negatives).heights;
        lead.heights.iter_mut().zip(against).for_each(|(own, other)| *own -= other);
        let labelled = values.iter().zip(classes.positive);
        let wrong: Vec<bool> =
            labelled.map(|(&value, &class)| (lead.at(value) > 0.0) != class).collect();
        let missed: f32 = wrong
            .iter()
            .zip(classes.weights)
            .map(|(&wrong, weight)| f32::from(wrong) * weight)
            .sum();
        Self { lead, wrong, error: missed / (negatives + positives) }
    }

    fn vote(&self, say: f32) -> Curve {
        let (low, high) = self.lead.grid.ends();
        let grid = Grid::new(low, high, KNOTS_OF_VOTE);
        let heights = (0..KNOTS_OF_VOTE).map(|knot| say.copysign(self.lead.at(grid.place(knot))));
        Curve { grid, heights: heights.collect() }
    }
}
