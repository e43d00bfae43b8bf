//! Gathers a training job's label files, folders and lists into one list of images.

use std::path::{Path, PathBuf};

use klboost_files::{FileError, LabelledImage, Labels, find_images, read_list};

use super::TrainJob;
use crate::{JobError, Progress};

/// What an image's labels say about the parts that they do not mark.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    /// They are background.
    Complete,
    /// They are background, and the image is not trained on.
    Validation,
    /// Nothing.
    Positives,
    /// There are none: the whole image is one object.
    Crop,
}

#[derive(Default)]
pub(super) struct Inputs {
    pub class: Option<String>,
    pub landmark_names: Vec<String>,
    pub images: Vec<(LabelledImage, Role)>,
    /// Folders that could not be looked into.
    pub failures: usize,
}

pub(super) fn read(job: &TrainJob, progress: &mut dyn Progress) -> Result<Inputs, JobError> {
    let mut inputs = Inputs::default();
    let complete = job.labels.iter().map(|path| (path, Role::Complete));
    let positives = job.positives.iter().map(|path| (path, Role::Positives));
    let validation = job.validation.iter().map(|path| (path, Role::Validation));
    for (path, role) in complete.chain(positives).chain(validation) {
        if role == Role::Positives && path.is_dir() {
            inputs.add_folder(path, Role::Crop, progress);
        } else {
            inputs.add_labels(path, role, job.class.as_deref(), progress)?;
        }
    }
    for path in &job.backgrounds {
        if path.is_dir() {
            inputs.add_folder(path, Role::Complete, progress);
        } else {
            read_list(path)?
                .into_iter()
                .for_each(|path| inputs.add_unlabelled(path, Role::Complete));
        }
    }
    inputs.class = inputs.class.or(job.class.clone());
    Ok(inputs)
}

impl Inputs {
    fn add_labels(
        &mut self,
        path: &Path,
        role: Role,
        class: Option<&str>,
        progress: &mut dyn Progress,
    ) -> Result<(), JobError> {
        let mut labels = Labels::read(path)?;
        labels.warnings.iter().for_each(|warning| progress.warn(warning));
        let kept = labels.keep_class(class.or(self.class.as_deref()))?;
        self.class = self.class.take().or(kept);
        if self.landmark_names.is_empty() {
            self.landmark_names = labels.landmark_names;
        } else if !labels.landmark_names.is_empty() && labels.landmark_names != self.landmark_names
        {
            let message = format!(
                "the landmarks must be those of the other labels: {}",
                self.landmark_names.join(", ")
            );
            return Err(FileError::new(path, message).into());
        }
        self.images.extend(labels.images.into_iter().map(|image| (image, role)));
        Ok(())
    }

    fn add_folder(&mut self, folder: &Path, role: Role, progress: &mut dyn Progress) {
        for found in find_images(folder, &[]) {
            match found {
                Ok(path) => self.add_unlabelled(path, role),
                Err(error) => {
                    self.failures += 1;
                    progress.failed(&error);
                }
            }
        }
    }

    fn add_unlabelled(&mut self, path: PathBuf, role: Role) {
        self.images.push((LabelledImage { path, objects: Vec::new() }, role));
    }
}
