//! The objects' usual shape, and each object's pose against it.

use std::f32::consts::FRAC_PI_2;

use klboost::{Point, Rect, cascade::Pose};

use super::Object;

/// Boxes that are stretched by no more than this fit in a step's usual margin.
const SPREAD_IN_MARGIN: f32 = 1.2;

pub struct Shape {
    /// The median height over width.
    pub aspect: f32,
    /// How many times wider or taller than usual a box may be, leaving out the oddest tenth.
    spread: f32,
    /// Whether the boxes vary so much in shape that the objects must lie at all sorts of angles.
    pub scattered: bool,
    /// The mean landmarks about their centroid, in box widths.
    mean: Vec<Point>,
    /// Which landmark each one becomes in a mirror, if they pair up.
    pub mirrored: Option<Vec<usize>>,
}

impl Shape {
    /// There must be at least one object. Objects may be turned by up to `rotation` radians.
    pub fn of(objects: &[&Object], landmarks: usize, rotation: f32) -> Self {
        let aspects = |angles: &[f32]| {
            let turned = |Rect { width, height, .. }: Rect| {
                angles.iter().map(move |&angle| {
                    Pose { size: 1.0, angle, ..Pose::default() }.bounds(width, height)
                })
            };
            let boxes = objects.iter().flat_map(|object| turned(object.bounds));
            median_and_spread(boxes.map(|bounds| bounds.height / bounds.width).collect())
        };
        let upright = aspects(&[0.0]);
        // Without landmarks nothing stands a turned object up, so the window must hold it as it lies.
        let angles: Vec<_> =
            (0..=8).map(|step| rotation.min(FRAC_PI_2) * step as f32 / 8.0).collect();
        let (aspect, spread) = if landmarks < 2 { aspects(&angles) } else { upright };
        let mut mean = vec![Point::default(); landmarks];
        for object in objects {
            for (sum, point) in mean.iter_mut().zip(centred(&object.landmarks)) {
                sum.x += point.x / object.bounds.width / objects.len() as f32;
                sum.y += point.y / object.bounds.width / objects.len() as f32;
            }
        }
        Self { aspect, spread, scattered: upright.1 > 1.25, mirrored: mirror_pairs(&mean), mean }
    }

    /// About the most that an object measures either way, in its own size.
    pub fn length(&self) -> f32 {
        self.aspect.max(1.0) * self.room()
    }

    /// How many times wider than usual a view must be, to hold boxes of all these shapes.
    pub fn room(&self) -> f32 {
        (self.spread / SPREAD_IN_MARGIN).max(1.0)
    }

    /// Whether objects have an angle of their own, which takes two landmarks to tell.
    pub fn has_angle(&self) -> bool {
        self.mean.len() >= 2
    }

    /// The object's pose and stretch.
    ///
    /// The angle turns the mean landmarks onto the object's with the least squared error. For a
    /// face in profile, whose eyes nearly coincide, that still follows the line from eyes to mouth.
    pub fn pose(&self, object: &Object) -> (Pose, f32) {
        let (mut along, mut across) = (0.0, 0.0);
        for (usual, own) in self.mean.iter().zip(centred(&object.landmarks)) {
            along += usual.x * own.x + usual.y * own.y;
            across += usual.x * own.y - usual.y * own.x;
        }
        let angle = f32::atan2(across, along);
        let (pose, stretch) = self.pose_of_box(&object.bounds);
        // Near 45 degrees a box is square whatever the object's shape, and tells nothing of it.
        let stretch_upright = stretch + 0.5 * self.aspect.ln() * (1.0 - (2.0 * angle).cos());
        (Pose { angle, ..pose }, stretch_upright * (2.0 * angle).cos())
    }

    /// The upright pose and the stretch that give this box.
    pub fn pose_of_box(&self, bounds: &Rect) -> (Pose, f32) {
        let size = (bounds.area() / self.aspect).sqrt();
        (Pose { centre: bounds.centre(), size, angle: 0.0 }, (size / bounds.width).ln())
    }
}

/// The value that this share of `values` does not exceed. There must be at least one.
pub fn quantile(mut values: Vec<f32>, share: f32) -> f32 {
    let rank = ((values.len() as f32 * share) as usize).min(values.len() - 1);
    *values.select_nth_unstable_by(rank, f32::total_cmp).1
}

/// The median of boxes' aspects, and the stretch that nine in ten of them stay within.
fn median_and_spread(aspects: Vec<f32>) -> (f32, f32) {
    let median = quantile(aspects.clone(), 0.5).clamp(1.0 / 12.0, 12.0);
    let stretches = aspects.iter().map(|aspect| (aspect / median).max(median / aspect).sqrt());
    (median, quantile(stretches.collect(), 0.9).min(3.0))
}

fn centred(points: &[Point]) -> impl Iterator<Item = Point> {
    let mean = |axis: fn(&Point) -> f32| points.iter().map(axis).sum::<f32>() / points.len() as f32;
    let (x, y) = (mean(|point| point.x), mean(|point| point.y));
    points.iter().map(move |point| Point { x: point.x - x, y: point.y - y })
}

fn mirror_pairs(mean: &[Point]) -> Option<Vec<usize>> {
    let twin = |point: &Point| {
        let distance = |&other: &usize| (mean[other].x + point.x).hypot(mean[other].y - point.y);
        (0..mean.len())
            .min_by(|a, b| distance(a).total_cmp(&distance(b)))
            .filter(|twin| distance(twin) < 0.1)
    };
    let twins: Vec<usize> = mean.iter().map(twin).collect::<Option<_>>()?;
    twins.iter().enumerate().all(|(own, &twin)| twins[twin] == own).then_some(twins)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn face(degrees: f32) -> Object {
        let pose =
            Pose { centre: Point { x: 90.0, y: 70.0 }, size: 30.0, angle: degrees.to_radians() };
        let points = [(-0.2, -0.1), (0.2, -0.1), (0.0, 0.3)];
        let landmarks = points.map(|(x, y)| pose.to_image(Point { x, y })).into();
        Object { bounds: pose.bounds(1.0, 1.3), landmarks, approximate_landmarks: false }
    }

    #[test]
    fn landmarks_give_the_roll_and_pair_up_in_a_mirror() {
        let shape =
            Shape::of(&[&face(0.0), &face(0.0), &face(5.0), &face(-5.0), &face(0.0)], 3, 0.0);
        assert_eq!(shape.mirrored, Some(vec![1, 0, 2]));
        for degrees in [-40.0, 0.0, 20.0, 90.0] {
            let (pose, stretch) = shape.pose(&face(degrees));
            assert!((pose.angle.to_degrees() - degrees).abs() < 0.01);
            assert!((pose.size - 30.0).abs() < 0.6 && stretch.abs() < 0.01, "{pose:?} {stretch}");
        }
    }
}
