//! The cascade's flowchart: for each step, mine, learn, and set its threshold; then calibrate.

use std::ops::ControlFlow;

use klboost::{
    Model,
    cascade::{Cascade, Scanner, Step},
};

use super::{
    Dataset, Observer, TrainingError,
    backgrounds::Backgrounds,
    examples::Example,
    lessons::Teacher,
    negatives::{Pool, Source},
    plan::Plan,
    schedule::Schedule,
    student::{BATCH, Student},
    thresholds::{FalseAlarms, LOWEST_THRESHOLD},
    trials::run_trials,
};
use crate::random::Seed;

/// The first round only learns channels. KL features are then boosted on them.
const BOOSTING_ROUND: usize = 1;
/// Batches over which the rate rises, at the start and after boosting.
const WARM_UP: usize = 60;
/// Batches that a round takes however late it is.
const FEWEST_BATCHES: usize = 8;
/// Under a time limit, the share of a round that mining may take.
const MINING_SHARE: f32 = 0.3;
/// A raw score below this is too unlikely to be worth aligning and scoring again.
const SECOND_LOOK: f32 = -1.0;

/// The examples and the background of the training images, or of the held-back ones.
#[derive(Clone, Copy)]
pub struct Share<'a> {
    pub examples: &'a [Example],
    pub backgrounds: &'a Backgrounds<'a>,
}

pub struct Trainer<'a> {
    pub dataset: &'a Dataset,
    pub plan: &'a Plan,
    pub training: Share<'a>,
    pub held_back: Share<'a>,
    pub schedule: Schedule,
    pub seed: Seed,
    pub steps: Vec<Step>,
    /// Whether the time limit cut any round short.
    pub hurried: bool,
}

impl Trainer<'_> {
    /// Trains the next step of the plan.
    pub fn add_step(&mut self, observer: &mut dyn Observer) -> Result<(), TrainingError> {
        let (index, plan) = (self.steps.len(), self.plan);
        let (step_plan, seed) = (&plan.steps[index], self.seed.child(index));
        let earlier = (index > 0).then(|| self.scanner(None));
        let trials = earlier.iter().flat_map(|earlier| {
            run_trials(earlier, self.training.examples, plan, self.trial_count(), seed)
        });
        let residuals = trials.flat_map(|trial| trial.residuals).collect();
        let pool =
            Pool::new(self.training.backgrounds, step_plan.architecture.view, seed.named("pool"));
        let mut teacher = Teacher::new(plan, index, self.training.examples, residuals, pool);
        let mut student = Student::new(step_plan, seed.named("student"));

        for round in 0..step_plan.design.rounds {
            if round == 0 {
                self.mine(
                    &mut teacher,
                    earlier.as_ref().map_or(Source::Anywhere, Source::Survivors),
                    round,
                );
                if teacher.pool.negatives.len() < BATCH {
                    self.mine(&mut teacher, Source::Anywhere, round);
                }
                if teacher.pool.negatives.is_empty() {
                    return Err(TrainingError::NoBackground);
                }
            } else {
                // The first step sees too many windows to sort the easy ones.
                let threshold = if index == 0 { -3.0 } else { f32::NEG_INFINITY };
                let draft = self.scanner(Some(student.step(&teacher, threshold)));
                self.mine(&mut teacher, Source::Mistakes(&draft), round);
            }
            if round == BOOSTING_ROUND {
                student.boost(&teacher, (step_plan.design.samples / BATCH / 100).clamp(12, 60));
            }
            self.polish(&mut student, &mut teacher, round, observer)?;
        }

        self.steps.push(student.step(&teacher, f32::NEG_INFINITY));
        match step_plan.design.survivors {
            Some(survivors) => _ = self.set_threshold(index, survivors.in_training),
            None => self.steps[index].second_look = Some(SECOND_LOOK),
        }
        Ok(())
    }

    /// Tightens the thresholds to those for use, records what each lets through, and calibrates.
    pub fn finish(&mut self) -> Cascade {
        let mut provenance = Vec::new();
        for (index, step) in self.plan.steps.iter().enumerate() {
            let Some(survivors) = step.design.survivors else { continue };
            let passed = self.set_threshold(index, survivors.in_use);
            let kept =
                100.0 * self.held_back_scores(index).len() as f32 / self.trial_count() as f32;
            provenance.extend([
                (
                    format!("step {} passes", index + 1),
                    format!("{passed:.0} background windows a megapixel"),
                ),
                (
                    format!("step {} keeps", index + 1),
                    format!("{kept:.1}% of held-back objects, turned and damaged at random"),
                ),
            ]);
        }
        let (last, backgrounds) = (self.steps.len() - 1, self.held_back.backgrounds);
        let found = self.held_back_scores(last);
        let alarms = FalseAlarms::count(
            &self.scanner(None),
            backgrounds,
            self.plan.steps[last].design.megapixels / 3.0,
        );
        let (megapixels, objects) = backgrounds.extent_and_objects();
        let share_found = found.len() as f32 / self.trial_count() as f32;
        let calibration = alarms.calibrate(megapixels, &found, objects * share_found);
        Cascade { calibration, provenance, ..self.plan.cascade(self.dataset, self.steps.clone()) }
    }

    /// The model of the steps so far.
    pub fn model(&self) -> Model {
        self.model_of(self.steps.clone())
    }

    fn mine(&self, teacher: &mut Teacher, source: Source, round: usize) {
        let (index, design) = (self.steps.len(), &self.plan.steps[self.steps.len()].design);
        let on_time =
            || self.schedule.due(index) * (design.rounds as f32) < round as f32 + MINING_SHARE;
        teacher.pool.mine(source, design.quota(), design.megapixels, on_time);
    }

    /// One round of gradient descent. Over the whole step the rate falls evenly to zero.
    fn polish(
        &mut self,
        student: &mut Student,
        teacher: &mut Teacher,
        round: usize,
        observer: &mut dyn Observer,
    ) -> Result<(), TrainingError> {
        let (index, design) = (self.steps.len(), &self.plan.steps[self.steps.len()].design);
        let (rounds, batches) =
            (design.rounds as f32, (design.samples / BATCH / design.rounds).max(FEWEST_BATCHES));
        let (mut flow, mut taken) = (ControlFlow::Continue(()), 0);
        let rates = (0..batches).map_while(|batch| {
            let (by_work, end) = (
                (round as f32 + batch as f32 / batches as f32) / rounds,
                (round + 1) as f32 / rounds,
            );
            let done = by_work.max(self.schedule.due(index)).min(end);
            flow = observer.advance(design.name, self.schedule.overall(index, done));
            let warmth = if round <= BOOSTING_ROUND {
                (batch + 1) as f32 / WARM_UP.min(batches / 4) as f32
            } else {
                1.0
            };
            let go_on = flow.is_continue() && (done < end || batch < FEWEST_BATCHES);
            taken += usize::from(go_on);
            go_on.then_some(warmth.min(1.0) * (1.0 - done))
        });
        student.polish(teacher, rates);
        self.hurried |= taken < batches;
        if flow.is_break() { Err(TrainingError::Interrupted) } else { Ok(()) }
    }

    /// Makes a step let at most so many windows through in a megapixel of held-back background,
    /// and returns how many it does.
    fn set_threshold(&mut self, index: usize, survivors: f32) -> f32 {
        self.steps[index].threshold = LOWEST_THRESHOLD;
        // Enough for thousands of survivors, where the set has that much to offer.
        let megapixels = (20_000.0 / survivors).min(self.plan.steps[index].design.megapixels / 4.0);
        let alarms =
            FalseAlarms::count(&self.scanner_up_to(index), self.held_back.backgrounds, megapixels);
        self.steps[index].threshold = alarms.threshold(survivors);
        alarms.per_megapixel().min(survivors)
    }

    /// A step's scores for those held-back trials that get past it.
    fn held_back_scores(&self, index: usize) -> Vec<f32> {
        let (scanner, seed) = (self.scanner_up_to(index), self.seed.named("held back"));
        let trials =
            run_trials(&scanner, self.held_back.examples, self.plan, self.trial_count(), seed);
        trials.iter().filter_map(|trial| trial.score).collect()
    }

    fn scanner_up_to(&self, index: usize) -> Scanner {
        Scanner::new(self.model_of(self.steps[..=index].to_vec()))
    }

    fn trial_count(&self) -> usize {
        self.training.examples.len().clamp(1000, 8000)
    }

    fn scanner(&self, draft: Option<Step>) -> Scanner {
        Scanner::new(self.model_of(self.steps.iter().cloned().chain(draft).collect()))
    }

    fn model_of(&self, steps: Vec<Step>) -> Model {
        Model::new(self.plan.cascade(self.dataset, steps)).expect("the plan's layers fit together")
    }
}
