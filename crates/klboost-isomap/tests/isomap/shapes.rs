//! Seeded point sets, and plain references to compare with.

use klboost_isomap::{Matrix, Samples};
use rand::prelude::*;
use rand_distr::StandardNormal;
use rand_xoshiro::Xoshiro256PlusPlus;

pub type Rows = Vec<Vec<f32>>;

pub fn matrix(rows: &[Vec<f32>]) -> Matrix {
    Matrix::new(rows.concat(), rows[0].len()).unwrap()
}

pub fn blob(count: usize, centre: &[f32], deviation: f32, seed: u64) -> Rows {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
    let mut near = |mean: &f32| mean + deviation * random.sample::<f32, _>(StandardNormal);
    (0..count).map(|_| centre.iter().map(&mut near).collect()).collect()
}

/// The rolled points, and each one's arc length and height.
pub fn swiss_roll(count: usize, seed: u64) -> (Matrix, [Vec<f32>; 2]) {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
    let (mut rows, mut arcs, mut heights) = (Vec::new(), Vec::new(), Vec::new());
    for _ in 0..count {
        let arc: f32 = random.random_range(11.0..100.0);
        let (turn, height) = ((2.0 * arc).sqrt(), random.random_range(0.0..21.0));
        rows.push(vec![turn * turn.cos(), height, turn * turn.sin()]);
        arcs.push(arc);
        heights.push(height);
    }
    (matrix(&rows), [arcs, heights])
}

pub fn distance(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).map(|(a, b)| (a - b).powi(2)).sum::<f32>().sqrt()
}

/// Floyd and Warshall's shortest paths in the graph of nearest neighbours.
pub fn all_geodesics(samples: &Matrix, neighbours: usize) -> Rows {
    let count = samples.count();
    let mut paths = vec![vec![f32::INFINITY; count]; count];
    for (from, own) in samples.rows().enumerate() {
        let mut others: Vec<_> = samples.rows().map(|row| distance(own, row)).zip(0..).collect();
        others.sort_by(|a: &(f32, usize), b| a.0.total_cmp(&b.0));
        for &(length, to) in &others[..=neighbours] {
            (paths[from][to], paths[to][from]) = (length, length);
        }
    }
    for via in 0..count {
        let onward = paths[via].clone();
        for row in &mut paths {
            let first = row[via];
            row.iter_mut().zip(&onward).for_each(|(path, rest)| *path = path.min(first + rest));
        }
    }
    paths
}

pub fn on_threads<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(work)
}
