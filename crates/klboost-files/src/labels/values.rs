//! Numbers, flags and boxes as label files write them. A box that is empty is `None`.

use klboost::{Point, Rect};

/// A finite number, with a decimal point or a decimal comma. Errors call it `name`.
pub(super) fn number(name: &str, text: &str) -> Result<f32, String> {
    let number = text.trim().replace(',', ".").parse().ok().filter(|n: &f32| n.is_finite());
    number.ok_or_else(|| format!("{name} is \"{text:.40}\", which is not a plain number"))
}

pub(super) fn flag(name: &str, text: &str) -> Result<bool, String> {
    // A table program writes a flag as a fraction if its column has blanks.
    match (text.to_lowercase().as_str(), number(name, text)) {
        ("" | "false" | "no" | "unspecified", _) | (_, Ok(0.0)) => Ok(false),
        ("true" | "yes", _) | (_, Ok(1.0)) => Ok(true),
        _ => Err(format!("{name} is \"{text:.40}\"; write 1, 0 or nothing")),
    }
}

pub(super) fn sized(x: f32, y: f32, width: f32, height: f32) -> Option<Rect> {
    let is_sound =
        width > 0.0 && height > 0.0 && (x + width).is_finite() && (y + height).is_finite();
    is_sound.then_some(Rect { x, y, width, height })
}

/// The box between two opposite corners, whichever they are.
pub(super) fn between(x: f32, y: f32, other_x: f32, other_y: f32) -> Option<Rect> {
    sized(x.min(other_x), y.min(other_y), (other_x - x).abs(), (other_y - y).abs())
}

/// The box around a polygon.
pub(super) fn around(points: &[Point]) -> Option<Rect> {
    let (xs, ys) = (|| points.iter().map(|p| p.x), || points.iter().map(|p| p.y));
    let (left, top) = (xs().reduce(f32::min)?, ys().reduce(f32::min)?);
    between(left, top, xs().reduce(f32::max)?, ys().reduce(f32::max)?)
}

/// The points of a flat list in which each takes `step` numbers: x, y and perhaps a visibility.
/// `None` unless all are there, which a visibility of 0 denies.
pub(super) fn points(numbers: &[f32], step: usize) -> Option<Vec<Point>> {
    let point = |numbers: &[f32]| match *numbers {
        [_, _, 0.0] => None,
        [x, y, ..] => Some(Point { x, y }),
        _ => None,
    };
    numbers.chunks(step).map(point).collect()
}
