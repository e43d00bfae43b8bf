//! What a patch should give, and what missing it costs.

use crate::boost::sigmoid;

/// Regression outputs are learnt this many times larger, which gives them about unit variance.
pub const REGRESSION_GAIN: f32 = 8.0;
/// Huber's loss is quadratic up to this error, after the gain, and linear beyond.
const KNEE: f32 = 0.15;
/// The share of labels taken to be wrong. It stops easy samples from pushing scores ever higher.
const DOUBT: f32 = 0.001;

#[derive(Clone, Debug, Default)]
pub struct Target {
    pub positive: bool,
    /// The value and the weight of each regression output. A negative has none.
    pub outputs: Vec<(f32, f32)>,
}

impl Target {
    /// The logistic loss, and its derivative by the score.
    pub fn classification(&self, score: f32) -> (f32, f32) {
        let wanted = if self.positive { 1.0 - DOUBT } else { DOUBT };
        let loss = score.max(0.0) + (-score.abs()).exp().ln_1p() - wanted * score;
        (loss, sigmoid(score) - wanted)
    }

    /// Returns Huber's loss, and writes its derivatives by the outputs.
    pub fn regression(&self, outputs: &[f32], slopes: &mut [f32]) -> f32 {
        let mut loss = 0.0;
        for ((&(wanted, weight), output), slope) in self.outputs.iter().zip(outputs).zip(slopes) {
            let error = output - wanted * REGRESSION_GAIN;
            let pull = (error / KNEE).clamp(-1.0, 1.0);
            loss += weight * pull * (error - pull * KNEE / 2.0);
            *slope = weight * pull;
        }
        loss
    }
}
