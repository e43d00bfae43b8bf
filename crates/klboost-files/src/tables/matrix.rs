//! A table as rows of numbers.

use std::path::Path;

use super::npy::Npy;
use super::{Column, Content, Header, Reading, TableFile};
use crate::FileError;

/// The numbers of a table, row by row. An `.npy` file stays on disk until its rows are asked for.
pub struct Matrix {
    values: Values,
    shape: Vec<usize>,
    left_out: Vec<String>,
}

enum Values {
    Columns(Vec<Vec<f32>>),
    Mapped(Npy),
}

impl Matrix {
    /// Opens an array of any rank, or the columns of a CSV table that hold numbers.
    ///
    /// # Errors
    /// As [`TableFile::open`] and [`TableFile::read`], or if there are no numbers.
    pub fn open(path: &Path, header: Header) -> Result<Self, FileError> {
        let table = TableFile::open(path, header)?;
        if let Content::Npy(array) = table.content {
            let shape = array.shape.clone();
            return Ok(Self { values: Values::Mapped(array), shape, left_out: Vec::new() });
        }
        let wanted: Vec<_> = table.data_columns().map(|place| (place, Reading::Detect)).collect();
        let (mut columns, mut left_out) = (Vec::new(), Vec::new());
        for (column, place) in table.read(&wanted)?.into_iter().zip(table.data_columns()) {
            match column {
                Column::Numbers(numbers) => columns.push(numbers),
                Column::Categories { .. } => left_out.push(table.name(place)),
            }
        }
        let rows = columns.first().map(Vec::len).filter(|&rows| rows > 0);
        let rows = rows.ok_or_else(|| FileError::new(path, "the table has no numbers"))?;
        Ok(Self { shape: vec![rows, columns.len()], values: Values::Columns(columns), left_out })
    }

    /// The number of rows: the length of the first axis.
    pub fn rows(&self) -> usize {
        self.shape[0]
    }

    /// The number of values in a row: the product of the other axes.
    pub fn columns(&self) -> usize {
        self.shape[1..].iter().product()
    }

    /// The length of each axis.
    pub fn shape(&self) -> &[usize] {
        &self.shape
    }

    /// The names of the columns that were left out for holding text.
    pub fn left_out(&self) -> &[String] {
        &self.left_out
    }

    /// Fills `values` with a row. A missing value is NaN, and an array may hold infinities.
    ///
    /// # Panics
    /// If there is no such row, or `values` is not [`Self::columns`] long.
    pub fn copy_row(&self, row: usize, values: &mut [f32]) {
        assert!(row < self.rows() && values.len() == self.columns());
        match &self.values {
            Values::Mapped(array) => array.copy_row(row, values),
            Values::Columns(columns) => {
                values.iter_mut().zip(columns).for_each(|(value, column)| *value = column[row]);
            }
        }
    }
}
