//! The two problems in the plane of the KLBoosting paper's section 2.6, and its two learners.
//!
//! The paper shows its points only in pictures, so their numbers and shapes are chosen here.

mod adaboost;
mod problems;

pub use adaboost::adaboost;
use klboost_learn::boost::{Binning, Booster, Classifier, Rules, Samples, Stochastic};
pub use problems::Points;

/// The histograms of both learners.
pub fn binning() -> Binning {
    Binning::spanning(64, 2)
}

/// KLBoosting by stochastic ascent. Returns the classifier after each of `features` rounds.
pub fn klboost(points: &Points, rules: Rules, features: usize, seed: u64) -> Vec<Classifier> {
    let samples = Samples::new(points.places.as_flattened(), &points.positive)
        .expect("both classes are drawn");
    let mut booster = Booster::with(Stochastic::new(&samples, 200, seed), &points.positive, rules);
    let round = |_| {
        booster.add_feature();
        booster.classifier()
    };
    (0..features).map(round).collect()
}
