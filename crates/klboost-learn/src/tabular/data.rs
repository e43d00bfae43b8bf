//! Tables as they are handed in, and what may be wrong with them.

/// The most classes in a target. Each takes a fit of its own.
const MAX_CLASSES: usize = 100;

/// A column's value in each row.
#[derive(Clone, Copy, Debug)]
pub enum Values<'a> {
    /// Finite numbers, with NaN where one is missing.
    Numbers(&'a [f32]),
    /// Values that are only equal or unequal.
    Categories {
        /// Each value once, in any order. A model knows categories by name.
        names: &'a [String],
        /// Each row's place in `names`, unless its value is missing.
        codes: &'a [Option<u32>],
    },
}

/// A column to learn from.
#[derive(Clone, Copy, Debug)]
pub struct Column<'a> {
    /// Kept in the model.
    pub name: &'a str,
    /// One for each row.
    pub values: Values<'a>,
}

/// The column to predict.
#[derive(Clone, Copy, Debug)]
pub struct Target<'a> {
    /// Kept in the model.
    pub name: &'a str,
    /// In the order that the probabilities will have.
    pub classes: &'a [String],
    /// Each row's place in `classes`.
    pub labels: &'a [u32],
}

/// Why a table cannot be learnt from or predicted.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum TableError {
    /// The rows have fewer than two classes between them.
    #[error("there is only one class to learn, or none; there must be two or more")]
    OneClass,
    /// The target has this many classes.
    #[error("the target has {0} different values, and the limit is {MAX_CLASSES} classes")]
    TooManyClasses(usize),
    /// A label is not the place of a class.
    #[error("a label is beyond the list of classes")]
    UnknownLabel,
    /// There is nothing but the target.
    #[error("there are no columns to learn from")]
    NoColumns,
    /// The table would not fit in memory.
    #[error("the table has more than the limit of {0} cells, with a column for each category")]
    TooLarge(usize),
    /// The number of columns is not the model's, which is given.
    #[error("the model needs {0} columns")]
    ColumnCount(usize),
    /// The column of this name has this fault.
    #[error("the column {0:?} {1}")]
    Column(String, &'static str),
}

impl Values<'_> {
    pub(super) fn rows(&self) -> usize {
        match self {
            Self::Numbers(numbers) => numbers.len(),
            Self::Categories { codes, .. } => codes.len(),
        }
    }
}

impl Column<'_> {
    pub(super) fn check(&self, rows: usize) -> Result<(), TableError> {
        let fault = match self.values {
            values if values.rows() != rows => "is not as long as the others",
            Values::Numbers(numbers) if numbers.iter().any(|number| number.is_infinite()) => {
                "has an infinite value"
            }
            Values::Categories { names, codes }
                if codes.iter().flatten().any(|&code| code as usize >= names.len()) =>
            {
                "has a code beyond its list of categories"
            }
            _ => return Ok(()),
        };
        Err(TableError::Column(self.name.to_owned(), fault))
    }
}

impl Target<'_> {
    pub(super) fn check(&self) -> Result<(), TableError> {
        if self.classes.len() > MAX_CLASSES {
            Err(TableError::TooManyClasses(self.classes.len()))
        } else if self.labels.iter().any(|&label| label as usize >= self.classes.len()) {
            Err(TableError::UnknownLabel)
        } else if self.labels.iter().all(|&label| label == self.labels[0]) {
            Err(TableError::OneClass)
        } else {
            Ok(())
        }
    }
}
