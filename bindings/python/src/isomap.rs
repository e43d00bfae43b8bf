//! The ISOMAP embedding.

use std::num::NonZeroUsize;

use klboost_isomap::{EmbeddingOptions, Isomap, Landmarks, Matrix, Samples};
use numpy::{PyArray1, PyReadonlyArray2, PyUntypedArrayMethods};
use pyo3::{prelude::*, types::PyType};

use crate::errors::value_error;
use crate::supervise::{Reporter, Stoppable, supervise_pool};

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct Asked {
    neighbours: usize,
    dimensions: Option<usize>,
    landmarks: Option<usize>,
    exact: bool,
    seed: u64,
}

/// An array's rows, without a copy.
struct Rows<'a> {
    values: &'a [f32],
    width: usize,
}

impl Samples for Rows<'_> {
    fn count(&self) -> usize {
        self.values.len().checked_div(self.width).unwrap_or(0)
    }

    fn width(&self) -> usize {
        self.width
    }

    fn read(&self, index: usize, row: &mut [f32]) {
        row.copy_from_slice(&self.values[index * self.width..][..self.width]);
    }
}

#[pyclass(frozen, module = "klboost._native")]
pub struct Embedding(Isomap);

#[pymethods]
impl Embedding {
    #[new]
    fn new(bytes: &[u8]) -> PyResult<Self> {
        postcard::from_bytes(bytes).map(Self).map_err(value_error)
    }

    #[staticmethod]
    fn fit(
        rows: PyReadonlyArray2<f32>,
        asked: Asked,
        threads: Option<NonZeroUsize>,
    ) -> PyResult<Self> {
        let Asked { neighbours, dimensions, landmarks, exact, seed } = asked;
        let otherwise = if exact { Landmarks::All } else { Landmarks::Auto };
        let landmarks = landmarks.map_or(otherwise, Landmarks::Count);
        let options = EmbeddingOptions { neighbours, dimensions, landmarks, seed };
        on_rows(&rows, threads, |rows| Isomap::fit(rows, &options)).map(Self)
    }

    /// Row after row, as are the next method's.
    fn transform<'py>(
        &self,
        rows: PyReadonlyArray2<'py, f32>,
        threads: Option<NonZeroUsize>,
    ) -> PyResult<Bound<'py, PyArray1<f32>>> {
        let placed: Matrix = on_rows(&rows, threads, |rows| self.0.transform(rows))?;
        Ok(PyArray1::from_slice(rows.py(), placed.values()))
    }

    fn coordinates<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray1<f32>> {
        PyArray1::from_slice(py, self.0.coordinates().values())
    }

    fn residual_variance(&self) -> &[f64] {
        self.0.residual_variance()
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyType>, (Vec<u8>,))> {
        Ok((py.get_type::<Self>(), (postcard::to_stdvec(&self.0).map_err(value_error)?,)))
    }
}

fn on_rows<T: Send>(
    array: &PyReadonlyArray2<f32>,
    threads: Option<NonZeroUsize>,
    work: impl FnOnce(&dyn Samples) -> Result<T, klboost_isomap::Error> + Send,
) -> PyResult<T> {
    let rows = Rows { values: array.as_slice()?, width: array.shape()[1] };
    supervise_pool(array.py(), threads, |reporter: &Reporter| work(&Stoppable(&rows, reporter)))
}
