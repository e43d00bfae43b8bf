//! A sliding layer of projections in floating point, with its gradients.

use super::multiply::{Scattered, multiply_add};
use crate::random::{Draw, Random};

/// Patches that go through a network together, as one thread's job.
pub const SHARD: usize = 24;

/// The width, height and channels of one patch's map.
pub type Map = [usize; 3];

/// What a layer reads at each place, and how many projections it makes of that.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Field {
    pub width: usize,
    pub height: usize,
    pub stride: usize,
    pub outputs: usize,
}

impl Field {
    pub fn result(&self, [width, height, _]: Map) -> Map {
        let places = |length: usize, read: usize| (length - read) / self.stride + 1;
        [places(width, self.width), places(height, self.height), self.outputs]
    }
}

/// A layer's weights, by input and then output, and its biases. Gradients have the same form.
#[derive(Clone)]
pub struct Parameters {
    pub weights: Vec<f32>,
    pub biases: Vec<f32>,
}

#[derive(Clone)]
pub struct Layer {
    pub field: Field,
    pub channels: usize,
    pub parameters: Parameters,
    /// The weights by output and then input, as [`Layer::transpose`] last left them.
    transposed: Vec<f32>,
    /// The offsets of each place in a shard's input, and of each input from its place.
    places: Vec<u32>,
    taps: Vec<u32>,
    /// The offsets of each place's outputs, of each input's weights, and of each output.
    output_rows: Vec<u32>,
    weight_rows: Vec<u32>,
    output_columns: Vec<u32>,
}

impl Layer {
    /// Random weights that multiply the inputs' mean square by `gain`.
    pub fn new(input: Map, field: Field, gain: f32, random: &mut Random) -> Self {
        let [width, height, channels] = input;
        let [across, down, outputs] = field.result(input);
        let row = width * channels;
        let inputs = field.width * field.height * channels;
        let deviation = (gain / inputs as f32).sqrt();
        let weights = (0..inputs * outputs).map(|_| random.normal(deviation)).collect();
        let mut layer = Self {
            field,
            channels,
            parameters: Parameters { weights, biases: vec![0.0; outputs] },
            transposed: vec![0.0; inputs * outputs],
            places: offsets(&[
                (SHARD, height * row),
                (down, field.stride * row),
                (across, field.stride * channels),
            ]),
            taps: offsets(&[(field.height, row), (field.width * channels, 1)]),
            output_rows: offsets(&[(SHARD * down * across, outputs)]),
            weight_rows: offsets(&[(inputs, outputs)]),
            output_columns: offsets(&[(outputs, 1)]),
        };
        layer.transpose();
        layer
    }

    pub fn inputs(&self) -> usize {
        self.taps.len()
    }

    /// Must follow every change of the weights, before the next [`Layer::pass_back`].
    pub fn transpose(&mut self) {
        let (inputs, outputs) = (self.inputs(), self.field.outputs);
        let weights = faer::MatRef::from_row_major_slice(&self.parameters.weights, inputs, outputs);
        faer::MatMut::from_column_major_slice_mut(&mut self.transposed, inputs, outputs)
            .copy_from(weights);
    }

    pub fn forward(&self, input: &[f32], output: &mut Vec<f32>) {
        output.clear();
        self.places.iter().for_each(|_| output.extend_from_slice(&self.parameters.biases));
        multiply_add(
            Scattered { values: output, rows: &self.output_rows, columns: &self.output_columns },
            Scattered { values: input, rows: &self.places, columns: &self.taps },
            &self.parameters.weights,
        );
    }

    /// Sets `gradient` from the loss's derivatives by this layer's outputs.
    pub fn differentiate(&self, input: &[f32], by_output: &[f32], gradient: &mut Parameters) {
        let Parameters { weights, biases } = gradient;
        weights.fill(0.0);
        biases.fill(0.0);
        for place in by_output.chunks_exact(biases.len()) {
            biases.iter_mut().zip(place).for_each(|(bias, slope)| *bias += slope);
        }
        multiply_add(
            Scattered { values: weights, rows: &self.weight_rows, columns: &self.output_columns },
            Scattered { values: input, rows: &self.taps, columns: &self.places },
            by_output,
        );
    }

    /// Adds the loss's derivatives by this layer's inputs to `by_input`.
    pub fn pass_back(&self, by_output: &[f32], by_input: &mut [f32]) {
        multiply_add(
            Scattered { values: by_input, rows: &self.places, columns: &self.taps },
            Scattered { values: by_output, rows: &self.output_rows, columns: &self.output_columns },
            &self.transposed,
        );
    }
}

/// Every offset in a block whose axes have these lengths and strides, the last running fastest.
fn offsets(axes: &[(usize, usize)]) -> Vec<u32> {
    axes.iter().fold(vec![0], |outer, &(length, stride)| {
        let along = |start: u32| (0..length).map(move |index| start + (index * stride) as u32);
        outer.into_iter().flat_map(along).collect()
    })
}
