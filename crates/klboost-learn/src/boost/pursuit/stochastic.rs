//! The paper's stochastic ascent (section 2.3): a Metropolis chain on the unit sphere, which steps
//! from divergence `old` to `new` with probability `min(1, (new / old)^(1 / temperature))`.

use faer::{Col, MatRef};

use super::{Found, Pursuit, project, unit};
use crate::boost::{Classes, Linear, Samples};
use crate::random::{Draw, Random, Seed};

/// The temperature falls in a straight line from this, over the number of columns, to zero.
const FIRST_TEMPERATURE: f32 = 0.1;

/// Takes random steps from a random direction, and keeps the best direction that it visits.
pub struct Stochastic<'a> {
    samples: MatRef<'a, f32>,
    steps: usize,
    random: Random,
}

impl<'a> Stochastic<'a> {
    /// A chain of `steps` for each feature. Each step projects every sample once.
    pub fn new(samples: &Samples<'a>, steps: usize, seed: u64) -> Self {
        Self { samples: samples.values, steps, random: Seed(seed).stream() }
    }

    fn random_direction(&mut self) -> Col<f32> {
        unit(Col::from_fn(self.samples.ncols(), |_| self.random.normal(1.0)))
    }

    /// The projection on `direction`, with zero mean and unit variance so that any binning fits it.
    fn along(&self, direction: &Col<f32>) -> Found<Linear> {
        let mut values = project(self.samples, direction);
        let (gain, offset) = super::standardise(&mut values);
        let weights = direction.iter().map(|weight| weight * gain).collect();
        Found { projection: Linear { weights, offset }, values }
    }
}

impl Pursuit for Stochastic<'_> {
    type Projection = Linear;

    fn pursue(&mut self, classes: &Classes) -> Found<Linear> {
        let mut direction = self.random_direction();
        let mut best = self.along(&direction);
        let mut divergence = classes.divergence(&best.values);
        let mut highest = divergence;
        for step in 0..self.steps {
            // Long strides leave a local peak, and short ones climb it.
            let stride = f64::from(self.random.factor(0.02, 4.0));
            let trial = unit(&direction + self.random_direction() * stride);
            let found = self.along(&trial);
            let reached = classes.divergence(&found.values);
            let left = 1.0 - step as f32 / self.steps as f32;
            let temperature = FIRST_TEMPERATURE * left / self.samples.ncols() as f32;
            if self.random.chance((reached / divergence).powf(temperature.recip())) {
                (direction, divergence) = (trial, reached);
            }
            if reached > highest {
                (best, highest) = (found, reached);
            }
        }
        best
    }
}
