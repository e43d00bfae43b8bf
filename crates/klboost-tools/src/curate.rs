//! The `curate` job: from a set of samples to a verdict on each.

mod export;
mod findings;
mod report;

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use klboost_files::FileError;
use klboost_isomap::{
    Decision, Keep, Ranking, Reason, Samples, Thinning, ThinningOptions, Verdict,
};

use crate::collection::Collection;
use crate::detect::{ImageNames, in_real_folder};
use crate::workers::{own_pool, thread_count};
use crate::{Input, JobError, Progress, Silent};
use export::Export;

const COLUMNS: [&str; 4] = ["verdict", "rank", "nearest_kept", "distance"];

/// Thins samples by geodesic distance, and writes a verdict on each. The input is never changed.
#[derive(Clone, Debug)]
pub struct CurateJob {
    /// The samples.
    pub input: Input,
    /// How many to keep. A distance is in the input's metric.
    pub keep: Keep,
    /// How they are thinned.
    pub options: ThinningOptions,
    /// The CSV file to write: `sample,verdict,rank,nearest_kept,distance`.
    pub output: PathBuf,
    /// Where to write the kept samples: a new folder for images and patches, or a file of the
    /// input's kind.
    pub export: Option<PathBuf>,
    /// Where to write an HTML report.
    pub report: Option<PathBuf>,
    /// By default, one for each core.
    pub threads: Option<NonZeroUsize>,
}

/// Hears from a running [`CurateJob`].
pub trait CurateProgress: Progress + Send {
    /// A round of thinning begins.
    fn round(&mut self, _samples: usize, _blocks: usize) {}

    /// Does that round, on the job's pool. Another way is to send its blocks to other machines.
    ///
    /// # Errors
    /// As [`Thinning::run_round`].
    fn thin_round(
        &mut self,
        thinning: &mut Thinning,
        samples: &dyn Samples,
    ) -> Result<(), klboost_isomap::Error> {
        thinning.run_round(samples)
    }
}

impl CurateProgress for Silent {}

/// What a [`CurateJob`] decided.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CurateSummary {
    /// The samples that were kept.
    pub kept: usize,
    /// Those that others stand for.
    pub redundant: usize,
    /// Those of the redundant that are exact or near copies.
    pub copies: usize,
    /// Those that are cut off from the rest.
    pub outliers: usize,
    /// Images and folders that could not be read.
    pub failures: usize,
}

/// The samples and what became of them.
struct Outcome<'a> {
    samples: &'a Collection<'a>,
    ranking: Ranking,
    decisions: Vec<Decision>,
}

impl CurateJob {
    /// Does the job.
    ///
    /// # Errors
    /// If the input cannot be used, an option is out of range, or an output cannot be written.
    pub fn run(&self, progress: &mut dyn CurateProgress) -> Result<CurateSummary, JobError> {
        let threads = thread_count(self.threads);
        let samples = Collection::read(&self.input, &self.outputs()?, threads, progress)?;
        let export = self.export.as_deref().map(|path| Export::plan(path, &samples)).transpose()?;
        let keep = self.straight_keep(&samples, progress);

        let pool = own_pool(threads)?;
        let ranking = self.rank(&samples, &pool, progress).map_err(|error| samples.blame(error))?;
        let decisions = pool.install(|| ranking.decide(&samples, keep));
        let outcome = Outcome { samples: &samples, ranking, decisions };

        samples.write_rows(&self.output, &COLUMNS, |sample, names| outcome.cells(sample, names))?;
        if let Some(export) = export {
            export.write(&outcome.with(Verdict::Keep)).map_err(JobError::Stopped)?;
        }
        if let Some(path) = &self.report {
            pool.install(|| report::page(&outcome, &self.options))?.write(path)?;
        }
        Ok(outcome.summary())
    }

    fn outputs(&self) -> Result<Vec<&Path>, FileError> {
        let named = [Some(&self.output), self.export.as_ref(), self.report.as_ref()];
        let outputs: Vec<_> = named.into_iter().flatten().map(PathBuf::as_path).collect();
        let real = |path: &Path| path.canonicalize().ok().or_else(|| in_real_folder(path));
        for (place, output) in outputs.iter().enumerate() {
            if real(output).is_some()
                && outputs[..place].iter().any(|own| real(own) == real(output))
            {
                return Err(FileError::new(output, "two outputs cannot share this name"));
            }
        }
        Ok(outputs)
    }

    fn straight_keep(&self, samples: &Collection, progress: &mut dyn Progress) -> Keep {
        match self.keep {
            Keep::MinDistance(least) => Keep::MinDistance(self.input.metric.to_straight(least)),
            Keep::Count(count) if count > samples.count() => {
                let message = format!("only {} samples, so all are kept", samples.count());
                progress.warn(&FileError::new(&self.input.path, message));
                self.keep
            }
            _ => self.keep,
        }
    }

    fn rank(
        &self,
        samples: &Collection,
        pool: &rayon::ThreadPool,
        progress: &mut dyn CurateProgress,
    ) -> Result<Ranking, klboost_isomap::Error> {
        let mut thinning = pool.install(|| Thinning::new(samples, &self.options))?;
        while let blocks @ [_, ..] = thinning.blocks() {
            progress.round(blocks.iter().map(|block| block.members.len()).sum(), blocks.len());
            pool.install(|| progress.thin_round(&mut thinning, samples))?;
        }
        thinning.finish(samples)
    }
}

impl Outcome<'_> {
    fn cells(&self, sample: usize, names: &ImageNames) -> Vec<String> {
        let Decision { verdict, rank, nearest_kept, distance } = self.decisions[sample];
        let distance = self.samples.input.metric.of_straight(distance);
        let nearest_kept = self.samples.name(nearest_kept, names);
        vec![verdict.name().into(), rank.to_string(), nearest_kept, distance.to_string()]
    }

    /// The samples with this verdict, rising.
    fn with(&self, verdict: Verdict) -> Vec<usize> {
        (0..self.decisions.len()).filter(|&own| self.decisions[own].verdict == verdict).collect()
    }

    fn summary(&self) -> CurateSummary {
        let redundant = self.with(Verdict::Redundant);
        let is_copy = |&&sample: &&usize| matches!(self.ranking.reasons()[sample], Reason::Copy(_));
        CurateSummary {
            kept: self.with(Verdict::Keep).len(),
            redundant: redundant.len(),
            copies: redundant.iter().filter(is_copy).count(),
            outliers: self.with(Verdict::Outlier).len(),
            failures: self.samples.failures(),
        }
    }
}
