//! The cascade's flowchart (section 4.2): learn a stage, drop the negatives that it rejects, and
//! search the backgrounds for new ones that pass, until there are too few to learn from.

use std::time::Instant;

use klboost::{
    Model,
    cascade::{Cascade, Lighting, Merging, Scanner, Step, View},
};

use super::{Goal, Learner, Patches, learn_stage, positives::positives, score, stage::learn_while};
use crate::{
    curation::best_third,
    detector::{
        Dataset, ImageSource, Observer, Trained, TrainingError, TrainingOptions,
        backgrounds::Backgrounds,
        material::Material,
        negatives::{Pool, Source},
        thresholds::FalseAlarms,
        trials::run_trials,
    },
    random::Seed,
};

/// The window has the area of a square of this side.
const SIDE: f32 = 20.0;
/// The object is this many times as large as the window, which leaves out its ragged outline.
const ZOOM: f32 = 1.2;
/// The share of the positives that is learnt from.
const TYPICAL_SHARE: f32 = 0.95;
const SCALE_STEP: f32 = 1.11;
const MOST_STAGES: usize = 22;
const MOST_NEGATIVES: usize = 15_000;
/// With fewer negatives than this share of those wanted, the cascade is finished.
const LEAST_SHARE: f32 = 0.08;
/// The background searched for one stage: at most this many megapixels, and each scene this often.
const MOST_MEGAPIXELS: f32 = 400.0;
const MOST_PASSES: f32 = 20.0;
/// The stages for which negatives are so plentiful that a sparse scan finds enough.
const EARLY_STAGES: usize = 8;
/// What a detection's score gains when its windows are e times as many.
const AGREEMENT: f32 = 0.2;
/// The share of a time limit after which no feature is begun. The rest is for calibration.
const LEARNING_SHARE: f32 = 0.85;

/// Learns one of the papers' detectors from labelled images.
pub struct Trainer<'a> {
    dataset: &'a Dataset,
    options: &'a TrainingOptions,
    material: Material<'a>,
    view: View,
    start: Instant,
}

impl<'a> Trainer<'a> {
    /// Reads the examples. The time limit counts from now.
    ///
    /// # Errors
    /// If there are no objects.
    pub fn new(
        dataset: &'a Dataset,
        images: &'a dyn ImageSource,
        options: &'a TrainingOptions,
    ) -> Result<Self, TrainingError> {
        let start = Instant::now();
        let material = Material::gather(dataset, images, options)?;
        let view = view_for(material.plan.shape.aspect);
        Ok(Self { dataset, options, material, view, start })
    }

    /// The aligned and mirrored patches of the more typical training examples.
    pub fn positives(&self) -> Patches {
        let rotation = self.options.rotation.map(f32::to_radians);
        let draw = |seed| {
            positives(&self.material.examples, &self.material.plan, &self.view, rotation, seed)
        };
        let seed = self.seed("positives");
        self.typical(match self.options.curate {
            true => best_third([0, 1, 2].map(|index| draw(seed.child(index))), seed.0),
            false => draw(seed),
        })
    }

    /// The papers' faces were chosen with care. Among others, the few oddest would set every
    /// stage's threshold, so those that a first, rough classifier likes least are left out.
    fn typical(&self, positives: Patches) -> Patches {
        let backgrounds = self.backgrounds(false);
        let mut pool = Pool::new(&backgrounds, self.view, self.seed("screening"));
        pool.mine(Source::Anywhere, MOST_NEGATIVES, self.megapixels(&backgrounds), || true);
        let Some(negatives) = self.patches_of(&pool) else { return positives };
        let goal = Goal { kept: TYPICAL_SHARE, ..Goal::features(50) };
        let screen =
            learn_stage(Learner::AdaBoost, &positives, &negatives, goal, self.options.seed);
        let scores = score(&screen, &positives);
        positives.filter(|index| scores[index] >= screen.threshold).expect("most are kept")
    }

    fn patches_of(&self, pool: &Pool) -> Option<Patches> {
        let pixels = pool.negatives.iter().flat_map(|negative| &negative.cut.pixels);
        Patches::new(self.view.width, self.view.height, pixels.copied().collect())
    }

    fn megapixels(&self, backgrounds: &Backgrounds) -> f32 {
        (MOST_PASSES * backgrounds.extent_and_objects().0).min(MOST_MEGAPIXELS)
    }

    /// Learns a detector of the [positives](Trainer::positives), on the current `rayon` pool.
    ///
    /// # Errors
    /// If there is no background, or the observer stops it.
    pub fn train(
        &self,
        learner: Learner,
        observer: &mut dyn Observer,
    ) -> Result<Trained, TrainingError> {
        let positives = &self.positives();
        let resumed = self.options.resume.as_ref().map(|model| model.cascade().steps.clone());
        let mut stages = resumed.unwrap_or_default();
        let backgrounds = self.backgrounds(false);
        let mut pool = Pool::new(&backgrounds, self.view, self.seed("pool").child(stages.len()));
        let wanted = positives.count().clamp(2000, MOST_NEGATIVES);
        let megapixels = self.megapixels(&backgrounds);

        while stages.len() < MOST_STAGES && (stages.is_empty() || self.on_time()) {
            let scanner = (!stages.is_empty()).then(|| self.mining_scanner(&stages));
            let source = scanner.as_ref().map_or(Source::Anywhere, Source::Survivors);
            let missing = wanted.saturating_sub(pool.negatives.len());
            pool.mine(source, missing, megapixels, || self.on_time());
            let enough = pool.negatives.len() as f32 >= LEAST_SHARE * wanted as f32;
            let negatives = self.patches_of(&pool);
            let Some(negatives) = negatives.filter(|_| enough || stages.is_empty()) else { break };

            let stage = self.learn(learner, stages.len(), [positives, &negatives], observer)?;
            let mut scores = score(&stage, &negatives).into_iter();
            pool.negatives.retain(|_| scores.next().is_some_and(|score| score >= stage.threshold));
            stages.push(stage);
            observer.checkpoint(&model_of(self.cascade(stages.clone())));
        }
        if stages.is_empty() {
            return Err(TrainingError::NoBackground);
        }
        let hurried = !self.on_time();
        Ok(Trained {
            cascade: self.calibrated(stages),
            mirrored: self.material.plan.mirror,
            hurried,
        })
    }

    fn learn(
        &self,
        learner: Learner,
        index: usize,
        patches: [&Patches; 2],
        observer: &mut dyn Observer,
    ) -> Result<Step, TrainingError> {
        let goal = match learner {
            Learner::KlBoost => Goal::OF_PAPER,
            // At 99.99%, a stage of a hundred stumps still lets four fifths of the negatives pass.
            Learner::AdaBoost => Goal { kept: 0.997, features: 200, ..Goal::OF_PAPER },
        };
        let (mut features, mut interrupted) = (0.0, false);
        let go_on = || {
            features += 1.0;
            let by_work = (index as f32 + features / goal.features as f32) / MOST_STAGES as f32;
            let done = by_work.max(self.time_spent()).min(1.0);
            interrupted = observer.advance("cascade", done).is_break();
            !interrupted && self.on_time()
        };
        let stage = learn_while(learner, patches, goal, self.seed("stage").child(index).0, go_on);
        if interrupted {
            Err(TrainingError::Interrupted)
        } else {
            Ok(Step { view: self.view, ..stage })
        }
    }

    /// The stages on a part of their windows, as neighbouring ones would be near copies.
    fn mining_scanner(&self, stages: &[Step]) -> Scanner {
        let (stride, sizes_per_octave) =
            if stages.len() < EARLY_STAGES { (4, 1.0) } else { (2, 2.0) };
        let mut cascade = self.cascade(stages.to_vec());
        cascade.steps[0].features.stride = stride;
        Scanner::new(model_of(Cascade { sizes_per_octave, merging: Merging::Strongest, ..cascade }))
    }

    /// Where the held-back scenes lack objects or background, the training scenes' stand in.
    fn calibrated(&self, stages: Vec<Step>) -> Cascade {
        let cascade = self.cascade(stages);
        let scanner = Scanner::new(model_of(cascade.clone()));
        let examples = self.material.held_back_examples();
        let backgrounds = self.backgrounds(!self.backgrounds(true).is_empty());

        let trials =
            run_trials(&scanner, examples, &self.material.plan, 300, self.seed("calibration"));
        let found: Vec<f32> = trials.iter().filter_map(|trial| trial.score).collect();
        let (megapixels, objects) = backgrounds.extent_and_objects();
        let objects = objects * found.len() as f32 / trials.len() as f32;
        let alarms = FalseAlarms::count(&scanner, &backgrounds, megapixels.min(10.0));
        Cascade { calibration: alarms.calibrate(megapixels, &found, objects), ..cascade }
    }

    fn cascade(&self, steps: Vec<Step>) -> Cascade {
        Cascade {
            landmark_names: Vec::new(),
            min_size: self.material.plan.min_size.max(0.7 * self.view.object_size).round(),
            sizes_per_octave: SCALE_STEP.log2().recip(),
            merging: Merging::Mean { agreement: AGREEMENT },
            ..self.material.plan.cascade(self.dataset, steps)
        }
    }

    fn backgrounds(&self, held_back: bool) -> Backgrounds<'_> {
        Backgrounds::new(
            self.dataset,
            &self.material.library,
            &self.material.plan,
            held_back,
            self.seed("backgrounds"),
        )
    }

    /// As a share of the time limit. Without one, none.
    fn time_spent(&self) -> f32 {
        let spent = self.options.time_spent + self.start.elapsed();
        self.options.time_limit.map_or(0.0, |limit| spent.div_duration_f32(limit))
    }

    fn on_time(&self) -> bool {
        self.time_spent() < LEARNING_SHARE
    }

    fn seed(&self, purpose: &str) -> Seed {
        Seed(self.options.seed).named(purpose)
    }
}

/// The papers' square window, unless the object is far from square.
fn view_for(aspect: f32) -> View {
    let stretch = if (0.67..1.5).contains(&aspect) { 1.0 } else { aspect.sqrt() };
    let [width, height] = [SIDE / stretch, SIDE * stretch].map(|side| side.round() as usize);
    View { width, height, object_size: ZOOM * SIDE / aspect.sqrt(), lighting: Lighting::Contrast }
}

fn model_of(cascade: Cascade) -> Model {
    Model::new(cascade).expect("the learners' stages are valid")
}
