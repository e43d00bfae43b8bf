//! Small grey images that training makes for itself.

use klboost::{
    Image, PixelFormat, Point, Rect,
    cascade::{Pose, Pyramid},
};

#[derive(Clone, Default)]
pub struct Canvas {
    pub pixels: Vec<u8>,
    pub width: usize,
}

impl Canvas {
    /// `frame` is the canvas's centre, the size of one of its pixels, and its angle.
    pub fn cut(pyramid: &Pyramid, frame: &Pose, (width, height): (usize, usize)) -> Self {
        let mut pixels = vec![0; width * height];
        pyramid.cut(frame, width, &mut pixels);
        Self { pixels, width }
    }

    pub fn height(&self) -> usize {
        self.pixels.len() / self.width
    }

    pub fn centre(&self) -> Point {
        Point { x: self.width as f32 / 2.0, y: self.height() as f32 / 2.0 }
    }

    pub fn mirror(&mut self) {
        self.pixels.chunks_exact_mut(self.width).for_each(<[u8]>::reverse);
    }

    /// Fills what lies outside `inside` with reflections of what lies within.
    pub fn reflect_beyond(&mut self, inside: &Rect) {
        let [left, top, width, height] =
            inside.clipped(self.width as u32, self.height() as u32).map(|side| side as usize);
        let reflect = |at: usize, start: usize, length: usize| {
            let phase = (at as isize - start as isize).rem_euclid(2 * length as isize) as usize;
            start + phase.min(2 * length - 1 - phase)
        };
        if width > 0 && height > 0 {
            let source = |at: usize| {
                reflect(at / self.width, top, height) * self.width
                    + reflect(at % self.width, left, width)
            };
            self.pixels = (0..self.pixels.len()).map(|at| self.pixels[source(at)]).collect();
        }
    }

    /// Copies in as much of `other` as fits, with its top left corner at a place inside the canvas.
    pub fn paste(&mut self, other: &Self, left: usize, top: usize) {
        let width = other.width.min(self.width - left);
        for (row, source) in self
            .pixels
            .chunks_exact_mut(self.width)
            .skip(top)
            .zip(other.pixels.chunks_exact(other.width))
        {
            row[left..][..width].copy_from_slice(&source[..width]);
        }
    }

    pub fn pyramid(&self) -> Pyramid<'_> {
        let image =
            Image::new(&self.pixels, self.width as u32, self.height() as u32, PixelFormat::Grey);
        Pyramid::new(&image.expect("a canvas has whole rows"))
    }
}

/// A pose as it looks in a mirror that stands on the y axis.
pub fn mirrored(pose: &Pose) -> Pose {
    Pose {
        centre: Point { x: -pose.centre.x, y: pose.centre.y },
        size: pose.size,
        angle: -pose.angle,
    }
}
