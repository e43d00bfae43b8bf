//! One step as it learns: gradient descent on lessons, and KLBoosting on its channels.

use klboost::cascade::Step;
use rayon::prelude::*;

use super::{
    lessons::{Lesson, Teacher},
    plan::StepPlan,
};
use crate::{
    boost::{Booster, Samples},
    network::{Network, Optimiser, Pass, SHARD},
    random::Seed,
};

/// Lessons in one step of the optimiser. It is fixed, so that threads cannot change the result.
const LESSONS: usize = 12;
/// Patches in one step of the optimiser.
pub const BATCH: usize = LESSONS * SHARD;

pub struct Student<'a> {
    plan: &'a StepPlan,
    network: Network,
    optimiser: Optimiser,
    passes: Vec<Pass>,
    seed: Seed,
    batches_drawn: usize,
}

impl<'a> Student<'a> {
    pub fn new(plan: &'a StepPlan, seed: Seed) -> Self {
        let network = Network::new(&plan.architecture, &mut seed.stream());
        let passes = (0..LESSONS).map(|_| network.new_pass()).collect();
        Self { plan, optimiser: Optimiser::new(&network), network, passes, seed, batches_drawn: 0 }
    }

    /// Polishes channels, projections and tables together, one batch for each rate.
    pub fn polish(&mut self, teacher: &mut Teacher, rates: impl Iterator<Item = f32>) {
        let mut lessons = draw_batch(teacher, self.next_seed());
        for rate in rates {
            self.passes.par_iter_mut().zip(&lessons).for_each(|(pass, lesson)| {
                self.network.forward(&lesson.patches, pass);
                self.network.backward(&lesson.targets, pass);
            });
            lessons
                .iter()
                .zip(&self.passes)
                .for_each(|(lesson, pass)| teacher.mark(lesson, &pass.scores));
            let seed = self.next_seed();
            let gradients: Vec<_> = self.passes.iter().map(|pass| &pass.gradient).collect();
            let descend = || self.optimiser.step(&mut self.network, &gradients, rate);
            lessons = rayon::join(descend, || draw_batch(teacher, seed)).1;
        }
    }

    /// Replaces the features by KL features, boosted on the channels as they now are.
    pub fn boost(&mut self, teacher: &Teacher, batches: usize) {
        let (mut channels, mut positive) = (Vec::new(), Vec::new());
        for _ in 0..batches {
            let lessons = self.look(teacher);
            positive.extend(
                lessons.iter().flat_map(|lesson| &lesson.targets).map(|target| target.positive),
            );
            self.passes.iter().for_each(|pass| channels.extend_from_slice(pass.channels()));
        }
        let samples = Samples::new(&channels, &positive).expect("lessons have both classes");
        let mut booster = Booster::new(&samples);
        (0..self.plan.architecture.features).for_each(|_| booster.add_feature());
        self.network.install(&booster.classifier());
        self.optimiser = Optimiser::new(&self.network);
    }

    /// The step in integers, as it would ship.
    pub fn step(&mut self, teacher: &Teacher, threshold: f32) -> Step {
        self.look(teacher);
        Step {
            threshold,
            max_overlap: self.plan.design.max_overlap,
            ..self.network.quantise(&self.passes)
        }
    }

    /// Runs a fresh batch through the network without learning from it.
    fn look(&mut self, teacher: &Teacher) -> Vec<Lesson> {
        let lessons = draw_batch(teacher, self.next_seed());
        let work = self.passes.par_iter_mut().zip(&lessons);
        work.for_each(|(pass, lesson)| self.network.forward(&lesson.patches, pass));
        lessons
    }

    fn next_seed(&mut self) -> Seed {
        self.batches_drawn += 1;
        self.seed.child(self.batches_drawn)
    }
}

fn draw_batch(teacher: &Teacher, seed: Seed) -> Vec<Lesson> {
    (0..LESSONS)
        .into_par_iter()
        .map(|index| teacher.lesson(&mut seed.child(index).stream()))
        .collect()
}
