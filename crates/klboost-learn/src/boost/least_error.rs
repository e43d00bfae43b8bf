//! Coefficients with the fewest errors, the paper's equations 6 and 7.
//!
//! The paper names only "a greedy algorithm". Here one coefficient moves at a time. Along it each
//! sample changes sides once, so sorting those crossings finds the exact best stretch. The equations
//! leave two things open. Within that stretch, the coefficient is put near the mean of all, which
//! evens out the histograms' noise; and the coefficients are scaled to a fixed total.

use faer::{Col, MatRef};

const MAX_SWEEPS: usize = 8;
/// Errors do not change with the coefficients' common scale, but equation 3 does. At this one its
/// `tanh` still tells a narrow margin from a wide one.
const TOTAL: f32 = 0.25;
const MAX_COEFFICIENT: f32 = 4.0 * TOTAL;

/// Moves all but the first coefficient, the bias, newest first. The errors never rise.
pub fn fit_least_error(evidence: MatRef<f32>, positive: &[bool], coefficients: &mut Col<f32>) {
    let mut scores = evidence * &*coefficients;
    let mut fewest = usize::MAX;
    let equal_share = TOTAL / (evidence.ncols() - 1) as f32;
    for _ in 0..MAX_SWEEPS {
        let before = fewest;
        for feature in (1..evidence.ncols()).rev() {
            let own = evidence.col(feature);
            let lines = positive.iter().enumerate().map(|(row, &positive)| {
                let sign = if positive { 1.0 } else { -1.0 };
                (sign * (scores[row] - coefficients[feature] * own[row]), sign * own[row])
            });
            let (errors, best) = best_coefficient(lines, equal_share);
            if errors <= fewest {
                scores += own * f64::from(best - coefficients[feature]);
                (fewest, coefficients[feature]) = (errors, best);
            }
        }
        if fewest == before {
            break;
        }
    }
    *coefficients /= f64::from(coefficients.sum() / TOTAL);
}

/// The fewest margins `rest + coefficient * slope` that can be left at or below zero, and the
/// coefficient nearest to `preferred` that does it with some room to spare.
fn best_coefficient(lines: impl Iterator<Item = (f32, f32)>, preferred: f32) -> (usize, f32) {
    let (mut errors, mut crossings) = (0, vec![(MAX_COEFFICIENT, 0)]);
    for (rest, slope) in lines {
        errors += usize::from(rest < 0.0 || (rest == 0.0 && slope <= 0.0));
        let crossing = -rest / slope;
        if 0.0 < crossing && crossing < MAX_COEFFICIENT {
            crossings.push((crossing, if slope > 0.0 { -1 } else { 1 }));
        }
    }
    crossings.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(b.1.cmp(&a.1)));
    let (mut start, mut best) = (0.0, (usize::MAX, 0.0f32));
    for (end, change) in crossings {
        let room = ((end - start) / 4.0).min(preferred / 2.0);
        let place = preferred.max(start + room).min(end - room);
        if room > 0.0 && (errors, (place - preferred).abs()) < (best.0, (best.1 - preferred).abs())
        {
            best = (errors, place);
        }
        (start, errors) = (end, errors.saturating_add_signed(change));
    }
    best
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::{Draw, Seed};

    #[test]
    fn the_line_search_is_as_good_as_trying_every_coefficient() {
        let mut random = Seed(1).stream();
        for _ in 0..50 {
            let lines: Vec<_> = (0..40).map(|_| (random.normal(1.0), random.normal(1.0))).collect();
            let errors_at =
                |at: f32| lines.iter().filter(|(rest, slope)| rest + at * slope <= 0.0).count();
            let (errors, best) = best_coefficient(lines.iter().copied(), 0.5);
            assert_eq!(errors_at(best), errors);
            assert!((1..1000).all(|step| errors_at(step as f32 / 1000.0) >= errors));
        }
    }
}
