//! Viola and Jones's features: two, three or four equal rectangles, added and subtracted. They are
//! read from an integral image, whose entry (x, y) is the sum of all above and to the left.

use klboost::cascade::Rectangle;

/// Columns and rows of rectangles, and their weights row by row.
const PATTERNS: [(u8, u8, &[i8]); 5] = [
    (2, 1, &[1, -1]),
    (1, 2, &[1, -1]),
    (3, 1, &[-1, 2, -1]),
    (1, 3, &[-1, 2, -1]),
    (2, 2, &[1, -1, -1, 1]),
];

/// A pattern at a place, with rectangles of some size.
#[derive(Clone, Copy, Debug)]
pub struct Haar {
    pattern: usize,
    x: u8,
    y: u8,
    width: u8,
    height: u8,
}

impl Haar {
    /// Every feature that fits a patch.
    pub fn all(across: u8, down: u8) -> Vec<Self> {
        let spans = |length: u8, parts: u8| {
            let starts = move |size| (0..=length - size * parts).map(move |start| (start, size));
            (1..=length / parts).flat_map(starts)
        };
        let mut all = Vec::new();
        for (pattern, (columns, rows, _)) in PATTERNS.into_iter().enumerate() {
            for (y, height) in spans(down, rows) {
                let place = |(x, width)| Self { pattern, x, y, width, height };
                all.extend(spans(across, columns).map(place));
            }
        }
        all
    }

    /// Its rectangles, as parts of the feature of that index.
    pub fn rectangles(self, feature: usize) -> impl Iterator<Item = Rectangle> {
        let (Self { width, height, .. }, (columns, _, weights)) = (self, PATTERNS[self.pattern]);
        (0..).zip(weights).map(move |(index, &weight)| {
            let (x, y) = (self.x + index % columns * width, self.y + index / columns * height);
            Rectangle { feature, x, y, width, height, weight }
        })
    }

    /// The entries that it reads of the [`integral`] of a patch of that width, and their weights.
    pub fn corners(self, patch_width: usize) -> Vec<(u16, f32)> {
        let mut corners: Vec<(u16, f32)> = Vec::with_capacity(9);
        for Rectangle { x, y, width, height, weight, .. } in self.rectangles(0) {
            let (right, bottom) = (x + width, y + height);
            for (x, y, sign) in [(x, y, 1), (right, y, -1), (x, bottom, -1), (right, bottom, 1)] {
                let at = u16::from(y) * (patch_width as u16 + 1) + u16::from(x);
                match corners.iter_mut().find(|corner| corner.0 == at) {
                    Some(shared) => shared.1 += f32::from(sign * weight),
                    None => corners.push((at, f32::from(sign * weight))),
                }
            }
        }
        corners
    }
}

/// A patch's integral image, which is one wider and one higher.
pub fn integral(patch: &[f32], width: usize) -> Vec<f32> {
    let mut sums = vec![0.0; width + 1];
    for row in patch.chunks_exact(width) {
        let mut along = 0.0;
        sums.push(0.0);
        for pixel in row {
            along += pixel;
            sums.push(along + sums[sums.len() - width - 1]);
        }
    }
    sums
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_window_of_24_has_the_well_known_number_of_features() {
        assert_eq!(Haar::all(24, 24).len(), 162_336);
    }

    #[test]
    fn corners_of_the_integral_give_the_sums_of_the_rectangles() {
        let patch: Vec<f32> = (0..35).map(|at| (at * at % 23) as f32).collect();
        let sums = integral(&patch, 7);
        for haar in Haar::all(7, 5) {
            let quick = haar.corners(7).into_iter().map(|(at, sign)| sign * sums[usize::from(at)]);
            let sum_of = |part: Rectangle| {
                f32::from(part.weight) * part.pixels(7).map(|at| patch[at]).sum::<f32>()
            };
            assert_eq!(quick.sum::<f32>(), haar.rectangles(0).map(sum_of).sum(), "{haar:?}");
        }
    }
}
