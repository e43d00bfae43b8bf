//! `klboost detect`.

use std::io::{self, IsTerminal};
use std::num::NonZeroUsize;
use std::path::PathBuf;

use klboost_tools::{DetectJob, DetectSummary, Format, JobError};

use crate::console::{ImageBar, counted, tell};
use crate::search::SearchArguments;

const EXAMPLES: &str = "\
Examples:
  klboost detect photo.jpg --draw drawn
  klboost detect photos -o faces.csv --resume
  klboost detect photos --min-size 10% --crop faces --align
  find . -name '*.jpg' | klboost detect --files-from - --format jsonl";

/// Find faces, or a model's objects, in image files and folders
#[derive(clap::Args)]
#[group(skip)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Arguments {
    /// Images (JPEG, PNG, WebP, TIFF, BMP, GIF, PNM) and folders of them
    #[arg(value_name = "PATH", required_unless_present = "files_from")]
    paths: Vec<PathBuf>,

    /// Read more paths from a file, one a line; - is standard input
    #[arg(long, value_name = "LIST")]
    files_from: Option<PathBuf>,

    /// How to write the results [default: table; with -o, by the extension]
    #[arg(long)]
    format: Option<FormatName>,

    /// Write the results to a file, with paths relative to it
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// Keep the results already in that file, and do only the other images
    #[arg(long, requires = "output")]
    resume: bool,

    /// Save a copy of each image, with its objects outlined, in this folder
    #[arg(long, value_name = "DIR")]
    draw: Option<PathBuf>,

    /// Save each object, in colour at full resolution, in this folder
    #[arg(long, value_name = "DIR")]
    crop: Option<PathBuf>,

    /// Turn each crop so that its object is upright
    #[arg(long, requires = "crop")]
    align: bool,

    #[command(flatten)]
    search: SearchArguments,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum FormatName {
    Table,
    Csv,
    Jsonl,
}

/// Returns the number of inputs that failed.
pub(crate) fn run(arguments: Arguments, threads: Option<NonZeroUsize>) -> Result<usize, JobError> {
    let Arguments { paths, files_from, format, output, resume, draw, crop, align, search } =
        arguments;
    let format = format.map(|name| match name {
        FormatName::Table => Format::Table,
        FormatName::Csv => Format::Csv,
        FormatName::Jsonl => Format::JsonLines,
    });
    let (search, to_terminal) = (search.into_search(threads), io::stdout().is_terminal());
    let job = DetectJob {
        paths,
        files_from,
        search,
        format,
        output,
        resume,
        to_terminal,
        draw,
        crop,
        align,
    };
    let summary = {
        let mut bar = ImageBar::new();
        job.run(&mut bar.stdout(), &mut bar)?
    };
    if summary == DetectSummary::default() {
        tell("warning: no images were found");
    } else if job.output.is_some() || summary.failures > 0 {
        tell(describe(summary));
    }
    Ok(summary.failures)
}

fn describe(summary: DetectSummary) -> String {
    let DetectSummary { images, detections, failures, resumed } = summary;
    let mut text = format!("{} in {}", counted(detections, "detection"), counted(images, "image"));
    for (count, what) in [(resumed, "done earlier"), (failures, "failed")] {
        if count > 0 {
            text += &format!("; {count} {what}");
        }
    }
    text
}
