//! How far training has come: by the work done or, under a time limit, by the clock if that is
//! further. The learning rate follows it, so a hurried run still ends gently, on a usable model.

use std::{
    ops::Range,
    time::{Duration, Instant},
};

/// The share of a time limit that is kept for setting thresholds at the end.
const RESERVE: f32 = 0.08;

pub struct Schedule {
    start: Instant,
    limit: Option<Duration>,
    /// Each step's part of the whole, from 0 to 1. Steps that were resumed have none.
    parts: Vec<Range<f32>>,
}

impl Schedule {
    /// For steps of these relative costs, with the limit counted from `start`.
    pub fn new(start: Instant, costs: &[f32], limit: Option<Duration>) -> Self {
        let total = costs.iter().sum::<f32>().max(f32::MIN_POSITIVE);
        let part =
            |done: &mut f32, cost: &f32| Some(std::mem::replace(done, *done + cost / total)..*done);
        Self { start, limit, parts: costs.iter().scan(0.0, part).collect() }
    }

    /// The share of all training that is done when this share of a step is.
    pub fn overall(&self, step: usize, share: f32) -> f32 {
        let part = &self.parts[step];
        part.start + share * (part.end - part.start)
    }

    /// The share of a step that should be done by now. Without a limit, none need be.
    pub fn due(&self, step: usize) -> f32 {
        let Some(limit) = self.limit else { return 0.0 };
        let spent =
            self.start.elapsed().as_secs_f32() / (limit.as_secs_f32() * (1.0 - RESERVE)).max(1e-3);
        let part = &self.parts[step];
        (spent - part.start) / (part.end - part.start)
    }
}
