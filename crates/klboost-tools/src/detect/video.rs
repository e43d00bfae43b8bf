//! The `detect` job on video: frames in, a JSON line for each out.

use std::io::{BufRead, Write};
use std::path::{Path, PathBuf};

use klboost_files::{FileError, Video};

use super::format::{Format, Frame, Layout};
use super::results::Results;
use super::tracker::Tracker;
use super::{DetectSummary, Findings};
use crate::{JobError, Progress, Search, check_output};

const STREAM_NAME: &str = "standard input";
/// Frames a second, for tracking in a stream that does not say.
const USUAL_FRAME_RATE: f64 = 25.0;

/// Finds the objects in each frame of a YUV4MPEG2 stream.
#[derive(Clone, Debug, Default)]
pub struct VideoJob {
    /// The model and the detector's options. The threads share each frame, to answer soonest.
    pub search: Search,
    /// Give each object an id that lasts while it is missed for up to a second, and steady its box.
    pub track: bool,
    /// A file for the records, instead of the stream.
    pub output: Option<PathBuf>,
}

impl VideoJob {
    /// Writes each frame's record before it reads the next. The summary counts frames as images.
    ///
    /// # Errors
    /// If the options, the model or the video's header cannot be used, or a record cannot be
    /// written. A cut or damaged frame ends the job, goes to `progress` and counts as a failure.
    pub fn run(
        &self,
        video: impl BufRead,
        stream: &mut dyn Write,
        progress: &mut dyn Progress,
    ) -> Result<DetectSummary, JobError> {
        if let Some(output) = &self.output {
            check_output(output, self.search.model.iter())?;
        }
        let (detector, _) = self.search.plan(self.search.load_model()?, 1)?;
        let landmark_names = detector.model().landmark_names().to_vec();
        let layout = Layout { format: Format::JsonLines, landmark_names };
        let mut video = open(video, progress)?;
        let rate = video.frame_rate();
        let mut tracker = Tracker::new(rate.unwrap_or(USUAL_FRAME_RATE).ceil() as u32);
        let mut results = Results::open(self.output.as_deref(), stream)?;
        results.start_at(0, &layout.header())?;

        let mut summary = DetectSummary::default();
        loop {
            let image = match video.next_frame() {
                Ok(Some(image)) => image,
                Ok(None) => return Ok(summary),
                Err(error) => {
                    progress.failed(&error);
                    return Ok(DetectSummary { failures: 1, ..summary });
                }
            };
            let mut detections = detector.detect(&image);
            let ids = if self.track { tracker.follow(&mut detections) } else { Vec::new() };
            let frame = summary.images;
            let frame = Frame { frame, time: rate.map(|rate| frame as f64 / rate) };
            let findings = Findings { width: image.width(), height: image.height(), detections };
            results.append(&layout.frame(frame, &findings, &ids))?;
            summary.images += 1;
            summary.detections += findings.detections.len();
            progress.advance();
        }
    }
}

fn open<R: BufRead>(stream: R, progress: &mut dyn Progress) -> Result<Video<R>, FileError> {
    let name = Path::new(STREAM_NAME);
    let video = Video::open(stream, name)?;
    if !(0.85..1.2).contains(&video.pixel_aspect()) {
        let advice = "the pixels are far from square, so objects look stretched and may be missed; \
                      give ffmpeg -vf scale=iw*sar:ih";
        progress.warn(&FileError::new(name, advice));
    }
    Ok(video)
}
