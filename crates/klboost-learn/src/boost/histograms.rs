//! The two classes' histograms along a projection, and their symmetric Kullback-Leibler
//! divergence, the paper's equation 4:
//!
//! ```text
//! KL = sum over bins of (h+ - h-) log(h+ / h-)
//! ```
//!
//! An empty bin would make it infinite, so each sample is shared between its two nearest bins, and
//! every bin has a floor. The sharing also makes KL differentiable in the samples' values.

use super::{Curve, Grid, Table};

/// Stands in for the weight of a class that has none, such as one that is all held out.
const LEAST_TOTAL: f32 = 1e-6;

/// How values are gathered into histograms.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Binning {
    /// The number of bins, at least 2.
    pub bins: usize,
    /// The bins run from minus this to this, or else from the least value to the greatest.
    pub reach: Option<f32>,
    /// Passes of a 1-2-1 filter: nearly a Gaussian, whose variance is half as many squared bins.
    pub smoothing: usize,
    /// Added to every bin of a histogram that sums to 1.
    pub floor: f32,
    /// A weight added to every bin too, which counts for less the more weight the samples have.
    pub prior: f32,
}

/// The bins of a [`Table`], for values of about zero mean and unit variance.
impl Default for Binning {
    fn default() -> Self {
        Self {
            bins: Table::KNOTS,
            reach: Some(Table::REACH),
            smoothing: 0,
            floor: 1e-3,
            prior: 0.0,
        }
    }
}

impl Binning {
    /// Bins over the whole range of the values, whose floors add up to 1%.
    pub fn spanning(bins: usize, smoothing: usize) -> Self {
        Self { bins, reach: None, smoothing, floor: 0.01 / bins as f32, prior: 0.0 }
    }

    fn grid(&self, values: &[f32]) -> Grid {
        if let Some(reach) = self.reach {
            return Grid::new(-reach, reach, self.bins);
        }
        let widen = |(low, high): (f32, f32), &value: &f32| (low.min(value), high.max(value));
        let (low, high) = values.iter().fold((f32::MAX, f32::MIN), widen);
        Grid::new(low, high.max(low + low.abs() * 1e-4 + 1e-12), self.bins)
    }

    /// The ends are reflected, so the total is kept and the filter is its own adjoint.
    fn smooth(&self, bins: &mut [f32]) {
        for _ in 0..self.smoothing {
            let mut before = bins[0];
            for at in 0..bins.len() {
                let (own, after) = (bins[at], bins[(at + 1).min(bins.len() - 1)]);
                bins[at] = 0.5 * own + 0.25 * (before + after);
                before = own;
            }
        }
    }
}

/// The samples' classes and their weights in one round: what a pursuit judges projections by.
#[derive(Clone, Copy, Debug)]
pub struct Classes<'a> {
    /// Each sample's class.
    pub positive: &'a [bool],
    /// Each sample's weight. Only its share of its class counts.
    pub weights: &'a [f32],
    /// How to make histograms.
    pub binning: Binning,
}

impl Classes<'_> {
    /// The histograms of `values`, which has one finite value for each sample.
    pub fn histograms(&self, values: &[f32]) -> Histograms {
        let grid = self.binning.grid(values);
        let mut shares = [vec![0.0; grid.knots()], vec![0.0; grid.knots()]];
        for ((&value, &positive), &weight) in values.iter().zip(self.positive).zip(self.weights) {
            grid.deposit(&mut shares[usize::from(positive)], value, weight);
        }
        let totals = shares.each_mut().map(|bins| {
            let total = bins.iter().sum::<f32>().max(f32::MIN_POSITIVE);
            self.binning.smooth(bins);
            let floor = self.binning.floor + self.binning.prior / total.max(LEAST_TOTAL);
            bins.iter_mut().for_each(|bin| *bin = *bin / total + floor);
            total
        });
        Histograms { binning: self.binning, grid, shares, totals }
    }

    /// The divergence of the classes along `values`.
    pub fn divergence(&self, values: &[f32]) -> f32 {
        self.histograms(values).divergence()
    }

    /// The weight of the negatives, then of the positives. Neither is zero.
    pub fn totals(&self) -> [f32; 2] {
        let mut totals = [f32::MIN_POSITIVE; 2];
        for (&positive, weight) in self.positive.iter().zip(self.weights) {
            totals[usize::from(positive)] += weight;
        }
        totals
    }
}

/// The weighted histograms of the two classes.
#[derive(Clone, Debug)]
pub struct Histograms {
    binning: Binning,
    grid: Grid,
    /// Of the negatives, then of the positives.
    shares: [Vec<f32>; 2],
    totals: [f32; 2],
}

impl Histograms {
    /// One class's share in each bin.
    pub fn of_class(&self, positive: bool) -> Curve {
        Curve { grid: self.grid, heights: self.shares[usize::from(positive)].clone() }
    }

    /// The logarithm of the positives' weight over the negatives'.
    pub fn log_odds(&self) -> f32 {
        (self.totals[1].max(LEAST_TOTAL) / self.totals[0].max(LEAST_TOTAL)).ln()
    }

    /// The evidence for the positive class: `log(h+ / h-)`.
    pub fn log_ratio(&self) -> Curve {
        self.combine(|positive, negative| (positive / negative).ln())
    }

    /// Equation 4.
    pub fn divergence(&self) -> f32 {
        self.pairs()
            .map(|(positive, negative)| (positive - negative) * (positive / negative).ln())
            .sum()
    }

    /// The derivative of the divergence by the value of a sample, given its class and weight.
    pub fn gradient(&self) -> impl Fn(f32, bool, f32) -> f32 {
        let by_bin = |own: f32, other: f32| (own / other).ln() - other / own;
        let mut by_class =
            [self.combine(|positive, negative| by_bin(negative, positive)), self.combine(by_bin)];
        by_class.iter_mut().for_each(|curve| self.binning.smooth(&mut curve.heights));
        move |value, positive, weight| {
            let class = usize::from(positive);
            by_class[class].slope(value) * weight / self.totals[class]
        }
    }

    fn pairs(&self) -> impl Iterator<Item = (f32, f32)> {
        self.shares[1].iter().copied().zip(self.shares[0].iter().copied())
    }

    fn combine(&self, rule: impl Fn(f32, f32) -> f32) -> Curve {
        let heights = self.pairs().map(|(positive, negative)| rule(positive, negative)).collect();
        Curve { grid: self.grid, heights }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::{Draw, Seed};

    fn two_gaussians(count: usize, gap: f32) -> (Vec<f32>, Vec<bool>, Vec<f32>) {
        let mut random = Seed(1).stream();
        let positive: Vec<bool> = (0..count).map(|row| row % 2 == 0).collect();
        let draw = |&positive: &bool| random.normal(1.0) + gap * (f32::from(positive) - 0.5);
        (positive.iter().map(draw).collect(), positive, vec![1.0; count])
    }

    fn histograms(
        values: &[f32],
        positive: &[bool],
        weights: &[f32],
        binning: Binning,
    ) -> Histograms {
        Classes { positive, weights, binning }.histograms(values)
    }

    #[test]
    fn three_hundred_smoothed_bins_come_closer_to_the_exact_divergence() {
        let (values, positive, weights) = two_gaussians(100_000, 1.0);
        let divergence =
            histograms(&values, &positive, &weights, Binning::spanning(300, 8)).divergence();
        assert!((0.95..1.03).contains(&divergence), "{divergence}");
    }

    #[test]
    fn unit_gaussians_diverge_by_their_squared_distance() {
        let (values, positive, weights) = two_gaussians(100_000, 1.0);
        let histograms = histograms(&values, &positive, &weights, Binning::default());
        // The sharing and the floor take about a tenth off the exact 1.
        assert!((0.87..1.0).contains(&histograms.divergence()), "{}", histograms.divergence());
        assert!((histograms.log_ratio().at(1.0) - 1.0).abs() < 0.1);
    }

    #[test]
    fn the_gradient_matches_finite_differences() {
        let (mut values, positive, weights) = two_gaussians(200, 1.5);
        for (row, smoothing) in [(0, 0), (1, 0), (0, 3)] {
            let binning = Binning { smoothing, ..Binning::default() };
            values[row] = 0.75;
            let slope = histograms(&values, &positive, &weights, binning).gradient()(
                0.75,
                positive[row],
                1.0,
            );
            let [below, above] = [0.7, 0.8].map(|value| {
                values[row] = value;
                histograms(&values, &positive, &weights, binning).divergence()
            });
            assert!(((above - below) / 0.1 - slope).abs() < 0.02 * slope.abs());
        }
    }
}
