//! Matches detections to labelled objects, image by image.

use klboost::{Detection, Rect};
use klboost_files::Object;

use super::landmarks::LandmarkTally;
use super::{CurvePoint, Scores};

/// The least intersection over union at which a detection has found an object.
const MIN_OVERLAP: f32 = 0.5;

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

    /// Adds one image, whose detections come best first.
    ///
    /// Each takes the free object that it overlaps most, at IoU 0.5 or more. Otherwise it is a false
    /// alarm, unless at least half of it lies in an ignored box.
    pub fn add(&mut self, objects: &[Object], detections: &[Detection]) {
        let (ignored, mut free): (Vec<_>, Vec<_>) = objects.iter().partition(|o| o.ignore);
        self.images += 1;
        self.objects += free.len();
        for detection in detections {
            let Detection { bounds, score, .. } = detection;
            let covers =
                |region: &&Object| region.bounds.intersection(bounds) >= bounds.area() / 2.0;
            if let Some(index) = best_match(bounds, &free) {
                let object = free.swap_remove(index);
                self.verdicts.push((*score, true));
                if *score >= self.threshold.into() {
                    self.landmarks.add(object, &detection.landmarks);
                }
            } else if !ignored.iter().any(covers) {
                self.verdicts.push((*score, false));
            }
        }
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
