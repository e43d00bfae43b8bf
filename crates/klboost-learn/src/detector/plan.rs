//! Everything that OpenCV's trainer asked its user to guess, derived from the data.

use std::f32::consts::{FRAC_PI_2, PI};

use klboost::{
    Rect,
    cascade::{Calibration, Cascade, Merging, Step},
};

use super::{
    Dataset, Object, Scene, TrainingOptions,
    designs::{self, Design},
    examples::Example,
    shape::{Shape, quantile},
};
use crate::{
    network::Architecture,
    random::{Draw, Random},
};

/// From this many objects on, there is enough to teach the large cascade.
const PLENTY: usize = 2000;
/// With this many, the large cascade is trained for its full time.
const ABUNDANCE: usize = 30_000;

pub struct Plan {
    pub shape: Shape,
    pub steps: Vec<StepPlan>,
    pub min_size: f32,
    min_score: f32,
    clips_boxes: bool,
    pub sizes_per_octave: u8,
    /// Whether the objects' mirror images are objects too.
    pub mirror: bool,
    /// Whether most examples are crops with no surroundings.
    pub bare: bool,
    /// Multiplies the chance of each kind of damage to a training patch.
    pub harshness: f32,
    /// The smallest share of the least size at which background is searched. Few backgrounds give
    /// more kinds of texture when they are also seen from close by.
    pub closest_zoom: f32,
    /// The greatest roll that objects are shown at, in radians, and how often they get any up to it.
    max_roll: f32,
    roll_chance: f32,
}

pub struct StepPlan {
    pub design: Design,
    pub architecture: Architecture,
}

impl StepPlan {
    /// Proportional to the time that the step takes to train.
    pub fn cost(&self) -> f32 {
        // Drawing a patch takes about as long as 70 multiply-adds of a network for each pixel.
        let (width, height) = self.architecture.view.cut_size();
        self.design.samples as f32
            * (self.architecture.multiply_adds() + 70 * width * height) as f32
    }
}

impl Plan {
    /// `objects` are those to train on, and there must be at least one.
    pub fn new(dataset: &Dataset, objects: &[&Object], options: &TrainingOptions) -> Self {
        let rotation = options.rotation.unwrap_or(0.0).to_radians();
        let shape = Shape::of(objects, dataset.landmark_names.len(), rotation);
        let plenty = objects.len() >= PLENTY;
        let (designs, effort) = match options.time_limit.map_or(u64::MAX, |limit| limit.as_secs()) {
            240.. if plenty => {
                (designs::large(), (objects.len() as f32 / ABUNDANCE as f32).min(1.0))
            }
            // Objects at any angle are about as much to learn again.
            25.. => (designs::small(), 1.0 + rotation / PI),
            _ => (designs::hasty(), 1.0),
        };
        let plan_step = |(index, design): (usize, &Design)| {
            let landmarks =
                if index + 1 == designs.len() { dataset.landmark_names.len() } else { 0 };
            let architecture = design.fit(&shape, Step::POSE_OUTPUTS + 2 * landmarks);
            StepPlan { design: design.with_effort(effort), architecture }
        };
        let steps: Vec<_> = designs.iter().enumerate().map(plan_step).collect();
        let smallest =
            quantile(objects.iter().map(|object| shape.pose(object).0.size).collect(), 0.02);
        let usual_roll = if shape.has_angle() { 45.0 } else { 15.0 };
        Self {
            min_size: min_size(smallest, steps[0].architecture.view.object_size),
            // Plenty of data makes false alarms so rare that one is worth a quarter of a miss.
            min_score: if plenty { 0.2 } else { 0.5 },
            sizes_per_octave: 2,
            mirror: false,
            bare: 2 * dataset.scenes.iter().filter(|scene| scene.is_bare()).count() > objects.len(),
            clips_boxes: boxes_end_at_the_border(dataset),
            harshness: if plenty { 1.0 } else { 0.35 },
            closest_zoom: if plenty { 0.65 } else { 0.4 },
            max_roll: options.rotation.unwrap_or(usual_roll).to_radians(),
            roll_chance: if options.rotation.is_some() { 0.8 } else { 0.2 },
            shape,
            steps,
        }
    }

    /// The size in pixels at which the last step sees an object.
    pub fn sharpest(&self) -> f32 {
        self.steps[self.steps.len() - 1].architecture.view.object_size
    }

    /// The least distance between the samples that training takes of an image, in its pixels.
    pub fn finest_spacing(&self) -> f32 {
        self.min_size / self.sharpest() * self.closest_zoom
    }

    /// An angle at which a scan may meet this example.
    pub fn roll(&self, example: &Example, in_mirror: bool, random: &mut Random) -> f32 {
        let own = if in_mirror { -example.roll() } else { example.roll() };
        let jitter = random.normal((self.max_roll / 5.0).min(0.15));
        if !random.chance(self.roll_chance) {
            return own + jitter;
        }
        let any = random.within(self.max_roll);
        // The box of an object that lies at an unknown angle is known again only after a quarter turn.
        if self.shape.scattered && !self.shape.has_angle() {
            (any / FRAC_PI_2).round() * FRAC_PI_2 + jitter
        } else {
            any
        }
    }

    /// An uncalibrated cascade of these steps, which may be only the first few.
    pub fn cascade(&self, dataset: &Dataset, steps: Vec<Step>) -> Cascade {
        let whole = steps.len() == self.steps.len();
        Cascade {
            class: dataset.class.clone(),
            landmark_names: if whole { dataset.landmark_names.clone() } else { Vec::new() },
            aspect: self.shape.aspect,
            min_size: self.min_size,
            sizes_per_octave: self.sizes_per_octave.into(),
            steps,
            merging: Merging::Strongest,
            calibration: Calibration { slope: 1.0, offset: 0.0 },
            min_score: self.min_score,
            provenance: Vec::new(),
            clips_boxes: self.clips_boxes,
        }
    }
}

/// Well below the smallest example where that is cheap, which is down to a scan at half size.
fn min_size(smallest: f32, first_view: f32) -> f32 {
    let generous = (0.75 * smallest).max(2.0 * first_view);
    generous.min(0.9 * smallest).clamp(0.7 * first_view, 4096.0).round()
}

/// Whether some boxes reach their photo's border, and next to none of those go on beyond it.
fn boxes_end_at_the_border(dataset: &Dataset) -> bool {
    const TOLERANCE: f32 = 2.0;
    let overhangs = |scene: &Scene| {
        let overhang = |object: &Object| {
            let Rect { x, y, width, height } = object.bounds;
            (-x).max(-y).max(x + width - scene.size.0 as f32).max(y + height - scene.size.1 as f32)
        };
        scene.objects.iter().map(overhang).collect::<Vec<_>>()
    };
    let photos = dataset.scenes.iter().filter(|scene| !scene.is_bare());
    let reaching: Vec<_> = photos.flat_map(overhangs).filter(|&far| far >= -TOLERANCE).collect();
    5 * reaching.iter().filter(|&&far| far > TOLERANCE).count() < reaching.len()
}
