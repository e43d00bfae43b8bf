//! Setting thresholds and probabilities on the held-back images.

use faer::{Mat, col};
use klboost::cascade::{Calibration, Scanner};
use rayon::prelude::*;

use super::backgrounds::Backgrounds;
use crate::boost::{fit_logistic, sigmoid};

/// No threshold is lower than this score, which a step gives to what it is sure is background.
pub const LOWEST_THRESHOLD: f32 = -4.5;
/// Calibration leans on the usual outcome as much as on this many objects: even odds at this score.
/// It is above zero because half of a lesson is objects, and far less of a photo's candidates.
const PRIOR_WEIGHT: f32 = 6.0;
const USUAL_EVEN_ODDS: f32 = 1.5;
const MOST_LOG_ODDS: f32 = 25.0;

/// What a cascade lets through of the background.
pub struct FalseAlarms {
    /// The highest first.
    scores: Vec<f32>,
    megapixels: f32,
}

impl FalseAlarms {
    /// Searches backdrops until they add up to about `megapixels`.
    pub fn count(scanner: &Scanner, backgrounds: &Backgrounds, megapixels: f32) -> Self {
        let mut alarms = Self { scores: Vec::new(), megapixels: 0.0 };
        backgrounds.search(
            0,
            |backdrop| backdrop.false_alarms(scanner, &backdrop.canvas.pyramid()),
            |found, searched| {
                alarms.scores.extend(found.iter().map(|candidate| candidate.score));
                alarms.megapixels = searched;
                searched < megapixels
            },
        );
        alarms.scores.par_sort_by(|a, b| b.total_cmp(a));
        alarms
    }

    pub fn per_megapixel(&self) -> f32 {
        self.scores.len() as f32 / self.megapixels
    }

    /// The threshold that lets this many through in a megapixel.
    pub fn threshold(&self, per_megapixel: f32) -> f32 {
        let allowed = (per_megapixel * self.megapixels) as usize;
        self.scores.get(allowed).map_or(LOWEST_THRESHOLD, |score| score.max(LOWEST_THRESHOLD))
    }

    /// Platt's scaling, for a world of `megapixels` of this background and of `objects` objects
    /// whose scores are distributed as `found` is.
    pub fn calibrate(&self, megapixels: f32, found: &[f32], objects: f32) -> Calibration {
        let of_objects = found.iter().map(|&score| (score, true, objects / found.len() as f32));
        let of_background =
            self.scores.iter().map(|&score| (score, false, megapixels / self.megapixels));
        let prior = [-2.0, 2.0].into_iter().flat_map(|odds: f32| {
            let score = USUAL_EVEN_ODDS + odds;
            [
                (score, true, PRIOR_WEIGHT * sigmoid(odds)),
                (score, false, PRIOR_WEIGHT * sigmoid(-odds)),
            ]
        });
        let rows: Vec<_> = of_objects.chain(of_background).chain(prior).collect();
        let inputs = Mat::from_fn(rows.len(), 2, |row, column| [rows[row].0, 1.0][column]);
        let (positive, weights): (Vec<_>, Vec<_>) = rows.iter().map(|row| (row.1, row.2)).unzip();
        // Newton's method stalls where every probability is already near 0 or 1.
        let mut fitted = col![0.0, 0.0];
        fit_logistic(inputs.as_ref(), &positive, &weights, &mut fitted);
        // Beyond this range, probabilities would no longer keep the scores apart.
        let highest = rows.iter().map(|row| row.0).fold(0.0, f32::max);
        let slope = fitted[0].clamp(0.1, (MOST_LOG_ODDS / highest).max(2.0));
        // Even odds stay at the same score.
        Calibration { slope, offset: fitted[1] * slope / fitted[0].max(0.1) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::{Draw, Seed};

    #[test]
    fn even_odds_lie_between_classes_that_a_narrow_gap_parts() {
        let alarms = FalseAlarms { scores: vec![9.5; 20_000], megapixels: 1.0 };
        let calibration = alarms.calibrate(1.0, &[10.5], 20_000.0);
        assert!((calibration.probability(10.0) - 0.5).abs() < 0.05, "{calibration:?}");
    }

    #[test]
    fn gaussian_scores_give_bayes_posterior() {
        // Unit Gaussians at -0.75 and 0.75 have log-odds of 1.5 x, plus those of the prior.
        let mut random = Seed(1).stream();
        let mut scores =
            |mean: f32| (0..20_000).map(|_| mean + random.normal(1.0)).collect::<Vec<_>>();
        let alarms = FalseAlarms { scores: scores(-0.75), megapixels: 10.0 };
        let Calibration { slope, offset } = alarms.calibrate(5.0, &scores(0.75), 1000.0);
        assert!(
            (slope - 1.5).abs() < 0.05 && (offset - 0.1f32.ln()).abs() < 0.05,
            "{slope} {offset}"
        );
    }
}
