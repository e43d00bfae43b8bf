//! `klboost eval`.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use klboost_files::printable;
use klboost_tools::{EvaluateJob, Evaluation, JobError, LandmarkAccuracy, Scores};

use crate::console::{ImageBar, counted, print};
use crate::search::SearchArguments;

const EXAMPLES: &str = "\
Examples:
  klboost eval faces.csv
  klboost eval street/data.yaml --model signs.klb --class stop";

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

    #[command(flatten)]
    search: SearchArguments,
}

/// Returns the number of images that failed.
pub(crate) fn run(arguments: Arguments, threads: Option<NonZeroUsize>) -> Result<usize, JobError> {
    let Arguments { labels, class, search } = arguments;
    let job = EvaluateJob { labels, class, search: search.into_search(threads) };
    let evaluation = job.run(&mut ImageBar::new())?;
    print(report(&evaluation))?;
    Ok(evaluation.failures)
}

fn report(Evaluation { class, split, scores, failures }: &Evaluation) -> String {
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

pub(crate) fn share(part: usize, whole: usize) -> String {
    if whole == 0 {
        return "0 of 0".into();
    }
    format!("{part} of {whole} ({:.1}%)", 100.0 * part as f64 / whole as f64)
}

pub(crate) fn landmark_lines(accuracy: &LandmarkAccuracy) -> String {
    let unit = if accuracy.eyes_within_a_tenth.is_some() { "eye distance" } else { "box width" };
    let (mean, median) = (100.0 * accuracy.mean_error, 100.0 * accuracy.median_error);
    let mut text = format!("Landmark error: mean {mean:.1}%, median {median:.1}% of the {unit}\n");
    if let Some(good) = accuracy.eyes_within_a_tenth {
        let good = share(good, accuracy.objects);
        text += &format!("Both eyes within a tenth of the eye distance: {good}\n");
    }
    text
}

/// The most that is found within 0, 1, 2, 5, 10, 20... false alarms, until no more can be.
fn curve_table(scores: &Scores) -> String {
    let Some(most) = scores.best_within(usize::MAX) else { return String::new() };
    let row =
        |alarms: &str, found: &str, score: &str| format!("{alarms:>12}  {found:<24}  {score}\n");
    let mut text = format!("\n{}", row("false alarms", "found", "lowest score"));
    let limits = (0..).flat_map(|power| [1, 2, 5].map(|step| step * 10_usize.pow(power)));
    for limit in [0].into_iter().chain(limits) {
        let best = scores.best_within(limit);
        let found = share(best.map_or(0, |point| point.found), scores.objects);
        let score = best.map_or("-".into(), |point| point.min_score.to_string());
        text += &row(&limit.to_string(), &found, &score);
        if limit >= most.false_alarms {
            break;
        }
    }
    text
}
