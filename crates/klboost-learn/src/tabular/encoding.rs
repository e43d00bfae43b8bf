//! Columns as dimensions: numbers of a like size and without gaps, which can be added and compared.
//!
//! A number becomes `gain * asinh((x - median) / spread)`, which is straight in the bulk of the
//! column and logarithmic in its tails. A missing number becomes the median, and a second dimension
//! marks it. A category becomes a dimension of its own, which is 1 or 0.

use std::collections::HashMap;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::Values;

/// Medians and quantiles are taken from about this many rows.
const ROWS_SURVEYED: usize = 50_000;
/// Rarer categories are treated as unknown ones, unless there are few in all.
const MIN_ROWS_OF_CATEGORY: usize = 5;
const FEW_CATEGORIES: usize = 12;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Encoding {
    Numbers {
        scale: Option<Scale>,
        marks_missing: bool,
    },
    /// `None` stands for a missing value.
    Categories(Vec<Option<String>>),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Scale {
    median: f32,
    spread: f32,
    gain: f32,
}

impl Scale {
    /// `None` if the numbers are all alike.
    fn of(numbers: &[f32]) -> Option<Self> {
        let present: Vec<f32> = numbers.iter().copied().filter(|number| !number.is_nan()).collect();
        let median = *surveyed(&present).get(present.len().min(ROWS_SURVEYED) / 2)?;
        // In a column that is mostly zero, the spread is that of the rest.
        let gaps = present.iter().map(|number| (number - median).abs().min(f32::MAX));
        let gaps = surveyed(&gaps.filter(|&gap| gap > 0.0).collect::<Vec<_>>());
        let spread = (1.5 * gaps.get(gaps.len() / 2)?).min(f32::MAX);
        let unscaled = Self { median, spread, gain: 1.0 };
        let squares: f64 =
            present.iter().map(|&number| f64::from(unscaled.apply(number)).powi(2)).sum();
        Some(Self { gain: (present.len() as f64 / squares).sqrt() as f32, ..unscaled })
    }

    fn apply(&self, number: f32) -> f32 {
        let relative = ((number - self.median) / self.spread).clamp(-1e15, 1e15);
        let size = (relative.abs() + (1.0 + relative * relative).sqrt()).ln();
        if number.is_nan() { 0.0 } else { self.gain * size.copysign(relative) }
    }

    pub(super) fn undo(&self, value: f32) -> f32 {
        self.median + self.spread * (value / self.gain).sinh()
    }
}

/// Evenly spaced values, or all if there are few, sorted.
pub(super) fn surveyed(values: &[f32]) -> Vec<f32> {
    let count = values.len().min(ROWS_SURVEYED);
    let place = |index: usize| (index as u64 * values.len() as u64 / count as u64) as usize;
    let mut chosen: Vec<f32> = (0..count).map(|index| values[place(index)]).collect();
    chosen.sort_unstable_by(f32::total_cmp);
    chosen
}

impl Encoding {
    /// Suits `values`, keeping at most the commonest `max_categories`.
    pub(super) fn of(values: Values, max_categories: usize) -> Self {
        let (names, codes) = match values {
            Values::Categories { names, codes } => (names, codes),
            Values::Numbers(numbers) => {
                let missing = numbers.iter().filter(|number| number.is_nan()).count();
                let marks_missing = 0 < missing && missing < numbers.len();
                return Self::Numbers { scale: Scale::of(numbers), marks_missing };
            }
        };
        let mut counts: Vec<_> =
            names.iter().map(Some).chain([None]).map(|name| (0, name)).collect();
        codes.iter().for_each(|code| counts[code.map_or(names.len(), |code| code as usize)].0 += 1);
        let least = if names.len() > FEW_CATEGORIES { MIN_ROWS_OF_CATEGORY } else { 1 };
        counts.retain(|(count, _)| (least..codes.len()).contains(count));
        counts.sort_unstable_by_key(|&(count, name)| (std::cmp::Reverse(count), name));
        Self::Categories(
            counts.iter().take(max_categories).map(|(_, name)| name.cloned()).collect(),
        )
    }

    pub(super) fn dimensions(&self) -> usize {
        match self {
            Self::Numbers { scale, marks_missing } => {
                usize::from(scale.is_some()) + usize::from(*marks_missing)
            }
            Self::Categories(known) => known.len(),
        }
    }

    pub(super) fn is_sound(&self) -> bool {
        let Self::Numbers { scale: Some(Scale { median, spread, gain }), .. } = *self else {
            return true;
        };
        median.is_finite() && spread.is_finite() && spread > 0.0 && (1e-6..1e6).contains(&gain)
    }

    /// `None` if the values are of the other kind.
    pub(super) fn encoder<'a>(&self, values: Values<'a>) -> Option<Encoder<'a>> {
        match (self, values) {
            (&Self::Numbers { scale, marks_missing }, Values::Numbers(numbers)) => {
                Some(Encoder::Numbers { numbers, scale, marks_missing })
            }
            (Self::Categories(known), Values::Categories { names, codes }) => {
                let places: HashMap<_, _> = known.iter().map(Option::as_ref).zip(0..).collect();
                let names = names.iter().map(Some).chain([None]);
                let dimension_of = names.map(|name| places.get(&name).copied()).collect();
                Some(Encoder::Categories { codes, dimension_of, dimensions: known.len() })
            }
            _ => None,
        }
    }
}

/// An [`Encoding`] that is tied to a column.
pub(super) enum Encoder<'a> {
    Numbers {
        numbers: &'a [f32],
        scale: Option<Scale>,
        marks_missing: bool,
    },
    /// `dimension_of` has an entry for each code, then one for a missing value.
    Categories {
        codes: &'a [Option<u32>],
        dimension_of: Vec<Option<usize>>,
        dimensions: usize,
    },
}

impl Encoder<'_> {
    /// Each dimension's value in each of `rows`.
    pub(super) fn encode(&self, rows: Range<usize>) -> Vec<Vec<f32>> {
        match self {
            Self::Numbers { numbers, scale, marks_missing } => {
                let numbers = || numbers[rows.clone()].iter();
                let scaled =
                    scale.map(|scale| numbers().map(|&number| scale.apply(number)).collect());
                let marks =
                    marks_missing.then(|| numbers().map(|number| number.is_nan().into()).collect());
                scaled.into_iter().chain(marks).collect()
            }
            Self::Categories { codes, dimension_of, dimensions } => {
                let mut marks = vec![vec![0.0; rows.len()]; *dimensions];
                for (row, code) in codes[rows].iter().enumerate() {
                    let entry = code.map_or(dimension_of.len() - 1, |code| code as usize);
                    if let Some(dimension) = dimension_of[entry] {
                        marks[dimension][row] = 1.0;
                    }
                }
                marks
            }
        }
    }
}
