//! The positives: each object with its surroundings, no sharper than the last step can use.

use klboost::{
    Point, Rect,
    cascade::{Pose, Pyramid},
};
use rayon::prelude::*;

use super::{
    Dataset, Object,
    canvas::{Canvas, mirrored},
    library::Library,
    plan::Plan,
    shape::Shape,
};

/// The side of what is kept around an object, in lengths of its longer side.
const SURROUNDINGS: f32 = 2.4;

pub struct Example {
    pyramid: Pyramid<'static>,
    /// In the pyramid's pixels.
    pose: Pose,
    stretch: f32,
    /// In the object's own frame.
    landmarks: Vec<Point>,
    pub approximate_landmarks: bool,
}

impl Example {
    /// The objects of the held-back scenes, or of the others.
    pub fn gather(dataset: &Dataset, library: &Library, plan: &Plan, held_back: bool) -> Vec<Self> {
        let scenes = dataset.scenes.par_iter().enumerate();
        let wanted =
            scenes.filter(|(_, scene)| scene.held_back == held_back && !scene.objects.is_empty());
        wanted
            .filter_map(|(index, scene)| {
                let image = if scene.complete { library.keep(index) } else { library.read(index) }?;
                Some(scene.objects.iter().map(move |object| Self::new(&image, object, plan)))
            })
            .flatten_iter()
            .collect()
    }

    fn new(image: &Pyramid, object: &Object, plan: &Plan) -> Self {
        let (pose, stretch) = plan.shape.pose(object);
        // A whole octave, on its own pixel grid, is copied without blurring it.
        let spacing = pose.size / plan.sharpest() / Pyramid::MAX_SPACING;
        let pixel = spacing.log2().ceil().max(0.0).exp2();
        let snap = |position: f32| (position / pixel).round() * pixel;
        let centre = Point { x: snap(pose.centre.x), y: snap(pose.centre.y) };
        let frame = Pose { centre, size: pixel, angle: 0.0 };
        let side = SURROUNDINGS * pose.size * plan.shape.length() / pixel;
        let side = (side as usize).next_multiple_of(8).max(8);
        let mut canvas = Canvas::cut(image, &frame, (side, side));
        if plan.bare {
            let corner = frame.to_frame(Point::default());
            let (x, y) = (corner.x + canvas.centre().x, corner.y + canvas.centre().y);
            canvas.reflect_beyond(&Rect {
                x,
                y,
                width: image.width() as f32 / pixel,
                height: image.height() as f32 / pixel,
            });
        }
        Self {
            pose: Pose { centre: canvas.centre(), size: 1.0, angle: 0.0 }
                .compose(&frame.relative(&pose)),
            pyramid: canvas.pyramid().into_owned(1.0),
            stretch,
            landmarks: object.landmarks.iter().map(|&point| pose.to_frame(point)).collect(),
            approximate_landmarks: object.approximate_landmarks,
        }
    }

    /// The angle at which the object was photographed.
    pub fn roll(&self) -> f32 {
        self.pose.angle
    }

    /// A picture that shows the object at `placement`, in pixels from the picture's centre.
    pub fn paint(&self, placement: &Pose, in_mirror: bool, size: (usize, usize)) -> Canvas {
        let placement = if in_mirror { mirrored(placement) } else { *placement };
        let picture = placement.relative(&Pose { centre: Point::default(), size: 1.0, angle: 0.0 });
        let mut canvas = Canvas::cut(&self.pyramid, &self.pose.compose(&picture), size);
        if in_mirror {
            canvas.mirror();
        }
        canvas
    }

    /// The object's box at `placement`.
    pub fn bounds(&self, placement: &Pose, shape: &Shape) -> Rect {
        placement.bounds((-self.stretch).exp(), shape.aspect * self.stretch.exp())
    }

    /// The pose and the stretch that the regression should give for the object at `placement`.
    /// Without landmarks an object has no angle of its own, so a turned one only gets another box.
    pub fn aim(&self, placement: &Pose, shape: &Shape) -> (Pose, f32) {
        if shape.has_angle() {
            (*placement, self.stretch)
        } else {
            shape.pose_of_box(&self.bounds(placement, shape))
        }
    }

    /// The object's landmarks at `placement`, if it has any.
    pub fn landmarks(&self, placement: &Pose, in_mirror: bool, shape: &Shape) -> Vec<Point> {
        let own = |index: usize| match &shape.mirrored {
            Some(twins) if in_mirror => {
                let twin = self.landmarks[twins[index]];
                Point { x: -twin.x, y: twin.y }
            }
            _ => self.landmarks[index],
        };
        (0..self.landmarks.len()).map(|index| placement.to_image(own(index))).collect()
    }
}
