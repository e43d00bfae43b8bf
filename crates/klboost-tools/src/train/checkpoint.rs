//! The steps that an interrupted training had finished, in a model file beside the output.

use std::fs;
use std::path::PathBuf;

use klboost::Model;
use klboost::cascade::Cascade;
use klboost_files::{FileError, read_model, write_whole};

use super::TrainJob;
use super::survey::TrainingSet;

pub(super) struct Checkpoint {
    path: PathBuf,
    /// Stored as the provenance. It changes with anything that would change the model.
    stamp: Vec<(String, String)>,
}

impl Checkpoint {
    pub fn new(job: &TrainJob, set: &TrainingSet) -> Self {
        let options = (
            env!("CARGO_PKG_VERSION"),
            job.method,
            job.curate,
            job.seed,
            job.rotation,
            job.time_limit,
        );
        let mut hasher = crc32fast::Hasher::new();
        hasher.update(
            format!("{options:?}{:?}", (&set.dataset.class, &set.dataset.landmark_names))
                .as_bytes(),
        );
        for image in set.dataset.scenes.iter().zip(&set.fingerprints) {
            hasher.update(format!("{image:?}").as_bytes());
        }
        let stamp = vec![("unfinished training".to_owned(), format!("{:08x}", hasher.finalize()))];
        Self { path: job.output.with_added_extension("checkpoint"), stamp }
    }

    /// The steps so far, unless there are none or they are of other data or options.
    pub fn load(&self) -> Option<Model> {
        read_model(&self.path).ok().filter(|model| model.cascade().provenance == self.stamp)
    }

    pub fn save(&self, so_far: &Model) -> Result<(), FileError> {
        let stamped = Cascade { provenance: self.stamp.clone(), ..so_far.cascade().clone() };
        write_whole(
            &self.path,
            &Model::new(stamped).expect("only the provenance changed").to_bytes(),
        )
    }

    pub fn remove(&self) {
        // One that is left over does no harm.
        let _ = fs::remove_file(&self.path);
    }
}
