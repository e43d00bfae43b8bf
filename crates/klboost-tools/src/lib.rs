//! klboost's whole jobs, from files to results.
//!
//! A job is a plain struct of choices with a `run` method. It tells a [`Progress`] of each image
//! that it finishes or cannot use, and goes on; only a [`JobError`] ends it early.
//!
//! ```no_run
//! use klboost_tools::{DetectJob, Format, Silent};
//!
//! let job = DetectJob {
//!     paths: vec!["photos".into()],
//!     format: Some(Format::Csv),
//!     ..DetectJob::default()
//! };
//! let summary = job.run(&mut std::io::stdout(), &mut Silent)?;
//! eprintln!("{} faces in {} photos", summary.detections, summary.images);
//! # Ok::<(), klboost_tools::JobError>(())
//! ```

mod collection;
mod curate;
mod detect;
mod embed;
mod error;
mod evaluate;
mod inspect;
mod overwrite;
mod progress;
pub mod report;
mod search;
mod tables;
mod train;
mod workers;

pub use collection::{Input, Metric};
pub use curate::{CurateJob, CurateProgress, CurateSummary};
pub use detect::{DetectJob, DetectSummary, Format, VideoJob};
pub use embed::{EmbedJob, EmbedSummary};
pub use error::JobError;
pub use evaluate::{CurvePoint, EvaluateJob, Evaluation, LandmarkAccuracy, Outcome, Scores, Tally};
pub use inspect::{InspectJob, Section};
pub use overwrite::check_output;
pub use progress::{Progress, Silent};
pub use search::Search;
pub use tables::{FitJob, FitSummary, PredictJob};
pub use train::{
    Method, Review, Survey, Suspect, ToneGroup, TrainJob, TrainSummary, TrainingProgress,
};
pub use workers::{own_pool, thread_count};
