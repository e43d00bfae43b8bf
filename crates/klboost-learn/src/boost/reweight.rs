//! The samples' weights for the next feature. The paper's equations 8 and 9 are
//!
//! ```text
//! weight *= exp(-rate * class * tanh(score))        class = +1 or -1
//! rate    = (1 + 2 * 0.95^round) * log((1 - error) / error)
//! ```

use rayon::prelude::*;

use super::{ROWS_PER_JOB, sigmoid};

/// How samples are weighted.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Reweighting {
    /// By the gradient of the logistic loss: the probability given to the wrong class.
    #[default]
    Logistic,
    /// Equations 8 and 9 as printed. The rate is near 9 at 5% error and the rounds multiply, so a
    /// handful of samples soon has all the weight.
    Published,
    /// The same with one change: equation 8 starts from equal weights in every round. The score
    /// already sums all earlier features, so multiplying counts each of them again and again.
    Repaired,
    /// As `Repaired`, with the rate that leaves the least weight in place of equation 9's. On faces,
    /// equation 9 is several times too steep for the first features and too gentle for later ones.
    FittedRate,
}

impl Reweighting {
    /// Updates `weights` after `round` features, which give `scores` and `error`.
    pub(super) fn apply(
        self,
        weights: &mut [f32],
        scores: &[f32],
        positive: &[bool],
        round: usize,
        error: f32,
    ) {
        let margin = |(&score, &class): (&f32, &bool)| score * (2.0 * f32::from(class) - 1.0);
        if self == Self::Logistic {
            let rows = weights.par_iter_mut().zip(scores.par_iter().zip(positive));
            return rows
                .with_min_len(ROWS_PER_JOB)
                .for_each(|(weight, row)| *weight = sigmoid(-margin(row)));
        }
        let margins = scores.iter().zip(positive).map(margin);
        // The paper stops at zero error, where its rate is infinite. Half an error lets it go on.
        let error = error.clamp(0.5 / scores.len() as f32, 0.5);
        let rate = match self {
            Self::FittedRate => lightest_rate(margins.clone().map(f32::tanh).collect(), positive),
            _ => (1.0 + 2.0 * 0.95f32.powi(round as i32)) * ((1.0 - error) / error).ln(),
        };
        let mut totals = [0.0; 2];
        for ((weight, margin), &class) in weights.iter_mut().zip(margins).zip(positive) {
            let before = if self == Self::Published { *weight } else { 1.0 };
            *weight = before * (-rate * margin.tanh()).exp();
            totals[usize::from(class)] += *weight;
        }
        for (weight, &class) in weights.iter_mut().zip(positive) {
            // Any lighter would be subnormal in the next round, and slow.
            *weight = (*weight / totals[usize::from(class)]).max(1e-18);
        }
    }
}

/// The rate at which the product of the classes' total weights is least. Its logarithm is convex,
/// so bisection on the slope finds it.
fn lightest_rate(margins: Vec<f32>, positive: &[bool]) -> f32 {
    // Any steeper, and a weight could leave the range of an `f32`.
    let (mut low, mut high) = (0.0, 80.0);
    for _ in 0..12 {
        let (rate, mut sums) = (f32::midpoint(low, high), [(0.0, 0.0); 2]);
        for (&margin, &class) in margins.iter().zip(positive) {
            let (weight, (total, moment)) = ((-rate * margin).exp(), &mut sums[usize::from(class)]);
            (*total, *moment) = (*total + weight, *moment + weight * margin);
        }
        let falling = sums.iter().map(|(total, moment)| moment / total).sum::<f32>() > 0.0;
        (low, high) = if falling { (rate, high) } else { (low, rate) };
    }
    low
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_fitted_rate_of_plain_votes_is_adaboosts() {
        let margins = [1.0, 1.0, 1.0, 1.0, -1.0].repeat(2);
        let rate = lightest_rate(margins, &[true, false].repeat(5));
        assert!((rate - 4f32.ln() / 2.0).abs() < 0.02, "{rate}");
    }

    #[test]
    fn the_published_rule_multiplies_and_the_repaired_one_does_not() {
        // With a fifth wrong in round 1 the rate is 2.9 ln 4, and these scores have a tanh of 1/2.
        let one_round = 4f32.powf(2.9);
        let scores = [0.5f32.atanh(), -0.5f32.atanh()];
        for (rule, expected) in
            [(Reweighting::Published, 3.0 * one_round), (Reweighting::Repaired, one_round)]
        {
            let mut weights = [1.0, 3.0].repeat(5);
            rule.apply(&mut weights, &scores.repeat(5), &[true; 10], 1, 0.2);
            assert!((weights[1] / weights[0] / expected - 1.0).abs() < 1e-4);
        }
    }
}
