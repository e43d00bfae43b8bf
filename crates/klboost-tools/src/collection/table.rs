//! Samples from a CSV table: its columns of numbers, except those that only name a row.

use std::path::Path;

use klboost_files::{Column, FileError, Header, Reading, TableFile};
use klboost_isomap::Matrix;

use crate::Progress;

const ID_NAMES: [&str; 8] = ["id", "idx", "index", "key", "row", "sample", "uid", "unnamed"];
/// In a shorter table, a feature may count upwards by chance.
const MIN_COUNTER_ROWS: usize = 10;
/// A column with this share of all the variance drowns the others.
const DROWNING: f64 = 0.95;

struct Feature {
    name: String,
    values: Vec<f32>,
    mean: f64,
    variance: f64,
}

pub(super) fn read(
    path: &Path,
    standardise: bool,
    progress: &mut dyn Progress,
) -> Result<Matrix, FileError> {
    let mut warn = |message: String| progress.warn(&FileError::new(path, message));
    let table = TableFile::open(path, Header::Detect)?;
    let (ids, places): (Vec<_>, Vec<_>) =
        table.data_columns().partition(|&place| is_id_name(&table.name(place)));
    let mut left_out: Vec<_> = ids.into_iter().map(|place| table.name(place)).collect();
    let wanted: Vec<_> = places.iter().map(|&place| (place, Reading::Detect)).collect();
    let mut features = Vec::new();
    for (column, place) in table.read(&wanted)?.into_iter().zip(places) {
        match column {
            Column::Numbers(values) if !is_counter(&values) => {
                features.push(Feature::new(table.name(place), values));
            }
            _ => left_out.push(table.name(place)),
        }
    }
    if !left_out.is_empty() {
        warn(format!("ids and text are not features; left out: {}", left_out.join(", ")));
    }
    let Some(rows) = features.first().map(|feature| feature.values.len()) else {
        return Err(FileError::new(path, "the table has no column of numbers to compare"));
    };
    let missing = features.iter().flat_map(|own| &own.values).filter(|own| own.is_nan()).count();
    if missing > 0 {
        warn(format!("missing values count as their column's mean ({missing} of them)"));
    }
    let total: f64 = features.iter().map(|feature| feature.variance).sum();
    let loudest = features.iter().find(|feature| feature.variance > DROWNING * total);
    if let Some(Feature { name, .. }) = loudest.filter(|_| !standardise && features.len() > 1) {
        warn(format!("{name} drowns the other columns; if their units differ, use --standardise"));
    }
    let row = |row| features.iter().map(move |feature| feature.value(row, standardise));
    Ok(Matrix::new((0..rows).flat_map(row).collect(), features.len()).expect("the rows are whole"))
}

/// Such as `id`, `Row`, `user_id`, `userId` and pandas' `Unnamed: 0`.
fn is_id_name(name: &str) -> bool {
    let lower = name.to_lowercase();
    let words = lower.split(|letter: char| !letter.is_alphabetic()).filter(|word| !word.is_empty());
    let before_id = name.strip_suffix("Id").or(name.strip_suffix("ID"));
    match words.collect::<Vec<_>>()[..] {
        [only] if ID_NAMES.contains(&only) => only == "unnamed" || only == lower,
        ["id", ..] | [.., "id"] => true,
        _ => before_id.is_some_and(|stem| stem.ends_with(char::is_lowercase)),
    }
}

/// Whole numbers that rise with every row, or that number the rows in any order.
fn is_counter(values: &[f32]) -> bool {
    if values.len() < MIN_COUNTER_ROWS || values.iter().any(|value| value.fract() != 0.0) {
        return false;
    }
    let mut sorted = values.to_vec();
    sorted.sort_by(f32::total_cmp);
    values.is_sorted_by(|a, b| a < b) || sorted.is_sorted_by(|a, b| b - a == 1.0)
}

impl Feature {
    fn new(name: String, values: Vec<f32>) -> Self {
        let present = || values.iter().filter(|own| !own.is_nan()).map(|&own| f64::from(own));
        let count = present().count().max(1) as f64;
        let mean = present().sum::<f64>() / count;
        let variance = present().map(|value| (value - mean).powi(2)).sum::<f64>() / count;
        Self { name, values, mean, variance }
    }

    fn value(&self, row: usize, standardise: bool) -> f32 {
        let value = if self.values[row].is_nan() { self.mean } else { self.values[row].into() };
        match standardise {
            true if self.variance > 0.0 => ((value - self.mean) / self.variance.sqrt()) as f32,
            true => 0.0,
            false => value as f32,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ids_are_told_from_features_by_name() {
        for name in ["id", "ID", "Row", "user_id", "Patient ID", "userId", "Unnamed: 0", "id_no"] {
            assert!(is_id_name(name), "{name}");
        }
        for name in ["acid", "LIPID", "humidity", "body mass index", "sample_3", "column 1"] {
            assert!(!is_id_name(name), "{name}");
        }
    }
}
