//! `klboost curate`.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use klboost_isomap::{Keep, ThinningOptions};
use klboost_tools::{CurateJob, CurateProgress, CurateSummary, JobError};

use crate::console::{ImageBar, counted, tell};
use crate::input::InputArguments;

const EXAMPLES: &str = "\
Examples:
  klboost curate crops --keep 70% -o verdicts.csv --export kept --report report.html
  klboost curate labels.csv --keep 15000 -o verdicts.csv --export kept.csv
  klboost curate embeddings.npy --metric cosine --min-distance 0.05 -o verdicts.csv";

/// Thin a set of too many, too similar samples to an evenly spread subset; find copies and outliers
#[derive(clap::Args)]
#[group(skip)]
#[command(after_help = EXAMPLES, group = clap::ArgGroup::new("amount").required(true))]
pub(crate) struct Arguments {
    /// Keep this many samples, or this share of them
    #[arg(long, value_name = "N|P%", value_parser = count_or_share, group = "amount")]
    keep: Option<Keep>,

    /// Or drop one of every two samples whose geodesic distance is less than this
    #[arg(long, value_name = "D", value_parser = distance, group = "amount")]
    min_distance: Option<Keep>,

    /// Write sample,verdict,rank,nearest_kept,distance here, with a row for every sample
    #[arg(short, long, value_name = "VERDICTS.csv")]
    output: PathBuf,

    /// Write the kept samples: images and patches to a new folder, labels to .csv, an array to
    /// .npy, a table to .csv
    #[arg(long, value_name = "PATH")]
    export: Option<PathBuf>,

    /// Write a page with the embedding, the copies, the outliers and where to collect more
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,

    #[command(flatten)]
    input: InputArguments,

    /// Compare the pixels of images and patches as they are, without equalising their histograms
    #[arg(long, alias = "no-equalize", help_heading = "Comparison")]
    no_equalise: bool,
}

fn count_or_share(text: &str) -> Result<Keep, &'static str> {
    let keep = match text.strip_suffix('%') {
        Some(percent) => (percent.trim().parse().ok())
            .filter(|&percent: &f64| percent > 0.0 && percent <= 100.0)
            .map(|percent| Keep::Share(percent / 100.0)),
        None => text.parse().ok().filter(|&count| count > 0).map(Keep::Count),
    };
    keep.ok_or("give a count from 1, such as 15000, or a share up to 100%, such as 70%")
}

fn distance(text: &str) -> Result<Keep, &'static str> {
    let distance =
        text.parse().ok().filter(|&distance: &f32| distance > 0.0 && distance.is_finite());
    distance.map(Keep::MinDistance).ok_or("give a distance above 0, such as 0.5")
}

impl CurateProgress for ImageBar {
    fn round(&mut self, samples: usize, blocks: usize) {
        if blocks > 1 {
            self.tell(format_args!("Thinning {samples} samples in {blocks} blocks"));
        }
    }
}

/// Returns the number of images that failed.
pub(crate) fn run(arguments: Arguments, threads: Option<NonZeroUsize>) -> Result<usize, JobError> {
    let Arguments { keep, min_distance, output, export, report, input, no_equalise } = arguments;
    let keep = keep.or(min_distance).expect("one of them is required");
    let options =
        ThinningOptions { neighbours: input.neighbours, seed: input.seed, ..Default::default() };
    let input = input.into_input(!no_equalise);
    let job = CurateJob { input, keep, options, output, export, report, threads };
    let CurateSummary { kept, redundant, copies, outliers, failures } =
        job.run(&mut ImageBar::new())?;
    let (all, outliers) =
        (counted(kept + redundant + outliers, "sample"), counted(outliers, "outlier"));
    tell(format_args!(
        "Kept {kept} of {all}; {redundant} redundant ({copies} as copies), {outliers}"
    ));
    Ok(failures)
}
