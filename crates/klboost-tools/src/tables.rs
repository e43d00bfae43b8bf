//! The jobs on tables: `fit` and `predict`.

mod fit;
mod matching;
mod predict;

pub use fit::{FitJob, FitSummary};
use klboost_files::Column;
use klboost_learn::tabular::Values;
pub use predict::PredictJob;

fn values_of(column: &Column) -> Values<'_> {
    match column {
        Column::Numbers(numbers) => Values::Numbers(numbers),
        Column::Categories { names, codes } => Values::Categories { names, codes },
    }
}
