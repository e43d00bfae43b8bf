//! The samples' first principal components: enough to tell which are alike, in little memory.
//! A distance between sketches never exceeds that between the samples.

use faer::{Accum, Mat, MatMut, MatRef, Par, linalg::matmul::matmul};
use rayon::prelude::*;

use crate::statistics::draw;
use crate::{Matrix, Samples, eigen};

const COMPONENTS: usize = 32;
/// The components are those of this many samples.
const PROBES: usize = 1024;
const BATCH: usize = 256;

/// One sample's components. Samples with fewer values are padded with zeros.
pub(crate) type Sketch = [f32; COMPONENTS];

pub(crate) fn sketch(samples: &dyn Samples, seed: u64) -> Vec<Sketch> {
    let width = samples.width();
    let probes = Matrix::gather(samples, &draw(samples.count(), PROBES, seed));
    let centre = probes.mean_row();
    let axes = principal_axes(&probes, &centre);
    let mut sketches = vec![[0.0; COMPONENTS]; samples.count()];
    let project = |rows: &mut Vec<f32>, (batch, sketches): (usize, &mut [Sketch])| {
        let count = sketches.len();
        let rows = &mut rows[..count * width];
        for (index, row) in (batch * BATCH..).zip(rows.chunks_exact_mut(width)) {
            samples.read(index, row);
            row.iter_mut().zip(&centre).for_each(|(value, mean)| *value -= mean);
        }
        let rows = MatRef::from_row_major_slice(rows, count, width);
        let target =
            MatMut::from_row_major_slice_mut(sketches.as_flattened_mut(), count, COMPONENTS);
        matmul(target, Accum::Replace, rows, &axes, 1.0, Par::Seq);
    };
    sketches.par_chunks_mut(BATCH).enumerate().for_each_init(|| vec![0.0; BATCH * width], project);
    sketches
}

fn principal_axes(probes: &Matrix, centre: &[f32]) -> Mat<f32> {
    let centred = Mat::from_fn(probes.count(), centre.len(), |row, column| {
        f64::from(probes.row(row)[column] - centre[column])
    });
    // Any perpendicular axes are correct, and better ones only quicker, so they may be rough.
    let times_scatter = |block: MatRef<f64>| centred.transpose() * (&centred * block);
    let axes = eigen::leading(centre.len(), COMPONENTS, 0.02, &times_scatter).vectors;
    Mat::from_fn(centre.len(), COMPONENTS, |row, axis| {
        if axis < axes.ncols() { axes[(row, axis)] as f32 } else { 0.0 }
    })
}

pub(crate) fn mean<'a>(sketches: impl Iterator<Item = &'a Sketch>) -> Sketch {
    let (mut sums, mut count) = ([0.0; COMPONENTS], 0_usize);
    for sketch in sketches {
        sums.iter_mut().zip(sketch).for_each(|(sum, value)| *sum += value);
        count += 1;
    }
    sums.map(|sum| sum / count.max(1) as f32)
}
