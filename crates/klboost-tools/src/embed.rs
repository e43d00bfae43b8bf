//! The `isomap` job: from a set of samples to their coordinates.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use klboost_isomap::{EmbeddingOptions, Isomap, Samples};

use crate::collection::Collection;
use crate::workers::{own_pool, thread_count};
use crate::{Input, JobError, Progress};

/// Embeds samples with ISOMAP, and writes their coordinates.
#[derive(Clone, Debug, Default)]
pub struct EmbedJob {
    /// The samples.
    pub input: Input,
    /// How they are embedded.
    pub options: EmbeddingOptions,
    /// The CSV file to write: `sample`, and a column for each dimension.
    pub output: PathBuf,
    /// By default, one for each core.
    pub threads: Option<NonZeroUsize>,
}

/// What an [`EmbedJob`] found.
#[derive(Clone, Debug)]
pub struct EmbedSummary {
    /// The embedding of the samples that could be read.
    pub isomap: Isomap,
    /// The images and folders that could not.
    pub failures: usize,
}

impl EmbedJob {
    /// Does the job.
    ///
    /// # Errors
    /// If the input cannot be used, an option is out of range, or the output cannot be written.
    pub fn run(&self, progress: &mut dyn Progress) -> Result<EmbedSummary, JobError> {
        let threads = thread_count(self.threads);
        let samples = Collection::read(&self.input, &[&self.output], threads, progress)?;
        let fitted = own_pool(threads)?.install(|| Isomap::fit(&samples, &self.options));
        let isomap = fitted.map_err(|error| samples.blame(error))?;
        let coordinates = isomap.coordinates();
        let columns: Vec<_> =
            (1..=coordinates.width()).map(|axis| format!("axis_{axis}")).collect();
        samples.write_rows(&self.output, &columns, |sample, _| {
            coordinates.row(sample).iter().map(f32::to_string).collect()
        })?;
        Ok(EmbedSummary { isomap, failures: samples.failures() })
    }
}
