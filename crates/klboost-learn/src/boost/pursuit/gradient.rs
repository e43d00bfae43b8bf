//! Gradient ascent of the divergence on the unit sphere, in whitened coordinates.

use faer::{Col, Mat, MatRef};
use rayon::prelude::*;

use super::whiten::{Whitened, eigen};
use super::{Found, Pursuit, project, signed_shares, unit};
use crate::boost::{Classes, Linear, Samples};

/// Climbs the divergence's gradient from three promising directions, and keeps the highest.
pub struct Gradient {
    whitened: Whitened,
    steps: usize,
}

impl Gradient {
    /// Takes a whitened copy of the samples.
    pub fn new(samples: &Samples) -> Self {
        Self { whitened: Whitened::new(samples.values), steps: 20 }
    }

    /// Sets the number of steps in a climb, which is 20 at first.
    pub fn steps(self, steps: usize) -> Self {
        Self { steps, ..self }
    }
}

impl Pursuit for Gradient {
    type Projection = Linear;

    fn pursue(&mut self, classes: &Classes) -> Found<Linear> {
        let samples = self.whitened.values();
        let climb = |start| ascend(samples, classes, start, self.steps);
        let peaks: Vec<_> = starts(samples, classes).into_par_iter().map(climb).collect();
        let highest = peaks.into_iter().max_by(|a, b| a.0.total_cmp(&b.0));
        self.whitened.along(&highest.expect("there are three starts").1)
    }
}

/// Where the classes' means differ most, and where each spreads most compared with the other.
fn starts(samples: MatRef<f32>, classes: &Classes) -> [Col<f32>; 3] {
    let signed = signed_shares(classes);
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
    classes: &Classes,
    start: Col<f32>,
    steps: usize,
) -> (f32, Col<f32>) {
    let Classes { positive, weights, .. } = classes;
    let survey = |direction: &Col<f32>| {
        let values = project(samples, direction);
        let histograms = classes.histograms(&values);
        let slope = histograms.gradient();
        let slopes =
            Col::from_fn(values.len(), |row| slope(values[row], positive[row], weights[row]));
        let gradient = samples.transpose() * slopes;
        let outwards: f32 = gradient.transpose() * direction;
        (histograms.divergence(), unit(gradient - direction * f64::from(outwards)))
    };
    let (mut direction, mut stride) = (start, 0.3);
    let (mut divergence, mut uphill) = survey(&direction);
    for _ in 0..steps {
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
