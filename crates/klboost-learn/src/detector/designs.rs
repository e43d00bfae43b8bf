//! The cascades that the trainer builds: their layers, and how long each step learns.

use klboost::cascade::{Lighting, View};

use super::shape::Shape;
use crate::network::{Architecture, Field};

/// A square layer of channels: the cells that it reads each way, its stride and its outputs.
#[derive(Clone, Copy)]
struct Sliding(usize, usize, usize);

/// A step, for objects of any shape.
#[derive(Clone, Copy)]
pub struct Design {
    pub name: &'static str,
    /// The object covers the area of a square of this many pixels a side.
    side: f32,
    /// The pixels seen beyond the object, both sides together.
    margin: f32,
    lighting: Lighting,
    sliding: &'static [Sliding],
    /// The outputs of a last layer of channels that reads the whole window.
    whole: Option<usize>,
    features: usize,
    /// Patches to learn from, over all rounds of mining.
    pub samples: usize,
    pub rounds: usize,
    /// The most background that one round searches.
    pub megapixels: f32,
    /// The last step lets all through.
    pub survivors: Option<Survivors>,
    pub max_overlap: f32,
}

/// The background windows that a step lets through in a megapixel.
#[derive(Clone, Copy)]
pub struct Survivors {
    /// For the next step to learn from.
    pub in_training: f32,
    pub in_use: f32,
}

const SIEVE: Design = Design {
    name: "sieve",
    side: 13.6,
    margin: 4.0,
    lighting: Lighting::Local,
    sliding: &[Sliding(4, 2, 16), Sliding(2, 2, 16), Sliding(2, 1, 32), Sliding(2, 1, 16)],
    whole: None,
    features: 16,
    samples: 12_000_000,
    rounds: 10,
    megapixels: 400.0,
    survivors: Some(Survivors { in_training: 1000.0, in_use: 300.0 }),
    max_overlap: 0.5,
};

const FILTER: Design = Design {
    name: "filter",
    side: 18.0,
    margin: 7.0,
    lighting: Lighting::Window,
    sliding: &[Sliding(4, 2, 16), Sliding(3, 2, 32), Sliding(3, 1, 32)],
    whole: Some(64),
    features: 16,
    samples: 12_000_000,
    rounds: 12,
    megapixels: 700.0,
    survivors: Some(Survivors { in_training: 62.5, in_use: 25.0 }),
    max_overlap: 0.45,
};

const VERIFIER: Design = Design {
    name: "verifier",
    side: 30.0,
    margin: 12.0,
    lighting: Lighting::Window,
    sliding: &[Sliding(4, 2, 16), Sliding(3, 2, 32), Sliding(3, 1, 48), Sliding(3, 2, 96)],
    whole: Some(128),
    features: 32,
    samples: 10_000_000,
    rounds: 16,
    megapixels: 1400.0,
    survivors: None,
    max_overlap: 0.5,
};

/// For thousands of examples.
pub fn large() -> Vec<Design> {
    vec![SIEVE, FILTER, VERIFIER]
}

/// For dozens or hundreds: fewer weights, and less time in which to learn the examples by heart.
pub fn small() -> Vec<Design> {
    let survivors = Some(Survivors { in_training: 3000.0, in_use: 1200.0 });
    let sieve = Design { samples: 500_000, rounds: 5, megapixels: 20.0, survivors, ..SIEVE };
    let (name, side, survivors) = (VERIFIER.name, 26.0, None);
    let verifier =
        Design { name, side, survivors, samples: 850_000, rounds: 8, megapixels: 50.0, ..FILTER };
    vec![sieve, verifier]
}

/// For a time limit of seconds: what learns soonest.
pub fn hasty() -> Vec<Design> {
    let (sieve, verifier) = (small()[0], small()[1]);
    let sieve = Design { samples: 300_000, rounds: 3, megapixels: 8.0, ..sieve };
    vec![sieve, Design { side: 22.0, samples: 500_000, rounds: 5, megapixels: 16.0, ..verifier }]
}

impl Design {
    /// The same step, trained `effort` times as long.
    pub fn with_effort(&self, effort: f32) -> Self {
        let samples = (self.samples as f32 * effort) as usize;
        Self { samples, megapixels: self.megapixels * effort, ..*self }
    }

    /// The most negatives that one round adds: about one for every two that it will draw.
    pub fn quota(&self) -> usize {
        self.samples / self.rounds / 5
    }

    /// The layers and the patch for objects of this shape.
    pub fn fit(&self, shape: &Shape, regression_outputs: usize) -> Architecture {
        // Boxes whose shape varies need a wider view. Half of that is paid for in sharpness.
        let (aspect, room) = (shape.aspect, shape.room());
        let object_size = (self.side / (aspect * room).sqrt()).round();
        let patch_for = |cells: usize| {
            let widen = |cells, &Sliding(side, stride, _): &Sliding| (cells - 1) * stride + side;
            self.sliding.iter().rev().fold(cells, widen)
        };
        // The fewest cells whose patch is, to within half a step, as long as wanted.
        let cells_for = |object: f32, least: usize| {
            let enough = |&cells: &usize| {
                let halfway = (patch_for(cells) + patch_for(cells + 1)) as f32 / 2.0;
                patch_for(cells) >= least && halfway >= object * room + self.margin
            };
            (1..).find(enough).expect("patches grow without bound")
        };
        let (across, down) = (cells_for(object_size, 16), cells_for(object_size * aspect, 8));
        let sliding = |&Sliding(side, stride, outputs): &Sliding| Field {
            width: side,
            height: side,
            stride,
            outputs,
        };
        let whole =
            self.whole.map(|outputs| Field { width: across, height: down, stride: 1, outputs });
        Architecture {
            view: View {
                width: patch_for(across),
                height: patch_for(down),
                object_size,
                lighting: self.lighting,
            },
            channels: self.sliding.iter().map(sliding).chain(whole).collect(),
            features: self.features,
            regression_outputs,
        }
    }
}
