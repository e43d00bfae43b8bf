//! What a feature measures of a row. Weights and centres take a byte each, and are rounded before
//! the feature's curve is learnt.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::boost::standardise;

/// Curves run from minus this to this.
pub(super) const REACH: f32 = 3.0;
/// A centre is counted in steps of this.
pub(super) const CENTRE_STEP: f32 = 1.0 / 24.0;

/// A dimension, and its weight or the centre's place on it.
pub(super) type Term = (u32, i8);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Measure {
    /// One dimension's place among its quantiles, which rise and are at least two.
    Rank { dimension: u32, quantiles: Vec<f32> },
    /// A weighted sum, or the distance from a centre, times `gain`, plus `offset`.
    Blend { radial: bool, terms: Vec<Term>, gain: f32, offset: f32 },
}

impl Measure {
    /// `sorted` is a survey of the dimension. Values that are few all become quantiles.
    pub(super) fn rank(dimension: usize, sorted: &[f32], knots: usize) -> Self {
        let mut quantiles = sorted.to_vec();
        quantiles.dedup();
        if quantiles.len() > knots {
            // Half the knots follow the rows and half the distinct values, so that neither one
            // common value nor a long tail takes them all.
            let half = knots / 2;
            let pick = |from: &[f32], knot: usize| from[knot * (from.len() - 1) / (2 * half)];
            let source = |knot: usize| if knot.is_multiple_of(2) { sorted } else { &quantiles };
            quantiles = (0..=2 * half).map(|knot| pick(source(knot), knot)).collect();
            quantiles.sort_unstable_by(f32::total_cmp);
            quantiles.dedup();
        }
        if let [only] = quantiles[..] {
            quantiles.push(only + 1.0);
        }
        Self::Rank { dimension: dimension as u32, quantiles }
    }

    pub(super) fn sum(dimensions: &[usize], weights: &[f32]) -> Self {
        let largest = weights.iter().fold(f32::MIN_POSITIVE, |most, weight| most.max(weight.abs()));
        let mut terms = rounded(dimensions, weights, largest / 127.0);
        terms.retain(|&(_, weight)| weight.unsigned_abs() > 3);
        Self::Blend { radial: false, terms, gain: 1.0, offset: 0.0 }
    }

    pub(super) fn distance(dimensions: &[usize], centre: &[f32]) -> Self {
        Self::Blend {
            radial: true,
            terms: rounded(dimensions, centre, CENTRE_STEP),
            gain: 1.0,
            offset: 0.0,
        }
    }

    /// Scales a new blend, and the `values` that it gave, to zero mean and unit variance.
    pub(super) fn standardise(&mut self, values: &mut [f32]) {
        if let Self::Blend { gain, offset, .. } = self {
            (*gain, *offset) = standardise(values);
        }
    }

    /// The same blend less one term, if that leaves two.
    pub(super) fn without(&self, term: usize) -> Option<Self> {
        let mut simpler = self.clone();
        let Self::Blend { terms, .. } = &mut simpler else { return None };
        (terms.len() > 2).then(|| terms.remove(term))?;
        Some(simpler)
    }

    pub(super) fn dimensions(&self) -> Vec<usize> {
        match self {
            Self::Rank { dimension, .. } => vec![*dimension as usize],
            Self::Blend { terms, .. } => terms.iter().map(|term| term.0 as usize).collect(),
        }
    }

    /// The value in each of `rows`. `dimension` gives one dimension's values in all rows.
    pub(super) fn values<'a>(
        &self,
        dimension: impl Fn(usize) -> &'a [f32],
        rows: Range<usize>,
    ) -> Vec<f32> {
        let of = |index: u32| &dimension(index as usize)[rows.clone()];
        match self {
            Self::Rank { dimension, quantiles } => {
                of(*dimension).iter().map(|&value| rank_among(quantiles, value)).collect()
            }
            Self::Blend { radial, terms, gain, offset } => {
                let mut sums = vec![0.0f32; rows.len()];
                for &(dimension, term) in terms {
                    let (pairs, term) = (sums.iter_mut().zip(of(dimension)), f32::from(term));
                    if *radial {
                        pairs.for_each(|(sum, value)| *sum += (value - term * CENTRE_STEP).powi(2));
                    } else {
                        pairs.for_each(|(sum, value)| *sum += term * value);
                    }
                }
                sums.into_iter()
                    .map(|sum| if *radial { sum.sqrt() } else { sum } * gain + offset)
                    .collect()
            }
        }
    }

    pub(super) fn is_sound(&self, dimensions: usize) -> bool {
        self.dimensions().iter().all(|&dimension| dimension < dimensions)
            && match self {
                Self::Rank { quantiles, .. } => {
                    quantiles.len() >= 2
                        && quantiles.is_sorted_by(|a, b| a < b)
                        && quantiles.iter().all(|quantile| quantile.abs() < 1e9)
                }
                Self::Blend { gain, offset, .. } => gain.is_finite() && offset.is_finite(),
            }
    }
}

fn rounded(dimensions: &[usize], values: &[f32], step: f32) -> Vec<Term> {
    let term =
        |(&dimension, value): (&usize, &f32)| (dimension as u32, (value / step).round() as i8);
    dimensions.iter().zip(values).map(term).collect()
}

/// From `-REACH` at the first quantile to `REACH` at the last.
pub(super) fn rank_among(quantiles: &[f32], value: f32) -> f32 {
    let last = quantiles.len() - 1;
    let below = quantiles[1..last].partition_point(|&quantile| quantile <= value);
    let share = (value - quantiles[below]) / (quantiles[below + 1] - quantiles[below]);
    (below as f32 + share.clamp(0.0, 1.0)) * (2.0 * REACH / last as f32) - REACH
}
