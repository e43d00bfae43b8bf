//! Gradient steps. Channel weights move by their momentum with its singular values evened out
//! (Jordan et al.'s Muon); the head, the biases and the tables move by Adam.

use faer::{Mat, MatMut, MatRef};
use rayon::prelude::*;

use super::{Gradient, Network};
use crate::boost::Table;

const CHANNEL_STEP: f32 = 0.015;
const CHANNEL_DECAY: f32 = 0.04;
const ADAM_STEP: f32 = 0.002;
const TABLE_STEP: f32 = 0.004;
/// How far a step pulls each knot towards its neighbours. Ragged tables give noisy gradients.
const TABLE_SMOOTHING: f32 = 0.004;
const MOMENTUM: f32 = 0.9;
const SQUARE_MOMENTUM: f32 = 0.99;

/// Running means of a gradient and of its square.
#[derive(Clone, Default)]
struct Moments {
    mean: Vec<f32>,
    square: Vec<f32>,
    steps: i32,
}

pub struct Optimiser {
    /// For each layer's weights and biases.
    layers: Vec<[Moments; 2]>,
    tables: Vec<Moments>,
}

impl Optimiser {
    pub fn new(network: &Network) -> Self {
        Self {
            layers: vec![Default::default(); network.layers.len()],
            tables: vec![Moments::default(); network.tables.len()],
        }
    }

    /// One step down the sum of the gradients, at `rate` times the full step.
    pub fn step(&mut self, network: &mut Network, gradients: &[&Gradient], rate: f32) {
        let head = network.layers.len() - 1;
        let layers = network.layers.par_iter_mut().zip(&mut self.layers).enumerate();
        layers.for_each(|(depth, (layer, [of_weights, of_biases]))| {
            let weights = sum(gradients.iter().map(|gradient| &gradient.layers[depth].weights[..]));
            let biases = sum(gradients.iter().map(|gradient| &gradient.layers[depth].biases[..]));
            if depth == head {
                of_weights.adam(&mut layer.parameters.weights, &weights, rate * ADAM_STEP);
            } else {
                of_weights.muon(
                    &mut layer.parameters.weights,
                    weights,
                    biases.len(),
                    rate * CHANNEL_STEP,
                );
            }
            of_biases.adam(&mut layer.parameters.biases, &biases, rate * ADAM_STEP);
            layer.transpose();
        });
        for (index, (Table(knots), moments)) in
            network.tables.iter_mut().zip(&mut self.tables).enumerate()
        {
            let gradient = sum(gradients.iter().map(|gradient| &gradient.tables[index].0[..]));
            moments.adam(knots, &gradient, rate * TABLE_STEP);
            let before = *knots;
            for (knot, around) in knots[1..].iter_mut().zip(before.windows(3)) {
                *knot += rate * TABLE_SMOOTHING * (around[0] - 2.0 * around[1] + around[2]);
            }
        }
    }
}

fn sum<'a>(mut parts: impl Iterator<Item = &'a [f32]>) -> Vec<f32> {
    let mut total = parts.next().unwrap_or_default().to_vec();
    parts.for_each(|part| total.iter_mut().zip(part).for_each(|(total, value)| *total += value));
    total
}

/// Keeps the moments of a unit that gets no gradient from decaying into slow, subnormal numbers.
const TRICKLE: f32 = 1e-12;

impl Moments {
    fn adam(&mut self, values: &mut [f32], gradient: &[f32], step: f32) {
        self.mean.resize(values.len(), 0.0);
        self.square.resize(values.len(), 0.0);
        self.steps += 1;
        let unbias =
            (1.0 - SQUARE_MOMENTUM.powi(self.steps)).sqrt() / (1.0 - MOMENTUM.powi(self.steps));
        let moments = self.mean.iter_mut().zip(&mut self.square);
        for ((value, slope), (mean, square)) in values.iter_mut().zip(gradient).zip(moments) {
            let slope = slope + TRICKLE;
            *mean += (1.0 - MOMENTUM) * (slope - *mean);
            *square += (1.0 - SQUARE_MOMENTUM) * (slope * slope - *square);
            *value -= step * unbias * *mean / (square.sqrt() + 1e-4);
        }
    }

    fn muon(&mut self, weights: &mut [f32], mut gradient: Vec<f32>, outputs: usize, step: f32) {
        self.mean.resize(weights.len(), 0.0);
        for (mean, slope) in self.mean.iter_mut().zip(&mut gradient) {
            *mean = MOMENTUM * *mean + *slope + TRICKLE;
            *slope += MOMENTUM * *mean;
        }
        let inputs = weights.len() / outputs;
        let direction = evened(MatRef::from_column_major_slice(&gradient, outputs, inputs));
        let weights = MatMut::from_column_major_slice_mut(weights, outputs, inputs);
        faer::zip!(weights, &direction).for_each(|faer::unzip!(weight, direction)| {
            *weight -= step * (*direction + CHANNEL_DECAY * *weight);
        });
    }
}

/// The matrix with its singular values brought near 1 by Newton-Schulz iterations. They run on the
/// small Gram matrix, so that the wide one is multiplied only twice.
fn evened(matrix: MatRef<f32>) -> Mat<f32> {
    let identity = Mat::<f32>::identity(matrix.nrows(), matrix.nrows());
    let matrix = matrix / f64::from(matrix.norm_l2().max(1e-20));
    let gram = &matrix * matrix.transpose();
    let top = f64::from(gram.norm_l2().max(1e-20));
    // The ridge keeps rounding from making an eigenvalue negative, which would grow without bound.
    let mut gram = gram / top + &identity * 1e-5;
    let mut transform = &identity / top.sqrt();
    for _ in 0..4 {
        let factor = &identity * 3.4445 - &gram * 4.7750 + &gram * &gram * 2.0315;
        gram = &factor * gram * &factor;
        transform = factor * transform;
    }
    transform * matrix
}
