//! Gathers a training job's label files, folders and lists into one list of images, each once.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};
use std::mem::take;
use std::path::{Path, PathBuf};

use klboost_files::{FileError, LabelledImage, Labels, Object, Split, find_images, read_list};

use super::TrainJob;
use crate::{JobError, Progress, check_output};

/// Two inputs' boxes that overlap by more than this mark the same object.
const SAME_OBJECT: f32 = 0.7;

/// What an input says about the parts of an image that it does not mark. Where inputs disagree, the
/// later of these holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Role {
    /// The whole image is background.
    Background,
    /// Nothing.
    Positives,
    /// They are background.
    Complete,
}

pub(super) struct Input {
    pub labelled: LabelledImage,
    pub role: Role,
    /// Whether it is meant for validation, and so is not trained on.
    pub validates: bool,
}

#[derive(Default)]
pub(super) struct Inputs {
    pub class: Option<String>,
    pub landmark_names: Vec<String>,
    pub images: Vec<Input>,
    /// Images of the sets' test splits, which are not used.
    pub test_images: usize,
    /// Label files and folders that could not be used.
    pub failures: usize,
}

pub(super) fn read(job: &TrainJob, progress: &mut dyn Progress) -> Result<Inputs, JobError> {
    let mut reader = Reader { job, progress, inputs: Inputs::default(), tests: HashSet::new() };
    for path in &job.labels {
        reader.add_labels(path, Role::Complete, false)?;
    }
    for path in &job.positives {
        reader.add_labels(path, Role::Positives, false)?;
    }
    if let Some(path) = &job.validation {
        reader.add_labels(path, Role::Complete, true)?;
    }
    for path in &job.backgrounds {
        reader.add_backgrounds(path)?;
    }
    reader.keep_class()?;
    reader.merge_repeats();
    Ok(reader.inputs)
}

struct Reader<'a> {
    job: &'a TrainJob,
    progress: &'a mut dyn Progress,
    inputs: Inputs,
    /// The [identities](identity) of the test splits' images.
    tests: HashSet<PathBuf>,
}

impl Reader<'_> {
    fn add_labels(&mut self, path: &Path, role: Role, validates: bool) -> Result<(), JobError> {
        let mut labels = Labels::read(path)?;
        check_output(&self.job.output, &labels.sources)?;
        labels.warnings.iter().for_each(|warning| self.progress.warn(warning));
        let used = labels.failures.iter().filter(|(split, _)| *split != Split::Test);
        used.for_each(|(_, failure)| self.fail(failure));
        self.agree_on_landmarks(path, take(&mut labels.landmark_names))?;
        self.tests.extend(labels.test.iter().map(|image| identity(&image.path)));
        if validates && !labels.validation.is_empty() {
            labels.images.clear();
        }
        let images = || labels.images.iter().chain(&labels.validation);
        if images().next().is_none() && !labels.test.is_empty() {
            let message = "there is only a test split, which is never trained on";
            return Err(FileError::new(path, message).into());
        }
        let has_boxes = images().any(|image| !image.objects.is_empty());
        match role {
            Role::Complete if labels.crops && path.is_dir() => {
                self.warn(
                    path,
                    "no labels were found, so each image is taken as a crop of one object",
                );
            }
            Role::Complete if !has_boxes => {
                self.warn(path, "it has no boxes, so all is background")
            }
            _ if !has_boxes => self.warn(path, "it has no boxes, so it adds nothing"),
            _ => {}
        }
        let role = match role {
            _ if labels.crops => Role::Positives,
            Role::Complete if !has_boxes => Role::Background,
            role => role,
        };
        for (images, validates) in [(labels.images, validates), (labels.validation, true)] {
            let input = |labelled| Input { labelled, role, validates };
            self.inputs.images.extend(images.into_iter().map(input));
        }
        Ok(())
    }

    fn agree_on_landmarks(&mut self, path: &Path, names: Vec<String>) -> Result<(), FileError> {
        let agreed = &mut self.inputs.landmark_names;
        if agreed.is_empty() {
            *agreed = names;
        } else if !names.is_empty() && names != *agreed {
            let agreed = agreed.join(", ");
            let message = format!("the landmarks must be those of the other labels: {agreed}");
            return Err(FileError::new(path, message));
        }
        Ok(())
    }

    fn add_backgrounds(&mut self, path: &Path) -> Result<(), JobError> {
        let found: Vec<_> = if path.is_dir() {
            find_images(path, &[]).collect()
        } else {
            // OpenCV's lists may have comments.
            let is_comment =
                |line: &PathBuf| line.to_string_lossy().starts_with('#') && !line.exists();
            read_list(path)?.into_iter().filter(|line| !is_comment(line)).map(Ok).collect()
        };
        if found.is_empty() {
            self.warn(path, "there are no images in it");
        }
        for image in found {
            match image {
                Ok(path) => {
                    let labelled = LabelledImage { path, objects: Vec::new() };
                    self.inputs.images.push(Input {
                        labelled,
                        role: Role::Background,
                        validates: false,
                    });
                }
                Err(error) => self.fail(&error),
            }
        }
        Ok(())
    }

    /// The class is chosen among those of all inputs, since one of them may lack it.
    fn keep_class(&mut self) -> Result<(), JobError> {
        let images = &mut self.inputs.images;
        let taken = images.iter_mut().map(|input| take(&mut input.labelled));
        let mut all = Labels { images: taken.collect(), ..Labels::default() };
        self.inputs.class = all.keep_class(self.job.class.as_deref())?;
        images.iter_mut().zip(all.images).for_each(|(input, kept)| input.labelled = kept);
        Ok(())
    }

    /// An image that several inputs name must not be its own background, or validate itself.
    fn merge_repeats(&mut self) {
        let mut places = HashMap::new();
        let (mut merged, mut overruled, mut shared) = (Vec::<Input>::new(), Vec::new(), Vec::new());
        for input in take(&mut self.inputs.images) {
            let identity = identity(&input.labelled.path);
            if input.role == Role::Background && self.tests.contains(&identity) {
                continue;
            }
            let place = match places.entry(identity) {
                Entry::Occupied(known) => *known.get(),
                Entry::Vacant(new) => {
                    new.insert(merged.len());
                    merged.push(input);
                    continue;
                }
            };
            let first = &mut merged[place];
            if input.role == Role::Background && !first.labelled.objects.is_empty() {
                overruled.push(place);
            } else if input.role != Role::Background && input.validates != first.validates {
                shared.push(place);
            }
            first.absorb(input);
        }
        self.inputs.test_images =
            self.tests.iter().filter(|test| !places.contains_key(*test)).count();
        self.inputs.images = merged;

        self.warn_of(&overruled, "labelled, and also among the backgrounds; the labels hold");
        let trains = |input: &Input| !input.validates && !input.labelled.objects.is_empty();
        if self.inputs.images.iter().any(trains) {
            self.warn_of(&shared, "named for training and for validation, and kept for validation");
        } else {
            self.warn_of(
                &shared,
                "named for training and for validation; a share is held back instead",
            );
            shared.iter().for_each(|&place| self.inputs.images[place].validates = false);
        }
    }

    fn warn_of(&mut self, places: &[usize], what: &str) {
        if let Some(&first) = places.first() {
            let message = format!("{what} ({} in all)", places.len());
            self.progress.warn(&FileError::new(&self.inputs.images[first].labelled.path, message));
        }
    }

    fn warn(&mut self, path: &Path, message: &str) {
        self.progress.warn(&FileError::new(path, message));
    }

    fn fail(&mut self, failure: &FileError) {
        self.inputs.failures += 1;
        self.progress.failed(failure);
    }
}

impl Input {
    fn absorb(&mut self, other: Self) {
        let own = &mut self.labelled.objects;
        let is_new =
            |new: &Object| own.iter().all(|old| old.bounds.iou(&new.bounds) <= SAME_OBJECT);
        let new: Vec<_> = other.labelled.objects.into_iter().filter(is_new).collect();
        own.extend(new);
        // Positives without a box say nothing at all.
        let is_silent = self.role == Role::Positives && own.is_empty();
        self.role = if is_silent { other.role } else { self.role.max(other.role) };
        self.validates |= other.validates;
    }
}

/// The same for every path to one file.
fn identity(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}
