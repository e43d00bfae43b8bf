//! Rows of numbers, wherever they are stored.

use rayon::prelude::*;

use crate::Error;

/// Past this, a squared distance could overflow.
pub(crate) const MAX_MAGNITUDE: f32 = 1e15;

/// Samples that can be read in any order, each a row of numbers. Distances are Euclidean: for
/// cosine distances, scale each row to length 1.
pub trait Samples: Sync {
    /// The number of samples.
    fn count(&self) -> usize;

    /// The number of values in each.
    fn width(&self) -> usize;

    /// Fills `row`, which has [`Samples::width`] places, with the sample at `index`.
    fn read(&self, index: usize, row: &mut [f32]);
}

/// Some of the samples of a larger set.
#[derive(Clone, Copy)]
pub struct Subset<'a> {
    /// The whole set.
    pub of: &'a dyn Samples,
    /// The indices of the chosen samples.
    pub members: &'a [usize],
}

impl Samples for Subset<'_> {
    fn count(&self) -> usize {
        self.members.len()
    }

    fn width(&self) -> usize {
        self.of.width()
    }

    fn read(&self, index: usize, row: &mut [f32]) {
        self.of.read(self.members[index], row);
    }
}

/// Samples in memory, row by row.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Matrix {
    pub(crate) values: Vec<f32>,
    pub(crate) width: usize,
}

impl Matrix {
    /// Takes `values` as rows of `width` each.
    ///
    /// # Errors
    /// If `width` is 0 or the last row is incomplete.
    pub fn new(values: Vec<f32>, width: usize) -> Result<Self, Error> {
        if width == 0 || !values.len().is_multiple_of(width) {
            return Err(Error::Ragged { values: values.len(), width });
        }
        Ok(Self { values, width })
    }

    /// Reads the samples whose indices are `members`.
    pub fn gather(samples: &dyn Samples, members: &[usize]) -> Self {
        let mut rows = Self::zeros(members.len(), samples.width());
        let places = rows.values.chunks_exact_mut(rows.width);
        places.zip(members).for_each(|(row, &member)| samples.read(member, row));
        rows
    }

    pub(crate) fn zeros(count: usize, width: usize) -> Self {
        Self { values: vec![0.0; count * width], width }
    }

    /// One sample.
    pub fn row(&self, index: usize) -> &[f32] {
        &self.values[index * self.width..][..self.width]
    }

    /// All samples, in order.
    pub fn rows(&self) -> std::slice::ChunksExact<'_, f32> {
        self.values.chunks_exact(self.width)
    }

    /// All values, row by row.
    pub fn values(&self) -> &[f32] {
        &self.values
    }

    pub(crate) fn mean_row(&self) -> Vec<f32> {
        let mut sums = vec![0.0; self.width];
        for row in self.rows() {
            sums.iter_mut().zip(row).for_each(|(sum, &value)| *sum += f64::from(value));
        }
        sums.into_iter().map(|sum| (sum / self.count() as f64) as f32).collect()
    }
}

impl Samples for Matrix {
    fn count(&self) -> usize {
        self.values.len() / self.width
    }

    fn width(&self) -> usize {
        self.width
    }

    fn read(&self, index: usize, row: &mut [f32]) {
        row.copy_from_slice(self.row(index));
    }
}

/// Checks that there are samples, and that distances between them can be computed.
pub(crate) fn check(samples: &dyn Samples) -> Result<(), Error> {
    if samples.count() == 0 || samples.width() == 0 {
        return Err(Error::Empty);
    }
    let is_usable = |row: &mut Vec<f32>, index| {
        samples.read(index, row);
        // Without an early exit, the loop is vectorised.
        row.iter().fold(true, |usable, value| usable & (value.abs() <= MAX_MAGNITUDE))
    };
    let usable =
        (0..samples.count()).into_par_iter().map_init(|| vec![0.0; samples.width()], is_usable);
    usable.position_first(|usable| !usable).map_or(Ok(()), |index| Err(Error::NotFinite(index)))
}
