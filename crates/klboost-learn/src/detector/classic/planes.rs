//! Samples laid out so that a sparse filter runs across many of them at once, and the draw that
//! turns boosting's weights into a small sample of equal ones.

use fearless_simd::{Level, dispatch, f32x16, prelude::*};

use crate::random::{Draw, Random};

/// Samples whose sums fit the vector registers.
const BLOCK: usize = 64;

/// A linear filter: the columns that it reads, and their weights.
pub type Taps = [(u16, f32)];

/// For each block of samples, for each column, the block's values.
pub struct Planes {
    values: Vec<[f32; BLOCK]>,
    columns: usize,
    count: usize,
}

impl Planes {
    /// The `chosen` rows of a matrix that is stored row by row.
    pub fn of(matrix: &[f32], columns: usize, chosen: &[usize]) -> Self {
        let mut values = vec![[0.0; BLOCK]; chosen.len().div_ceil(BLOCK) * columns];
        for (block, rows) in values.chunks_exact_mut(columns).zip(chosen.chunks(BLOCK)) {
            for (lane, row) in rows.iter().enumerate() {
                let row = &matrix[row * columns..][..columns];
                block.iter_mut().zip(row).for_each(|(plane, &value)| plane[lane] = value);
            }
        }
        Self { values, columns, count: chosen.len() }
    }

    /// The filter's response to each sample.
    pub fn respond(&self, taps: &Taps) -> Response {
        let mut values = Vec::with_capacity(self.count.next_multiple_of(BLOCK));
        let [sum, square] = dispatch!(Level::new(), simd => self.sum(simd, taps, &mut values));
        values.truncate(self.count);
        let mean = sum / self.count as f32;
        let variance = square / self.count as f32 - mean * mean;
        Response { values, mean, gain: variance.max(1e-6).sqrt().recip() }
    }

    #[inline(always)]
    fn sum<S: Simd>(&self, simd: S, taps: &Taps, values: &mut Vec<f32>) -> [f32; 2] {
        let zero = f32x16::splat(simd, 0.0);
        let (mut total, mut square) = (zero, zero);
        for block in self.values.chunks_exact(self.columns) {
            let mut sums = [zero; BLOCK / 16];
            for &(column, weight) in taps {
                for (sum, part) in sums.iter_mut().zip(block[usize::from(column)].as_chunks().0) {
                    *sum += f32x16::load_array_ref(simd, part) * weight;
                }
            }
            for sum in sums {
                values.extend_from_slice(sum.as_array());
                (total, square) = (total + sum, square + sum * sum);
            }
        }
        [total.as_array().iter().sum(), square.as_array().iter().sum()]
    }
}

/// A filter's values on some samples.
pub struct Response {
    pub values: Vec<f32>,
    pub mean: f32,
    /// One over the standard deviation.
    pub gain: f32,
}

/// Equal bins from `-REACH` to `REACH` standard deviations.
pub struct Bins<const COUNT: usize>;

impl<const COUNT: usize> Bins<COUNT> {
    const REACH: f32 = 4.0;
    const DENSITY: f32 = COUNT as f32 / (2.0 * Self::REACH);

    /// The bin of each of some values of zero mean and unit variance.
    #[inline(always)]
    pub fn of(values: impl Iterator<Item = f32>) -> Vec<u8> {
        // Adding 2^23 rounds to a whole number in the low bits, which vectorises where `as` does not.
        const ROUNDER: f32 = (1 << 23) as f32;
        let place = |value: f32| value * Self::DENSITY + (COUNT - 1) as f32 / 2.0;
        let bin = |place: f32| (place.clamp(0.0, (COUNT - 1) as f32) + ROUNDER).to_bits() as u8;
        values.map(place).map(bin).collect()
    }

    /// Where a bin begins.
    pub fn start(bin: usize) -> f32 {
        bin as f32 / Self::DENSITY - Self::REACH
    }
}

/// `count` rows of one class, each about as often as its share of the class's weight says. They
/// are drawn at even steps through the running total, which varies less than independent draws.
pub fn draw_by_weight(
    rows: impl Iterator<Item = (usize, f32)> + Clone,
    count: usize,
    random: &mut Random,
) -> Vec<usize> {
    let total: f64 = rows.clone().map(|(_, weight)| f64::from(weight)).sum();
    let (mut drawn, mut due) = (Vec::with_capacity(count), f64::from(random.between(0.01, 0.99)));
    for (row, weight) in rows {
        due += f64::from(weight) / total * count as f64;
        drawn.resize((due as usize).min(count), row);
    }
    drawn
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::Seed;

    #[test]
    fn rows_are_drawn_in_proportion_to_their_weights() {
        let rows = [(4, 0.5), (5, 0.0), (6, 2.0), (9, 1.5)];
        let drawn = draw_by_weight(rows.into_iter(), 8, &mut Seed(1).stream());
        assert_eq!(drawn, [4, 6, 6, 6, 6, 9, 9, 9]);
    }

    #[test]
    fn a_filter_responds_to_each_chosen_row() {
        let matrix: Vec<f32> = (0..300).map(|at| at as f32).collect();
        let chosen: Vec<usize> = (0..70).rev().collect();
        let response = Planes::of(&matrix, 3, &chosen).respond(&[(0, 2.0), (2, -1.0)]);
        let expected: Vec<f32> = chosen.iter().map(|&row| 3.0 * row as f32 - 2.0).collect();
        assert_eq!((response.values, response.mean), (expected, 101.5));
    }
}
