//! From floating point to the integers that ship.

use klboost::cascade::{self, Step, View};

use super::{Network, Pass, layer::Layer, loss::REGRESSION_GAIN};
use crate::boost::Table;

/// Entries in a feature's integer table.
const BINS: usize = 128;
/// The greatest integer in a channel.
const CEILING: f32 = 127.0;

/// `integer = gain * value + zero`.
#[derive(Clone, Copy)]
struct Code {
    gain: f32,
    zero: f32,
}

impl Network {
    /// The step in integers, keeping every window. Each channel's range is what it took in `passes`.
    pub fn quantise(&self, passes: &[Pass]) -> Step {
        let mut inputs = vec![Code { gain: View::UNIT_CONTRAST, zero: View::MID_GREY }];
        let mut channels = Vec::new();
        for (depth, layer) in self.layers[..self.layers.len() - 1].iter().enumerate() {
            let outputs = channel_codes(passes, depth + 1, layer.field.outputs);
            channels.push(quantise(layer, &inputs, 0, &outputs));
            inputs = outputs;
        }
        let (features, outputs) = (self.tables.len(), self.architecture.regression_outputs);
        let bin = Code { gain: BINS as f32 / (2.0 * Table::REACH), zero: (BINS / 2) as f32 };
        let output = Code { gain: (REGRESSION_GAIN * Step::REGRESSION_UNIT).recip(), zero: 0.0 };
        let entries = |&table: &Table| {
            let value = move |index: usize| table.at((index as f32 - bin.zero) / bin.gain);
            (0..BINS).map(move |index| (value(index) / Step::SCORE_UNIT).round() as i16)
        };
        Step {
            view: self.architecture.view,
            channels,
            features: quantise(self.head(), &inputs, 0, &vec![bin; features]),
            tables: self.tables.iter().flat_map(entries).collect(),
            regression: Some(quantise(self.head(), &inputs, features, &vec![output; outputs])),
            second_look: None,
            threshold: f32::NEG_INFINITY,
            max_overlap: 1.0,
            stage: None,
        }
    }
}

/// Gives each channel all 7 bits for the values that it takes.
fn channel_codes(passes: &[Pass], depth: usize, channels: usize) -> Vec<Code> {
    let mut peaks = vec![0f32; channels];
    for cell in passes.iter().flat_map(|pass| pass.maps[depth].chunks_exact(channels)) {
        peaks.iter_mut().zip(cell).for_each(|(peak, &value)| *peak = peak.max(value));
    }
    // A channel that was nearly silent in these passes may yet speak.
    let least = (0.1 * peaks.iter().sum::<f32>() / channels as f32).max(1e-6);
    peaks.iter().map(|peak| Code { gain: CEILING / peak.max(least), zero: 0.0 }).collect()
}

/// The layer's outputs from `first` on, one for each of `outputs`.
fn quantise(layer: &Layer, inputs: &[Code], first: usize, outputs: &[Code]) -> cascade::Layer {
    let (field, channels) = (layer.field, layer.channels);
    let (width, height, stride) = (field.width, field.height, field.stride);
    let mut result = cascade::Layer { width, height, stride, channels, ..Default::default() };
    for (index, output) in (first..).zip(outputs) {
        let column = layer.parameters.weights[index..].iter().step_by(field.outputs);
        let weights: Vec<f32> =
            column.zip(inputs.iter().cycle()).map(|(w, input)| w / input.gain).collect();
        let bias = layer.parameters.biases[index] + (output.zero + 0.5) / output.gain;
        let (integers, gain) = round(&weights, 0.25 * cascade::Layer::MAX_BIAS as f32 / bias.abs());
        let at_zero =
            integers.iter().zip(inputs.iter().cycle()).map(|(&w, input)| f32::from(w) * input.zero);
        result.biases.push((bias * gain - at_zero.sum::<f32>()).round() as i32);
        result.scales.push((output.gain / gain).min(cascade::Layer::MAX_SCALE));
        result.weights.extend(integers);
    }
    result
}

/// The weights times the greatest gain, up to `max_gain`, at which they keep the format's limits.
fn round(weights: &[f32], max_gain: f32) -> (Vec<i8>, f32) {
    let largest = weights.iter().fold(1e-12, |largest: f32, weight| largest.max(weight.abs()));
    let mut gain = max_gain.min(f32::from(i8::MAX) / largest);
    loop {
        let integers: Vec<i8> =
            weights.iter().map(|weight| (weight * gain).round() as i8).collect();
        if cascade::Layer::runs_fit(&integers) {
            return (integers, gain);
        }
        gain *= 0.95;
    }
}
