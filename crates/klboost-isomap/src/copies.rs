//! Finds exact and near copies: samples that are nearer to each other than chance would put any.
//!
//! On a manifold of dimension m, the share of pairs within a distance r grows as r^m. A few probes
//! give one point of that curve and m, and so the radius within which a sample would hardly ever
//! have a neighbour.

use fearless_simd::{Level, dispatch, prelude::*};
use rayon::prelude::*;

use crate::divide::divide;
use crate::neighbours::{Index, squared_distance, squared_with};
use crate::sketch::Sketch;
use crate::statistics::{draw, quantile};
use crate::{Matrix, Removal, Samples};

const PROBES: usize = 256;
/// The curve is measured at these two neighbours of each probe.
const NEAR: usize = 2;
const FAR: usize = 8;
/// The share of samples that may be taken for copies by chance.
const CHANCE: f32 = 0.002;
/// In many dimensions chance allows nearly any radius, but a copy should also look like one.
const MAX_SHARE_OF_FAR: f32 = 0.2;
/// Up to this many samples, every pair is looked at.
const ALL_PAIRS: usize = 4096;
/// Larger sets are cut into cells of this size, afresh until a pass finds nothing more.
const CELL: usize = 160;
const MIN_PASSES: u64 = 2;
const MAX_PASSES: u64 = 10;

pub(crate) struct Copies {
    /// The first sample of each group, and those without copies, rising.
    pub distinct: Vec<usize>,
    /// The others, nearest first, each in favour of the first of its group.
    pub removals: Vec<Removal>,
}

pub(crate) fn find(samples: &dyn Samples, sketches: &[Sketch], seed: u64) -> Copies {
    let radius = radius(samples, seed);
    let mut heirs: Vec<usize> = (0..samples.count()).collect();
    let mut distinct = heirs.clone();
    for pass in 1..=MAX_PASSES {
        let is_last = distinct.len() <= ALL_PAIRS;
        let most = if is_last { ALL_PAIRS } else { CELL };
        let cells = divide(sketches, distinct.clone(), most, seed.wrapping_sub(pass));
        let search = |cell: &Vec<usize>| dispatch!(Level::new(), simd => within(simd, samples, sketches, cell, radius));
        let found: Vec<_> = cells.par_iter().flat_map_iter(search).collect();
        found.iter().for_each(|&(copy, original)| heirs[copy] = original);
        distinct.retain(|&sample| heirs[sample] == sample);
        if is_last || (found.is_empty() && pass >= MIN_PASSES) {
            break;
        }
    }
    // An original comes before its copies, so its own heir is already final.
    (0..heirs.len()).for_each(|sample| heirs[sample] = heirs[heirs[sample]]);
    let removal = |(sample, heir)| {
        let pair = Matrix::gather(samples, &[sample, heir]);
        Removal { sample, heir, distance: squared_distance(pair.row(0), pair.row(1)).sqrt() }
    };
    let pairs = heirs.into_par_iter().enumerate().filter(|(sample, heir)| sample != heir);
    let mut removals: Vec<_> = pairs.map(removal).collect();
    removals.sort_by(|a, b| a.distance.total_cmp(&b.distance));
    Copies { distinct, removals }
}

fn radius(samples: &dyn Samples, seed: u64) -> f32 {
    let probes = Matrix::gather(samples, &draw(samples.count(), PROBES, seed));
    let differ = |a: usize, b: usize| probes.row(a) != probes.row(b);
    let mut nearest = Index::new(&probes).nearest(&probes, FAR, &differ);
    nearest.retain(|links| links.len() == FAR && links[0].length > 0.0);
    if nearest.is_empty() {
        return 0.0;
    }
    let far = quantile(nearest.iter().map(|links| links[FAR - 1].length), 0.5);
    let growth = nearest.iter().map(|links| links[FAR - 1].length / links[NEAR - 1].length);
    let inverse_dimension = quantile(growth, 0.5).log(FAR as f32 / NEAR as f32);
    let samples_within_far = (FAR * samples.count()) as f32 / probes.count() as f32;
    far * (CHANCE / samples_within_far).powf(inverse_dimension).min(MAX_SHARE_OF_FAR)
}

/// Each member that is within `radius` of an earlier original, with that original.
#[inline(always)]
fn within<S: Simd>(
    simd: S,
    samples: &dyn Samples,
    sketches: &[Sketch],
    members: &[usize],
    radius: f32,
) -> Vec<(usize, usize)> {
    let (mut own, mut other) = (vec![0.0; samples.width()], vec![0.0; samples.width()]);
    let (mut originals, mut copies) = (Vec::<(usize, Sketch)>::new(), Vec::new());
    'members: for &member in members {
        let sketch = sketches[member];
        // Rounding can make the sketches of equal samples differ a little.
        let screen = radius * radius + 1e-10 * squared_with(simd, &sketch, &Sketch::default());
        let mut is_read = false;
        for (original, its_sketch) in &originals {
            if squared_with(simd, &sketch, its_sketch) > screen {
                continue;
            }
            if !std::mem::replace(&mut is_read, true) {
                samples.read(member, &mut own);
            }
            samples.read(*original, &mut other);
            if squared_with(simd, &own, &other) <= radius * radius {
                copies.push((member, *original));
                continue 'members;
            }
        }
        originals.push((member, sketch));
    }
    copies
}
