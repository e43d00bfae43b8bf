//! The steps of a classical cascade, as in Viola and Jones's detector and in Liu and Shum's.

use serde::{Deserialize, Serialize};

use super::{Cascade, Layer, Lighting, Step};

/// What a step with [`Lighting::Contrast`] has beyond other steps.
///
/// Such steps come first and share one view. They read the pixels themselves, and a feature's bin
/// is `trunc(output / deviation + offset)`, where the deviation is that of the window's pixels.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Stage {
    /// One for each feature: its bin when its output is zero.
    pub offsets: Vec<f32>,
    /// They add to the features' weights, which may then be left out.
    pub rectangles: Vec<Rectangle>,
}

/// A part of a Haar-like feature: one weight for a block of the window's pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rectangle {
    /// The index of the feature that it is a part of.
    pub feature: usize,
    /// Its first column.
    pub x: u8,
    /// Its first row.
    pub y: u8,
    /// Its columns.
    pub width: u8,
    /// Its rows.
    pub height: u8,
    /// The weight of each of its pixels.
    pub weight: i8,
}

impl Rectangle {
    /// Its pixels' indices in a window of that width.
    pub fn pixels(&self, window_width: usize) -> impl Iterator<Item = usize> + use<> {
        let [x, y, width, height] = [self.x, self.y, self.width, self.height].map(usize::from);
        (y..y + height).flat_map(move |row| (x..x + width).map(move |x| row * window_width + x))
    }
}

impl Cascade {
    /// The leading steps that are [`Stage`]s.
    pub fn stages(&self) -> &[Step] {
        let is_stage = |step: &&Step| step.view.lighting == Lighting::Contrast;
        &self.steps[..self.steps.iter().take_while(is_stage).count()]
    }
}

impl Step {
    /// A stage's features with their rectangles painted in. Each one's weights are a single row:
    /// the window's rows end to end, and zeros up to a multiple of 16.
    ///
    /// # Panics
    /// If the step is not one that [`Model::new`](crate::Model::new) accepts.
    pub fn flat_features(&self) -> Layer {
        let (area, outputs) = (self.features.inputs(), self.features.outputs());
        let width = area.next_multiple_of(16);
        let mut weights = vec![0i8; width * outputs];
        for (flat, own) in weights.chunks_mut(width).zip(self.features.weights.chunks(area)) {
            flat[..area].copy_from_slice(own);
        }
        for rectangle in self.stage.iter().flat_map(|stage| &stage.rectangles) {
            let flat = &mut weights[rectangle.feature * width..];
            for at in rectangle.pixels(self.features.width) {
                flat[at] = flat[at].saturating_add(rectangle.weight);
            }
        }
        Layer { width, height: 1, weights, ..self.features.clone() }
    }
}
