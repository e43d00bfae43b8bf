//! Taking the lighting out of pixels: `64 + 20 (pixel - mean) / sqrt(variance + 16)`, held to
//! 0..=127. The 16 keeps a flat region's noise from being raised to full contrast.

use fearless_simd::{Level, dispatch, f32x16, i32x16, prelude::*, u8x16};

/// What a pixel at the mean becomes.
pub const MID_GREY: f32 = 64.0;
/// What one standard deviation becomes.
pub const UNIT_CONTRAST: f32 = 20.0;
/// A pixel's local mean and variance are those of the 9 x 9 pixels around it.
pub const LOCAL_RADIUS: usize = 4;
/// What is added to a variance.
pub const NOISE_VARIANCE: f32 = 16.0;

const SIDE: usize = 2 * LOCAL_RADIUS + 1;

/// Evens each pixel by its own surroundings. `evened` lacks the [`LOCAL_RADIUS`] outermost
/// rows and columns of `pixels`, and is at least 16 wide.
pub fn even_locally(level: Level, pixels: &[u8], width: usize, evened: &mut [u8]) {
    dispatch!(level, simd => locally(simd, pixels, width, evened));
}

#[inline(always)]
fn locally<S: Simd>(simd: S, pixels: &[u8], width: usize, evened: &mut [u8]) {
    const AREA: f32 = (SIDE * SIDE) as f32;
    let inner = width - 2 * LOCAL_RADIUS;
    let row = |y: usize| &pixels[y * width..][..width];
    // Sums of 81 squared bytes are whole numbers below 2^24, which floats hold exactly.
    let mut columns = vec![0.0; 2 * width];
    let (sums, squares) = columns.split_at_mut(width);
    let nothing = vec![0; width];
    for y in 0..pixels.len() / width {
        let leaving = if y < SIDE { &nothing } else { row(y - SIDE) };
        let changes = row(y).iter().zip(leaving);
        for ((sum, square), (&new, &old)) in sums.iter_mut().zip(&mut *squares).zip(changes) {
            let (new, old) = (f32::from(new), f32::from(old));
            *sum += new - old;
            *square += (new - old) * (new + old);
        }
        let Some(top) = (y + 1).checked_sub(SIDE) else { continue };
        let (centres, evened) =
            (&row(top + LOCAL_RADIUS)[LOCAL_RADIUS..], &mut evened[top * inner..]);
        for x in (0..inner).step_by(16) {
            let x = x.min(inner - 16);
            let (sum, square) = (nine(simd, &sums[x..]), nine(simd, &squares[x..]));
            let spread = (square * AREA - sum * sum + NOISE_VARIANCE * AREA * AREA).sqrt();
            store((load(simd, &centres[x..]) * AREA - sum) / spread, &mut evened[x..]);
        }
    }
}

/// Evens a patch of at least 16 pixels by its middle, where the object is: a bright sky behind a
/// dark face must not flatten the face.
pub fn even_window(level: Level, pixels: &[u8], width: usize, evened: &mut [u8]) {
    dispatch!(level, simd => by_the_middle(simd, pixels, width, evened));
}

#[inline(always)]
fn by_the_middle<S: Simd>(simd: S, pixels: &[u8], width: usize, evened: &mut [u8]) {
    let height = pixels.len() / width;
    let (left, top) = (width / 5, height / 5);
    let (mut sum, mut square) = (0, 0);
    for row in pixels.chunks_exact(width).take(height - top).skip(top) {
        for &pixel in &row[left..width - left] {
            sum += u32::from(pixel);
            square += u32::from(pixel) * u32::from(pixel);
        }
    }
    let area = ((width - 2 * left) * (height - 2 * top)) as f32;
    let mean = sum as f32 / area;
    let gain = (square as f32 / area - mean * mean + NOISE_VARIANCE).sqrt().recip();
    for at in (0..pixels.len()).step_by(16) {
        let at = at.min(pixels.len() - 16);
        store((load(simd, &pixels[at..]) - mean) * gain, &mut evened[at..]);
    }
}

#[inline(always)]
fn nine<S: Simd>(simd: S, columns: &[f32]) -> f32x16<S> {
    let columns = &columns[..16 + SIDE - 1];
    let mut sum = f32x16::from_slice(simd, &columns[..16]);
    for shift in 1..SIDE {
        sum += f32x16::from_slice(simd, &columns[shift..shift + 16]);
    }
    sum
}

#[inline(always)]
fn load<S: Simd>(simd: S, pixels: &[u8]) -> f32x16<S> {
    let (low, high) = u8x16::from_slice(simd, &pixels[..16]).widen();
    let (low, high) = low.combine(high).widen();
    low.combine(high).cast_signed().to_float()
}

#[inline(always)]
fn store<S: Simd>(deviations: f32x16<S>, evened: &mut [u8]) {
    let levels = deviations * UNIT_CONTRAST + (MID_GREY + 0.5);
    let (low, high) = levels.to_int::<i32x16<S>>().split();
    let (low, high) = low.saturating_narrow(high).split();
    low.saturating_narrow(high).max(0).cast_unsigned().store_slice(&mut evened[..16]);
}

#[cfg(test)]
mod tests {
    use std::ops::Range;

    use rand::prelude::*;
    use rand_xoshiro::Xoshiro256PlusPlus;

    use super::*;
    use crate::kernels::every_level;

    const WIDTH: usize = 35;

    fn noise() -> Vec<u8> {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(2);
        (0..WIDTH * 20).map(|_| (random.random::<f32>().powi(9) * 255.0) as u8).collect()
    }

    fn plainly(pixels: &[u8], at: usize, columns: Range<usize>, rows: Range<usize>) -> f64 {
        let around: Vec<f64> = rows
            .flat_map(|y| columns.clone().map(move |x| f64::from(pixels[y * WIDTH + x])))
            .collect();
        let count = around.len() as f64;
        let mean = around.iter().sum::<f64>() / count;
        let variance = around.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / count;
        (64.0 + 20.0 * (f64::from(pixels[at]) - mean) / (variance + 16.0).sqrt()).clamp(0.0, 127.0)
    }

    #[test]
    fn local_lighting_follows_its_formula() {
        let (pixels, mut evened) = (noise(), [0; 27 * 12]);
        for level in every_level() {
            even_locally(level, &pixels, WIDTH, &mut evened);
            for (at, &value) in evened.iter().enumerate() {
                let (x, y) = (at % 27, at / 27);
                let expected = plainly(&pixels, (y + 4) * WIDTH + x + 4, x..x + 9, y..y + 9);
                assert!((f64::from(value) - expected).abs() < 0.501, "{level:?} at {x}, {y}");
            }
        }
    }

    #[test]
    fn window_lighting_follows_its_formula() {
        let (pixels, mut evened) = (noise(), [0; WIDTH * 20]);
        for level in every_level() {
            even_window(level, &pixels, WIDTH, &mut evened);
            for (at, &value) in evened.iter().enumerate() {
                let expected = plainly(&pixels, at, 7..28, 4..16);
                assert!((f64::from(value) - expected).abs() < 0.501, "{level:?} at {at}");
            }
        }
    }
}
