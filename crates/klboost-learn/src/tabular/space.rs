//! An encoded table, and the drafts of its rows and dimensions that features are sought in.

use std::ops::Range;

use faer::Mat;
use rand::RngExt;
use rayon::prelude::*;

use super::encoding::surveyed;
use super::measure::Measure;
use crate::boost::{Binning, Classes, ROWS_PER_JOB};
use crate::random::{Draw, Random};

const ROWS_SURVEYED: usize = 2_000;

/// An encoded table.
pub(super) struct Space {
    pub rows: usize,
    /// Each dimension's value in each row.
    pub dimensions: Vec<Vec<f32>>,
    /// The dimensions of each column that has any.
    pub columns: Vec<Range<usize>>,
    /// One for each dimension.
    pub ranks: Vec<Measure>,
}

impl Space {
    /// Takes the dimensions of each column.
    pub(super) fn new(encoded: Vec<Vec<Vec<f32>>>, rows: usize, knots: usize) -> Self {
        let (mut dimensions, mut columns) = (Vec::new(), Vec::new());
        for column in encoded.into_iter().filter(|column| !column.is_empty()) {
            columns.push(dimensions.len()..dimensions.len() + column.len());
            dimensions.extend(column);
        }
        let rank =
            |(index, values): (usize, &Vec<f32>)| Measure::rank(index, &surveyed(values), knots);
        let ranks = dimensions.par_iter().enumerate().map(rank).collect();
        Self { rows, dimensions, columns, ranks }
    }

    /// The values in some evenly spaced rows, or in all if they are few.
    pub(super) fn survey(&self, measure: &Measure) -> Vec<f32> {
        let rows = (0..self.rows).step_by(self.rows.div_ceil(ROWS_SURVEYED)).collect();
        Draft { rows, ..Draft::default() }.gather(self, &measure.dimensions()).values(measure)
    }

    pub(super) fn values(&self, measure: &Measure) -> Vec<f32> {
        let starts: Vec<usize> = (0..self.rows).step_by(ROWS_PER_JOB).collect();
        let part = |start: usize| {
            measure
                .values(|index| &self.dimensions[index], start..self.rows.min(start + ROWS_PER_JOB))
        };
        starts.into_par_iter().map(part).collect::<Vec<_>>().concat()
    }
}

/// Some of the rows, weighted so as to stand for all.
#[derive(Default)]
pub(super) struct Draft {
    pub rows: Vec<usize>,
    positive: Vec<bool>,
    weights: Vec<f32>,
}

impl Draft {
    /// Two halves of about `size` rows each. Light rows are thinned, and the rest made heavier.
    pub(super) fn halves(classes: &Classes, size: usize, random: &mut Random) -> [Self; 2] {
        let total: f64 = classes.weights.iter().map(|&weight| f64::from(weight)).sum();
        let enough = (total / (2 * size) as f64) as f32;
        let (mut halves, mut due) =
            ([Self::default(), Self::default()], random.between(0.0, enough));
        for (row, &weight) in classes.weights.iter().enumerate() {
            due -= weight.min(enough);
            if due < 0.0 {
                due += enough;
                let half = &mut halves[usize::from(random.random::<bool>())];
                half.rows.push(row);
                half.positive.push(classes.positive[row]);
                half.weights.push(weight.max(enough));
            }
        }
        halves
    }

    pub(super) fn classes(&self, binning: Binning) -> Classes<'_> {
        Classes { positive: &self.positive, weights: &self.weights, binning }
    }

    /// These rows' values on the `chosen` dimensions.
    pub(super) fn gather<'a>(&self, space: &Space, chosen: &'a [usize]) -> Gathered<'a> {
        let value = |row: usize, at: usize| space.dimensions[chosen[at]][self.rows[row]];
        Gathered { chosen, values: Mat::from_fn(self.rows.len(), chosen.len(), value) }
    }
}

pub(super) struct Gathered<'a> {
    pub chosen: &'a [usize],
    /// A row for each of the draft's, and a column for each chosen dimension.
    pub values: Mat<f32>,
}

impl Gathered<'_> {
    pub(super) fn values(&self, measure: &Measure) -> Vec<f32> {
        let place = |index| {
            self.chosen.iter().position(|&own| own == index).expect("measures use what was chosen")
        };
        measure.values(|index| self.values.col_as_slice(place(index)), 0..self.values.nrows())
    }
}
