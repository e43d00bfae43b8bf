//! The table classifier.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use klboost_files::write_whole;
use klboost_learn::tabular::{Column, FitOptions, TableModel, Target, Values};
use numpy::{IntoPyArray, PyArray1, PyReadonlyArray1};
use pyo3::{prelude::*, types::PyType};

use crate::errors::{file_error, value_error};
use crate::supervise::supervise_pool;

/// A column: numbers, or the names of categories and each row's place among them (-1 if missing).
#[derive(FromPyObject)]
enum Cells<'py> {
    Numbers(PyReadonlyArray1<'py, f32>),
    Categories(Vec<String>, #[pyo3(from_py_with = codes)] Vec<Option<u32>>),
}

fn codes(array: &Bound<PyAny>) -> PyResult<Vec<Option<u32>>> {
    let array: PyReadonlyArray1<i64> = array.extract()?;
    Ok(array.as_slice()?.iter().map(|&code| code.try_into().ok()).collect())
}

impl Cells<'_> {
    fn values(&self) -> PyResult<Values<'_>> {
        Ok(match self {
            Self::Numbers(numbers) => Values::Numbers(numbers.as_slice()?),
            Self::Categories(names, codes) => Values::Categories { names, codes },
        })
    }
}

#[pyclass(frozen, module = "klboost._native")]
pub struct Classifier(TableModel);

#[pymethods]
impl Classifier {
    #[new]
    fn new(bytes: &[u8]) -> PyResult<Self> {
        TableModel::from_bytes(bytes).map(Self).map_err(value_error)
    }

    #[staticmethod]
    fn fit(
        py: Python,
        columns: Vec<(String, Cells)>,
        target: (String, Vec<String>, PyReadonlyArray1<u32>),
        max_features: Option<usize>,
        seed: u64,
        threads: Option<NonZeroUsize>,
    ) -> PyResult<Self> {
        let columns = (columns.iter())
            .map(|(name, cells)| Ok(Column { name, values: cells.values()? }))
            .collect::<PyResult<Vec<_>>>()?;
        let target = Target { name: &target.0, classes: &target.1, labels: target.2.as_slice()? };
        let options = FitOptions { max_features, seed };
        supervise_pool(py, threads, |reporter| {
            TableModel::fit_watched(&columns, &target, &options, &|| reporter.stop_if_unwanted())
        })
        .map(|(model, _)| Self(model))
    }

    /// Each class's probability, row after row.
    fn predict<'py>(
        &self,
        py: Python<'py>,
        columns: Vec<Cells>,
        threads: Option<NonZeroUsize>,
    ) -> PyResult<Bound<'py, PyArray1<f64>>> {
        let columns = columns.iter().map(Cells::values).collect::<PyResult<Vec<_>>>()?;
        Ok(supervise_pool(py, threads, |_| self.0.predict(&columns))?.into_pyarray(py))
    }

    fn categorical(&self) -> Vec<bool> {
        self.0.inputs().iter().map(|input| input.is_categorical()).collect()
    }

    fn importances(&self) -> Vec<f32> {
        self.0.importances()
    }

    fn save(&self, path: PathBuf) -> PyResult<()> {
        write_whole(&path, &self.0.to_bytes()).map_err(file_error)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> (Bound<'py, PyType>, (Vec<u8>,)) {
        (py.get_type::<Self>(), (self.0.to_bytes(),))
    }
}
