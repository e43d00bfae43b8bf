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
    plan::{Plan, env},
    schedule::Schedule,
    student::{BATCH, Student},
    thresholds::{FalseAlarms, LOWEST_THRESHOLD},
    trials::run_trials,
};
use crate::random::Seed;

/// Later steps learn from this many times the windows that they will be given in use.
const TRAINING_SLACK: f32 = 2.5;
/// The first round only learns channels. KL features are then boosted on them.
const BOOSTING_ROUND: usize = 1;
/// Batches over which the rate rises, at the start and after boosting.
const WARM_UP: usize = 60;
/// Batches that a round takes however late it is.
const FEWEST_BATCHES: usize = 8;
/// Under a time limit, the share of a round that mining may take.
const MINING_SHARE: f32 = 0.3;
/// A raw score below this is too unlikely to be worth aligning and scoring again.
const SECOND_LOOK: f32 = -2.0;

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
            if round == env("BOOST", BOOSTING_ROUND as f32) as usize {
                student.boost(&teacher, (step_plan.design.samples / BATCH / 100).clamp(12, 60));
            }
            self.polish(&mut student, &mut teacher, round, observer)?;
        }

        self.steps.push(student.step(&teacher, f32::NEG_INFINITY));
        match step_plan.design.survivors {
            Some(survivors) => self.set_threshold(index, TRAINING_SLACK * survivors),
            None => self.steps[index].second_look = Some(SECOND_LOOK),
        }
        Ok(())
    }

    /// Tightens the thresholds to those for use, and calibrates the score.
    pub fn finish(&mut self) -> Cascade {
        for (index, step) in self.plan.steps.iter().enumerate() {
            if let Some(survivors) = step.design.survivors {
                self.set_threshold(index, survivors);
            }
        }
        let (scanner, Share { examples, backgrounds }) = (self.scanner(None), self.held_back);
        let trials = run_trials(
            &scanner,
            examples,
            self.plan,
            self.trial_count(),
            self.seed.named("calibration"),
        );
        let found: Vec<f32> = trials.iter().filter_map(|trial| trial.score).collect();
        let last = &self.plan.steps[self.steps.len() - 1].design;
        let alarms = FalseAlarms::count(&scanner, backgrounds, last.megapixels / 3.0);
        let (megapixels, objects) = backgrounds.extent_and_objects();
        let calibration = alarms.calibrate(
            megapixels,
            &found,
            objects * found.len() as f32 / trials.len() as f32,
        );
        if env("DEBUG", 0.0) > 0.0 {
            for rate in [10.0, 3.0, 1.0, 0.3, 0.1] {
                let t = alarms.threshold(rate);
                eprintln!(
                    "RESULT {rate}/Mpx at {t:.2}: {:.2}%",
                    100.0 * found.iter().filter(|&&s| s > t).count() as f32 / trials.len() as f32
                );
            }
            eprintln!("RESULT {calibration:?} {megapixels} {objects}");
        }
        Cascade { calibration, ..self.plan.cascade(self.dataset, self.steps.clone()) }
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
            go_on.then_some(warmth.min(1.0) * (1.0 - done) * env("LR", 1.0))
        });
        student.polish(teacher, rates);
        self.hurried |= taken < batches;
        if flow.is_break() { Err(TrainingError::Interrupted) } else { Ok(()) }
    }

    /// Makes a step let so many windows through in a megapixel of held-back background.
    fn set_threshold(&mut self, index: usize, survivors: f32) {
        self.steps[index].threshold = LOWEST_THRESHOLD;
        let scanner = Scanner::new(self.model_of(self.steps[..=index].to_vec()));
        // Enough for a few thousand survivors, where the set has that much to offer.
        let megapixels = (20_000.0 / survivors).min(self.plan.steps[index].design.megapixels / 4.0);
        self.steps[index].threshold =
            FalseAlarms::count(&scanner, self.held_back.backgrounds, megapixels)
                .threshold(survivors);
        if env("DEBUG", 0.0) > 0.0 {
            let trials = run_trials(
                &Scanner::new(self.model_of(self.steps[..=index].to_vec())),
                self.held_back.examples,
                self.plan,
                5000,
                Seed(0),
            );
            eprintln!(
                "RESULT step {index} {survivors}/Mpx at {:.2}: {:.2}%",
                self.steps[index].threshold,
                trials.iter().filter(|t| t.score.is_some()).count() as f32 / 50.0
            );
        }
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
