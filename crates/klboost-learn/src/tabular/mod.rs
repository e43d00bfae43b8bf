//! KLBoosting as a classifier for any table: numbers, categories, missing values, many classes.
//!
//! A class's log-odds are a sum of curves, each of one column, of a weighted sum of a few, or of
//! the distance from a point in a few. Cross-validation decides how many, and calibrates the sum.
//!
//! ```
//! use klboost_learn::tabular::{Column, FitOptions, TableModel, Target, Values};
//!
//! let weights: Vec<f32> = (0..200).map(|row| row as f32).collect();
//! let labels: Vec<u32> = weights.iter().map(|&weight| u32::from(weight > 120.0)).collect();
//! let columns = [Column { name: "weight", values: Values::Numbers(&weights) }];
//! let target = Target { name: "load", classes: &["light".into(), "heavy".into()], labels: &labels };
//! let (model, _validation) = TableModel::fit(&columns, &target, &FitOptions::default())?;
//!
//! let probabilities = model.predict(&[Values::Numbers(&[30.0, 180.0])])?;
//! assert!(probabilities[0] > 0.9 && probabilities[3] > 0.9);
//! # Ok::<(), klboost_learn::tabular::TableError>(())
//! ```

mod data;
mod encoding;
mod explain;
mod fit;
mod folds;
mod measure;
mod model;
mod search;
mod space;
#[cfg(test)]
mod tests;

pub use data::{Column, TableError, Target, Values};
pub use explain::{Explanation, Form};
pub use fit::{FitOptions, Validation};
pub use model::{Input, TableModel};
