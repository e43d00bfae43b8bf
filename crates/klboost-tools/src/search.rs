//! The choices that every job that looks for objects has.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use klboost::{Detector, Model, Options};
use klboost_files::{FileError, ReducedImage, read_model, read_reduced};

use crate::{JobError, thread_count};

/// What to look for, and how.
#[derive(Clone, Debug, Default)]
pub struct Search {
    /// The model file. By default, the embedded face model.
    pub model: Option<PathBuf>,
    /// The detector's options. Here `threads` is for the whole job, and by default one a core.
    pub options: Options,
}

impl Search {
    pub(crate) fn load_model(&self) -> Result<Model, FileError> {
        self.model.as_deref().map_or_else(|| Ok(Model::face()), read_model)
    }

    /// A detector, and how many images to work on at once, for a job of `images` images.
    ///
    /// Threads do best on an image each, so they share one only if there are too few.
    pub(crate) fn plan(&self, model: Model, images: usize) -> Result<(Detector, usize), JobError> {
        let total = thread_count(self.options.threads);
        let at_once = images.clamp(1, total);
        let options = Options { threads: NonZeroUsize::new(total / at_once), ..self.options };
        Ok((Detector::new(model, &options)?, at_once))
    }
}

/// Reads an image at the least size that costs `detector` nothing.
pub(crate) fn read_for(detector: &Detector, path: &Path) -> Result<ReducedImage, FileError> {
    read_reduced(path, |width, height| detector.allowed_reduction(width, height))
}
