//! Curation, whose blocks may be thinned in other processes.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use klboost_files::FileError;
use klboost_isomap::{
    Block, Error, Keep, Matrix, Samples, ThinnedBlock, Thinning, ThinningOptions,
};
use klboost_tools::{CurateJob, CurateProgress, Input, Metric, Progress};
use pyo3::{prelude::*, types::PyBytes};

use crate::errors::{job_error, value_error};
use crate::supervise::{Reporter, Stoppable, supervise, supervise_pool};

/// The most bytes of rows that are handed out at a time.
const BYTES_IN_FLIGHT: usize = 1 << 30;

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Curation {
    path: PathBuf,
    count: Option<usize>,
    share: Option<f64>,
    min_distance: Option<f32>,
    cosine: bool,
    class_name: Option<String>,
    equalise: bool,
    standardise: bool,
    neighbours: usize,
    seed: u64,
    threads: Option<NonZeroUsize>,
    output: PathBuf,
    export: Option<PathBuf>,
    report: Option<PathBuf>,
}

/// `spread` takes a list of parcels, and yields what [`thin_parcel`] makes of each.
#[pyfunction]
pub fn curate(py: Python, asked: Curation, spread: Option<Py<PyAny>>) -> PyResult<()> {
    let keep = (asked.count.map(Keep::Count))
        .or(asked.share.map(Keep::Share))
        .or(asked.min_distance.map(Keep::MinDistance));
    let job = CurateJob {
        input: Input {
            path: asked.path,
            class: asked.class_name,
            metric: if asked.cosine { Metric::Cosine } else { Metric::Euclidean },
            equalise: asked.equalise,
            standardise: asked.standardise,
        },
        keep: keep.ok_or_else(|| value_error("give keep or min_distance"))?,
        options: ThinningOptions {
            neighbours: asked.neighbours,
            seed: asked.seed,
            ..Default::default()
        },
        output: asked.output,
        export: asked.export,
        report: asked.report,
        threads: asked.threads,
    };
    supervise(py, None, |reporter| {
        job.run(&mut Dispatcher { reporter, spread }).map(drop).map_err(job_error)
    })
}

/// Thins a block that came with its rows, on one thread.
#[pyfunction]
pub fn thin_parcel(py: Python, parcel: &[u8]) -> PyResult<Vec<u8>> {
    let (block, rows): (Block, Matrix) = postcard::from_bytes(parcel).map_err(value_error)?;
    let thinned = supervise_pool(py, Some(NonZeroUsize::MIN), |_| block.thin(&rows))?;
    postcard::to_stdvec(&thinned).map_err(value_error)
}

struct Dispatcher<'a, 'b> {
    reporter: &'a mut Reporter<'b>,
    spread: Option<Py<PyAny>>,
}

impl Progress for Dispatcher<'_, '_> {
    fn advance(&mut self) {
        self.reporter.advance();
    }

    fn failed(&mut self, error: &FileError) {
        self.reporter.failed(error);
    }

    fn warn(&mut self, warning: &FileError) {
        self.reporter.warn(warning);
    }
}

impl CurateProgress for Dispatcher<'_, '_> {
    fn thin_round(&mut self, thinning: &mut Thinning, samples: &dyn Samples) -> Result<(), Error> {
        let (blocks, samples) = (thinning.blocks(), &Stoppable(samples, self.reporter));
        // A lone block is done sooner here, on all threads.
        let Some(spread) = self.spread.as_ref().filter(|_| blocks.len() > 1) else {
            return thinning.run_round(samples);
        };
        let block_bytes =
            ThinningOptions::default().block_size * samples.width() * size_of::<f32>();
        let thinned = blocks.chunks(BYTES_IN_FLIGHT.div_ceil(block_bytes)).flat_map(|blocks| {
            let thinned = self.send_out(spread, blocks, samples);
            thinned.unwrap_or_else(|exception| self.reporter.give_up(exception))
        });
        let thinned = thinned.collect();
        thinning.merge(thinned)
    }
}

impl Dispatcher<'_, '_> {
    fn send_out(
        &self,
        spread: &Py<PyAny>,
        blocks: &[Block],
        samples: &dyn Samples,
    ) -> PyResult<Vec<ThinnedBlock>> {
        let pack = |block: &Block| {
            let contents = (block, Matrix::gather(samples, &block.members));
            let parcel = postcard::to_stdvec(&contents).map_err(value_error)?;
            Ok(Python::attach(|py| PyBytes::new(py, &parcel).unbind()))
        };
        let parcels = blocks.iter().map(pack).collect::<PyResult<Vec<_>>>()?;
        Python::attach(|py| {
            let unpack = |answer: PyResult<Bound<PyAny>>| {
                self.reporter.stop_if_unwanted();
                postcard::from_bytes(answer?.extract()?).map_err(value_error)
            };
            spread.bind(py).call1((parcels,))?.try_iter()?.map(unpack).collect()
        })
    }
}
