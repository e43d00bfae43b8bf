//! What a model is made of, for those who train or inspect one.
//!
//! A [`Step`] classifies a window by equation 2 of *Kullback-Leibler Boosting* (Liu and Shum):
//!
//! ```text
//! score(x) = sum over features of table[bin(projection . channels(x))]
//! ```
//!
//! A table holds the logarithm of the ratio of the two classes' histograms, times the feature's
//! coefficient. The channels are stacked, rectified local projections of the pixels. The
//! paper's own detector has no channels: its steps are [`Stage`]s.

mod check;
mod stage;
mod view;

use serde::{Deserialize, Serialize};
pub use stage::{Rectangle, Stage};
pub use view::{Lighting, View};

pub use crate::{
    geometry::Pose,
    pyramid::Pyramid,
    scan::{Candidate, Scanner},
};

/// A whole detector.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cascade {
    /// What it finds.
    pub class: String,
    /// The landmarks that the last step places.
    pub landmark_names: Vec<String>,
    /// The usual height of a box over its width.
    pub aspect: f32,
    /// The smallest size searched by default.
    pub min_size: f32,
    /// How many sizes the first step tries for each doubling.
    pub sizes_per_octave: f32,
    /// The first step sees every window; each later one sees what the one before kept.
    pub steps: Vec<Step>,
    /// How the windows on one object become one detection.
    pub merging: Merging,
    /// Turns the last step's score into a probability.
    pub calibration: Calibration,
    /// The least probability reported by default.
    pub min_score: f32,
    /// How the model was made, as names and values.
    pub provenance: Vec<(String, String)>,
    /// Whether boxes end at the image's border, as those of the labels did.
    pub clips_boxes: bool,
}

/// How the windows on one object become one detection.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Merging {
    /// The strongest stands for all.
    Strongest,
    /// Viola and Jones's: their places and sizes are averaged.
    Mean {
        /// Times the logarithm of their number, this is added to the strongest's score.
        agreement: f32,
    },
}

/// Platt's scaling: the log-odds of an object are `slope * score + offset`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Calibration {
    /// Positive, so that probabilities keep the scores' order.
    pub slope: f32,
    /// The log-odds at a score of zero.
    pub offset: f32,
}

impl Calibration {
    /// The probability that a detection with this score is an object.
    pub fn probability(&self, score: f32) -> f64 {
        1.0 / (1.0 + libm::exp(-f64::from(self.slope * score + self.offset)))
    }
}

/// One classifier of a cascade, with the regression that aligns what it keeps.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Step {
    /// How a window becomes a patch.
    pub view: View,
    /// Applied in turn to the patch, each rectified to 0..=127.
    pub channels: Vec<Layer>,
    /// One projection of the last channels for each feature. Its value is the feature's bin.
    pub features: Layer,
    /// The features' tables, one after the other, in units of [`Step::SCORE_UNIT`]. A bin beyond
    /// either end of a table counts as that end.
    pub tables: Vec<i16>,
    /// Projections of the last channels, in units of [`Step::REGRESSION_UNIT`], that give the
    /// object in the window's frame: x, y, the logarithm of its size, its angle, its
    /// [stretch](Candidate::stretch), and x and y of each landmark, if any.
    pub regression: Option<Layer>,
    /// Windows that score less are dropped.
    pub threshold: f32,
    /// A window that scores at least this is looked at again, where the regression has put it, and
    /// gets the mean of the two scores.
    pub second_look: Option<f32>,
    /// Of two kept windows with a greater intersection over union, the weaker is dropped.
    pub max_overlap: f32,
    /// Present if, and only if, the lighting is [`Lighting::Contrast`].
    pub stage: Option<Stage>,
}

impl Step {
    /// The score that 1 in a table stands for.
    pub const SCORE_UNIT: f32 = 1.0 / 1024.0;
    /// The value that a regression output of 1 stands for.
    pub const REGRESSION_UNIT: f32 = 1.0 / 4096.0;
    /// The regression's outputs before the landmarks.
    pub const POSE_OUTPUTS: usize = 5;

    /// The length of each table.
    pub fn bins(&self) -> usize {
        self.tables.len() / self.features.outputs()
    }

    /// The pixels between neighbouring windows when the step scans a whole image.
    pub fn stride(&self) -> usize {
        self.channels.iter().map(|layer| layer.stride).product::<usize>() * self.features.stride
    }
}

/// Projections that slide over a map of channels:
/// `output = trunc((weights . inputs + bias) * scale)`.
///
/// A layer reads either 4 x 4 pixels, or rows whose `width * channels` is a multiple of 16.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Layer {
    /// Cells read across.
    pub width: usize,
    /// Cells read down.
    pub height: usize,
    /// Cells from one place to the next.
    pub stride: usize,
    /// Channels in each cell read.
    pub channels: usize,
    /// By output, row, column and channel.
    pub weights: Vec<i8>,
    /// One for each output.
    pub biases: Vec<i32>,
    /// One for each output.
    pub scales: Vec<f32>,
}

impl Layer {
    /// In each run of 16 weights, the positive ones sum to at most this, and the negative ones to
    /// at least minus this. With inputs up to 127, a run's products then fit 16 bits.
    pub const MAX_RUN_SUM: i32 = 258;
    /// The largest bias, of either sign.
    pub const MAX_BIAS: i32 = 1 << 24;
    /// The largest scale. With the other limits it keeps outputs within 32 bits.
    pub const MAX_SCALE: f32 = 16.0;

    /// Whether these weights keep to [`Layer::MAX_RUN_SUM`].
    pub fn runs_fit(weights: &[i8]) -> bool {
        weights.as_chunks::<16>().0.iter().all(|run| {
            let part = |sign: i16| run.iter().map(|&w| (sign * i16::from(w)).max(0)).sum::<i16>();
            i32::from(part(1).max(part(-1))) <= Self::MAX_RUN_SUM
        })
    }

    /// The weights of one output.
    pub fn inputs(&self) -> usize {
        self.width * self.height * self.channels
    }

    /// The number of projections.
    pub fn outputs(&self) -> usize {
        self.biases.len()
    }
}
