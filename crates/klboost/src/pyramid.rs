//! An image in grey at every power of two, from which patches of any size and angle are cut.

use std::borrow::Cow;

use fearless_simd::Level;

use crate::{
    Image, PixelFormat, Point,
    geometry::Pose,
    kernels::{self, Grid},
};

struct Octave<'a> {
    pixels: Cow<'a, [u8]>,
    width: usize,
    height: usize,
    stride: usize,
}

impl Octave<'_> {
    fn packed(pixels: Vec<u8>, width: usize, height: usize) -> Self {
        Self { pixels: Cow::Owned(pixels), width, height, stride: width }
    }

    fn image(&self) -> Image<'_> {
        let Self { width, height, stride, .. } = *self;
        Image { pixels: &self.pixels, width, height, stride, format: PixelFormat::Grey }
    }
}

/// A grey image and its halves, quarters and so on.
pub struct Pyramid<'a> {
    level: Level,
    octaves: Vec<Octave<'a>>,
    /// The octaves before this one have given up their pixels.
    finest: usize,
}

impl<'a> Pyramid<'a> {
    /// Samples further apart than this many pixels alias, so they come from the next octave.
    pub const MAX_SPACING: f32 = 1.6;

    /// Builds the pyramid. A grey image is borrowed, not copied.
    pub fn new(image: &Image<'a>) -> Self {
        Self::on(Level::new(), image)
    }

    pub(crate) fn on(level: Level, image: &Image<'a>) -> Self {
        let Image { pixels, width, height, stride, format } = *image;
        let mut octaves = vec![match format {
            PixelFormat::Grey => Octave { pixels: Cow::Borrowed(pixels), width, height, stride },
            _ => Octave::packed(kernels::to_grey(level, image), width, height),
        }];
        while let Some(last) = octaves.last().filter(|last| last.width.min(last.height) >= 8) {
            let half = kernels::halve(level, &last.image());
            octaves.push(Octave::packed(half, last.width.div_ceil(2), last.height.div_ceil(2)));
        }
        Self { level, octaves, finest: 0 }
    }

    /// The same pyramid, holding its own pixels, but only those that cuts need whose samples are
    /// at least `spacing` apart.
    pub fn into_owned(self, spacing: f32) -> Pyramid<'static> {
        let finest = self.octave_for(spacing);
        let own = |(index, Octave { pixels, width, height, stride }): (usize, Octave)| {
            let pixels = if index < finest { Vec::new() } else { pixels.into_owned() };
            Octave { pixels: Cow::Owned(pixels), width, height, stride }
        };
        Pyramid {
            level: self.level,
            octaves: self.octaves.into_iter().enumerate().map(own).collect(),
            finest,
        }
    }

    /// The memory that the pixels take.
    pub fn bytes(&self) -> usize {
        self.octaves.iter().map(|octave| octave.pixels.len()).sum()
    }

    /// The full image's width.
    pub fn width(&self) -> usize {
        self.octaves[0].width
    }

    /// The full image's height.
    pub fn height(&self) -> usize {
        self.octaves[0].height
    }

    /// Fills `patch`, whose rows are `width` long, from the image. `frame` is the patch's centre,
    /// the size of one of its pixels, and its angle. Beyond the image the edge repeats.
    ///
    /// # Panics
    /// If `width` is zero.
    pub fn cut(&self, frame: &Pose, width: usize, patch: &mut [u8]) {
        let octave = self.octave_for(frame.size);
        let shrink = 1.0 / (1u32 << octave) as f32;
        let first = |length: usize| 0.5 - length as f32 / 2.0;
        let corner = frame.to_image(Point { x: first(width), y: first(patch.len() / width) });
        let right = frame.right();
        let grid = Grid {
            origin: Point { x: corner.x * shrink - 0.5, y: corner.y * shrink - 0.5 },
            step: Point { x: right.x * shrink, y: right.y * shrink },
            width,
        };
        kernels::warp(self.level, &self.octaves[octave].image(), grid, patch);
    }

    fn octave_for(&self, spacing: f32) -> usize {
        let dense_enough = |&octave: &usize| spacing <= Self::MAX_SPACING * (1u32 << octave) as f32;
        (self.finest..self.octaves.len()).find(dense_enough).unwrap_or(self.octaves.len() - 1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_octave_shows_a_ramp_in_the_same_place() {
        let ramp: Vec<u8> = (0..256 * 256).map(|at| at as u8).collect();
        let pyramid = Pyramid::new(&Image::new(&ramp, 256, 256, PixelFormat::Grey).unwrap());
        for size in [0.5, 1.0, 2.0, 3.0, 9.0, 20.0] {
            let mut patch = [0; 8 * 2];
            let centre = Point { x: 120.0, y: 100.0 };
            pyramid.cut(&Pose { centre, size, angle: 0.0 }, 8, &mut patch);
            for (x, &value) in patch[..8].iter().enumerate() {
                let expected = 119.5 + (x as f32 - 3.5) * size;
                assert!((f32::from(value) - expected).abs() <= 1.0, "size {size}, column {x}");
            }
        }
    }
}
