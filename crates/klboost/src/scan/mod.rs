//! Running a cascade over an image. Training mines its hard negatives with this same scanner.

mod candidate;
mod merge;
mod packed;
mod tiles;

use std::{cell::RefCell, ops::RangeInclusive};

pub use candidate::Candidate;
use fearless_simd::Level;
pub(crate) use packed::PackedStep;

use self::{packed::Buffers, tiles::Tile};
use crate::{
    Model,
    cascade::{Pose, Pyramid, Step, View},
    kernels::Shape,
    threads,
};

/// Patches that go through a step together, sharing each load of its weights.
const BATCH: usize = 24;

#[derive(Default)]
struct Scratch {
    cut: Vec<u8>,
    patches: Vec<u8>,
    buffers: Buffers,
}

thread_local! {
    static SCRATCH: RefCell<Scratch> = RefCell::default();
}

/// The steps of a model, one call each. [`Detector`](crate::Detector) is the convenient way.
#[derive(Clone, Debug)]
pub struct Scanner {
    pub(crate) model: Model,
    pub(crate) level: Level,
    pub(crate) threads: usize,
    pub(crate) turns: usize,
}

impl Scanner {
    /// A scanner for upright objects, on the caller's thread and the fastest instruction set.
    pub fn new(model: Model) -> Self {
        Self { model, level: Level::new(), threads: 1, turns: 1 }
    }

    /// What survives all steps, strongest first.
    pub fn candidates(&self, pyramid: &Pyramid, sizes: &RangeInclusive<f32>) -> Vec<Candidate> {
        let later_steps = 1..self.model.packed.len();
        later_steps.fold(self.sieve(pyramid, sizes), |kept, step| self.refine(pyramid, step, &kept))
    }

    /// What the first step keeps of all windows of the given sizes, strongest first.
    pub fn sieve(&self, pyramid: &Pyramid, sizes: &RangeInclusive<f32>) -> Vec<Candidate> {
        let extent = (pyramid.width() as f32, pyramid.height() as f32);
        let tiles = tiles::tiles(self.model.cascade(), extent, sizes, self.turns);
        let kept = threads::flat_map(self.threads, &tiles, |tile| self.sieve_tile(pyramid, tile));
        merge::thin(kept, self.model.cascade().aspect, self.step(0).max_overlap)
    }

    /// What the step of that index keeps of the candidates, strongest first.
    ///
    /// # Panics
    /// If the model has no such step.
    pub fn refine(&self, pyramid: &Pyramid, index: usize, earlier: &[Candidate]) -> Vec<Candidate> {
        let batches: Vec<_> = earlier.chunks(BATCH).collect();
        let kept = threads::flat_map(self.threads, &batches, |batch| {
            let passes = 0..self.step(index).passes;
            passes.fold(Vec::new(), |kept, pass| {
                self.look_closer(pyramid, index, pass, if pass == 0 { batch } else { &kept })
            })
        });
        merge::thin(kept, self.model.cascade().aspect, self.step(index).max_overlap)
    }

    /// One candidate for each object, from candidates given strongest first.
    pub fn merge(&self, candidates: Vec<Candidate>) -> Vec<Candidate> {
        merge::merge(candidates, self.model.cascade().aspect)
    }

    fn step(&self, index: usize) -> &Step {
        &self.model.cascade().steps[index]
    }

    fn sieve_tile(&self, pyramid: &Pyramid, tile: &Tile) -> Vec<Candidate> {
        let (step, mut kept) = (self.step(0), Vec::new());
        SCRATCH.with_borrow_mut(|scratch| {
            let shape = self.render(pyramid, &tile.view, [tile.pose()].into_iter(), scratch);
            self.model.packed[0].run(
                (self.level, step),
                (&scratch.patches, shape),
                &mut scratch.buffers,
                |_, score| score >= step.threshold,
                |at, score, outputs| {
                    kept.push(Candidate::regressed(tile.window(at), score, outputs))
                },
            );
        });
        kept
    }

    fn look_closer(
        &self,
        pyramid: &Pyramid,
        index: usize,
        pass: u8,
        batch: &[Candidate],
    ) -> Vec<Candidate> {
        let (step, mut kept) = (self.step(index), Vec::new());
        let pass = f32::from(pass);
        let mean = |at: usize, score: f32| (batch[at].score * pass + score) / (pass + 1.0);
        SCRATCH.with_borrow_mut(|scratch| {
            let windows = batch.iter().map(|candidate| candidate.pose);
            let shape = self.render(pyramid, &step.view, windows, scratch);
            self.model.packed[index].run(
                (self.level, step),
                (&scratch.patches, shape),
                &mut scratch.buffers,
                |at, score| mean(at, score) >= step.threshold,
                |at, score, outputs| {
                    let found = Candidate::regressed(batch[at].pose, mean(at, score), outputs);
                    let window = if pass == 0.0 { found.window } else { batch[at].window };
                    kept.push(Candidate { window, ..found });
                },
            );
        });
        kept
    }

    /// Stacks the windows' patches in the scratch memory.
    fn render(
        &self,
        pyramid: &Pyramid,
        view: &View,
        windows: impl ExactSizeIterator<Item = Pose>,
        Scratch { cut, patches, .. }: &mut Scratch,
    ) -> Shape {
        let (count, area) = (windows.len(), view.width * view.height);
        patches.resize(patches.len().max(count * area), 0);
        for (window, patch) in windows.zip(patches.chunks_exact_mut(area)) {
            view.cut(pyramid, &window, cut);
            view.correct_on(self.level, cut, patch);
        }
        Shape { count, height: view.height, width: view.width, channels: 1 }
    }
}
