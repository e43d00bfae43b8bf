//! Samples from an `.npy` file, which stays on disk: patches if its shape is that of images, and
//! otherwise vectors.

use std::path::Path;

use image::GrayImage;
use klboost_files::{FileError, Header, Matrix};
use klboost_isomap::Samples;

/// Larger patches are shrunk until they have at most this many pixels.
const MAX_AREA: usize = 32 * 32;
const MIN_SIDE: usize = 4;

pub(crate) struct Array {
    file: Matrix,
    patches: Option<Layout>,
}

/// How a patch's pixels lie in its row.
#[derive(Clone, Copy)]
struct Layout {
    width: usize,
    height: usize,
    /// The colour channels, without alpha.
    colours: usize,
    pixel_step: usize,
    channel_step: usize,
    /// So many pixels, each way, are averaged into one.
    shrink: usize,
}

impl Layout {
    fn of(shape: &[usize]) -> Option<Self> {
        let (height, width, channels, pixel_step, channel_step) = match *shape {
            [_, height, width] => (height, width, 1, 1, 0),
            [_, height, width, channels @ 1..=4] => (height, width, channels, channels, 1),
            [_, channels @ 1..=4, height, width] => (height, width, channels, 1, height * width),
            _ => return None,
        };
        let shortest = width.min(height);
        let fits = |shrink: &usize| (width / shrink) * (height / shrink) <= MAX_AREA;
        let shrink = (1..shortest).find(fits).unwrap_or(shortest);
        let colours = if channels >= 3 { 3 } else { 1 };
        (shortest >= MIN_SIDE).then_some(Self {
            width,
            height,
            colours,
            pixel_step,
            channel_step,
            shrink,
        })
    }

    /// The plain mean of the channels, since an array does not say which is red.
    fn grey(&self, row: &[f32], x: usize, y: usize) -> f32 {
        let first = (y * self.width + x) * self.pixel_step;
        let channels = (0..self.colours).map(|channel| row[first + channel * self.channel_step]);
        channels.sum::<f32>() / self.colours as f32
    }

    fn shrink_into(&self, row: &[f32], patch: &mut [f32]) {
        let Self { shrink, .. } = *self;
        for (y, line) in patch.chunks_exact_mut(self.width / shrink).enumerate() {
            for (x, pixel) in line.iter_mut().enumerate() {
                let part = |at| self.grey(row, x * shrink + at % shrink, y * shrink + at / shrink);
                *pixel = (0..shrink * shrink).map(part).sum::<f32>() / (shrink * shrink) as f32;
            }
        }
    }
}

impl Array {
    pub(super) fn open(path: &Path) -> Result<Self, FileError> {
        let file = Matrix::open(path, Header::Detect)?;
        Ok(Self { patches: Layout::of(file.shape()), file })
    }

    pub fn is_patches(&self) -> bool {
        self.patches.is_some()
    }

    /// A patch in grey at full size. Unless its values are 8-bit, they are stretched to fit.
    pub(super) fn picture(&self, sample: usize) -> Option<GrayImage> {
        let (layout, row) = (self.patches?, self.whole_row(sample));
        let (least, most) = match row.iter().all(|&value| value == f32::from(value as u8)) {
            true => (0.0, 255.0),
            false => row.iter().fold((f32::MAX, f32::MIN), |(a, b), &v| (a.min(v), b.max(v))),
        };
        Some(GrayImage::from_fn(layout.width as u32, layout.height as u32, |x, y| {
            let grey = layout.grey(&row, x as usize, y as usize);
            [((grey - least) * 255.0 / (most - least)).round() as u8].into()
        }))
    }

    fn whole_row(&self, sample: usize) -> Vec<f32> {
        let mut row = vec![0.0; self.file.columns()];
        self.file.copy_row(sample, &mut row);
        row
    }
}

impl Samples for Array {
    fn count(&self) -> usize {
        self.file.rows()
    }

    fn width(&self) -> usize {
        let area = |own: Layout| (own.width / own.shrink) * (own.height / own.shrink);
        self.patches.map_or(self.file.columns(), area)
    }

    fn read(&self, index: usize, row: &mut [f32]) {
        match self.patches.filter(|_| row.len() < self.file.columns()) {
            Some(layout) => layout.shrink_into(&self.whole_row(index), row),
            None => self.file.copy_row(index, row),
        }
    }
}
