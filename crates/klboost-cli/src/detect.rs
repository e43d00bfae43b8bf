//! `klboost detect`.

use std::io::{self, IsTerminal};
use std::num::NonZeroUsize;
use std::path::PathBuf;

use klboost_tools::{DetectJob, DetectSummary, Format, JobError, VideoJob};

use crate::console::{ImageBar, counted, tell};
use crate::search::SearchArguments;

const EXAMPLES: &str = "\
Examples:
  klboost detect photo.jpg --draw drawn
  klboost detect photos -o faces.csv --resume
  klboost detect photos --min-size 10% --crop faces --align
  find . -name '*.jpg' | klboost detect --files-from - --format jsonl
  ffmpeg -i clip.mp4 -f yuv4mpegpipe - | klboost detect - --track";

/// Find faces, or a model's objects, in image files, folders and video
#[derive(clap::Args)]
#[group(skip)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Arguments {
    /// Images (JPEG, PNG, WebP, TIFF, BMP, GIF, PNM) and folders of them; or -, for YUV4MPEG2
    /// video on standard input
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

    /// In video, give each object a lasting id and steady its box
    #[arg(long)]
    track: bool,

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
    let Arguments { paths, files_from, format, output, resume, draw, crop, align, track, search } =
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
    if job.paths.iter().any(|path| path.as_os_str() == "-") {
        return run_on_video(job, track);
    } else if track {
        return Err(JobError::WrongCall("--track is for video: klboost detect - --track".into()));
    }
    let summary = {
        let mut bar = ImageBar::new();
        job.run(&mut bar.stdout(), &mut bar)?
    };
    if summary == DetectSummary::default() {
        tell("warning: no images were found");
    } else if job.output.is_some() || summary.failures > 0 {
        tell(describe(summary, "image"));
    }
    Ok(summary.failures)
}

fn run_on_video(job: DetectJob, track: bool) -> Result<usize, JobError> {
    let format = job.format.or(job.output.as_deref().map(Format::of_file));
    let refusals = [
        (job.paths.len() > 1 || job.files_from.is_some(), "video cannot be mixed with other paths"),
        (
            job.resume || job.draw.is_some() || job.crop.is_some(),
            "--resume, --draw and --crop are not for video",
        ),
        (
            format.is_some_and(|format| format != Format::JsonLines),
            "video gives JSON lines (.jsonl) only",
        ),
        (io::stdin().is_terminal(), "- reads video from a pipe: see klboost detect --help"),
    ];
    if let Some((_, reason)) = refusals.into_iter().find(|&(applies, _)| applies) {
        return Err(JobError::WrongCall(reason.into()));
    }
    let job = VideoJob { search: job.search, track, output: job.output };
    let summary = job.run(io::stdin().lock(), &mut io::stdout(), &mut ImageBar::hidden())?;
    if job.output.is_some() || summary.images == 0 {
        tell(describe(summary, "frame"));
    }
    Ok(summary.failures)
}

fn describe(summary: DetectSummary, unit: &str) -> String {
    let DetectSummary { images, detections, failures, resumed } = summary;
    let mut text = format!("{} in {}", counted(detections, "detection"), counted(images, unit));
    for (count, what) in [(resumed, "done earlier"), (failures, "failed")] {
        if count > 0 {
            text += &format!("; {count} {what}");
        }
    }
    text
}
