//! Running a cascade over an image. Training mines its hard negatives with this same scanner.

mod candidate;
mod merge;
mod packed;
mod stages;
mod tiles;

use std::{cell::RefCell, ops::RangeInclusive};

pub use candidate::Candidate;
pub(crate) use packed::PackedStep;
pub(crate) use stages::PackedStage;

use self::{packed::Buffers, stages::Windows, tiles::Tile};
use crate::{
    Model,
    cascade::{Merging, Pose, Pyramid, Step, View},
    kernels::{Processor, Shape},
    threads,
};

/// Patches that go through a step together, sharing each load of its weights.
const BATCH: usize = 24;

#[derive(Default)]
struct Scratch {
    cut: Vec<u8>,
    patches: Vec<u8>,
    buffers: Buffers,
    windows: Windows,
}

thread_local! {
    static SCRATCH: RefCell<Scratch> = RefCell::default();
}

/// The steps of a model, one call each. [`Detector`](crate::Detector) is the convenient way.
#[derive(Clone, Debug)]
pub struct Scanner {
    pub(crate) model: Model,
    pub(crate) processor: Processor,
    pub(crate) threads: usize,
    pub(crate) turns: usize,
}

impl Scanner {
    /// A scanner for upright objects, on the caller's thread and the fastest instruction set.
    pub fn new(model: Model) -> Self {
        Self { model, processor: Processor::fastest(), threads: 1, turns: 1 }
    }

    /// What survives all steps, with its final score, strongest first.
    pub fn candidates(&self, pyramid: &Pyramid, sizes: &RangeInclusive<f32>) -> Vec<Candidate> {
        let cascade = self.model.cascade();
        let refine = |kept: Vec<_>, step| self.refine(pyramid, step, &kept);
        let kept =
            (self.sieve_steps()..cascade.steps.len()).fold(self.sieve(pyramid, sizes), refine);
        match cascade.merging {
            Merging::Strongest => kept,
            Merging::Mean { agreement } => merge::average(kept, cascade.aspect, agreement),
        }
    }

    /// What the first step, or all the stages, keep of the windows of the given sizes, strongest
    /// first.
    pub fn sieve(&self, pyramid: &Pyramid, sizes: &RangeInclusive<f32>) -> Vec<Candidate> {
        let extent = (pyramid.width() as f32, pyramid.height() as f32);
        let tiles = tiles::tiles(self.model.cascade(), extent, sizes, self.turns);
        let kept = threads::flat_map(self.threads, &tiles, |tile| self.sieve_tile(pyramid, tile));
        let max_overlap = self.step(self.sieve_steps() - 1).max_overlap;
        merge::thin(kept, self.model.cascade().aspect, max_overlap)
    }

    /// The stages' mean score of each of a stack of [cuts](View::cut), if it passes all stages.
    ///
    /// # Panics
    /// If the model has no stages.
    pub fn score_cuts(&self, cuts: &[u8]) -> Vec<Option<f32>> {
        let view = &self.model.cascade().stages()[0].view;
        let area = view.width * view.height;
        let mut scores = vec![None; cuts.len() / area];
        SCRATCH.with_borrow_mut(|Scratch { windows, .. }| {
            for (cuts, scores) in cuts.chunks(256 * area).zip(scores.chunks_mut(256)) {
                windows.lay_out(cuts, view.width, view, (1, view.height));
                for window in windows.sift(self.processor, &self.model.stages) {
                    scores[window.index as usize] = Some(window.score);
                }
            }
        });
        scores
    }

    /// What the step of that index keeps of the candidates, strongest first.
    ///
    /// # Panics
    /// If the model has no such step, or it is a stage.
    pub fn refine(&self, pyramid: &Pyramid, index: usize, earlier: &[Candidate]) -> Vec<Candidate> {
        let (step, batches) = (self.step(index), earlier.chunks(BATCH).collect::<Vec<_>>());
        let kept = threads::flat_map(self.threads, &batches, |batch| {
            let mut kept = self.look(pyramid, index, batch, step.threshold);
            let likely =
                |found: &mut Candidate| step.second_look.is_some_and(|least| found.score >= least);
            // Those that have moved onto the same spot need only one second look.
            let first_looks = kept.extract_if(.., likely).collect();
            let first_looks =
                merge::thin(first_looks, self.model.cascade().aspect, step.max_overlap);
            let second_looks = self.look(pyramid, index, &first_looks, f32::NEG_INFINITY);
            kept.extend(first_looks.iter().zip(second_looks).map(|(first, second)| Candidate {
                window: first.window,
                score: f32::midpoint(first.score, second.score),
                ..second
            }));
            kept
        });
        merge::thin(kept, self.model.cascade().aspect, step.max_overlap)
    }

    /// One candidate for each object, from candidates given strongest first.
    pub fn merge(&self, candidates: Vec<Candidate>) -> Vec<Candidate> {
        let cascade = self.model.cascade();
        let is_likely = |found: &Candidate| cascade.calibration.probability(found.score) > 0.5;
        merge::drop_parts(merge::merge(candidates, cascade.aspect), cascade.aspect, is_likely)
    }

    fn sieve_steps(&self) -> usize {
        self.model.stages.len().max(1)
    }

    fn step(&self, index: usize) -> &Step {
        &self.model.cascade().steps[index]
    }

    fn sieve_tile(&self, pyramid: &Pyramid, tile: &Tile) -> Vec<Candidate> {
        SCRATCH.with_borrow_mut(|scratch| {
            if let Some(first) = self.model.cascade().stages().first() {
                let (Scratch { cut, windows, .. }, stride) = (scratch, first.stride());
                tile.view.cut(pyramid, &tile.pose(), cut);
                windows.lay_out(cut, tile.view.width, &first.view, (stride, stride));
                let kept = windows.sift(self.processor, &self.model.stages).iter();
                return kept
                    .map(|at| Candidate::regressed(tile.window(at.index as usize), at.score, &[]))
                    .collect();
            }
            let shape = self.render(pyramid, &tile.view, [tile.pose()].into_iter(), scratch);
            self.classify(0, shape, self.step(0).threshold, |at| tile.window(at), scratch)
        })
    }

    /// Runs a step at each candidate's pose, and returns those that reach the threshold.
    fn look(
        &self,
        pyramid: &Pyramid,
        index: usize,
        batch: &[Candidate],
        threshold: f32,
    ) -> Vec<Candidate> {
        SCRATCH.with_borrow_mut(|scratch| {
            let windows = batch.iter().map(|candidate| candidate.pose);
            let shape = self.render(pyramid, &self.step(index).view, windows, scratch);
            self.classify(index, shape, threshold, |at| batch[at].pose, scratch)
        })
    }

    fn classify(
        &self,
        index: usize,
        shape: Shape,
        threshold: f32,
        window: impl Fn(usize) -> Pose,
        scratch: &mut Scratch,
    ) -> Vec<Candidate> {
        let (mut kept, patches) = (Vec::new(), (&scratch.patches[..], shape));
        let keep = |at, score, outputs: &[i16]| {
            kept.push(Candidate::regressed(window(at), score, outputs))
        };
        let step = &self.model.packed[index - self.model.stages.len()];
        step.run(self.processor, patches, threshold, &mut scratch.buffers, keep);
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
            view.correct_on(self.processor.level, cut, patch);
        }
        Shape { count, height: view.height, width: view.width, channels: 1 }
    }
}
