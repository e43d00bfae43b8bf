//! The two classes' histograms along a projection, and their symmetric Kullback-Leibler
//! divergence, the paper's equation 4:
//!
//! ```text
//! KL = sum over bins of (h+ - h-) log(h+ / h-)
//! ```
//!
//! An empty bin would make it infinite, so each sample is shared between its two nearest bins, and
//! every bin has a floor. The sharing also makes KL differentiable in the samples' values.

use std::array;

use super::Table;

/// Added to every bin of a histogram that sums to 1.
const FLOOR: f32 = 1e-3;

pub struct Histograms {
    /// Of the negatives, then of the positives.
    bins: [Table; 2],
    totals: [f32; 2],
}

impl Histograms {
    pub fn new(values: &[f32], positive: &[bool], weights: &[f32]) -> Self {
        let mut bins = [Table::default(); 2];
        for ((&value, &positive), &weight) in values.iter().zip(positive).zip(weights) {
            bins[usize::from(positive)].deposit(value, weight);
        }
        let totals = bins.map(|bins| bins.0.iter().sum::<f32>().max(f32::MIN_POSITIVE));
        let shares = |class: usize| Table(bins[class].0.map(|bin| bin / totals[class] + FLOOR));
        Self { bins: [shares(0), shares(1)], totals }
    }

    pub fn log_ratio(&self) -> Table {
        self.combine(|positive, negative| (positive / negative).ln())
    }

    pub fn divergence(&self) -> f32 {
        let terms =
            self.combine(|positive, negative| (positive - negative) * (positive / negative).ln());
        terms.0.iter().sum()
    }

    /// The derivative of the divergence by the value of a sample, given its class and weight.
    pub fn gradient(&self) -> impl Fn(f32, bool, f32) -> f32 {
        let by_bin = |own: f32, other: f32| (own / other).ln() - other / own;
        let by_class =
            [self.combine(|positive, negative| by_bin(negative, positive)), self.combine(by_bin)];
        move |value, positive, weight| {
            let class = usize::from(positive);
            by_class[class].slope(value) * weight / self.totals[class]
        }
    }

    fn combine(&self, rule: impl Fn(f32, f32) -> f32) -> Table {
        Table(array::from_fn(|bin| rule(self.bins[1].0[bin], self.bins[0].0[bin])))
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

    #[test]
    fn unit_gaussians_diverge_by_their_squared_distance() {
        let (values, positive, weights) = two_gaussians(100_000, 1.0);
        let histograms = Histograms::new(&values, &positive, &weights);
        // The sharing and the floor take about a tenth off the exact 1.
        assert!((0.87..1.0).contains(&histograms.divergence()), "{}", histograms.divergence());
        assert!((histograms.log_ratio().at(1.0) - 1.0).abs() < 0.1);
    }

    #[test]
    fn the_gradient_matches_finite_differences() {
        let (mut values, positive, weights) = two_gaussians(200, 1.5);
        for row in [0, 1] {
            values[row] = 0.75;
            let slope =
                Histograms::new(&values, &positive, &weights).gradient()(0.75, positive[row], 1.0);
            let [below, above] = [0.7, 0.8].map(|value| {
                values[row] = value;
                Histograms::new(&values, &positive, &weights).divergence()
            });
            assert!(((above - below) / 0.1 - slope).abs() < 0.02 * slope.abs());
        }
    }
}
