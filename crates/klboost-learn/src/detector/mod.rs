//! Training a detector from labelled images.
//!
//! Each step of the cascade is learnt in rounds. A round mines the background for windows that the
//! cascade so far mistakes for objects, with the very scanner and integer weights that will ship,
//! and then learns from them and from jittered, damaged examples. The first round learns channels;
//! then KLBoosting finds features on those channels; the other rounds polish channels, projections
//! and tables together. `docs/method.md` gives the reasons.

mod backgrounds;
mod canvas;
pub mod classic;
mod dataset;
mod degrade;
mod designs;
mod examples;
mod lessons;
mod library;
mod material;
mod method;
mod negatives;
mod plan;
mod schedule;
mod shape;
mod student;
mod symmetry;
mod thresholds;
mod trainer;
mod trials;

use std::{
    ops::ControlFlow,
    time::{Duration, Instant},
};

pub use dataset::{Dataset, ImageSource, Object, Scene};
use klboost::{Model, cascade::Cascade};
pub use method::{Method, UnknownMethod};

use self::{
    backgrounds::Backgrounds,
    material::Material,
    schedule::Schedule,
    trainer::{Share, Trainer},
};
use crate::random::Seed;

/// The few choices that the data cannot make.
#[derive(Clone, Debug, Default)]
pub struct TrainingOptions {
    /// Which kind of detector to train.
    pub method: Method,
    /// Whether a paper's method thins three times its usual number of augmented positives down to
    /// that number. The default method has no fixed set of them.
    pub curate: bool,
    /// The same seed and data give the same model, unless there is a time limit.
    pub seed: u64,
    /// Objects may lie at up to this angle either way, in degrees from 0 to 180.
    pub rotation: Option<f32>,
    /// Hurry if need be, to finish in about this time.
    pub time_limit: Option<Duration>,
    /// How much of the time limit has gone before the call.
    pub time_spent: Duration,
    /// What [`Observer::checkpoint`] was last given in a run with the same data and options.
    pub resume: Option<Model>,
}

/// Hears from a running training.
pub trait Observer {
    /// The named step is being trained, and this share of all the work is done. Breaking stops it.
    fn advance(&mut self, _step: &str, _done: f32) -> ControlFlow<()> {
        ControlFlow::Continue(())
    }

    /// A step is finished. The model so far is only good for [`TrainingOptions::resume`].
    fn checkpoint(&mut self, _so_far: &Model) {}
}

/// A finished training.
#[derive(Clone, Debug)]
pub struct Trained {
    /// The detector, ready for [`Model::new`].
    pub cascade: Cascade,
    /// Whether the examples' mirror images were learnt too.
    pub mirrored: bool,
    /// Whether the time limit cut the training short.
    pub hurried: bool,
}

/// Why there is no model.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum TrainingError {
    /// No object is in a readable image that is not held back.
    #[error("there are no objects to learn from")]
    NoObjects,
    /// No window of a readable, fully labelled training image is free of objects.
    #[error("there is no background to learn from")]
    NoBackground,
    /// The observer asked to stop.
    #[error("the training was interrupted")]
    Interrupted,
}

/// Trains a detector, on the current `rayon` pool.
///
/// Where the held-back scenes lack objects or background, the training scenes' stand in.
///
/// # Errors
/// If there are no objects or no background, or the observer stops it.
pub fn train(
    dataset: &Dataset,
    images: &dyn ImageSource,
    options: &TrainingOptions,
    observer: &mut dyn Observer,
) -> Result<Trained, TrainingError> {
    if let Some(learner) = options.method.learner() {
        return classic::Trainer::new(dataset, images, options)?.train(learner, observer);
    }
    let start = Instant::now();
    let material = Material::gather(dataset, images, options)?;
    let Material { plan, library, examples, .. } = &material;
    let steps = options.resume.as_ref().map_or(Vec::new(), |model| model.cascade().steps.clone());
    let cost = |(index, step): (usize, &plan::StepPlan)| {
        if index < steps.len() { 0.0 } else { step.cost() }
    };
    let schedule = Schedule::new(
        start,
        &plan.steps.iter().enumerate().map(cost).collect::<Vec<_>>(),
        options.time_limit.map(|limit| limit.saturating_sub(options.time_spent)),
    );

    let seed = Seed(options.seed);
    let [backgrounds, held_backgrounds] = [false, true]
        .map(|held| Backgrounds::new(dataset, library, plan, held, seed.named("backgrounds")));
    let training = Share { examples, backgrounds: &backgrounds };
    let held_back = Share {
        examples: material.held_back_examples(),
        backgrounds: if held_backgrounds.is_empty() { &backgrounds } else { &held_backgrounds },
    };

    let mut trainer =
        Trainer { dataset, plan, training, held_back, schedule, seed, steps, hurried: false };
    while trainer.steps.len() < plan.steps.len() {
        trainer.add_step(observer)?;
        observer.checkpoint(&trainer.model());
    }
    Ok(Trained { cascade: trainer.finish(), mirrored: plan.mirror, hurried: trainer.hurried })
}
