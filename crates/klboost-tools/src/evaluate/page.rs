//! The page of `eval --report`: the curves, and the worst mistakes.

use std::collections::BTreeMap;

use klboost_files::LabelledImage;

use super::mistakes::{Mistakes, SHOWN};
use super::{CurvePoint, Evaluation, Outcome, Scores};
use crate::JobError;
use crate::report::{Axis, Page, Plot, share};

/// Gathers what the page needs beyond the scores.
pub(super) struct Findings<'a> {
    threshold: f64,
    mistakes: Mistakes<'a>,
    /// For each power of two, how many boxes of up to twice that width were found, and of how many.
    by_width: BTreeMap<u32, (usize, usize)>,
}

impl<'a> Findings<'a> {
    pub fn new(threshold: f32) -> Self {
        Self {
            threshold: threshold.into(),
            mistakes: Mistakes::default(),
            by_width: BTreeMap::new(),
        }
    }

    pub fn add(&mut self, image: &'a LabelledImage, outcomes: &[Outcome]) {
        for outcome in outcomes {
            let is_reported = outcome.score.is_some_and(|score| score >= self.threshold);
            if outcome.is_object {
                let power = (outcome.bounds.width as u32).max(1).ilog2();
                let (found, all) = self.by_width.entry(power).or_default();
                (*found, *all) = (*found + usize::from(is_reported), *all + 1);
            }
            if !(outcome.is_object && is_reported) {
                self.mistakes.add(image, outcome, outcomes);
            }
        }
    }

    pub fn page(self, evaluation: &Evaluation, threads: usize) -> Result<Page, JobError> {
        let Evaluation { class, split, scores, failures } = evaluation;
        let mut page = Page::new(format!("Finding \"{class}\""));
        let images = split.map_or("Images".into(), |split| format!("Images of the {split} split"));
        page.facts(
            [(images, scores.images.to_string())].into_iter().chain(summary(scores, *failures)),
        );

        if scores.objects > 0 {
            page.heading("Every threshold").plots([recall_plot(scores), precision_plot(scores)]);
            page.table(&Scores::BUDGET_HEADER, scores.budget_rows());
            let rows = self.by_width.iter().map(|(power, &(found, all))| {
                [format!("{} to {} px", 1_u64 << power, 2_u64 << power), share(found, all)]
            });
            page.heading("By size").table(&["box width", "found at the threshold"], rows);
        }

        let [misses, false_alarms] = self.mistakes.tiles(self.threshold, threads)?;
        let order = |count: usize, order: &str| match count {
            0 => "None.".to_owned(),
            _ => format!("Up to {SHOWN}, {order}. Labels are green, and detections red."),
        };
        page.heading("Worst misses");
        page.text(order(misses.len(), "from the lowest score and the largest box")).gallery(misses);
        page.heading("Strongest false alarms");
        page.text(order(
            false_alarms.len(),
            "from the highest score; some may be unlabelled objects",
        ));
        page.gallery(false_alarms);
        Ok(page)
    }
}

fn summary(scores: &Scores, failures: usize) -> impl Iterator<Item = (String, String)> {
    let reported = scores.at_threshold();
    let precision = (scores.objects > 0).then(|| format!("{:.4}", scores.average_precision()));
    let landmarks = scores.landmarks.as_ref().map(|accuracy| {
        format!("{:.1}% of the {}", 100.0 * accuracy.median_error, accuracy.unit())
    });
    let facts = [
        ("Images that failed, and are left out", (failures > 0).then(|| failures.to_string())),
        ("Threshold (--min-score)", Some(scores.threshold.to_string())),
        ("Objects found", Some(share(reported.found, scores.objects))),
        ("False alarms", Some(reported.false_alarms.to_string())),
        ("Average precision at IoU 0.5", precision),
        ("Median landmark error", landmarks),
    ];
    facts.into_iter().filter_map(|(name, value)| Some((name.to_owned(), value?)))
}

fn recall_plot(scores: &Scores) -> Plot {
    // The long tail of weak false alarms would squeeze the part that matters.
    let useful = scores.best_within(scores.objects).map_or(0, |point| point.false_alarms);
    let most = useful.max(scores.at_threshold().false_alarms).max(8) as f64 * 1.25;
    let place = |point: CurvePoint| ((point.false_alarms as f64).min(most), recall(scores, point));
    let within = scores.curve.iter().copied().filter(|point| point.false_alarms as f64 <= most);
    let end = (most, within.clone().next_back().map_or(0.0, |point| recall(scores, point)));
    Plot::new(Axis::linear("false alarms").range(0.0, most), percent("found, %"))
        .line("", thinned(within.map(place).collect()).chain([end]))
        .points("at the threshold", [place(scores.at_threshold())])
}

fn precision_plot(scores: &Scores) -> Plot {
    let place = |point: CurvePoint| {
        let reported = point.found + point.false_alarms;
        (recall(scores, point), 100.0 * point.found as f64 / reported as f64)
    };
    Plot::new(percent("found, %"), percent("precision, %"))
        .line("", thinned(scores.curve.iter().copied().map(place).collect()))
        .points("at the threshold", [place(scores.at_threshold())])
}

fn percent(label: &str) -> Axis {
    Axis::linear(label).range(0.0, 100.0)
}

fn recall(scores: &Scores, point: CurvePoint) -> f64 {
    100.0 * point.found as f64 / scores.objects as f64
}

/// Without the points that no eye could tell from the one before, which may be millions.
fn thinned(mut points: Vec<(f64, f64)>) -> impl Iterator<Item = (f64, f64)> {
    let widest = points.iter().map(|point| point.0).fold(0.0, f64::max);
    points.dedup_by(|a, b| (a.0 - b.0).abs() <= widest / 1000.0 && (a.1 - b.1).abs() < 0.1);
    points.into_iter()
}
