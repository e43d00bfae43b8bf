//! `klboost isomap`.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use klboost_isomap::{EmbeddingOptions, Isomap, Landmarks, Samples};
use klboost_tools::{EmbedJob, EmbedSummary, JobError};

use crate::console::{ImageBar, counted, tell};
use crate::input::InputArguments;

const EXAMPLES: &str = "\
Examples:
  klboost isomap crops -o coordinates.csv
  klboost isomap embeddings.npy --metric cosine --dimensions 2 -o map.csv
  klboost isomap table.csv --landmarks all -o exact.csv";

/// Give samples a few coordinates that keep their distances along the manifold
#[derive(clap::Args)]
#[group(skip)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Arguments {
    /// The number of coordinates [default: the elbow of the residual variance]
    #[arg(long, value_name = "N")]
    dimensions: Option<usize>,

    /// Measure geodesics from this many samples, or from all [default: all of up to 3000, else 256]
    #[arg(long, value_name = "N|all", value_parser = landmarks)]
    landmarks: Option<Landmarks>,

    /// Write sample,axis_1,axis_2... here, with a row for every sample
    #[arg(short, long, value_name = "COORDINATES.csv")]
    output: PathBuf,

    #[command(flatten)]
    input: InputArguments,

    /// Equalise the histograms of images and patches first, as `curate` does
    #[arg(long, alias = "equalize", help_heading = "Comparison")]
    equalise: bool,
}

fn landmarks(text: &str) -> Result<Landmarks, &'static str> {
    match text {
        "all" => Ok(Landmarks::All),
        _ => text.parse().map(Landmarks::Count).or(Err("give a count, or all")),
    }
}

/// Returns the number of images that failed.
pub(crate) fn run(arguments: Arguments, threads: Option<NonZeroUsize>) -> Result<usize, JobError> {
    let Arguments { dimensions, landmarks, output, input, equalise } = arguments;
    let (neighbours, seed, landmarks) =
        (input.neighbours, input.seed, landmarks.unwrap_or_default());
    let options = EmbeddingOptions { neighbours, dimensions, landmarks, seed };
    let job = EmbedJob { input: input.into_input(equalise), options, output, threads };
    let EmbedSummary { isomap, failures } = job.run(&mut ImageBar::new())?;
    tell(summary(&isomap));
    Ok(failures)
}

fn summary(isomap: &Isomap) -> String {
    let coordinates = isomap.coordinates();
    let mut lines = vec![format!(
        "Embedded {} in {}, by {}",
        counted(coordinates.count(), "sample"),
        counted(coordinates.width(), "dimension"),
        counted(isomap.landmarks(), "landmark"),
    )];
    if isomap.parts() > 1 {
        lines.push(format!(
            "The graph had {} separate parts, joined where they are near",
            isomap.parts()
        ));
    }
    lines.push("dimensions  residual variance".into());
    for (dimensions, residual) in (1..).zip(isomap.residual_variance()) {
        let mark = if dimensions == isomap.elbow() { "  elbow" } else { "" };
        lines.push(format!("{dimensions:>10}  {residual:.4}{mark}"));
    }
    lines.join("\n")
}
