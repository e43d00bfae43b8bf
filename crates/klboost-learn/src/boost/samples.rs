//! Labelled rows of numbers, checked once.

use faer::MatRef;

/// Why a matrix cannot be learnt from.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SamplesError {
    /// One class is missing.
    #[error("there must be positive and negative samples")]
    OneClass,
    /// The values do not divide into one row for each label.
    #[error("there must be one row of values for each label")]
    Ragged,
    /// A value is infinite or not a number.
    #[error("every value must be finite")]
    NotFinite,
}

/// Samples of two classes.
#[derive(Clone, Copy, Debug)]
pub struct Samples<'a> {
    pub(crate) values: MatRef<'a, f32>,
    pub(crate) positive: &'a [bool],
}

impl<'a> Samples<'a> {
    /// Takes `values` row by row, one row for each label in `positive`.
    ///
    /// # Errors
    /// If a class is missing, the rows cannot be of one length, or a value is not finite.
    pub fn new(values: &'a [f32], positive: &'a [bool]) -> Result<Self, SamplesError> {
        let rows = positive.len();
        if !positive.contains(&true) || !positive.contains(&false) {
            Err(SamplesError::OneClass)
        } else if values.is_empty() || !values.len().is_multiple_of(rows) {
            Err(SamplesError::Ragged)
        } else if !values.iter().all(|value| value.is_finite()) {
            Err(SamplesError::NotFinite)
        } else {
            let values = MatRef::from_row_major_slice(values, rows, values.len() / rows);
            Ok(Self { values, positive })
        }
    }
}
