//! Divides samples into blocks of similar ones (the paper's 3.3), by cutting in two again and
//! again. Each cut runs between the two centres that k-means finds, so it prefers the gaps between
//! clusters.

use fearless_simd::{Level, dispatch, prelude::*};
use rand::prelude::*;

use crate::neighbours::squared_with;
use crate::sketch::{self, Sketch};
use crate::statistics::Random;

/// The centres are those of this many samples.
const PROBES: usize = 48;
const REFINEMENTS: usize = 3;
/// A cut that leaves less than one part in this many on a side is moved to the middle.
const MOST_UNEVEN: usize = 5;

/// Blocks of at most `most` members, each in rising order. Each seed cuts in other places.
pub(crate) fn divide(
    sketches: &[Sketch],
    members: Vec<usize>,
    most: usize,
    seed: u64,
) -> Vec<Vec<usize>> {
    if members.len() <= most {
        return vec![members];
    }
    let random = &mut Random::seed_from_u64(seed);
    let (left, right) = dispatch!(Level::new(), simd => cut(simd, sketches, members, random));
    let (left_seed, right_seed) = random.random();
    let (mut blocks, more) = rayon::join(
        || divide(sketches, left, most, left_seed),
        || divide(sketches, right, most, right_seed),
    );
    blocks.extend(more);
    blocks
}

#[inline(always)]
fn cut<S: Simd>(
    simd: S,
    sketches: &[Sketch],
    members: Vec<usize>,
    random: &mut Random,
) -> (Vec<usize>, Vec<usize>) {
    let probes: [_; PROBES] =
        std::array::from_fn(|_| &sketches[members[random.random_range(..members.len())]]);
    let mut centres = [*probes[0], *probes[1]];
    for _ in 0..REFINEMENTS {
        let mut sides = [Vec::with_capacity(PROBES), Vec::with_capacity(PROBES)];
        for probe in probes {
            sides[usize::from(leaning(simd, probe, &centres) > 0.0)].push(probe);
        }
        centres = sides.map(|side| sketch::mean(side.into_iter()));
    }
    let mut places = Vec::with_capacity(members.len());
    for &member in &members {
        places.push((leaning(simd, &sketches[member], &centres), member));
    }
    let on_left = places.iter().filter(|place| place.0 <= 0.0).count();
    let mut border = (0.0, usize::MAX);
    if on_left.min(places.len() - on_left) * MOST_UNEVEN < places.len() {
        let order = |a: &(f32, usize), b: &(f32, usize)| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1));
        border = *places.clone().select_nth_unstable_by(places.len() / 2, order).1;
    }
    let mut places = places.into_iter();
    members.into_iter().partition(|_| places.next() < Some(border))
}

/// Negative nearer to the first centre, positive nearer to the second.
#[inline(always)]
fn leaning<S: Simd>(simd: S, sketch: &Sketch, centres: &[Sketch; 2]) -> f32 {
    squared_with(simd, sketch, &centres[0]) - squared_with(simd, sketch, &centres[1])
}
