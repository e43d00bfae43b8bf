//! Logistic regression by Newton's method: the features' coefficients, and Platt's calibration.

use faer::{Col, Mat, MatRef, Side, prelude::Solve};

/// The penalty on half a squared coefficient. It keeps them finite when the classes are separable.
const RIDGE: f32 = 0.1;
const MAX_STEPS: usize = 30;

pub fn sigmoid(score: f32) -> f32 {
    1.0 / (1.0 + (-score).exp())
}

/// Minus the logarithm of the probability that `score` gives to the true class.
pub fn logistic_loss(score: f32, positive: bool) -> f64 {
    let wrongness = f64::from(if positive { -score } else { score });
    wrongness.max(0.0) + (-wrongness.abs()).exp().ln_1p()
}

/// Moves `coefficients` to where `inputs * coefficients` has the least weighted logistic loss.
pub fn fit_logistic(
    inputs: MatRef<f32>,
    positive: &[bool],
    weights: &[f32],
    coefficients: &mut Col<f32>,
) {
    let loss = |coefficients: &Col<f32>| {
        let scores = inputs * coefficients;
        let of_row =
            |row: usize| f64::from(weights[row]) * logistic_loss(scores[row], positive[row]);
        (0..positive.len()).map(of_row).sum::<f64>()
            + f64::from(RIDGE / 2.0 * coefficients.squared_norm_l2())
    };
    let mut least = loss(coefficients);
    for _ in 0..MAX_STEPS {
        let Some(step) = newton_step(inputs, positive, weights, coefficients) else { return };
        // Far from the minimum a full step overshoots.
        let trials = (0..8).map(|halvings| &*coefficients - &step * 0.5f64.powi(halvings));
        let mut scored = trials.map(|trial| (loss(&trial), trial));
        let Some((lower, better)) = scored.find(|(loss, _)| *loss < least) else { return };
        *coefficients = better;
        if lower > std::mem::replace(&mut least, lower) * (1.0 - 1e-5) {
            return;
        }
    }
}

fn newton_step(
    inputs: MatRef<f32>,
    positive: &[bool],
    weights: &[f32],
    coefficients: &Col<f32>,
) -> Option<Col<f32>> {
    let (rows, columns) = inputs.shape();
    let chances = Col::from_iter((inputs * coefficients).iter().copied().map(sigmoid));
    let errors = Col::from_fn(rows, |row| weights[row] * (chances[row] - f32::from(positive[row])));
    let bends = Col::from_fn(rows, |row| weights[row] * chances[row] * (1.0 - chances[row]));
    let gradient = inputs.transpose() * errors + coefficients * f64::from(RIDGE);
    let hessian = inputs.transpose() * (bends.as_diagonal() * inputs)
        + Mat::<f32>::identity(columns, columns) * f64::from(RIDGE);
    Some(hessian.llt(Side::Lower).ok()?.solve(gradient))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_two_by_two_table_gives_its_log_odds() {
        let inputs = faer::mat![[1.0, 0.0], [1.0, 0.0], [1.0, 1.0], [1.0, 1.0f32]];
        let mut coefficients = Col::zeros(2);
        let counts = [1000.0, 4000.0, 3000.0, 1000.0];
        fit_logistic(inputs.as_ref(), &[true, false, true, false], &counts, &mut coefficients);
        assert!((coefficients[0] - 0.25f32.ln()).abs() < 2e-3);
        assert!((coefficients[1] - 12f32.ln()).abs() < 2e-3);
    }
}
