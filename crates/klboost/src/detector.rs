//! A model and checked options: pixels in, detections out.

use std::ops::RangeInclusive;

use crate::{
    Image, Model, Options, OptionsError, Point, Rect, Size,
    cascade::{Candidate, Pyramid, Scanner},
    kernels::Processor,
};

/// The least size searched by default in a large photo. Smaller finds there are mostly false.
const DEFAULT_MIN_SIZE: Size = Size::Percent(2.0);

/// One object.
#[derive(Clone, Debug, PartialEq)]
pub struct Detection {
    /// The box, drawn as in the labels that the model was trained on.
    pub bounds: Rect,
    /// The probability that this is an object.
    pub score: f64,
    /// Roll in degrees, clockwise on screen, from -180 to 180.
    pub angle: f32,
    /// In the order of [`Model::landmark_names`].
    pub landmarks: Vec<Point>,
}

/// Finds a model's objects in images. One detector can serve many threads at once.
#[derive(Clone, Debug)]
pub struct Detector {
    scanner: Scanner,
    min_size: Option<Size>,
    max_size: Option<Size>,
    min_score: f64,
}

impl Detector {
    /// Checks the options against the model and the processor.
    ///
    /// # Errors
    /// If a size or the score is out of range, or the processor lacks the instruction set.
    pub fn new(model: Model, options: &Options) -> Result<Self, OptionsError> {
        let min_size = options.min_size.map(Size::checked).transpose()?;
        let max_size = options.max_size.map(Size::checked).transpose()?;
        match (min_size, max_size) {
            (Some(Size::Pixels(least)), _) if least < smallest_visible(&model) => {
                return Err(OptionsError::TooSmall(smallest_visible(&model)));
            }
            (Some(Size::Pixels(least)), Some(Size::Pixels(most)))
            | (Some(Size::Percent(least)), Some(Size::Percent(most)))
                if least > most =>
            {
                return Err(OptionsError::NoSizes);
            }
            _ => {}
        }
        let min_score = options.min_score.unwrap_or(model.min_score());
        if !(0.0..=1.0).contains(&min_score) {
            return Err(OptionsError::NotAProbability);
        }
        let processor = match options.instruction_set {
            Some(set) => set.processor().ok_or(OptionsError::Unavailable(set))?,
            None => Processor::fastest(),
        };
        let threads = options.threads.map_or(1, usize::from);
        let turns = if options.quarter_turns { 4 } else { 1 };
        let scanner = Scanner { model, processor, threads, turns };
        Ok(Self { scanner, min_size, max_size, min_score: min_score.into() })
    }

    /// The model that this detector runs.
    pub fn model(&self) -> &Model {
        &self.scanner.model
    }

    /// The objects in an image, the most probable first.
    pub fn detect(&self, image: &Image) -> Vec<Detection> {
        self.detect_reduced(image, 1)
    }

    /// How many times smaller (1, 2, 4 or 8) a decoder may make an image of this size, with every
    /// object searched for still about as sharp as the model can see.
    pub fn allowed_reduction(&self, width: u32, height: u32) -> u32 {
        let steps = &self.model().cascade().steps;
        let sharpest = steps.iter().map(|step| step.view.object_size).fold(0.0, f32::max);
        let least = *self.sizes(width.min(height) as f32).start();
        let enough = |&reduction: &u32| least / reduction as f32 >= 0.85 * sharpest;
        [8, 4, 2].into_iter().find(enough).unwrap_or(1)
    }

    /// As [`Detector::detect`], for an image that was made `reduction` times smaller. Sizes and
    /// results are in the pixels of the original.
    pub fn detect_reduced(&self, image: &Image, reduction: u32) -> Vec<Detection> {
        let scale = reduction.max(1) as f32;
        let shorter_side = image.width().min(image.height()) as f32 * scale;
        let (least, most) = self.sizes(shorter_side).into_inner();
        let pyramid = Pyramid::on(self.scanner.processor.level, image);
        let candidates = self.scanner.candidates(&pyramid, &(least / scale..=most / scale));

        let narrowest = if self.min_size.is_some() { least } else { 0.0 };
        let extent = [image.width(), image.height()].map(|side| side as f32 * scale);
        let merged = self.scanner.merge(candidates).into_iter();
        merged
            .map(|candidate| self.detection(&candidate, scale))
            .filter(|found| found.score >= self.min_score)
            .filter(|found| (narrowest..=most).contains(&found.bounds.width))
            .filter_map(|found| self.as_labelled(found, extent))
            .collect()
    }

    fn sizes(&self, shorter_side: f32) -> RangeInclusive<f32> {
        let most = self.max_size.map_or(f32::INFINITY, |size| size.in_pixels(shorter_side));
        let by_default = DEFAULT_MIN_SIZE.in_pixels(shorter_side).max(self.model().min_size());
        // A greatest size below the default least one asks for small objects, not for none.
        let by_default = by_default.min(most / 2.0);
        let least = self.min_size.map_or(by_default, |size| size.in_pixels(shorter_side));
        least.max(smallest_visible(self.model()))..=most
    }

    /// Nothing if the model clips its boxes, and this one lies outside the image.
    fn as_labelled(&self, mut found: Detection, [right, bottom]: [f32; 2]) -> Option<Detection> {
        if self.model().cascade().clips_boxes {
            let Rect { x, y, width, height } = &mut found.bounds;
            for (start, length, end) in [(x, width, right), (y, height, bottom)] {
                (*start, *length) = (start.max(0.0), (*start + *length).min(end) - start.max(0.0));
            }
        }
        (found.bounds.width > 0.0 && found.bounds.height > 0.0).then_some(found)
    }

    fn detection(&self, candidate: &Candidate, scale: f32) -> Detection {
        let cascade = self.model().cascade();
        let enlarge = |point: &Point| Point { x: point.x * scale, y: point.y * scale };
        let bounds = candidate.bounds(cascade.aspect);
        let centre = enlarge(&candidate.pose.centre);
        Detection {
            bounds: Rect::around(centre, bounds.width * scale, bounds.height * scale),
            score: cascade.calibration.probability(candidate.score),
            angle: libm::remainderf(candidate.pose.angle.to_degrees(), 360.0),
            landmarks: candidate.landmarks.iter().map(enlarge).collect(),
        }
    }
}

/// Below this size the first step would see the image enlarged more than twice.
fn smallest_visible(model: &Model) -> f32 {
    model.cascade().steps[0].view.object_size / 2.0
}
