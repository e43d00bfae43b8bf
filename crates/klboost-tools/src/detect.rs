//! The `detect` job: image files in; a record for each, and perhaps pictures, out.

mod format;
mod image_names;
pub(crate) mod paint;
mod picture_names;
mod pictures;
mod results;
mod resume;
mod tracker;
mod video;

use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use klboost::{Detection, Detector};
use klboost_files::{FileError, find_images, read_list};

use crate::search::read_for;
use crate::workers::in_order;
use crate::{JobError, Progress, Search, check_output, thread_count};
pub use format::Format;
use format::Layout;
pub(crate) use image_names::{ImageNames, in_real_folder};
use picture_names::{PictureName, PictureNames};
use pictures::Pictures;
use results::Results;
use resume::Finished;
pub use video::VideoJob;

/// Finds the objects in image files and folders.
#[derive(Clone, Debug, Default)]
pub struct DetectJob {
    /// Image files, and folders to walk.
    pub paths: Vec<PathBuf>,
    /// A list of more such paths, or `-` for standard input.
    pub files_from: Option<PathBuf>,
    /// The model and the detector's options.
    pub search: Search,
    /// By default, a table on the stream, and in a file what its extension suggests.
    pub format: Option<Format>,
    /// A file for the records, instead of the stream. Paths in it are relative to it.
    pub output: Option<PathBuf>,
    /// Keep the records that `output` has, and do only the other images.
    pub resume: bool,
    /// Whether the stream is a terminal, where control characters in names must be spelt out.
    pub to_terminal: bool,
    /// A folder for a copy of each image with its objects outlined.
    pub draw: Option<PathBuf>,
    /// A folder for a picture of each object.
    pub crop: Option<PathBuf>,
    /// Turn each crop so that its object is upright.
    pub align: bool,
}

/// What a [`DetectJob`] did.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct DetectSummary {
    /// Images searched.
    pub images: usize,
    /// Objects found in them.
    pub detections: usize,
    /// Inputs that could not be used.
    pub failures: usize,
    /// Images that an earlier run had already searched.
    pub resumed: usize,
}

/// What was found in one image.
struct Findings {
    width: u32,
    height: u32,
    detections: Vec<Detection>,
}

/// One input, and what is to be done about it.
enum Task {
    Search {
        path: PathBuf,
        name: String,
        picture: Option<PictureName>,
    },
    Unreachable {
        name: String,
        error: FileError,
    },
    /// An earlier run wrote its record, perhaps of a failure.
    Recorded(Option<FileError>),
}

/// One input, and what came of it.
enum Outcome {
    New { name: String, findings: Result<Findings, FileError> },
    Recorded(Option<FileError>),
}

impl DetectJob {
    /// Writes a record for every image, in order, to the output file or else to `stream`.
    ///
    /// # Errors
    /// If the options, the model or the list cannot be used, an output would replace an input, or
    /// the disk fills up. An image that fails goes to `progress` and is counted in the summary.
    pub fn run(
        &self,
        stream: &mut dyn Write,
        progress: &mut dyn Progress,
    ) -> Result<DetectSummary, JobError> {
        let roots = self.roots()?;
        let model = self.search.load_model()?;
        let layout = self.layout(model.landmark_names())?;
        let pictures = Pictures::new(self, &roots)?;
        let own_folders = pictures.folders();
        let inputs = || roots.iter().flat_map(|root| find_images(root, &own_folders));
        let first_few = inputs().take(thread_count(self.search.options.threads)).count();
        let (detector, at_once) = self.search.plan(model, first_few)?;

        let mut results = Results::open(self.output.as_deref(), stream)?;
        let names = ImageNames::new(self.output.as_deref(), self.to_terminal)?;
        let finished = match self.output.as_deref().filter(|_| self.resume) {
            Some(output) => Finished::read(output, &layout, |last| {
                inputs().flatten().any(|path| names.of(&path) == last)
            })?,
            None => Finished::default(),
        };
        results.start_at(finished.length, &layout.header())?;

        let mut picture_names = pictures.are_wanted().then(|| PictureNames::new(&roots));
        let tasks = inputs().map(|input| {
            // Finished images claim their names too, so that the others get the same ones again.
            let picture = picture_names.as_mut().zip(input.as_ref().ok());
            let picture = picture.map(|(names, path)| names.claim(path));
            Task::new(input, picture, &names, &finished)
        });
        let mut summary = DetectSummary::default();
        progress.begin(&|| inputs().count());
        let deliver = |outcome| summary.record(outcome, &layout, &mut results, progress);
        in_order(tasks, at_once, |task| task.perform(&detector, &pictures), deliver)?;
        Ok(summary)
    }

    /// The files and folders to search, none of which is the output.
    fn roots(&self) -> Result<Vec<PathBuf>, FileError> {
        let mut roots = self.paths.clone();
        if let Some(list) = &self.files_from {
            roots.extend(read_list(list)?);
        }
        if let Some(output) = &self.output {
            check_output(output, roots.iter().chain(&self.files_from).chain(&self.search.model))?;
        }
        Ok(roots)
    }

    fn layout(&self, landmark_names: &[String]) -> Result<Layout, JobError> {
        let suggested = self.output.as_deref().map_or(Format::Table, Format::of_file);
        let format = self.format.unwrap_or(suggested);
        if self.resume && format == Format::Table {
            return Err(JobError::WrongCall("only CSV and JSON lines can be resumed".into()));
        }
        Ok(Layout { format, landmark_names: landmark_names.to_vec() })
    }
}

impl Task {
    fn new(
        input: Result<PathBuf, FileError>,
        picture: Option<PictureName>,
        names: &ImageNames,
        finished: &Finished,
    ) -> Self {
        let path = input.as_ref().unwrap_or_else(|error| &error.path);
        let name = names.of(path);
        if let Some(failure) = finished.images.get(&name) {
            return Self::Recorded(failure.as_deref().map(|cause| FileError::new(path, cause)));
        }
        match input {
            Ok(path) => Self::Search { path, name, picture },
            Err(error) => Self::Unreachable { name, error },
        }
    }

    fn perform(self, detector: &Detector, pictures: &Pictures) -> Outcome {
        match self {
            Self::Search { path, name, picture } => {
                // Pictures come before the record, so that a recorded image is wholly done.
                let findings = search(&path, detector).and_then(|findings| {
                    if let Some(picture) = picture {
                        pictures.write(&path, &picture, &findings.detections, detector.model())?;
                    }
                    Ok(findings)
                });
                Outcome::New { name, findings }
            }
            Self::Unreachable { name, error } => Outcome::New { name, findings: Err(error) },
            Self::Recorded(failure) => Outcome::Recorded(failure),
        }
    }
}

fn search(path: &Path, detector: &Detector) -> Result<Findings, FileError> {
    let image = read_for(detector, path)?;
    let detections = image.detect(detector);
    Ok(Findings { width: image.full_width, height: image.full_height, detections })
}

impl DetectSummary {
    fn record(
        &mut self,
        outcome: Outcome,
        layout: &Layout,
        results: &mut Results,
        progress: &mut dyn Progress,
    ) -> Result<(), JobError> {
        let failure = match outcome {
            Outcome::New { name, findings: Ok(findings) } => {
                results.append(&layout.record(&name, &findings))?;
                self.images += 1;
                self.detections += findings.detections.len();
                None
            }
            Outcome::New { findings: Err(error), .. } if is_out_of_space(&error) => {
                return Err(JobError::Stopped(error));
            }
            Outcome::New { name, findings: Err(error) } => {
                results.append(&layout.failure(&name, &error))?;
                Some(error)
            }
            Outcome::Recorded(failure) => {
                self.resumed += usize::from(failure.is_none());
                failure
            }
        };
        if let Some(error) = failure {
            self.failures += 1;
            progress.failed(&error);
        }
        progress.advance();
        Ok(())
    }
}

/// Such a failure is not the image's, and every later image would meet it too.
fn is_out_of_space(error: &FileError) -> bool {
    use ErrorKind::{FileTooLarge, QuotaExceeded, StorageFull};
    matches!(error.io_kind(), Some(StorageFull | QuotaExceeded | FileTooLarge))
}
