//! How a step sees a window.

use fearless_simd::Level;
use serde::{Deserialize, Serialize};

use super::{Pose, Pyramid};
use crate::kernels::{self, LOCAL_RADIUS};

/// Which pixels give the mean and the variance that a patch is corrected by.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Lighting {
    /// The 9 x 9 around each pixel. Overlapping windows then agree, and can share their channels.
    Local,
    /// The middle three fifths of the patch, each way.
    Window,
    /// The whole patch, whose deviation divides each feature of a [`Stage`](super::Stage). The
    /// pixels are only halved, so that overlapping windows can share them.
    Contrast,
}

/// The patch that a step sees: grey, upright, with the object in its centre.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct View {
    /// The patch's width in pixels.
    pub width: usize,
    /// The patch's height in pixels.
    pub height: usize,
    /// The object's [size](Pose::size) in the patch's pixels.
    pub object_size: f32,
    /// The lighting correction.
    pub lighting: Lighting,
}

impl View {
    /// The value of a pixel at the mean, after the lighting correction.
    pub const MID_GREY: f32 = kernels::MID_GREY;
    /// One standard deviation, after the lighting correction.
    pub const UNIT_CONTRAST: f32 = kernels::UNIT_CONTRAST;
    /// What is added to a variance, so that a flat region's noise is not raised to full contrast.
    pub const NOISE_VARIANCE: f32 = kernels::NOISE_VARIANCE;

    /// The width and height of what is cut: the patch, and what its lighting correction reads.
    pub fn cut_size(&self) -> (usize, usize) {
        let margin = match self.lighting {
            Lighting::Local => LOCAL_RADIUS,
            Lighting::Window | Lighting::Contrast => 0,
        };
        (self.width + 2 * margin, self.height + 2 * margin)
    }

    /// Replaces `cut` with the pixels of a window.
    pub fn cut(&self, pyramid: &Pyramid, window: &Pose, cut: &mut Vec<u8>) {
        let (width, height) = self.cut_size();
        cut.resize(width * height, 0);
        pyramid.cut(&Pose { size: window.size / self.object_size, ..*window }, width, cut);
    }

    /// Corrects the lighting of what [`View::cut`] gave, to values from 0 to 127.
    ///
    /// # Panics
    /// If `cut` or `patch` is not of this view's size.
    pub fn correct(&self, cut: &[u8], patch: &mut [u8]) {
        self.correct_on(Level::new(), cut, patch);
    }

    pub(crate) fn correct_on(&self, level: Level, cut: &[u8], patch: &mut [u8]) {
        let (width, height) = self.cut_size();
        assert_eq!((cut.len(), patch.len()), (width * height, self.width * self.height));
        match self.lighting {
            Lighting::Local => kernels::even_locally(level, cut, width, patch),
            Lighting::Window => kernels::even_window(level, cut, width, patch),
            Lighting::Contrast => patch.iter_mut().zip(cut).for_each(|(to, from)| *to = from / 2),
        }
    }
}
