//! The jobs on tables: `fit` and `predict`.

mod fit;
mod matching;
mod predict;

use std::path::Path;

pub use fit::{FitJob, FitSummary};
use klboost_files::{Column, FileError, read_model_with};
use klboost_learn::tabular::{TableModel, Values};
pub use predict::PredictJob;

pub(crate) fn read_table_model(path: &Path) -> Result<TableModel, FileError> {
    read_model_with(path, TableModel::from_bytes)
}

fn values_of(column: &Column) -> Values<'_> {
    match column {
        Column::Numbers(numbers) => Values::Numbers(numbers),
        Column::Categories { names, codes } => Values::Categories { names, codes },
    }
}
