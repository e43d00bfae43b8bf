//! Seeded chance that does not depend on which thread does what: each job derives its own stream.

use rand::prelude::*;
use rand_distr::StandardNormal;

pub type Random = rand_xoshiro::Xoshiro256PlusPlus;

/// A node in a tree of independent random streams.
#[derive(Clone, Copy, Debug)]
pub struct Seed(pub u64);

impl Seed {
    pub fn child(self, index: usize) -> Self {
        Self(self.stream().random::<u64>().wrapping_add(index as u64))
    }

    pub fn named(self, purpose: &str) -> Self {
        purpose.bytes().fold(self, |seed, byte| seed.child(byte.into()))
    }

    pub fn stream(self) -> Random {
        Random::seed_from_u64(self.0)
    }
}

/// The distributions that training draws from.
pub trait Draw: RngExt {
    fn chance(&mut self, probability: f32) -> bool {
        self.random::<f32>() < probability
    }

    fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * self.random::<f32>()
    }

    fn within(&mut self, reach: f32) -> f32 {
        self.between(-reach, reach)
    }

    /// Uniform in the logarithm.
    fn factor(&mut self, low: f32, high: f32) -> f32 {
        self.between(low.ln(), high.ln()).exp()
    }

    /// An index, with a chance in proportion to its weight.
    fn by_weight(&mut self, weights: &[f32]) -> usize {
        let mut left = self.between(0.0, weights.iter().sum());
        let reached = |weight: &f32| {
            left -= weight;
            left < 0.0
        };
        weights.iter().position(reached).unwrap_or(0)
    }

    fn normal(&mut self, deviation: f32) -> f32 {
        deviation * self.sample::<f32, _>(StandardNormal)
    }
}

impl Draw for Random {}
