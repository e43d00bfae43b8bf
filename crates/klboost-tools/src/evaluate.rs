//! The `eval` job: how well a model finds what the labels mark.

mod landmarks;
mod mistakes;
mod page;
mod scores;
mod tally;

use std::path::PathBuf;

use klboost::{Detection, Detector, Model, Options};
use klboost_files::{ClassError, FileError, LabelledImage, Labels, Split};

use crate::overwrite::check_folder;
use crate::progress::warn_of_turns;
use crate::search::read_for;
use crate::workers::in_order;
use crate::{JobError, Progress, Search, check_output};
pub use landmarks::LandmarkAccuracy;
use page::Findings;
pub use scores::{CurvePoint, Scores};
pub use tally::{Outcome, Tally};

/// Measures a model on labelled images.
#[derive(Clone, Debug, Default)]
pub struct EvaluateJob {
    /// The label file or folder. Every object in its images must be marked. Of a set with splits,
    /// the test split is measured, or else the validation split.
    pub labels: PathBuf,
    /// The class to measure. By default the only one, or the one that the model finds.
    pub class: Option<String>,
    /// An HTML page to write, with the curves and the worst mistakes.
    pub report: Option<PathBuf>,
    /// The model and the detector's options. `min_score` is the threshold to report on; the curve
    /// always covers every score.
    pub search: Search,
}

/// What an [`EvaluateJob`] measured.
#[derive(Clone, Debug)]
pub struct Evaluation {
    /// The class that was measured.
    pub class: String,
    /// The split that was measured, unless that is the whole set.
    pub split: Option<Split>,
    /// The measures, over the images that could be used.
    pub scores: Scores,
    /// The images that could not, and are left out with their objects.
    pub failures: usize,
}

impl EvaluateJob {
    /// Searches every labelled image and compares.
    ///
    /// # Errors
    /// If the options, the model or the labels cannot be used, the class is not clear, or the report
    /// cannot be written. An image that fails goes to `progress` and is counted in the result.
    pub fn run(&self, progress: &mut dyn Progress) -> Result<Evaluation, JobError> {
        let model = self.search.load_model()?;
        let (labels, class) = self.read_labels(&model)?;
        if let Some(report) = &self.report {
            check_folder(report)?;
            check_output(
                report,
                labels.sources.iter().chain([&self.labels]).chain(&self.search.model),
            )?;
        }
        labels.warnings.iter().for_each(|warning| progress.warn(warning));
        let is_present = |&split: &Split| {
            !labels.split(split).is_empty() || labels.failures_in(split).count() > 0
        };
        let split = Split::ALL.into_iter().rfind(is_present).unwrap_or_default();
        let mut failures =
            labels.failures_in(split).inspect(|error| progress.failed(error)).count();
        let images = labels.split(split);
        if images.is_empty() {
            return Err(FileError::new(&self.labels, "there are no images in it to measure").into());
        }

        // Only to check the threshold, which the search below does not get.
        Detector::new(model.clone(), &self.search.options)?;
        let threshold = self.search.options.min_score.unwrap_or(model.min_score());
        let mut tally = Tally::new(threshold, model.landmark_names(), &labels.landmark_names);
        let mut findings = self.report.as_ref().map(|report| (report, Findings::new(threshold)));
        let options = Options { min_score: Some(0.0), ..self.search.options };
        let (detector, at_once) = Search { model: None, options }.plan(model, images.len())?;

        let mut turned = Vec::new();
        progress.begin(&|| images.len());
        let work = |image| (image, search(image, &detector));
        in_order(images.iter(), at_once, work, |(image, outcome)| {
            match outcome {
                Ok((detections, was_turned)) => {
                    let outcomes = tally.add(&image.objects, &detections);
                    findings.iter_mut().for_each(|(_, findings)| findings.add(image, &outcomes));
                    if was_turned && !image.objects.is_empty() {
                        turned.push(image.path.clone());
                    }
                }
                Err(error) => {
                    failures += 1;
                    progress.failed(&error);
                }
            }
            progress.advance();
            Ok(())
        })?;
        warn_of_turns(&turned, progress);
        let split = Some(split).filter(|&split| split != Split::Training);
        let evaluation = Evaluation { class, split, scores: tally.scores(), failures };
        if let Some((report, findings)) = findings {
            findings.page(&evaluation, at_once)?.write(report)?;
        }
        Ok(evaluation)
    }

    fn read_labels(&self, model: &Model) -> Result<(Labels, String), JobError> {
        let mut labels = Labels::read(&self.labels)?;
        let class = match labels.keep_class(self.class.as_deref()) {
            Err(several @ ClassError::Several(_)) => {
                let kept = labels.keep_class(Some(model.class())).map_err(|_| several)?;
                let message =
                    format!("classes other than \"{}\" count as background", model.class());
                labels.warnings.push(FileError::new(&self.labels, message));
                kept
            }
            kept => kept?,
        };
        Ok((labels, class.unwrap_or_else(|| model.class().to_owned())))
    }
}

/// The detections, and whether the image has an EXIF turn.
fn search(
    labelled: &LabelledImage,
    detector: &Detector,
) -> Result<(Vec<Detection>, bool), FileError> {
    let image = read_for(detector, &labelled.path)?;
    labelled.check_fit(image.full_width, image.full_height)?;
    Ok((image.detect(detector), image.turned()))
}
