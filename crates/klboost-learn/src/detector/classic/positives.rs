//! The papers' positives: examples within 20 degrees of upright and of frontal, aligned by their
//! landmarks, with their mirror images.

use klboost::{
    Point,
    cascade::{Pose, View},
};
use rand::seq::SliceRandom;

use super::Patches;
use crate::{
    detector::{canvas::mirrored, examples::Example, plan::Plan},
    random::{Draw, Seed},
};

/// The paper's 8,760 faces and their mirror images.
const MOST_PATCHES: usize = 17_520;
/// A small set gives this many patches of each example.
const MOST_VARIANTS: usize = 12;
const MAX_ROLL: f32 = 20f32.to_radians();
/// Landmarks may be this far from the mean ones, as a share of their spread. A face's are when it
/// is turned about 20 degrees aside.
const MAX_MISFIT: f32 = 0.18;
const UNIT: Pose = Pose { centre: Point { x: 0.0, y: 0.0 }, size: 1.0, angle: 0.0 };

/// `rotation`, in radians, replaces the examples' own roll with any up to it.
pub fn positives(
    examples: &[Example],
    plan: &Plan,
    view: &View,
    rotation: Option<f32>,
    seed: Seed,
) -> Patches {
    let random = &mut seed.stream();
    let mut aligned = aligned(examples, plan);
    aligned.shuffle(random);
    let sides: &[bool] = if plan.mirror { &[false, true] } else { &[false] };
    let variants = aligned.iter().flat_map(|own| sides.iter().map(move |&side| (own, side)));

    let mut pixels = Vec::new();
    let count = (MOST_VARIANTS * aligned.len()).min(MOST_PATCHES);
    for ((example, alignment), in_mirror) in variants.cycle().take(count) {
        let own_roll = (example.roll() + random.normal(0.05)).clamp(-MAX_ROLL, MAX_ROLL);
        // Anywhere between two windows of the scan, and between two of its sizes.
        let window = Pose {
            centre: Point { x: random.within(0.5), y: random.within(0.5) },
            size: view.object_size * random.factor(0.95, 1.05),
            angle: rotation.map_or(own_roll, |most| random.within(most)),
        };
        let placement = window.compose(alignment);
        let placement = if in_mirror { mirrored(&placement) } else { placement };
        pixels.extend(example.paint(&placement, in_mirror, view.cut_size()).pixels);
    }
    Patches::new(view.width, view.height, pixels).expect("there is an example")
}

/// The examples that are near enough to frontal, each with the pose that takes its landmarks onto
/// the mean ones. Where that would leave fewer than half, the rule does not suit the class.
fn aligned<'a>(examples: &'a [Example], plan: &Plan) -> Vec<(&'a Example, Pose)> {
    let landmarks: Vec<_> =
        examples.iter().map(|example| example.landmarks(&UNIT, false, &plan.shape)).collect();
    let placed = || landmarks.iter().filter(|points| points.len() >= 2);
    let mean_of = |index: usize| centroid(placed().map(|points| points[index]));
    let mean: Vec<Point> = (0..placed().next().map_or(0, Vec::len)).map(mean_of).collect();

    let align = |(example, points): (&'a Example, &Vec<Point>)| {
        let (pose, misfit) = if points.len() < 2 { (UNIT, 0.0) } else { fit(points, &mean) };
        (misfit <= MAX_MISFIT).then_some((example, pose))
    };
    let aligned: Vec<_> = examples.iter().zip(&landmarks).filter_map(align).collect();
    match 2 * aligned.len() >= examples.len() {
        true => aligned,
        false => examples.iter().map(|example| (example, UNIT)).collect(),
    }
}

/// The shift and the scale that give `points` the centroid and the spread of `goal`, and the root
/// mean square distance that is left, over that spread.
fn fit(points: &[Point], goal: &[Point]) -> (Pose, f32) {
    let distance = |pairs: &mut dyn Iterator<Item = (Point, Point)>| {
        pairs.map(|(a, b)| (a.x - b.x).powi(2) + (a.y - b.y).powi(2)).sum::<f32>().sqrt()
    };
    let [(from, spread), (to, wanted)] = [points, goal].map(|points| {
        let centre = centroid(points.iter().copied());
        (centre, distance(&mut points.iter().map(|&point| (point, centre))))
    });
    let size = wanted / spread;
    let centre = Point { x: to.x - size * from.x, y: to.y - size * from.y };
    let pose = Pose { centre, size, angle: 0.0 };
    let moved = points.iter().map(|&point| pose.to_image(point));
    (pose, distance(&mut moved.zip(goal.iter().copied())) / wanted)
}

fn centroid(points: impl Iterator<Item = Point>) -> Point {
    let add = |(x, y, count), point: Point| (x + point.x, y + point.y, count + 1.0);
    let (x, y, count) = points.fold((0.0, 0.0, 0.0), add);
    Point { x: x / count, y: y / count }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shifted_and_scaled_copy_fits_exactly() {
        let points = [(-0.2, -0.1), (0.2, -0.1), (0.0, 0.3)].map(|(x, y)| Point { x, y });
        let moved = Pose { centre: Point { x: 0.1, y: -0.3 }, size: 1.5, angle: 0.0 };
        let (pose, misfit) = fit(&points, &points.map(|point| moved.to_image(point)));
        let errors = [pose.centre.x - 0.1, pose.centre.y + 0.3, pose.size - 1.5, misfit];
        assert!(errors.iter().all(|error| error.abs() < 1e-5), "{errors:?}");
    }
}
