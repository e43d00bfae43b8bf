//! Finds each dropped sample's nearest kept one.
//!
//! For a large set, trying every pair would take far longer than the thinning. There, dropped
//! samples are cut into small cells of similar ones, and each cell tries its members' heirs and the
//! kept samples whose sketches are nearest to its centre.

use rayon::prelude::*;

use crate::divide::divide;
use crate::neighbours::{Index, Link, squared_distance};
use crate::sketch::{self, Sketch};
use crate::{MAX_GRAPH, Matrix, Samples};

/// Up to this many pairs of a dropped and a kept sample, all are tried.
const ALL_PAIRS: usize = 1_000_000_000;
const CELL: usize = 384;
const CANDIDATES: usize = 1024;

/// `heirs` holds a kept sample for each sample: for a kept one, itself.
pub(super) fn nearest_kept(
    samples: &dyn Samples,
    sketches: &[Sketch],
    heirs: &[usize],
) -> Vec<Link> {
    let split = |members: Vec<usize>| -> (Vec<usize>, Vec<usize>) {
        members.into_iter().partition(|&sample| heirs[sample] == sample)
    };
    let mut nearest: Vec<_> = heirs.iter().map(|&to| Link { to, length: 0.0 }).collect();
    let (kept, dropped) = split((0..heirs.len()).collect());
    dropped.iter().for_each(|&sample| nearest[sample].length = f32::INFINITY);
    let mut offer = |found: Vec<(usize, Link)>| {
        for (sample, link) in found {
            if link.length < nearest[sample].length {
                nearest[sample] = link;
            }
        }
    };
    if kept.len() <= CANDIDATES || kept.len().saturating_mul(dropped.len()) <= ALL_PAIRS {
        kept.chunks(MAX_GRAPH).for_each(|kept| offer(among_all(samples, kept, &dropped)));
    } else {
        // With a bound on a region's kept samples, time stays linear however many are kept.
        let region_size = (heirs.len() as f64 / kept.len() as f64 * MAX_GRAPH as f64) as usize;
        for region in divide(sketches, (0..heirs.len()).collect(), region_size, 0) {
            let (kept, dropped) = split(region);
            offer(among_likeliest(samples, sketches, heirs, &kept, dropped));
        }
    }
    nearest
}

fn among_all(samples: &dyn Samples, kept: &[usize], dropped: &[usize]) -> Vec<(usize, Link)> {
    let rows = Matrix::gather(samples, kept);
    let index = Index::new(&rows);
    dropped.par_chunks(CELL).flat_map_iter(|cell| search(samples, cell, &index, kept)).collect()
}

fn among_likeliest(
    samples: &dyn Samples,
    sketches: &[Sketch],
    heirs: &[usize],
    kept: &[usize],
    dropped: Vec<usize>,
) -> Vec<(usize, Link)> {
    let kept_rows = Matrix::gather(samples, kept);
    let kept_sketches: Vec<Sketch> = kept.iter().map(|&sample| sketches[sample]).collect();
    let search_cell = |cell: &Vec<usize>| {
        let centre = sketch::mean(cell.iter().map(|&sample| &sketches[sample]));
        let distances = kept_sketches.iter().map(|own| squared_distance(own, &centre).to_bits());
        let mut likeliest: Vec<(u32, usize)> = distances.zip(kept.iter().copied()).collect();
        if likeliest.len() > CANDIDATES {
            likeliest.select_nth_unstable(CANDIDATES);
            likeliest.truncate(CANDIDATES);
        }
        let mut candidates: Vec<_> = likeliest.into_iter().map(|(_, sample)| sample).collect();
        candidates.extend(cell.iter().map(|&sample| heirs[sample]));
        candidates.sort_unstable();
        candidates.dedup();

        let mut rows = Matrix::zeros(candidates.len(), samples.width());
        for (row, candidate) in rows.values.chunks_exact_mut(rows.width).zip(&candidates) {
            match kept.binary_search(candidate) {
                Ok(place) => kept_rows.read(place, row),
                Err(_) => samples.read(*candidate, row),
            }
        }
        search(samples, cell, &Index::new(&rows), &candidates)
    };
    divide(sketches, dropped, CELL, 0).par_iter().flat_map_iter(search_cell).collect()
}

/// `index` holds the rows of `candidates`.
fn search(
    samples: &dyn Samples,
    cell: &[usize],
    index: &Index,
    candidates: &[usize],
) -> Vec<(usize, Link)> {
    let found = index.nearest(&Matrix::gather(samples, cell), 1, &|_, _| true);
    let links = found.iter().map(|links| Link { to: candidates[links[0].to], ..links[0] });
    cell.iter().copied().zip(links).collect()
}
