//! Making grey pixels from others: colour conversion, halving and bilinear warping.

use fearless_simd::{Level, dispatch, f32x8, i32x8, prelude::*, u32x8};

use crate::{Image, PixelFormat, Point};

/// The image's brightness by Rec. 601, as JPEG defines it, with no gaps between rows.
pub fn to_grey(level: Level, image: &Image) -> Vec<u8> {
    const RGB: [u16; 3] = [77, 150, 29];
    const BGR: [u16; 3] = [29, 150, 77];
    let mut grey = vec![0; image.width * image.height];
    dispatch!(level, _ => {
        for (y, grey) in grey.chunks_exact_mut(image.width).enumerate() {
            match image.format {
                PixelFormat::Grey => grey.copy_from_slice(image.row(y)),
                PixelFormat::Rgb => mix::<3>(image.row(y), RGB, grey),
                PixelFormat::Bgr => mix::<3>(image.row(y), BGR, grey),
                PixelFormat::Rgba => mix::<4>(image.row(y), RGB, grey),
                PixelFormat::Bgra => mix::<4>(image.row(y), BGR, grey),
            }
        }
    });
    grey
}

#[inline(always)]
fn mix<const BYTES: usize>(row: &[u8], shares: [u16; 3], grey: &mut [u8]) {
    for (grey, pixel) in grey.iter_mut().zip(row.as_chunks::<BYTES>().0) {
        let part = |channel: usize| u16::from(pixel[channel]) * shares[channel];
        *grey = ((part(0) + part(1) + part(2) + 128) >> 8) as u8;
    }
}

/// The means of 2 x 2 grey pixels. An odd last row or column counts twice.
pub fn halve(level: Level, image: &Image) -> Vec<u8> {
    let width = image.width.div_ceil(2);
    let mut half = vec![0; width * image.height.div_ceil(2)];
    let sum = |pair: [u8; 2]| (u16::from_le_bytes(pair) & 0xff) + (u16::from_le_bytes(pair) >> 8);
    dispatch!(level, _ => {
        for (y, half) in half.chunks_exact_mut(width).enumerate() {
            let (upper, upper_rest) = image.row(2 * y).as_chunks();
            let (lower, lower_rest) = image.row((2 * y + 1).min(image.height - 1)).as_chunks();
            for ((mean, &upper), &lower) in half.iter_mut().zip(upper).zip(lower) {
                *mean = ((sum(upper) + sum(lower) + 2) >> 2) as u8;
            }
            if let (&[upper], &[lower]) = (upper_rest, lower_rest) {
                half[width - 1] = sum([upper, lower]).div_ceil(2) as u8;
            }
        }
    });
    half
}

/// A square lattice of points, in units of pixel indices.
#[derive(Clone, Copy, Debug)]
pub struct Grid {
    /// The top left point.
    pub origin: Point,
    /// From one point to the next in its row. Rows follow at a right angle, clockwise.
    pub step: Point,
    /// Points in a row: at least 8.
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
    } else {
        dispatch!(level, simd => interpolate(simd, image, grid, patch));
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

#[inline(always)]
fn interpolate<S: Simd>(simd: S, image: &Image, grid: Grid, patch: &mut [u8]) {
    let Grid { origin, step, width } = grid;
    let lanes = f32x8::load_array(simd, [0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0]);
    let lower = &image.pixels[image.stride..];
    let upper = &image.pixels[..lower.len()];
    for (y, patch) in patch.chunks_exact_mut(width).enumerate() {
        let start = Point { x: origin.x - y as f32 * step.y, y: origin.y + y as f32 * step.x };
        for x in (0..width).step_by(8) {
            let x = x.min(width - 8);
            let along = lanes + x as f32;
            let (column, right) = cell(along * step.x + start.x, image.width);
            let (row, down) = cell(along * step.y + start.y, image.height);
            let offsets = (row * image.stride as i32 + column).to_array();
            let mut corners = [0; 8];
            for (corners, offset) in corners.iter_mut().zip(offsets) {
                let at = offset as u32 as usize;
                let pair = |row: &[u8]| {
                    u32::from(u16::from_le_bytes(row[at..at + 2].try_into().expect("a pair")))
                };
                *corners = pair(upper) | pair(lower) << 16;
            }
            let corners = u32x8::load_array(simd, corners);
            let top = blend(byte(corners), byte(corners >> 8), right);
            let bottom = blend(byte(corners >> 16), byte(corners >> 24), right);
            let (low, high) = (blend(top, bottom, down) + 0.5).to_int::<i32x8<S>>().split();
            let values = low.relaxed_narrow(high).cast_unsigned();
            patch[x..x + 8].copy_from_slice(&values.relaxed_narrow(values).as_slice()[..8]);
        }
    }
}

/// The first of the two pixels around each position, and the share of the second.
#[inline(always)]
fn cell<S: Simd>(position: f32x8<S>, length: usize) -> (i32x8<S>, f32x8<S>) {
    let position = position.max(0.0).min((length - 1) as f32);
    let first = position.to_int::<i32x8<S>>().min(length as i32 - 2);
    (first, position - first.to_float::<f32x8<S>>())
}

#[inline(always)]
fn byte<S: Simd>(words: u32x8<S>) -> f32x8<S> {
    (words & 0xff).cast_signed().to_float()
}

#[inline(always)]
fn blend<S: Simd>(from: f32x8<S>, to: f32x8<S>, share: f32x8<S>) -> f32x8<S> {
    from + (to - from) * share
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::kernels::every_level;

    #[test]
    fn warping_a_ramp_gives_the_ramp_with_its_edge_repeated() {
        let ramp: Vec<u8> = (0..20 * 30).map(|at| (at % 20 * 7 + at / 20 * 4) as u8).collect();
        let image = Image::new(&ramp, 20, 30, PixelFormat::Grey).unwrap();
        let steps = [Point { x: 1.0, y: 0.0 }, Point { x: 1.3, y: -0.7 }];
        let origins = [(-4.0, 25.0), (15.0, -3.0), (2.25, 9.5), (-90.0, 0.0), (90.0, 90.0)];
        for (level, step) in every_level().flat_map(|level| steps.map(|step| (level, step))) {
            for (x, y) in origins {
                let mut patch = [0; 13 * 11];
                warp(level, &image, Grid { origin: Point { x, y }, step, width: 13 }, &mut patch);
                for (at, &value) in patch.iter().enumerate() {
                    let (column, row) = ((at % 13) as f32, (at / 13) as f32);
                    let expected = 7.0 * (x + column * step.x - row * step.y).clamp(0.0, 19.0)
                        + 4.0 * (y + column * step.y + row * step.x).clamp(0.0, 29.0);
                    assert!((f32::from(value) - expected).abs() < 0.501, "{level:?} at {at}");
                }
            }
        }
    }

    #[test]
    fn halving_averages_and_keeps_odd_edges() {
        let image = Image::new(&[0, 10, 7, 20, 31, 9, 100, 50, 255], 3, 3, PixelFormat::Grey);
        for level in every_level() {
            assert_eq!(halve(level, image.as_ref().unwrap()), [15, 8, 75, 255]);
        }
    }

    #[test]
    fn primaries_have_their_rec_601_brightness() {
        let primaries = [255, 0, 0, 0, 255, 0, 0, 0, 255, 255, 255, 255];
        let grey = |format| to_grey(Level::new(), &Image::new(&primaries, 4, 1, format).unwrap());
        assert_eq!(grey(PixelFormat::Rgb), [77, 149, 29, 255]);
        assert_eq!(grey(PixelFormat::Bgr), [29, 149, 77, 255]);
    }
}
