//! What a detector is trained on.

use klboost::{Image, Point, Rect};

/// Labelled images. Their pixels come from an [`ImageSource`].
#[derive(Clone, Debug, Default)]
pub struct Dataset {
    /// What the objects are called.
    pub class: String,
    /// The names of each object's landmarks. May be empty.
    pub landmark_names: Vec<String>,
    /// One for each image of the source, in its order.
    pub scenes: Vec<Scene>,
}

/// The labels of one image.
#[derive(Clone, Debug, Default)]
pub struct Scene {
    /// The image's width and height.
    pub size: (u32, u32),
    /// The objects to learn from.
    pub objects: Vec<Object>,
    /// Regions that are neither object nor background.
    pub ignored: Vec<Rect>,
    /// Whether every object is marked, so that the rest of the image is background.
    pub complete: bool,
    /// Whether the image is kept out of training, to set thresholds and to measure.
    pub held_back: bool,
}

/// One marked object.
#[derive(Clone, Debug, Default)]
pub struct Object {
    /// Its box, finite and not empty.
    pub bounds: Rect,
    /// One for each landmark name, or none.
    pub landmarks: Vec<Point>,
    /// Whether the landmarks are less exact than others in the set, and so count less.
    pub approximate_landmarks: bool,
}

/// Where the pixels come from. Images are asked for when needed, so a set may exceed memory.
pub trait ImageSource: Sync {
    /// Calls `use_image` with the image of that scene, or not at all if it cannot be read.
    fn read(&self, scene: usize, use_image: &mut dyn FnMut(&Image));
}

impl Scene {
    /// Whether it is a crop: one object, with next to no surroundings.
    pub(super) fn is_bare(&self) -> bool {
        let area = self.size.0 as f32 * self.size.1 as f32;
        matches!(&self.objects[..], [only] if only.bounds.area() > 0.7 * area)
    }
}
