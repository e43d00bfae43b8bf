//! A window that has survived so far.

use crate::{
    Point, Rect,
    cascade::{Pose, Step},
};

/// What a step made of a window.
#[derive(Clone, Debug, PartialEq)]
pub struct Candidate {
    /// Where the latest step first looked.
    pub window: Pose,
    /// Where that step puts the object.
    pub pose: Pose,
    /// The object is `exp(stretch)` times taller, and as many times narrower, than is usual.
    pub stretch: f32,
    /// The step's score, before calibration.
    pub score: f32,
    /// Empty unless the step places landmarks.
    pub landmarks: Vec<Point>,
}

impl Candidate {
    /// Reads a step's regression outputs, which may be none.
    pub(super) fn regressed(window: Pose, score: f32, outputs: &[i16]) -> Self {
        let Some((pose, landmarks)) = outputs.split_first_chunk::<{ Step::POSE_OUTPUTS }>() else {
            return Self { window, pose: window, stretch: 0.0, score, landmarks: Vec::new() };
        };
        let value = |output: i16| f32::from(output) * Step::REGRESSION_UNIT;
        let [x, y, log_size, angle, stretch] = pose.map(value);
        // No step can see an object far outside its window, so larger moves are noise.
        let [x, y, log_size] = [x, y, log_size].map(|change| change.clamp(-0.6, 0.6));
        let pose = Pose { centre: Point { x, y }, size: libm::expf(log_size), angle };
        let place = |&[x, y]: &[i16; 2]| window.to_image(Point { x: value(x), y: value(y) });
        let landmarks = landmarks.as_chunks().0.iter().map(place).collect();
        Self { window, pose: window.compose(&pose), stretch, score, landmarks }
    }

    /// The object's box, for a model whose boxes usually have this `aspect`.
    pub fn bounds(&self, aspect: f32) -> Rect {
        let stretch = libm::expf(self.stretch);
        self.pose.bounds(stretch.recip(), aspect * stretch)
    }
}
