//! The `train` job: from labels to a model file.

mod checkpoint;
mod hold_back;
mod inputs;
mod review;
mod survey;
mod tones;

use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use klboost::Model;
use klboost_files::{FileError, write_whole};
pub use klboost_learn::detector::Method;
use klboost_learn::detector::{self, Observer, Trained, TrainingError, TrainingOptions};

use crate::overwrite::check_folder;
use crate::workers::{own_pool, thread_count};
use crate::{JobError, Progress, check_output};
use checkpoint::Checkpoint;
pub use review::{Review, Suspect};
pub use survey::Survey;
use survey::TrainingSet;
pub use tones::ToneGroup;

/// Trains a detector and writes it to a file.
#[derive(Clone, Debug, Default)]
pub struct TrainJob {
    /// Labels of images in which every object is marked, so that the rest is background.
    pub labels: Vec<PathBuf>,
    /// Labels of images whose unmarked parts say nothing, or folders of crops.
    pub positives: Vec<PathBuf>,
    /// Folders or lists of images without objects.
    pub backgrounds: Vec<PathBuf>,
    /// Labels to set thresholds and to measure on. By default a share of the rest is held back.
    pub validation: Option<PathBuf>,
    /// The class to learn, if the labels have several; or its name, if they have none.
    pub class: Option<String>,
    /// Objects may lie at up to this angle either way, in degrees from 0 to 180.
    pub rotation: Option<f32>,
    /// Which kind of detector to train.
    pub method: Method,
    /// Whether a paper's method curates its augmented positives.
    pub curate: bool,
    /// Hurry if need be, to finish in about this time.
    pub time_limit: Option<Duration>,
    /// The same seed and data give the same model, unless there is a time limit.
    pub seed: u64,
    /// By default, one a core.
    pub threads: Option<NonZeroUsize>,
    /// The model file. It is replaced only when the new model is complete.
    pub output: PathBuf,
}

/// Hears from a [`TrainJob`], on one of the job's threads. As a [`Progress`], it hears of the
/// images while they are checked.
pub trait TrainingProgress: Progress + Send {
    /// The data has been checked, and training begins.
    fn surveyed(&mut self, _survey: &Survey) {}

    /// An interrupted run had finished this many steps, which are kept.
    fn resumed(&mut self, _steps: usize) {}

    /// The named step is being trained, and this share of all the work is done. Breaking stops it.
    fn training(&mut self, _step: &str, _done: f32) -> ControlFlow<()> {
        ControlFlow::Continue(())
    }
}

impl TrainingProgress for crate::Silent {}

/// What a [`TrainJob`] made.
#[derive(Clone, Debug)]
pub struct TrainSummary {
    /// The model, as written.
    pub model: Model,
    /// What it was trained on.
    pub survey: Survey,
    /// How it does on the held-back images, and what it finds that the labels lack.
    pub review: Review,
    /// Whether the examples' mirror images were learnt too.
    pub mirrored: bool,
    /// Whether the time limit cut the training short.
    pub hurried: bool,
}

impl TrainJob {
    /// Checks the data, trains, and writes the model. After an interruption, the same job resumes.
    ///
    /// # Errors
    /// If the labels or the options cannot be used, there is nothing to learn from, `progress`
    /// stops the job, or the model cannot be written. An image that fails goes to `progress`.
    pub fn run(&self, progress: &mut dyn TrainingProgress) -> Result<TrainSummary, JobError> {
        let start = Instant::now();
        self.check()?;
        let threads = thread_count(self.threads);
        let set = TrainingSet::survey(inputs::read(self, progress)?, self.seed, threads, progress)?;
        progress.surveyed(&set.survey);

        let checkpoint = Checkpoint::new(self, &set);
        let resume = checkpoint.load();
        if let Some(so_far) = &resume {
            progress.resumed(so_far.cascade().steps.len());
        }
        let (time_limit, time_spent) = (self.time_limit, start.elapsed());
        let options = TrainingOptions {
            method: self.method,
            curate: self.curate,
            seed: self.seed,
            rotation: self.rotation,
            time_limit,
            time_spent,
            resume,
        };
        let (pool, mut relay) = (own_pool(threads)?, Relay { progress, checkpoint: &checkpoint });
        let trained = pool.install(|| detector::train(&set.dataset, &set, &options, &mut relay));
        let Trained { mut cascade, mirrored, hurried } =
            trained.map_err(|error| self.explain(error))?;

        cascade.provenance.splice(..0, self.provenance(&set.survey, mirrored));
        let model = Model::new(cascade).expect("the trainer's cascades are valid");
        write_whole(&self.output, &model.to_bytes()).map_err(JobError::Stopped)?;
        checkpoint.remove();
        let review = pool.install(|| Review::of(&model, &set))?;
        Ok(TrainSummary { model, survey: set.survey, review, mirrored, hurried })
    }

    /// What can be known to fail is refused before the time is spent.
    fn check(&self) -> Result<(), JobError> {
        if self.rotation.is_some_and(|degrees| !(0.0..=180.0).contains(&degrees)) {
            return Err(JobError::WrongCall("a rotation is 0 to 180 degrees, or \"any\"".into()));
        }
        check_folder(&self.output)?;
        if self.curate && self.method.learner().is_none() {
            let message = "--curate is for the papers' methods; the default one augments afresh \
                           for every batch, so thin its examples with `klboost curate --export`";
            return Err(JobError::WrongCall(message.into()));
        }
        let inputs = [&self.labels, &self.positives, &self.backgrounds].into_iter().flatten();
        Ok(check_output(&self.output, inputs.chain(&self.validation))?)
    }

    fn explain(&self, error: TrainingError) -> JobError {
        match error {
            TrainingError::Interrupted => {
                JobError::Stopped(FileError::new(&self.output, error.to_string()))
            }
            TrainingError::NoBackground => JobError::WrongCall(format!(
                "{error}; add --backgrounds with images that have no objects"
            )),
            _ => JobError::WrongCall(error.to_string()),
        }
    }

    /// No paths and no dates: a model is shared, and the same training gives the same bytes.
    fn provenance(&self, survey: &Survey, mirrored: bool) -> Vec<(String, String)> {
        let facts = [
            ("trainer", Some(concat!("klboost ", env!("CARGO_PKG_VERSION")).to_owned())),
            ("method", Some(self.method.to_string())),
            ("positives", self.curate.then(|| "curated".into())),
            ("images", Some(survey.images.to_string())),
            ("objects", Some(survey.objects.to_string())),
            ("held-back objects", Some(survey.held_back_objects.to_string())),
            ("mirrored", Some(if mirrored { "yes" } else { "no" }.to_owned())),
            ("seed", Some(self.seed.to_string())),
            ("rotation", self.rotation.map(|degrees| format!("{degrees} degrees"))),
            ("time limit", self.time_limit.map(|limit| format!("{} s", limit.as_secs_f32()))),
        ];
        facts.into_iter().filter_map(|(name, value)| Some((name.to_owned(), value?))).collect()
    }
}

/// Passes the trainer's news on, and saves its checkpoints.
struct Relay<'a> {
    progress: &'a mut dyn TrainingProgress,
    checkpoint: &'a Checkpoint,
}

impl Observer for Relay<'_> {
    fn advance(&mut self, step: &str, done: f32) -> ControlFlow<()> {
        self.progress.training(step, done)
    }

    fn checkpoint(&mut self, so_far: &Model) {
        if let Err(error) = self.checkpoint.save(so_far) {
            self.progress.warn(&error);
        }
    }
}
