//! A matrix product that reads and writes through lists of offsets.
//!
//! A sliding layer, its weights' gradient and its input's gradient are all this one product.
//! A library's product would need each field copied out first, which for layers as narrow as
//! these costs about as much as the arithmetic.

use fearless_simd::{Level, dispatch, f32x16, prelude::*};

/// Rows whose sums are held in registers at once.
const TILE: usize = 6;
/// Terms whose right-hand side is held in the first-level cache at once.
const PANEL: usize = 192;

/// A matrix whose entry (i, j) is `values[rows[i] + columns[j]]`.
pub struct Scattered<'a, Values> {
    pub values: Values,
    pub rows: &'a [u32],
    pub columns: &'a [u32],
}

/// `sum += left * right`. `right` is dense, row by row. The columns of `sum` come in adjacent
/// sixteens.
pub fn multiply_add(sum: Scattered<&mut [f32]>, left: Scattered<&[f32]>, right: &[f32]) {
    dispatch!(Level::new(), simd => with(simd, sum, left, right));
}

#[inline(always)]
fn with<S: Simd>(simd: S, sum: Scattered<&mut [f32]>, left: Scattered<&[f32]>, right: &[f32]) {
    let width = sum.columns.len();
    let span = left.columns.iter().max().map_or(0, |&last| last as usize + 1);
    let mut panel = [f32x16::splat(simd, 0.0); PANEL];
    for (terms, right) in left.columns.chunks(PANEL).zip(right.chunks(PANEL * width)) {
        for first in (0..width).step_by(16) {
            for (packed, row) in panel.iter_mut().zip(right.chunks_exact(width)) {
                *packed = f32x16::from_slice(simd, &row[first..first + 16]);
            }
            for (sources, targets) in left.rows.chunks(TILE).zip(sum.rows.chunks(TILE)) {
                let mut rows = [&left.values[..span]; TILE];
                for (member, row) in rows.iter_mut().enumerate() {
                    *row = &left.values[sources[member.min(sources.len() - 1)] as usize..][..span];
                }
                let mut totals = [f32x16::splat(simd, 0.0); TILE];
                for (&term, &factors) in terms.iter().zip(&panel) {
                    for (total, row) in totals.iter_mut().zip(rows) {
                        *total = factors.mul_add(row[..span][term as usize], *total);
                    }
                }
                for (member, total) in totals.into_iter().enumerate() {
                    if let Some(target) = targets.get(member) {
                        let entries =
                            &mut sum.values[(target + sum.columns[first]) as usize..][..16];
                        (f32x16::from_slice(simd, entries) + total).store_slice(entries);
                    }
                }
            }
        }
    }
}
