//! One stage of a cascade: features are added until it lets few enough negatives through, at the
//! threshold that keeps nearly all positives (section 4.2).

use klboost::{
    Model,
    cascade::{Calibration, Cascade, Layer, Merging, Scanner, Stage, Step, View},
};

use super::{Patches, adaboost::AdaBoost, kl_stage};
use crate::detector::shape::quantile;

/// How a stage's features are found and combined.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Learner {
    /// Liu and Shum's: KL Analysis, histograms of 300 bins, and equations 6 to 9.
    KlBoost,
    /// Viola and Jones's: AdaBoost on stumps of Haar features.
    AdaBoost,
}

/// When a stage is finished.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Goal {
    /// The share of the positives that its threshold keeps.
    pub kept: f32,
    /// It ends when less than this share of the negatives passes,
    pub false_alarms: f32,
    /// or with this many features, from 1 to 512.
    pub features: usize,
}

impl Goal {
    /// The KLBoosting paper's.
    pub const OF_PAPER: Self = Self { kept: 0.9999, false_alarms: 0.35, features: 30 };

    /// A classifier of exactly this many features.
    pub fn features(features: usize) -> Self {
        Self { false_alarms: 0.0, features, ..Self::OF_PAPER }
    }

    fn threshold(&self, of_positives: &[f32]) -> f32 {
        quantile(of_positives.to_vec(), 1.0 - self.kept)
    }
}

/// A classifier that grows by a feature at a time.
pub(super) trait Growing {
    /// Adds a feature, and returns each sample's score.
    fn grow(&mut self) -> &[f32];

    fn draft(&self) -> Draft;
}

/// A stage's features as the scanner reads them, with their tables still in floating point.
#[derive(Default)]
pub(super) struct Draft {
    pub weights: Vec<i8>,
    pub scales: Vec<f32>,
    pub stage: Stage,
    pub tables: Vec<f32>,
}

impl Draft {
    fn into_step(self, view: View, gain: f32) -> Step {
        let (Self { weights, scales, stage, tables }, View { width, height, .. }) = (self, view);
        let biases = vec![0; scales.len()];
        Step {
            view,
            channels: Vec::new(),
            features: Layer { width, height, stride: 1, channels: 1, weights, biases, scales },
            tables: tables.iter().map(|e| (e * gain / Step::SCORE_UNIT).round() as i16).collect(),
            regression: None,
            threshold: f32::NEG_INFINITY,
            second_look: None,
            max_overlap: 1.0,
            stage: Some(stage),
        }
    }
}

/// Learns one classifier, on the current `rayon` pool.
///
/// # Panics
/// If the positives and the negatives differ in size.
pub fn learn_stage(
    learner: Learner,
    positives: &Patches,
    negatives: &Patches,
    goal: Goal,
    seed: u64,
) -> Step {
    learn_while(learner, [positives, negatives], goal, seed, || true)
}

/// As [`learn_stage`], but also ends when `go_on`, which is asked after each feature, says no.
pub(super) fn learn_while(
    learner: Learner,
    [positives, negatives]: [&Patches; 2],
    goal: Goal,
    seed: u64,
    mut go_on: impl FnMut() -> bool,
) -> Step {
    assert_eq!(positives.size(), negatives.size(), "patches must be of one size");
    let samples = [positives.standardised(), negatives.standardised()].concat();
    let positive = [vec![true; positives.count()], vec![false; negatives.count()]].concat();
    let view = positives.view();
    let mut classifier: Box<dyn Growing> = match learner {
        Learner::KlBoost => Box::new(kl_stage::booster(&samples, &positive, &view, seed)),
        Learner::AdaBoost => Box::new(AdaBoost::new(&samples, &positive, &view, seed)),
    };

    let mut scores = Vec::new();
    for _ in 0..goal.features.clamp(1, 512) {
        scores = classifier.grow().to_vec();
        let (of_positives, of_negatives) = scores.split_at(positives.count());
        let threshold = goal.threshold(of_positives);
        let passed = of_negatives.iter().filter(|&&score| score >= threshold).count();
        if !go_on() || (passed as f32) < goal.false_alarms * of_negatives.len() as f32 {
            break;
        }
    }
    // Scores of unit variance suit the tables' integers, whatever the learner.
    let (gain, _) = crate::boost::standardise(&mut scores);
    let mut step = classifier.draft().into_step(view, gain.min(8.0));
    step.threshold = goal.threshold(&score(&step, positives));
    step
}

/// Each patch's score by one stage, from the scanner and the integer weights that detect.
///
/// # Panics
/// If the step is not a valid stage for patches of this size.
pub fn score(stage: &Step, patches: &Patches) -> Vec<f32> {
    assert_eq!(patches.size(), (stage.view.width, stage.view.height), "patches must fit the stage");
    let alone = Cascade {
        class: String::new(),
        landmark_names: Vec::new(),
        aspect: 1.0,
        min_size: stage.view.object_size,
        sizes_per_octave: 1.0,
        steps: vec![Step { threshold: f32::NEG_INFINITY, ..stage.clone() }],
        merging: Merging::Strongest,
        calibration: Calibration { slope: 1.0, offset: 0.0 },
        min_score: 0.0,
        provenance: Vec::new(),
        clips_boxes: false,
    };
    let scanner = Scanner::new(Model::new(alone).expect("the stage must be valid"));
    scanner.score_cuts(patches.pixels()).into_iter().flatten().collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::{Draw, Seed};

    /// Noise of any brightness and contrast, with a dark cross in it or without.
    fn patches(count: usize, depth: f32, seed: u64) -> Patches {
        let (mut random, mut pixels) = (Seed(seed).stream(), Vec::new());
        for _ in 0..count {
            let (brightness, contrast) = (random.between(90.0, 190.0), random.between(6.0, 18.0));
            let cross = |at: usize| depth * f32::from(at % 7 == 2 || at / 7 == 3);
            let pixel = |at| (brightness + contrast * (random.normal(1.0) - cross(at))) as u8;
            pixels.extend((0..42).map(pixel));
        }
        Patches::new(7, 6, pixels).unwrap()
    }

    #[test]
    fn the_integer_stages_meet_their_goal_on_unseen_patches() {
        for (learner, features) in [(Learner::KlBoost, 2), (Learner::AdaBoost, 30)] {
            let goal = Goal { kept: 0.99, ..Goal::features(features) };
            let stage =
                learn_stage(learner, &patches(1500, 1.6, 1), &patches(1500, 0.0, 2), goal, 0);
            let passed = |patches: Patches| {
                score(&stage, &patches).iter().filter(|&&score| score >= stage.threshold).count()
            };
            assert!(passed(patches(1500, 1.6, 1)) >= 1485, "{learner:?}");
            let (found, false_alarms) =
                (passed(patches(500, 1.6, 3)), passed(patches(500, 0.0, 4)));
            assert!(found > 470 && false_alarms < 50, "{learner:?}: {found}, {false_alarms}");
        }
    }

    #[test]
    fn flat_patches_give_a_valid_stage_that_keeps_everything() {
        let flat = Patches::new(4, 5, vec![200; 60]).unwrap();
        for learner in [Learner::KlBoost, Learner::AdaBoost] {
            let stage = learn_stage(learner, &flat, &flat, Goal::features(2), 0);
            assert_eq!(score(&stage, &flat), [stage.threshold; 3]);
        }
    }
}
