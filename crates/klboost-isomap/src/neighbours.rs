//! Exact nearest neighbours, at the speed of a matrix product.
//!
//! `|a - b|² = |a|² + |b|² - 2 a·b` is quick, but cancels badly and rounds differently on each
//! processor. So it only screens: less its greatest possible error it is a lower bound, and the few
//! pairs that it cannot rule out are measured directly. The result is the same everywhere.

use fearless_simd::{Level, dispatch, f32x16, prelude::*};
use rayon::prelude::*;

use crate::{Matrix, Samples};

const LANES: usize = 16;
/// Queries whose sums are held in registers at once.
const TILE: usize = 6;
/// Queries that are held in the second-level cache while all candidates pass by.
const STRIPE: usize = 96;
/// Fewer samples than this are not worth a second set of shortlists.
const SAMPLES_PER_THREAD: usize = 2000;

/// A neighbour, and its distance.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Link {
    pub to: usize,
    pub length: f32,
}

/// Candidates, laid out for searching.
pub(crate) struct Index<'a> {
    rows: &'a Matrix,
    centre: Vec<f32>,
    panels: Vec<Packed<LANES>>,
}

impl<'a> Index<'a> {
    pub fn new(rows: &'a Matrix) -> Self {
        let centre = rows.mean_row();
        let firsts = (0..rows.count()).step_by(LANES);
        let panels = firsts.map(|first| Packed::new(rows, first, &centre)).collect();
        Self { rows, centre, panels }
    }

    /// Each query's `wanted` nearest among the candidates that `admits(query, candidate)`, nearest
    /// first. Of equally near ones, the first wins.
    pub fn nearest(
        &self,
        queries: &Matrix,
        wanted: usize,
        admits: &(dyn Fn(usize, usize) -> bool + Sync),
    ) -> Vec<Vec<Link>> {
        let mut found = Shortlists::new(queries.count(), wanted);
        for first in (0..queries.count()).step_by(STRIPE) {
            let search = Search { index: self, queries, first, is_mutual: false, admits };
            search.run(&mut found);
        }
        found.into_links()
    }

    /// Each candidate's `wanted` nearest others. Every pair is looked at once, for both its ends.
    pub fn among_themselves(&self, wanted: usize) -> Vec<Vec<Link>> {
        let count = self.rows.count();
        let shares = (count / SAMPLES_PER_THREAD).clamp(1, rayon::current_num_threads());
        let search_share = |share| {
            let mut found = Shortlists::new(count, wanted);
            for first in (share * STRIPE..count).step_by(shares * STRIPE) {
                let admits = &|query, candidate| query < candidate;
                Search { index: self, queries: self.rows, first, is_mutual: true, admits }
                    .run(&mut found);
            }
            found
        };
        let found = (0..shares).into_par_iter().map(search_share).reduce_with(Shortlists::merged);
        found.expect("there is a share").into_links()
    }
}

/// `N` rows about the centre, column by column.
struct Packed<const N: usize> {
    columns: Vec<[f32; N]>,
    /// Their squared lengths, less the rounding error of a dot product. Past the last row it is
    /// NaN, which passes no screen.
    norms: [f32; N],
}

impl<const N: usize> Packed<N> {
    fn new(rows: &Matrix, first: usize, centre: &[f32]) -> Self {
        let present = N.min(rows.count().saturating_sub(first));
        let mut columns = vec![[0.0; N]; centre.len()];
        for lane in 0..present {
            for ((column, value), mean) in
                columns.iter_mut().zip(rows.row(first + lane)).zip(centre)
            {
                column[lane] = value - mean;
            }
        }
        let mut norms = std::array::from_fn(|lane| if lane < present { 0.0 } else { f32::NAN });
        for column in &columns {
            norms.iter_mut().zip(column).for_each(|(norm, value)| *norm += value * value);
        }
        let error = 2.0 * (centre.len() + 8) as f32 * f32::EPSILON;
        Self { columns, norms: norms.map(|norm| norm * (1.0 - error)) }
    }
}

/// One stripe of queries against the candidates.
struct Search<'a> {
    index: &'a Index<'a>,
    queries: &'a Matrix,
    first: usize,
    /// Whether the queries are the candidates, so that a pair counts for both.
    is_mutual: bool,
    admits: &'a (dyn Fn(usize, usize) -> bool + Sync),
}

impl Search<'_> {
    fn run(&self, found: &mut Shortlists) {
        let end = self.queries.count().min(self.first + STRIPE);
        let pack = |first| (first, Packed::new(self.queries, first, &self.index.centre));
        let tiles: Vec<_> = (self.first..end).step_by(TILE).map(pack).collect();
        dispatch!(Level::new(), simd => self.screen(simd, &tiles, found));
    }

    #[inline(always)]
    fn screen<S: Simd>(&self, simd: S, tiles: &[(usize, Packed<TILE>)], found: &mut Shortlists) {
        let skipped = if self.is_mutual { self.first / LANES } else { 0 };
        for (number, panel) in self.index.panels.iter().enumerate().skip(skipped) {
            let first_candidate = number * LANES;
            let norms = f32x16::load_array_ref(simd, &panel.norms);
            for (first_query, tile) in tiles {
                let products = dot_products(simd, tile, panel);
                let their_limits = match self.is_mutual {
                    true => f32x16::from_slice(simd, &found.limits[first_candidate..][..LANES]),
                    false => f32x16::splat(simd, 0.0),
                };
                for ((query, products), norm) in (*first_query..).zip(products).zip(tile.norms) {
                    let least = products.mul_add(-2.0, norms + norm);
                    let mut passed =
                        least.simd_le(their_limits.max(found.limits[query])).to_bitmask();
                    while passed != 0 {
                        let candidate = first_candidate + passed.trailing_zeros() as usize;
                        self.measure(simd, query, candidate, found);
                        passed &= passed - 1;
                    }
                }
            }
        }
    }

    #[inline(always)]
    fn measure<S: Simd>(&self, simd: S, query: usize, candidate: usize, found: &mut Shortlists) {
        if (self.admits)(query, candidate) {
            let squared =
                squared_with(simd, self.queries.row(query), self.index.rows.row(candidate));
            found.offer(query, (squared, candidate));
            if self.is_mutual {
                found.offer(candidate, (squared, query));
            }
        }
    }
}

#[inline(always)]
fn dot_products<S: Simd>(simd: S, tile: &Packed<TILE>, panel: &Packed<LANES>) -> [f32x16<S>; TILE] {
    let mut sums = [f32x16::splat(simd, 0.0); TILE];
    for (queries, candidates) in tile.columns.iter().zip(&panel.columns) {
        let candidates = f32x16::load_array_ref(simd, candidates);
        for (sum, &query) in sums.iter_mut().zip(queries) {
            *sum = candidates.mul_add(query, *sum);
        }
    }
    sums
}

/// The squared distance between two rows, with the same bits on every processor.
pub(crate) fn squared_distance(a: &[f32], b: &[f32]) -> f32 {
    dispatch!(Level::new(), simd => squared_with(simd, a, b))
}

/// [`squared_distance`], for a caller that has chosen the instruction set.
#[inline(always)]
pub(crate) fn squared_with<S: Simd>(simd: S, a: &[f32], b: &[f32]) -> f32 {
    let ((a, a_rest), (b, b_rest)) = (a.as_chunks::<LANES>(), b.as_chunks::<LANES>());
    let mut sums = f32x16::splat(simd, 0.0);
    for (a, b) in a.iter().zip(b) {
        let difference = f32x16::load_array_ref(simd, a) - f32x16::load_array_ref(simd, b);
        sums += difference * difference;
    }
    a_rest.iter().zip(b_rest).fold(sums.reduce_sum(), |sum, (a, b)| sum + (a - b) * (a - b))
}

/// Each query's best candidates so far, as squared distance and index, rising.
struct Shortlists {
    best: Vec<(f32, usize)>,
    wanted: usize,
    /// The squared distance that a newcomer must not exceed. Padded for whole vectors.
    limits: Vec<f32>,
}

impl Shortlists {
    const VACANT: (f32, usize) = (f32::INFINITY, usize::MAX);

    fn new(count: usize, wanted: usize) -> Self {
        let limits = vec![f32::INFINITY; count + LANES];
        Self { best: vec![Self::VACANT; count * wanted], wanted, limits }
    }

    fn offer(&mut self, query: usize, newcomer: (f32, usize)) {
        if newcomer.0 > self.limits[query] {
            return;
        }
        let list = &mut self.best[query * self.wanted..][..self.wanted];
        if let Some(place) = list.iter().position(|&holder| newcomer < holder) {
            list.copy_within(place..self.wanted - 1, place + 1);
            list[place] = newcomer;
            self.limits[query] = list[self.wanted - 1].0;
        }
    }

    fn merged(mut self, other: Self) -> Self {
        for (query, list) in other.best.chunks_exact(other.wanted).enumerate() {
            list.iter().for_each(|&entry| self.offer(query, entry));
        }
        self
    }

    fn into_links(self) -> Vec<Vec<Link>> {
        let links = |list: &[(f32, usize)]| {
            let taken = list.iter().filter(|&&entry| entry != Self::VACANT);
            taken.map(|&(squared, to)| Link { to, length: squared.sqrt() }).collect()
        };
        self.best.chunks_exact(self.wanted).map(links).collect()
    }
}

#[cfg(test)]
mod tests {
    use rand::prelude::*;

    use super::*;
    use crate::statistics::Random;

    fn by_sorting(rows: &Matrix, query: usize, wanted: usize) -> Vec<usize> {
        let mut others: Vec<_> = (0..rows.count()).filter(|&other| other != query).collect();
        others.sort_by_cached_key(|&to| squared_distance(rows.row(query), rows.row(to)).to_bits());
        others.into_iter().take(wanted).collect()
    }

    #[test]
    fn neighbours_are_exact_even_where_the_product_cancels() {
        let mut random = Random::seed_from_u64(1);
        for (count, width) in [(1, 3), (4, 1), (97, 16), (300, 37), (4100, 2)] {
            let mut value =
                |place| (place / width % 2 * 100_000 + random.random_range(0..9)) as f32;
            let rows = Matrix::new((0..count * width).map(&mut value).collect(), width).unwrap();
            let index = Index::new(&rows);
            let mutual = index.among_themselves(6);
            assert_eq!(mutual, index.nearest(&rows, 6, &|query, other| query != other));
            for query in (0..count).step_by(1 + count / 100) {
                let found: Vec<_> = mutual[query].iter().map(|link| link.to).collect();
                assert_eq!(found, by_sorting(&rows, query, 6));
            }
        }
    }
}
