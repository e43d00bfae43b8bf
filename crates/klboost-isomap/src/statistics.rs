//! Quantiles and seeded draws.

use rand::SeedableRng;

pub(crate) type Random = rand_xoshiro::Xoshiro256PlusPlus;

/// The value that this share of `values` does not exceed. There must be at least one.
pub(crate) fn quantile(values: impl IntoIterator<Item = f32>, share: f32) -> f32 {
    let mut values: Vec<f32> = values.into_iter().collect();
    let rank = ((values.len() - 1) as f32 * share).round() as usize;
    *values.select_nth_unstable_by(rank, f32::total_cmp).1
}

/// At most `wanted` different indices below `count`, rising.
pub(crate) fn draw(count: usize, wanted: usize, seed: u64) -> Vec<usize> {
    let random = &mut Random::seed_from_u64(seed);
    let mut drawn = rand::seq::index::sample(random, count, wanted.min(count)).into_vec();
    drawn.sort_unstable();
    drawn
}
