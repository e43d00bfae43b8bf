//! Small grey pictures of one size.

use klboost::cascade::{Lighting, View};

/// A stack of patches, each row by row.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Patches {
    width: usize,
    height: usize,
    pixels: Vec<u8>,
}

impl Patches {
    /// `None` unless there are one or more whole patches, of a size that a stage can have: 4 to 128
    /// pixels each way, and at most 1,024 in all.
    pub fn new(width: usize, height: usize, pixels: Vec<u8>) -> Option<Self> {
        let fits = [width, height].iter().all(|side| (4..=128).contains(side));
        let whole = |area| area <= 1024 && !pixels.is_empty() && pixels.len().is_multiple_of(area);
        (fits && whole(width * height)).then_some(Self { width, height, pixels })
    }

    /// The width and the height of each.
    pub fn size(&self) -> (usize, usize) {
        (self.width, self.height)
    }

    /// How many there are.
    pub fn count(&self) -> usize {
        self.pixels.len() / (self.width * self.height)
    }

    /// The pixels of all.
    pub fn pixels(&self) -> &[u8] {
        &self.pixels
    }

    /// The pixels of each.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &[u8]> {
        self.pixels.chunks_exact(self.width * self.height)
    }

    /// Those whose index `keep` accepts, if there are any.
    pub fn filter(&self, keep: impl Fn(usize) -> bool) -> Option<Self> {
        let kept = self.iter().enumerate().filter(|&(index, _)| keep(index));
        Self::new(self.width, self.height, kept.flat_map(|(_, patch)| patch).copied().collect())
    }

    /// The pixels as a stage sees them: `(pixel - mean) / sqrt(variance + 16)` within each patch.
    pub fn standardised(&self) -> Vec<f32> {
        let mut values = Vec::with_capacity(self.pixels.len());
        for patch in self.iter() {
            let moment = |power| patch.iter().map(|&p| u32::from(p).pow(power)).sum::<u32>() as f32;
            let [mean, square] = [moment(1), moment(2)].map(|sum| sum / patch.len() as f32);
            let gain = (square - mean * mean + View::NOISE_VARIANCE).sqrt().recip();
            values.extend(patch.iter().map(|&pixel| (f32::from(pixel) - mean) * gain));
        }
        values
    }

    /// The view of an object that fills the patch.
    pub(super) fn view(&self) -> View {
        let Self { width, height, .. } = *self;
        View { width, height, object_size: width as f32, lighting: Lighting::Contrast }
    }
}
