//! Matches detections to labelled objects, image by image.

use klboost::{Detection, Rect};
use klboost_files::Object;

use super::landmarks::LandmarkTally;
use super::{CurvePoint, Scores};

/// The least intersection over union at which a detection has found an object.
const MIN_OVERLAP: f32 = 0.5;

/// What became of a labelled object, or of a detection that found none.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Outcome {
    /// The labelled box, or the false alarm's.
    pub bounds: Rect,
    /// Whether it is a labelled object.
    pub is_object: bool,
    /// The detection's score; none for an object that no detection found.
    pub score: Option<f64>,
}

/// Hits and false alarms, gathered over any number of images.
#[derive(Clone, Debug)]
pub struct Tally {
    threshold: f32,
    images: usize,
    objects: usize,
    /// Each detection's score, and whether it is a hit.
    verdicts: Vec<(f64, bool)>,
    landmarks: LandmarkTally,
}

impl Tally {
    /// An empty tally. Landmarks are compared by name, on the hits that reach `threshold`.
    pub fn new(
        threshold: f32,
        detected_landmarks: &[String],
        labelled_landmarks: &[String],
    ) -> Self {
        let landmarks = LandmarkTally::new(detected_landmarks, labelled_landmarks);
        Self { threshold, images: 0, objects: 0, verdicts: Vec::new(), landmarks }
    }

    /// Adds one image, whose detections come best first, and tells what became of each box.
    ///
    /// Each takes the free object that it overlaps most, at IoU 0.5 or more. Otherwise it is a false
    /// alarm, unless at least half of it lies in an ignored box.
    pub fn add(&mut self, objects: &[Object], detections: &[Detection]) -> Vec<Outcome> {
        let (ignored, mut free): (Vec<_>, Vec<_>) = objects.iter().partition(|o| o.ignore);
        self.images += 1;
        self.objects += free.len();
        let mut outcomes = Vec::new();
        for detection in detections {
            let Detection { bounds, score, .. } = detection;
            let covers =
                |region: &&Object| region.bounds.intersection(bounds) >= bounds.area() / 2.0;
            if let Some(index) = best_match(bounds, &free) {
                let object = free.swap_remove(index);
                outcomes.push(Outcome {
                    bounds: object.bounds,
                    is_object: true,
                    score: Some(*score),
                });
                if *score >= self.threshold.into() {
                    self.landmarks.add(object, &detection.landmarks);
                }
            } else if !ignored.iter().any(covers) {
                outcomes.push(Outcome { bounds: *bounds, is_object: false, score: Some(*score) });
            }
        }
        self.verdicts.extend(outcomes.iter().filter_map(|o| Some((o.score?, o.is_object))));
        let missed =
            |object: &Object| Outcome { bounds: object.bounds, is_object: true, score: None };
        outcomes.extend(free.into_iter().map(missed));
        outcomes
    }

    /// The measures over all that was added.
    pub fn scores(mut self) -> Scores {
        self.verdicts.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut point = CurvePoint::default();
        // No threshold can part equal scores.
        let curve = self.verdicts.chunk_by(|a, b| a.0 == b.0).map(|equals| {
            let hits = equals.iter().filter(|(_, is_hit)| *is_hit).count();
            point.min_score = equals[0].0;
            point.found += hits;
            point.false_alarms += equals.len() - hits;
            point
        });
        Scores {
            images: self.images,
            objects: self.objects,
            threshold: self.threshold,
            curve: curve.collect(),
            landmarks: self.landmarks.accuracy(),
        }
    }
}

fn best_match(bounds: &Rect, objects: &[&Object]) -> Option<usize> {
    let overlaps = objects.iter().map(|object| object.bounds.iou(bounds)).enumerate();
    let enough = overlaps.filter(|(_, overlap)| *overlap >= MIN_OVERLAP);
    enough.max_by(|a, b| a.1.total_cmp(&b.1)).map(|(index, _)| index)
}
