//! Recall against false alarms, and what follows from that curve.

use super::LandmarkAccuracy;
use crate::report::share;

/// What is reported at one threshold.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct CurvePoint {
    /// The lowest score reported.
    pub min_score: f64,
    /// Labelled objects found.
    pub found: usize,
    /// Detections that found none.
    pub false_alarms: usize,
}

/// How well detections agree with labels.
#[derive(Clone, Debug, PartialEq)]
pub struct Scores {
    /// Images compared.
    pub images: usize,
    /// Objects labelled in them, not counting ignored ones.
    pub objects: usize,
    /// The threshold of [`Scores::at_threshold`] and of `landmarks`.
    pub threshold: f32,
    /// A point for each distinct score, the highest first.
    pub curve: Vec<CurvePoint>,
    /// Present if an object was found whose labels share a landmark with the model.
    pub landmarks: Option<LandmarkAccuracy>,
}

impl Scores {
    /// The columns of [`Scores::budget_rows`].
    pub const BUDGET_HEADER: [&str; 3] = ["false alarms", "found", "lowest score"];

    /// What is reported at the threshold.
    pub fn at_threshold(&self) -> CurvePoint {
        let reached = self.curve.iter().take_while(|p| p.min_score >= self.threshold.into());
        reached.last().copied().unwrap_or_default()
    }

    /// The highest threshold that finds the most with no more than so many false alarms, unless
    /// nothing is found.
    pub fn best_within(&self, false_alarms: usize) -> Option<CurvePoint> {
        let allowed = self.curve.iter().filter(|p| p.false_alarms <= false_alarms && p.found > 0);
        allowed.rev().max_by_key(|point| point.found).copied()
    }

    /// The most that is found within 0, 1, 2, 5, 10, 20... false alarms, until no more can be.
    pub fn budget_rows(&self) -> Vec<[String; 3]> {
        let Some(most) = self.best_within(usize::MAX) else { return Vec::new() };
        let limits = (0..).flat_map(|power| [1, 2, 5].map(|step| step * 10_usize.pow(power)));
        let mut rows = Vec::new();
        for limit in [0].into_iter().chain(limits) {
            let best = self.best_within(limit);
            let found = share(best.map_or(0, |point| point.found), self.objects);
            let score = best.map_or("-".into(), |point| point.min_score.to_string());
            rows.push([limit.to_string(), found, score]);
            if limit >= most.false_alarms {
                break;
            }
        }
        rows
    }

    /// The area under precision against recall, as in Pascal VOC since 2010: at each recall, the
    /// precision is the best at that recall or above. It is 0 if there are no objects.
    pub fn average_precision(&self) -> f64 {
        let (mut best_precision, mut sum) = (0.0_f64, 0.0);
        for (index, point) in self.curve.iter().enumerate().rev() {
            let precision = point.found as f64 / (point.found + point.false_alarms) as f64;
            best_precision = best_precision.max(precision);
            let found_before = self.curve[..index].last().map_or(0, |earlier| earlier.found);
            sum += best_precision * (point.found - found_before) as f64;
        }
        sum / self.objects.max(1) as f64
    }
}
