//! How far detected landmarks are from labelled ones.

use klboost::Point;
use klboost_files::Object;

const EYES: [&str; 2] = ["left_eye", "right_eye"];
/// The usual bound for well placed eyes, as a share of the distance between them.
const EYE_TOLERANCE: f32 = 0.1;

/// The error of the landmarks on the objects that were found.
///
/// An object's error is its landmarks' mean distance from their labels, as a share of the labelled
/// distance between `left_eye` and `right_eye` or, for objects without eyes, of the box's width.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LandmarkAccuracy {
    /// Objects measured.
    pub objects: usize,
    /// Their mean error.
    pub mean_error: f32,
    /// Their median error, which profiles, whose eyes nearly coincide, do not inflate.
    pub median_error: f32,
    /// For objects with eyes, how many have both within a tenth of the distance between them.
    pub eyes_within_a_tenth: Option<usize>,
}

impl LandmarkAccuracy {
    /// What the errors are a share of.
    pub fn unit(&self) -> &'static str {
        if self.eyes_within_a_tenth.is_some() { "eye distance" } else { "box width" }
    }
}

/// One landmark's place among the detected ones and among the labelled ones.
#[derive(Clone, Copy, Debug)]
struct Pair {
    detected: usize,
    labelled: usize,
}

#[derive(Clone, Debug)]
pub(super) struct LandmarkTally {
    shared: Vec<Pair>,
    eyes: Option<(Pair, Pair)>,
    errors: Vec<f32>,
    good_eyes: usize,
}

impl LandmarkTally {
    pub(super) fn new(detected: &[String], labelled: &[String]) -> Self {
        let pair = |name: &str| {
            let place = |names: &[String]| names.iter().position(|n| n.eq_ignore_ascii_case(name));
            Some(Pair { detected: place(detected)?, labelled: place(labelled)? })
        };
        let shared = detected.iter().filter_map(|name| pair(name)).collect();
        Self { shared, eyes: pair(EYES[0]).zip(pair(EYES[1])), errors: Vec::new(), good_eyes: 0 }
    }

    pub(super) fn add(&mut self, object: &Object, detected: &[Point]) {
        let Some(labelled) = &object.landmarks else { return };
        let unit = self.eyes.map_or(object.bounds.width, |(left, right)| {
            distance(labelled[left.labelled], labelled[right.labelled])
        });
        if self.shared.is_empty() || unit == 0.0 {
            return;
        }
        let error = |pair: Pair| distance(detected[pair.detected], labelled[pair.labelled]) / unit;
        let total: f32 = self.shared.iter().copied().map(error).sum();
        self.errors.push(total / self.shared.len() as f32);
        let worse_eye = self.eyes.map(|(left, right)| error(left).max(error(right)));
        self.good_eyes += usize::from(worse_eye.is_some_and(|error| error <= EYE_TOLERANCE));
    }

    pub(super) fn accuracy(mut self) -> Option<LandmarkAccuracy> {
        self.errors.sort_by(f32::total_cmp);
        let objects = self.errors.len();
        (objects > 0).then(|| LandmarkAccuracy {
            objects,
            mean_error: self.errors.iter().sum::<f32>() / objects as f32,
            median_error: self.errors[(objects - 1) / 2].midpoint(self.errors[objects / 2]),
            eyes_within_a_tenth: self.eyes.map(|_| self.good_eyes),
        })
    }
}

fn distance(a: Point, b: Point) -> f32 {
    (a.x - b.x).hypot(a.y - b.y)
}
