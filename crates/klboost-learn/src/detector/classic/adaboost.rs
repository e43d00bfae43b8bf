//! A stage of Viola and Jones's cascade: discrete AdaBoost on stumps of Haar features.
//!
//! ```text
//! vote    = log((1 - error) / error) / 2      of the stump with the least weighted error
//! weight *= exp(-vote * class * stump)        class and stump are +1 or -1
//! ```
//!
//! Trying every feature on every sample would take seconds a round. A random part of the features
//! is tried on a draw of the samples, and only the best of those on all.

use fearless_simd::{Level, dispatch};
use klboost::cascade::{Layer, View};
use rand::seq::IndexedRandom;
use rayon::prelude::*;

use super::{
    haar::{Haar, integral},
    planes::{Bins, Planes, Response, draw_by_weight},
    stage::{Draft, Growing},
};
use crate::random::{Random, Seed};

const FEATURES_TRIED: usize = 8000;
const SAMPLES_DRAWN: usize = 1024;
const FINALISTS: usize = 64;
/// A feature of one standard deviation, on a patch of unit contrast, gives the scanner this output.
const RESOLUTION: f32 = 16.0;

#[derive(Clone, Copy)]
struct Stump {
    haar: Haar,
    threshold: f32,
    /// One over the standard deviation of the feature.
    gain: f32,
    /// The weight that it gets right less the weight that it gets wrong, if it says yes above the
    /// threshold. When that is negative, it says yes below.
    edge: f32,
}

impl Stump {
    /// What it adds to the score above its threshold, and takes away below.
    fn vote(&self) -> f32 {
        self.edge.clamp(-0.999, 0.999).atanh()
    }
}

pub struct AdaBoost {
    width: usize,
    features: Vec<Haar>,
    integrals: Vec<f32>,
    planes: Planes,
    /// Their sizes add up to 1, and those of the negatives are negative.
    weights: Vec<f32>,
    scores: Vec<f32>,
    stumps: Vec<Stump>,
    random: Random,
}

impl AdaBoost {
    /// Each class starts with half of the weight.
    pub fn new(samples: &[f32], positive: &[bool], view: &View, seed: u64) -> Self {
        let (View { width, height, .. }, count) = (*view, positive.len());
        let patches = samples.chunks_exact(width * height);
        let integrals: Vec<f32> = patches.flat_map(|patch| integral(patch, width)).collect();
        let positives = positive.iter().filter(|&&positive| positive).count() as f32;
        let weight = |&class: &bool| 0.5 / if class { positives } else { positives - count as f32 };
        Self {
            width,
            features: Haar::all(width as u8, height as u8),
            planes: Planes::of(&integrals, integrals.len() / count, &Vec::from_iter(0..count)),
            integrals,
            weights: positive.iter().map(weight).collect(),
            scores: vec![0.0; count],
            stumps: Vec::new(),
            random: Seed(seed).stream(),
        }
    }

    fn best_stump(&mut self) -> Stump {
        let sizes = self.weights.iter().map(|weight| weight.abs()).enumerate();
        let rows = draw_by_weight(sizes, SAMPLES_DRAWN, &mut self.random);
        let planes = Planes::of(&self.integrals, self.integrals.len() / self.scores.len(), &rows);
        let signs: Vec<f32> = rows.iter().map(|&row| self.weights[row].signum()).collect();
        let tried: Vec<Haar> =
            self.features.sample(&mut self.random, FEATURES_TRIED).copied().collect();
        let finalists = self.best_of(&tried, &planes, &signs);
        let finalists: Vec<_> = finalists.iter().take(FINALISTS).map(|stump| stump.haar).collect();
        self.best_of(&finalists, &self.planes, &self.weights)[0]
    }

    /// Each feature's best stump, the best first.
    fn best_of(&self, features: &[Haar], planes: &Planes, weights: &[f32]) -> Vec<Stump> {
        let fit = |&haar: &Haar| {
            let response = planes.respond(&haar.corners(self.width));
            dispatch!(Level::new(), _ => fit_stump(haar, &response, weights))
        };
        let mut stumps: Vec<_> = features.par_iter().map(fit).collect();
        stumps.sort_by(|a, b| b.edge.abs().total_cmp(&a.edge.abs()));
        stumps
    }
}

#[inline(always)]
fn fit_stump(haar: Haar, Response { values, mean, gain }: &Response, weights: &[f32]) -> Stump {
    const BINS: usize = 128;
    let mut totals = [0.0; BINS];
    let bins = Bins::<BINS>::of(values.iter().map(|value| (value - mean) * gain));
    for (&bin, weight) in bins.iter().zip(weights) {
        totals[usize::from(bin) % BINS] += weight;
    }
    let (mut edge, mut best) = (totals.iter().sum::<f32>(), (0.0f32, BINS / 2));
    for bin in 1..BINS {
        edge -= 2.0 * totals[bin - 1];
        if edge.abs() > best.0.abs() {
            best = (edge, bin);
        }
    }
    Stump { haar, threshold: mean + Bins::<BINS>::start(best.1) / gain, gain: *gain, edge: best.0 }
}

impl Growing for AdaBoost {
    fn grow(&mut self) -> &[f32] {
        let stump = self.best_stump();
        let values = self.planes.respond(&stump.haar.corners(self.width)).values;
        let vote = stump.vote();
        for ((score, weight), value) in self.scores.iter_mut().zip(&mut self.weights).zip(values) {
            let vote = if value >= stump.threshold { vote } else { -vote };
            *score += vote;
            *weight *= (-vote * weight.signum()).exp();
        }
        let total: f32 = self.weights.iter().map(|weight| weight.abs()).sum();
        self.weights.iter_mut().for_each(|weight| *weight /= total);
        self.stumps.push(stump);
        &self.scores
    }

    fn draft(&self) -> Draft {
        let mut draft = Draft::default();
        for (index, stump) in self.stumps.iter().enumerate() {
            // The scanner halves the pixels. The second of the two bins starts at the threshold.
            let scale = (2.0 * RESOLUTION * stump.gain).min(Layer::MAX_SCALE);
            draft.scales.push(scale);
            draft.stage.offsets.push(1.0 - stump.threshold * scale / 2.0);
            draft.stage.rectangles.extend(stump.haar.rectangles(index));
            draft.tables.extend([-stump.vote(), stump.vote()]);
        }
        draft
    }
}
