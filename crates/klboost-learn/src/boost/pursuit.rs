//! Feature pursuit, the paper's equation 5: the unit vector along which the weighted classes
//! diverge most. It is found by gradient ascent on the sphere, in whitened coordinates.

use faer::{Col, Mat, MatRef};
use rayon::prelude::*;

use super::{histograms::Histograms, whiten::eigen};

const ASCENT_STEPS: usize = 20;

pub fn pursue(samples: MatRef<f32>, positive: &[bool], weights: &[f32]) -> Col<f32> {
    let climb = |start| ascend(samples, positive, weights, start);
    let peaks: Vec<_> = starts(samples, positive, weights).into_par_iter().map(climb).collect();
    peaks.into_iter().max_by(|a, b| a.0.total_cmp(&b.0)).expect("there are three starts").1
}

pub fn project(samples: MatRef<f32>, direction: &Col<f32>) -> Vec<f32> {
    (samples * direction).iter().copied().collect()
}

/// Where the classes' means differ most, and where each spreads most compared with the other.
fn starts(samples: MatRef<f32>, positive: &[bool], weights: &[f32]) -> [Col<f32>; 3] {
    let mut totals = [f32::MIN_POSITIVE; 2];
    positive.iter().zip(weights).for_each(|(&class, weight)| totals[usize::from(class)] += weight);
    let signed = Col::from_fn(weights.len(), |row| {
        weights[row] / if positive[row] { totals[1] } else { -totals[0] }
    });
    let weighted: Mat<f32> = signed.as_diagonal() * samples;
    let (_, axes) = eigen(&(samples.transpose() * weighted));
    [
        unit(samples.transpose() * signed),
        axes.col(0).to_owned(),
        axes.col(axes.ncols() - 1).to_owned(),
    ]
}

/// Returns the divergence reached, and where. A step that fails to gain is halved.
fn ascend(
    samples: MatRef<f32>,
    positive: &[bool],
    weights: &[f32],
    start: Col<f32>,
) -> (f32, Col<f32>) {
    let survey = |direction: &Col<f32>| {
        let values = project(samples, direction);
        let histograms = Histograms::new(&values, positive, weights);
        let slope = histograms.gradient();
        let slopes =
            Col::from_fn(values.len(), |row| slope(values[row], positive[row], weights[row]));
        let gradient = samples.transpose() * slopes;
        let outwards: f32 = gradient.transpose() * direction;
        (histograms.divergence(), unit(gradient - direction * f64::from(outwards)))
    };
    let (mut direction, mut stride) = (start, 0.3);
    let (mut divergence, mut uphill) = survey(&direction);
    for _ in 0..ASCENT_STEPS {
        let trial = unit(&direction + &uphill * stride);
        match survey(&trial) {
            (higher, onward) if higher > divergence => {
                (direction, divergence, uphill, stride) = (trial, higher, onward, stride * 1.2);
            }
            _ => stride /= 2.0,
        }
    }
    (divergence, direction)
}

fn unit(vector: Col<f32>) -> Col<f32> {
    let length = vector.norm_l2().max(1e-20);
    vector / f64::from(length)
}
