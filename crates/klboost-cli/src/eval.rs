//! `klboost eval`.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use klboost_files::printable;
use klboost_tools::report::share;
use klboost_tools::{EvaluateJob, Evaluation, JobError, LandmarkAccuracy, Scores};

use crate::console::{ImageBar, counted, print};
use crate::search::SearchArguments;

const EXAMPLES: &str = "\
Examples:
  klboost eval faces.csv
  klboost eval street/data.yaml --model signs.klb --class stop --report stop.html";

/// Measure a model on labelled images: recall, false alarms, average precision, landmark error
#[derive(clap::Args)]
#[group(skip)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Arguments {
    /// A label file or a labelled folder, as for train, that marks every object in its images. Of a
    /// set with splits, the test split is measured, or else the validation split
    labels: PathBuf,

    /// The class to measure, if the labels have several [default: the model's]
    #[arg(long, value_name = "NAME")]
    class: Option<String>,

    /// Also write a page with the curves, the worst misses and the strongest false alarms
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,

    #[command(flatten)]
    search: SearchArguments,
}

/// Returns the number of images that failed.
pub(crate) fn run(arguments: Arguments, threads: Option<NonZeroUsize>) -> Result<usize, JobError> {
    let Arguments { labels, class, report, search } = arguments;
    let job = EvaluateJob { labels, class, report, search: search.into_search(threads) };
    let evaluation = job.run(&mut ImageBar::new())?;
    print(summary(&evaluation))?;
    Ok(evaluation.failures)
}

fn summary(Evaluation { class, split, scores, failures }: &Evaluation) -> String {
    let (objects, images) = (counted(scores.objects, "object"), counted(scores.images, "image"));
    let split = split.map(|split| format!(" of the {split} split")).unwrap_or_default();
    let mut text = format!("{objects} of class {} in {images}{split}\n", printable(class));
    if *failures > 0 {
        text += &format!("Left out: {} that failed\n", counted(*failures, "image"));
    }
    let reported = scores.at_threshold();
    text += &format!(
        "At --min-score {}: found {}, with {}\n",
        scores.threshold,
        share(reported.found, scores.objects),
        counted(reported.false_alarms, "false alarm"),
    );
    if scores.objects > 0 {
        text += &format!("Average precision at IoU 0.5: {:.4}\n", scores.average_precision());
    }
    text.extend(scores.landmarks.as_ref().map(landmark_lines));
    text + &curve_table(scores)
}

pub(crate) fn landmark_lines(accuracy: &LandmarkAccuracy) -> String {
    let unit = accuracy.unit();
    let (mean, median) = (100.0 * accuracy.mean_error, 100.0 * accuracy.median_error);
    let mut text = format!("Landmark error: mean {mean:.1}%, median {median:.1}% of the {unit}\n");
    if let Some(good) = accuracy.eyes_within_a_tenth {
        let good = share(good, accuracy.objects);
        text += &format!("Both eyes within a tenth of the eye distance: {good}\n");
    }
    text
}

fn curve_table(scores: &Scores) -> String {
    let rows = scores.budget_rows();
    if rows.is_empty() {
        return String::new();
    }
    let line =
        |[alarms, found, score]: [String; 3]| format!("{alarms:>12}  {found:<24}  {score}\n");
    let lines = [Scores::BUDGET_HEADER.map(String::from)].into_iter().chain(rows).map(line);
    format!("\n{}", lines.collect::<String>())
}
