//! `klboost train`.

use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use humantime::format_duration;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use klboost_files::{FileError, printable};
use klboost_tools::report::share;
use klboost_tools::{
    JobError, Method, Progress, Survey, Suspect, TrainJob, TrainSummary, TrainingProgress,
};

use crate::console::{ImageBar, Warnings, counted, print, tell};
use crate::eval::landmark_lines;

const EXAMPLES: &str = "\
Examples:
  klboost train labels.csv -o thing.klb
  klboost train street/data.yaml --class stop --time-limit 5m -o stop.klb
  klboost train --positives crops --backgrounds photos --rotation any -o part.klb
  klboost train --positives cars.vec --backgrounds bg.txt -o car.klb
  klboost train labels.csv --method adaboost -o baseline.klb

LABELS are recognised by themselves: CSV (image,x,y,width,height), COCO JSON, Pascal VOC (a folder,
or one split's list), YOLO (a folder or data.yaml), CVAT XML, imglab XML, OpenCV's info and .vec
files, or a folder of crops. A set's own validation split sets the thresholds, and its test split
is never used.

After an interruption, the same command resumes.";

/// Train a detector from labelled images
#[derive(clap::Args)]
#[group(skip)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Arguments {
    /// Label files or labelled folders. Every object is marked, and the rest is background
    #[arg(required_unless_present = "positives")]
    labels: Vec<PathBuf>,

    /// Labels of images whose unmarked parts say nothing, or a folder of crops
    #[arg(long, value_name = "LABELS|DIR")]
    positives: Vec<PathBuf>,

    /// Images without any object: a folder, or a list of paths
    #[arg(long, value_name = "DIR|LIST")]
    backgrounds: Vec<PathBuf>,

    /// Labels to set thresholds and to measure on [default: the set's own validation split,
    /// or a share that is held back]
    #[arg(long, value_name = "LABELS")]
    validation: Option<PathBuf>,

    /// The class to learn, if the labels have several; or its name, if they have none
    #[arg(long, value_name = "NAME")]
    class: Option<String>,

    /// Objects may lie at up to this angle either way
    #[arg(long, value_name = "DEG|any", value_parser = degrees)]
    rotation: Option<f32>,

    /// klboost, or for comparison one of the papers' cascades: klboost-2003 or adaboost
    #[arg(long, value_name = "NAME", default_value_t)]
    method: Method,

    /// With a paper's method: draw three times the augmented positives, and thin them by ISOMAP
    #[arg(long)]
    curate: bool,

    /// Hurry if need be, to finish in about this time, such as 90s or 5m
    #[arg(long, value_name = "DURATION", value_parser = duration)]
    time_limit: Option<Duration>,

    /// The same seed and data give the same model, unless there is a time limit
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,

    /// The model file to write
    #[arg(short, long, value_name = "MODEL")]
    output: PathBuf,
}

fn degrees(text: &str) -> Result<f32, &'static str> {
    if text == "any" { Ok(180.0) } else { text.parse().map_err(|_| "expected degrees, or \"any\"") }
}

/// A bare number is seconds.
fn duration(text: &str) -> Result<Duration, humantime::DurationError> {
    humantime::parse_duration(text)
        .or_else(|error| humantime::parse_duration(&format!("{text}s")).or(Err(error)))
}

/// Returns the number of images that failed.
pub(crate) fn run(arguments: Arguments, threads: Option<NonZeroUsize>) -> Result<usize, JobError> {
    let Arguments {
        labels,
        positives,
        backgrounds,
        validation,
        class,
        rotation,
        method,
        curate,
        time_limit,
        seed,
        output,
    } = arguments;
    let job = TrainJob {
        labels,
        positives,
        backgrounds,
        validation,
        class,
        rotation,
        method,
        curate,
        time_limit,
        seed,
        threads,
        output,
    };
    let start = Instant::now();
    let summary = job.run(&mut TrainingBar::new())?;
    print(report(&job, &summary, start.elapsed()))?;
    Ok(summary.survey.failures)
}

fn report(
    job: &TrainJob,
    TrainSummary { model, review, mirrored, hurried, .. }: &TrainSummary,
    took: Duration,
) -> String {
    let reason = if *hurried { "Stopped at the time limit" } else { "Finished all rounds" };
    let mut text = format!(
        "{reason} after {}. Wrote {} ({} KB).\nIt finds objects from {} px wide{}.\n",
        in_seconds(took),
        printable(&job.output.to_string_lossy()),
        model.to_bytes().len().div_ceil(1000),
        model.min_size(),
        if *mirrored { ", and their mirror images" } else { ", but not their mirror images" },
    );
    let (scores, reported) = (&review.held_back, review.held_back.at_threshold());
    text += &match scores.objects {
        0 => "No object could be held back, so its recall is not known.\n".to_owned(),
        objects => format!(
            "On {} it found {}, with {}.\n",
            counted(scores.images, "held-back image"),
            share(reported.found, objects),
            counted(reported.false_alarms, "false alarm"),
        ),
    };
    for group in &review.by_tone {
        text += &format!(
            "Of the {} tenth it found {}.\n",
            group.name,
            share(group.found, group.objects)
        );
    }
    text.extend(scores.landmarks.as_ref().map(landmark_lines));
    if !review.suspects.is_empty() {
        text += "\nThe strongest false alarms, which may be objects that the labels lack:\n";
    }
    for Suspect { image, detection } in &review.suspects {
        let (klboost::Rect { x, y, width, height }, score) = (detection.bounds, detection.score);
        let image = printable(&image.to_string_lossy());
        text += &format!("  {score:.3}  {image}  {width:.0}x{height:.0} at {x:.0},{y:.0}\n");
    }
    text
}

fn in_seconds(time: Duration) -> humantime::FormattedDuration {
    format_duration(Duration::from_secs(time.as_secs()))
}

/// Counts the images while they are checked, then shows the training. Without a terminal, it
/// prints a line for each tenth.
struct TrainingBar {
    images: Option<ImageBar>,
    training: ProgressBar,
    start: Instant,
    tenths_told: u8,
}

impl TrainingBar {
    fn new() -> Self {
        let style =
            ProgressStyle::with_template("{wide_bar} {msg}").expect("the template is well formed");
        let training =
            ProgressBar::new(1000).with_style(style).with_finish(ProgressFinish::AndClear);
        Self { images: Some(ImageBar::new()), training, start: Instant::now(), tenths_told: 0 }
    }
}

impl Progress for TrainingBar {
    fn begin(&mut self, count_images: &dyn Fn() -> usize) {
        self.images.iter_mut().for_each(|bar| bar.begin(count_images));
    }

    fn advance(&mut self) {
        self.images.iter_mut().for_each(ImageBar::advance);
    }

    fn failed(&mut self, error: &FileError) {
        self.images.iter_mut().for_each(|bar| bar.failed(error));
    }

    fn warn(&mut self, warning: &FileError) {
        self.training.suspend(|| Warnings.warn(warning));
    }
}

impl TrainingProgress for TrainingBar {
    fn surveyed(&mut self, survey: &Survey) {
        (self.images, self.start) = (None, Instant::now());
        let [narrowest, median, widest] = survey.widths;
        tell(format_args!(
            "Class {}: {} in {}, {} of which have none.",
            printable(&survey.class),
            counted(survey.objects, "object"),
            counted(survey.images, "image"),
            survey.empty_images,
        ));
        tell(format_args!(
            "Boxes are {narrowest:.0} to {widest:.0} px wide (median {median:.0}); {} have landmarks, and {} more are ignored.",
            survey.objects_with_landmarks, survey.ignored,
        ));
        let (objects, images) = (
            counted(survey.held_back_objects, "object"),
            counted(survey.held_back_images, "image"),
        );
        let source = if survey.own_validation { ", from the labels for validation" } else { "" };
        tell(format_args!("Held back: {objects} in {images}{source}."));
        if survey.test_images > 0 {
            tell(format_args!(
                "Not used: {} of the test split.",
                counted(survey.test_images, "image")
            ));
        }
    }

    fn resumed(&mut self, steps: usize) {
        tell(format_args!("Resuming after {}.", counted(steps, "finished step")));
    }

    fn training(&mut self, step: &str, done: f32) -> ControlFlow<()> {
        let left = self.start.elapsed().mul_f32((1.0 - done).max(0.0) / done.max(0.01));
        let message =
            format!("{:.0}%, training the {step}, about {} left", 100.0 * done, in_seconds(left));
        if self.training.is_hidden() && done * 10.0 >= f32::from(self.tenths_told + 1) {
            self.tenths_told = (done * 10.0) as u8;
            tell(&message);
        }
        self.training.set_message(message);
        self.training.set_position((done * 1000.0) as u64);
        ControlFlow::Continue(())
    }
}
