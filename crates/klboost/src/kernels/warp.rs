//! Bilinear sampling of a grey image on a turned and scaled grid, in 128ths of a pixel.

use fearless_simd::{Level, dispatch, f32x8, i32x8, prelude::*, u8x16, u16x8, u16x16, u32x16};

use crate::{Image, Point};

const FRACTION_BITS: u32 = 7;
/// Points that are located, then fetched, then blended. Three short loops keep the processor
/// busier than one long one, whose every instruction waits for the one before.
const RUN: usize = 256;

/// A square lattice of points, in units of pixel indices.
#[derive(Clone, Copy, Debug)]
pub struct Grid {
    /// The top left point.
    pub origin: Point,
    /// From one point to the next in its row. Rows follow at a right angle, clockwise.
    pub step: Point,
    /// Points in a row.
    pub width: usize,
}

/// Fills `patch` with a grey image's values on a grid. Outside the image its edge repeats.
pub fn warp(level: Level, image: &Image, grid: Grid, patch: &mut [u8]) {
    let Grid { origin, step, .. } = grid;
    if step == (Point { x: 1.0, y: 0.0 }) && origin.x.fract() == 0.0 && origin.y.fract() == 0.0 {
        copy(image, grid, patch);
    } else if image.width < 2 || image.height < 2 {
        // Too thin to interpolate, and to hold an object.
        patch.fill(image.pixels[0]);
    } else if step.y == 0.0 && (0.0..1.9).contains(&step.x) && image.width.min(grid.width) >= 16 {
        dispatch!(level, simd => rescale(simd, image, grid, patch));
    } else {
        dispatch!(level, simd => turn(simd, image, grid, patch));
    }
}

fn copy(image: &Image, grid: Grid, patch: &mut [u8]) {
    let (left, top) = (grid.origin.x as i64, grid.origin.y as i64);
    let column = |x: i64| (x - left).clamp(0, grid.width as i64) as usize;
    let (start, end) = (column(0), column(image.width as i64));
    let first = left.clamp(0, image.width as i64) as usize;
    for (y, patch) in (top..).zip(patch.chunks_exact_mut(grid.width)) {
        let row = image.row(y.clamp(0, image.height as i64 - 1) as usize);
        patch[..start].fill(row[0]);
        patch[start..end].copy_from_slice(&row[first..][..end - start]);
        patch[end..].fill(row[image.width - 1]);
    }
}

/// An upright grid. Eight neighbouring points lie within 16 pixels of one row, so a shuffle
/// fetches them, and the same shuffle serves every row.
#[inline(always)]
fn rescale<S: Simd>(simd: S, image: &Image, Grid { origin, step, width }: Grid, patch: &mut [u8]) {
    let mut strips = Vec::with_capacity(width.div_ceil(16));
    for x in (0..width).step_by(16).map(|x| x.min(width - 16)) {
        let (left, right) = (
            Eight::new(simd, image, origin.x, step.x, x),
            Eight::new(simd, image, origin.x, step.x, x + 8),
        );
        strips.push((x, left, right));
    }
    for (y, patch) in patch.chunks_exact_mut(width).enumerate() {
        let (rows, down) = cells(f32x8::splat(simd, origin.y + y as f32 * step.x), image.height);
        let (upper, lower) = (image.row(rows[0] as usize), image.row(rows[0] as usize + 1));
        for (x, left, right) in &strips {
            let upper = left.pairs(simd, upper).combine(right.pairs(simd, upper));
            let lower = left.pairs(simd, lower).combine(right.pairs(simd, lower));
            let values = blend(upper, lower, left.shares.combine(right.shares), down.combine(down));
            values.store_slice(&mut patch[*x..][..16]);
        }
    }
}

/// Eight columns of an upright grid.
struct Eight<S: Simd> {
    start: usize,
    shuffle: u8x16<S>,
    shares: u16x8<S>,
}

impl<S: Simd> Eight<S> {
    #[inline(always)]
    fn new(simd: S, image: &Image, origin: f32, step: f32, first: usize) -> Self {
        let (columns, shares) = cells(counting(simd, first) * step + origin, image.width);
        let start = (columns[0] as usize).min(image.width - 16);
        let shuffle = narrow(columns - start as i32) * 0x0101 + 0x0100;
        Self { start, shuffle: shuffle.bitcast(), shares }
    }

    #[inline(always)]
    fn pairs(&self, simd: S, row: &[u8]) -> u16x8<S> {
        u8x16::from_slice(simd, &row[self.start..][..16]).swizzle_dyn(self.shuffle).bitcast()
    }
}

/// Any grid, a point at a time.
#[inline(always)]
fn turn<S: Simd>(simd: S, image: &Image, Grid { origin, step, width }: Grid, patch: &mut [u8]) {
    let lower_rows = &image.pixels[image.stride..];
    let upper_rows = &image.pixels[..lower_rows.len()];
    let (mut offsets, mut values) = ([0; RUN + 8], [0; RUN]);
    let ([mut right, mut down], mut squares) = ([[0; RUN + 8]; 2], [0; RUN]);
    let (mut x, mut y) = (0, 0.0);
    for run in patch.chunks_mut(RUN) {
        let mut at = 0;
        while at < run.len() {
            let along = counting(simd, x);
            let (columns, shares) = cells(along * step.x + (origin.x - y * step.y), image.width);
            shares.store_slice(&mut right[at..at + 8]);
            let (rows, shares) = cells(along * step.y + (origin.y + y * step.x), image.height);
            shares.store_slice(&mut down[at..at + 8]);
            (rows * image.stride as i32 + columns)
                .cast_unsigned()
                .store_slice(&mut offsets[at..at + 8]);
            // Points past the end of the row are overwritten by the next.
            let taken = (width - x).min(run.len() - at).min(8);
            (at, x) = (at + taken, x + taken);
            if x == width {
                (x, y) = (0, y + 1.0);
            }
        }
        // This loop is bound by its stores, so a point's four pixels go in one.
        for (square, &offset) in squares.iter_mut().zip(&offsets[..run.len()]) {
            *square = pair(upper_rows, offset) | pair(lower_rows, offset) << 16;
        }
        for at in (0..run.len()).step_by(16) {
            let squares = u32x16::from_slice(simd, &squares[at..at + 16]);
            let (upper, lower) = ((squares & 0xffff).split(), (squares >> 16).split());
            let (upper, lower) = (upper.0.relaxed_narrow(upper.1), lower.0.relaxed_narrow(lower.1));
            let blended = blend(upper, lower, sixteen(simd, &right, at), sixteen(simd, &down, at));
            blended.store_slice(&mut values[at..at + 16]);
        }
        run.copy_from_slice(&values[..run.len()]);
    }
}

#[inline(always)]
fn pair(pixels: &[u8], offset: u32) -> u32 {
    let pair = &pixels[offset as usize..offset as usize + 2];
    u16::from_le_bytes(pair.try_into().expect("a pair")).into()
}

#[inline(always)]
fn sixteen<S: Simd>(simd: S, values: &[u16], at: usize) -> u16x16<S> {
    u16x16::from_slice(simd, &values[at..at + 16])
}

#[inline(always)]
fn counting<S: Simd>(simd: S, first: usize) -> f32x8<S> {
    f32x8::load_array(simd, [0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0]) + first as i32 as f32
}

/// The first of the two pixels around each position, and the share of the second.
#[inline(always)]
fn cells<S: Simd>(positions: f32x8<S>, length: usize) -> (i32x8<S>, u16x8<S>) {
    const ONE: f32 = (1 << FRACTION_BITS) as f32;
    let last = ((length - 1) as f32 * ONE).min(1e9);
    let fixed = (positions * ONE + 0.5).min(last).to_int::<i32x8<S>>().max(0);
    let first = (fixed >> FRACTION_BITS).min(length as i32 - 2);
    (first, narrow(fixed - (first << FRACTION_BITS)))
}

#[inline(always)]
fn narrow<S: Simd>(values: i32x8<S>) -> u16x8<S> {
    let (low, high) = values.split();
    low.saturating_narrow(high).cast_unsigned()
}

/// Each lane of `upper` and `lower` is a pair of pixels, the left one in its low byte.
#[inline(always)]
fn blend<S: Simd>(
    upper: u16x16<S>,
    lower: u16x16<S>,
    right: u16x16<S>,
    down: u16x16<S>,
) -> u8x16<S> {
    // One extra bit is all that fits through the second blend.
    let upper = (mix(upper & 0xff, upper >> 8, right) + 32) >> (FRACTION_BITS - 1);
    let lower = (mix(lower & 0xff, lower >> 8, right) + 32) >> (FRACTION_BITS - 1);
    let (low, high) = ((mix(upper, lower, down) + 127) >> (FRACTION_BITS + 1)).split();
    low.relaxed_narrow(high)
}

/// The difference may wrap; the sum wraps back.
#[inline(always)]
fn mix<S: Simd>(from: u16x16<S>, to: u16x16<S>, share: u16x16<S>) -> u16x16<S> {
    (from << FRACTION_BITS) + (to - from) * share
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{PixelFormat, kernels::every_level};

    #[test]
    fn warping_a_ramp_gives_the_ramp_with_its_edge_repeated() {
        let ramp: Vec<u8> = (0..20 * 30).map(|at| (at % 20 * 7 + at / 20 * 4) as u8).collect();
        let image = Image::new(&ramp, 20, 30, PixelFormat::Grey).unwrap();
        let steps =
            [Point { x: 1.0, y: 0.0 }, Point { x: 1.3, y: -0.7 }, Point { x: 1.89, y: 0.0 }];
        let origins = [(-4.0, 25.0), (15.0, -3.0), (2.25, 9.5), (-90.0, 0.0), (90.0, 90.0)];
        for (level, step) in every_level().flat_map(|level| steps.map(|step| (level, step))) {
            for (x, y) in origins {
                let mut patch = [0; 21 * 15];
                warp(level, &image, Grid { origin: Point { x, y }, step, width: 21 }, &mut patch);
                for (at, &value) in patch.iter().enumerate() {
                    let (column, row) = ((at % 21) as f32, (at / 21) as f32);
                    let expected = 7.0 * (x + column * step.x - row * step.y).clamp(0.0, 19.0)
                        + 4.0 * (y + column * step.y + row * step.x).clamp(0.0, 29.0);
                    assert!((f32::from(value) - expected).abs() < 0.8, "{level:?} at {at}");
                }
            }
        }
    }
}
