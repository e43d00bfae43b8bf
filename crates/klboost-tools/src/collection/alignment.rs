//! Where to cut each labelled object, so that like parts fall on like pixels.

use klboost::{Point, cascade::Pose};
use klboost_files::Object;

/// About as many pixels as the paper's 20x20.
const PATCH_AREA: f32 = 400.0;
/// Landmarks that disagree with their box about the size by more than this factor are not trusted.
const MAX_DISAGREEMENT: f32 = 2.0;

pub(super) struct Alignment {
    /// The width and height of a patch: the shape of the median box.
    pub patch: (usize, usize),
    /// The mean landmarks, in a patch's pixels from its centre.
    usual: Vec<Point>,
}

impl Alignment {
    pub fn of(objects: &[&Object]) -> Self {
        let mut aspects: Vec<_> =
            objects.iter().map(|o| o.bounds.height / o.bounds.width).collect();
        aspects.sort_by(f32::total_cmp);
        let aspect = aspects.get(aspects.len() / 2).map_or(1.0, |own| own.clamp(0.04, 25.0));
        let side = |share: f32| (PATCH_AREA * share).sqrt().round() as usize;

        let marked = objects.iter().filter_map(|o| Some((box_frame(o), o.landmarks.as_ref()?)));
        let count = marked.clone().next().map_or(0, |(_, landmarks)| landmarks.len());
        let usual = |landmark: usize| {
            mean(marked.clone().map(|(frame, landmarks)| frame.to_frame(landmarks[landmark])))
        };
        Self { patch: (side(1.0 / aspect), side(aspect)), usual: (0..count).map(usual).collect() }
    }

    /// The centre of the object's patch, the size of one of its pixels, and its angle.
    pub fn frame(&self, object: &Object) -> Pose {
        let by_box = box_frame(object);
        let agrees = |own: &Pose| (own.size / by_box.size).ln().abs() < MAX_DISAGREEMENT.ln();
        object.landmarks.as_ref().map(|own| self.fit(own)).filter(agrees).unwrap_or(by_box)
    }

    /// The shift, scale and turn that take the usual landmarks to these with the least squared error.
    fn fit(&self, landmarks: &[Point]) -> Pose {
        let (from, to) = (mean(self.usual.iter().copied()), mean(landmarks.iter().copied()));
        let (mut along, mut across, mut spread) = (0.0, 0.0, 0.0);
        for (usual, own) in self.usual.iter().zip(landmarks) {
            let (x, y) = (usual.x - from.x, usual.y - from.y);
            along += x * (own.x - to.x) + y * (own.y - to.y);
            across += x * (own.y - to.y) - y * (own.x - to.x);
            spread += x * x + y * y;
        }
        let pose =
            Pose { centre: to, size: along.hypot(across) / spread, angle: across.atan2(along) };
        Pose { centre: pose.to_image(Point { x: -from.x, y: -from.y }), ..pose }
    }
}

fn box_frame(object: &Object) -> Pose {
    let size = (object.bounds.area() / PATCH_AREA).sqrt();
    Pose { centre: object.bounds.centre(), size, angle: 0.0 }
}

fn mean(points: impl Iterator<Item = Point>) -> Point {
    let add =
        |(x, y, count), point: Point| (x + f64::from(point.x), y + f64::from(point.y), count + 1.0);
    let (x, y, count) = points.fold((0.0, 0.0, 0.0), add);
    Point { x: (x / count) as f32, y: (y / count) as f32 }
}
