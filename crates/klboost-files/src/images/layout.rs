//! An image's size, and how its stored pixels lie in the upright picture.

use image::metadata::Orientation;
use klboost::Point;

use crate::Cause;

/// The most pixels that an image may have. A larger one is refused from its header alone.
pub const MAX_PIXELS: u64 = 300_000_000;

/// An image's size and EXIF turn, as its header gives them.
#[derive(Clone, Copy)]
pub(crate) struct Layout {
    pub upright_size: (u32, u32),
    pub(super) orientation: Orientation,
}

impl Layout {
    pub(super) fn new(stored_size: (u32, u32), orientation: Orientation) -> Result<Self, Cause> {
        let (width, height) = stored_size;
        let pixels = u64::from(width) * u64::from(height);
        if pixels == 0 {
            return Err("the image has no pixels".into());
        }
        if pixels > MAX_PIXELS {
            let limit = MAX_PIXELS / 1_000_000;
            return Err(format!("{width}x{height} is over the limit of {limit} megapixels").into());
        }
        let upright_size = if is_sideways(orientation) { (height, width) } else { stored_size };
        Ok(Self { upright_size, orientation })
    }

    pub fn is_turned(&self) -> bool {
        self.orientation != Orientation::NoTransforms
    }

    pub fn stored_size(&self) -> (u32, u32) {
        let (width, height) = self.upright_size;
        if is_sideways(self.orientation) { (height, width) } else { (width, height) }
    }

    /// Where a point of the stored pixels lies in the upright image.
    pub fn turn(&self, Point { x, y }: Point) -> Point {
        let (x, y) = if is_sideways(self.orientation) { (y, x) } else { (x, y) };
        let ((width, height), (reversed_x, reversed_y)) =
            (self.upright_size, reversed_axes(self.orientation));
        Point {
            x: if reversed_x { width as f32 - x } else { x },
            y: if reversed_y { height as f32 - y } else { y },
        }
    }
}

fn is_sideways(orientation: Orientation) -> bool {
    use Orientation::{Rotate90, Rotate90FlipH, Rotate270, Rotate270FlipH};
    matches!(orientation, Rotate90 | Rotate90FlipH | Rotate270 | Rotate270FlipH)
}

/// Whether the upright image's x and y axes run against the stored axes that they come from.
pub(super) fn reversed_axes(orientation: Orientation) -> (bool, bool) {
    match orientation {
        Orientation::NoTransforms | Orientation::Rotate90FlipH => (false, false),
        Orientation::FlipHorizontal | Orientation::Rotate90 => (true, false),
        Orientation::FlipVertical | Orientation::Rotate270 => (false, true),
        Orientation::Rotate180 | Orientation::Rotate270FlipH => (true, true),
    }
}
