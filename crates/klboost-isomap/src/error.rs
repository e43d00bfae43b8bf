//! What the crate refuses.

use crate::{MAX_GRAPH, samples::MAX_MAGNITUDE};

/// Why samples cannot be embedded or thinned as asked.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// There are no samples, or they have no values.
    #[error("there are no samples")]
    Empty,
    /// The values do not fill a whole number of rows.
    #[error("{values} values do not make rows of {width}")]
    Ragged {
        /// The number of values.
        values: usize,
        /// The length of a row.
        width: usize,
    },
    /// The sample with this index has a value whose square cannot be summed.
    #[error("sample {0} has a value that is NaN, infinite or larger than {MAX_MAGNITUDE:e}")]
    NotFinite(usize),
    /// New samples have another number of values than the fitted ones.
    #[error("the samples have {given} values each, but the fitted ones had {fitted}")]
    Width {
        /// The width of the new samples.
        given: usize,
        /// The width of the fitted samples.
        fitted: usize,
    },
    /// An option is outside its range.
    #[error("{name} must be from {least} to {most}")]
    OutOfRange {
        /// The option.
        name: &'static str,
        /// Its least value.
        least: usize,
        /// Its greatest value.
        most: usize,
    },
    /// An exact embedding was asked of more than [`MAX_GRAPH`] samples.
    #[error("an exact embedding takes at most {MAX_GRAPH} samples; use landmarks")]
    TooLargeForExact,
    /// What was handed to a block or a merge belongs to other blocks.
    #[error("the rows or results are not those of the blocks that were handed out")]
    WrongBlock,
}

impl Error {
    pub(crate) fn unless_within(
        name: &'static str,
        value: usize,
        least: usize,
        most: usize,
    ) -> Result<(), Self> {
        let is_within = (least..=most).contains(&value);
        is_within.then_some(()).ok_or(Self::OutOfRange { name, least, most })
    }

    pub(crate) fn unless_neighbours(neighbours: usize) -> Result<(), Self> {
        Self::unless_within("the number of neighbours", neighbours, 1, 1000)
    }
}
