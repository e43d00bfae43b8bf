//! Where the first step looks: a ladder of sizes, each a lattice of windows, cut into tiles.

use std::{f32::consts::FRAC_PI_2, ops::RangeInclusive};

use crate::{
    Point,
    cascade::{Cascade, Pose, View},
};

/// The windows of a tile, across and down. Larger tiles leave the cache; smaller ones spend more
/// on their rims.
const MAX_WINDOWS: (usize, usize) = (96, 64);

/// How much larger than the image's shorter side an object may be.
const OVERHANG: f32 = 1.2;

/// A block of neighbouring windows of one size and angle.
pub struct Tile {
    /// The whole lattice: its corner, the size of its pixels and its angle.
    frame: Pose,
    stride: usize,
    first: (usize, usize),
    columns: usize,
    rows: usize,
    /// The first step's view, widened to take in all the windows.
    pub view: View,
}

impl Tile {
    /// The pose at which [`Tile::view`] is cut.
    pub fn pose(&self) -> Pose {
        self.pose_at((self.columns - 1) as f32 / 2.0, (self.rows - 1) as f32 / 2.0)
    }

    /// The tile's window of that index, counting row by row.
    pub fn window(&self, index: usize) -> Pose {
        self.pose_at((index % self.columns) as f32, (index / self.columns) as f32)
    }

    fn pose_at(&self, column: f32, row: f32) -> Pose {
        let at = |first: usize, index: f32| (first as f32 + index + 0.5) * self.stride as f32;
        let centre = Point { x: at(self.first.0, column), y: at(self.first.1, row) };
        self.frame.compose(&Pose { centre, size: self.view.object_size, angle: 0.0 })
    }
}

/// The tiles that cover an image, for objects of the given sizes.
///
/// Windows are centred right up to the border, so that an object may be half outside. The ladder
/// of sizes is fixed, so that narrowing the sizes does not move the windows that remain.
pub fn tiles(
    cascade: &Cascade,
    (width, height): (f32, f32),
    sizes: &RangeInclusive<f32>,
    turns: usize,
) -> Vec<Tile> {
    let (view, stride) = (cascade.steps[0].view, cascade.steps[0].stride());
    let per_octave = cascade.sizes_per_octave;
    let rung = |size: f32| (libm::log2f(size / view.object_size) * per_octave).round() as i32;
    let corners = [(0.0, 0.0), (width, 0.0), (width, height), (0.0, height)];
    let mut tiles = Vec::new();
    for (turn, &(x, y)) in corners[..turns].iter().enumerate() {
        let (across, down) = if turn % 2 == 0 { (width, height) } else { (height, width) };
        let largest = sizes.end().min(OVERHANG * across.min(down / cascade.aspect));
        for rung in rung(*sizes.start())..=rung(largest) {
            let pixel = libm::exp2f(rung as f32 / per_octave);
            let frame =
                Pose { centre: Point { x, y }, size: pixel, angle: turn as f32 * FRAC_PI_2 };
            let windows = |length: f32| (length / pixel / stride as f32).ceil() as usize;
            for (top, rows) in even_parts(windows(down), MAX_WINDOWS.1) {
                for (left, columns) in even_parts(windows(across), MAX_WINDOWS.0) {
                    let width = view.width + (columns - 1) * stride;
                    let view = View { width, height: view.height + (rows - 1) * stride, ..view };
                    tiles.push(Tile { frame, stride, first: (left, top), columns, rows, view });
                }
            }
        }
    }
    tiles
}

/// The start and length of the fewest parts of `total` that are each at most `most` long.
fn even_parts(total: usize, most: usize) -> impl Iterator<Item = (usize, usize)> {
    let length = total.div_ceil(total.div_ceil(most));
    (0..total).step_by(length).map(move |start| (start, length.min(total - start)))
}
