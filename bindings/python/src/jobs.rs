//! Training and measuring detectors.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use klboost_tools::{EvaluateJob, Scores, TrainJob};
use pyo3::prelude::*;

use crate::detector::Search;
use crate::errors::{job_error, value_error};
use crate::supervise::supervise;

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Training {
    labels: Vec<PathBuf>,
    positives: Vec<PathBuf>,
    backgrounds: Vec<PathBuf>,
    validation: Option<PathBuf>,
    class_name: Option<String>,
    rotation: Option<f32>,
    method: String,
    time_limit: Option<f64>,
    seed: u64,
    threads: Option<NonZeroUsize>,
    output: PathBuf,
}

/// The fields of Python's `Evaluation`.
#[derive(IntoPyObject)]
pub struct Measures {
    images: usize,
    objects: usize,
    min_score: f32,
    found: usize,
    false_alarms: usize,
    average_precision: f64,
    landmark_error: Option<f32>,
    curve: Vec<(f64, usize, usize)>,
    failures: usize,
}

impl Measures {
    fn new(scores: &Scores, failures: usize) -> Self {
        Self {
            images: scores.images,
            objects: scores.objects,
            min_score: scores.threshold,
            found: scores.at_threshold().found,
            false_alarms: scores.at_threshold().false_alarms,
            average_precision: scores.average_precision(),
            landmark_error: scores.landmarks.map(|accuracy| accuracy.mean_error),
            curve: scores
                .curve
                .iter()
                .map(|at| (at.min_score, at.found, at.false_alarms))
                .collect(),
            failures,
        }
    }
}

/// Returns the measures on the held-back images, and whether the time limit cut it short.
#[pyfunction]
pub fn train(
    py: Python,
    asked: Training,
    on_step: Option<Py<PyAny>>,
) -> PyResult<(Measures, bool)> {
    let time_limit = asked.time_limit.map(Duration::try_from_secs_f64).transpose();
    let job = TrainJob {
        labels: asked.labels,
        positives: asked.positives,
        backgrounds: asked.backgrounds,
        validation: asked.validation,
        class: asked.class_name,
        rotation: asked.rotation,
        method: asked.method.parse().map_err(value_error)?,
        curate: false,
        time_limit: time_limit.map_err(|_| value_error("time_limit is a number of seconds"))?,
        seed: asked.seed,
        threads: asked.threads,
        output: asked.output,
    };
    let summary = supervise(py, on_step.as_ref(), |reporter| job.run(reporter).map_err(job_error))?;
    Ok((Measures::new(&summary.review.held_back, summary.survey.failures), summary.hurried))
}

#[pyfunction]
pub fn evaluate(
    py: Python,
    labels: PathBuf,
    model: Option<PathBuf>,
    class: Option<String>,
    report: Option<PathBuf>,
    search: Search,
) -> PyResult<Measures> {
    let search = klboost_tools::Search { model, options: search.options()? };
    let job = EvaluateJob { labels, class, report, search };
    let evaluation = supervise(py, None, |reporter| job.run(reporter).map_err(job_error))?;
    Ok(Measures::new(&evaluation.scores, evaluation.failures))
}
