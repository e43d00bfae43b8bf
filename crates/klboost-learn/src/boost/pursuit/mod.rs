//! Feature pursuit, the paper's equation 5: the projection along which the weighted classes diverge
//! most.

mod fisher;
mod gradient;
mod radial;
mod stochastic;
mod whiten;

use faer::{Col, MatRef};
pub use fisher::Fisher;
pub use gradient::Gradient;
pub use radial::Radial;
pub use stochastic::Stochastic;

use super::Classes;

/// A way to find features. It holds the samples, in whatever form suits it.
///
/// ```
/// use klboost_learn::boost::{Booster, Classes, Found, Pursuit, Rules};
///
/// /// Picks the best of some fixed columns.
/// struct BestColumn(Vec<Vec<f32>>);
///
/// impl Pursuit for BestColumn {
///     type Projection = usize;
///
///     fn pursue(&mut self, classes: &Classes) -> Found<usize> {
///         let divergence = |column: &usize| classes.divergence(&self.0[*column]);
///         let best = (0..self.0.len()).max_by(|a, b| divergence(a).total_cmp(&divergence(b)));
///         Found { projection: best.unwrap(), values: self.0[best.unwrap()].clone() }
///     }
/// }
///
/// let columns = BestColumn(vec![vec![1.0, 1.0], vec![-1.0, 1.0]]);
/// let mut booster = Booster::with(columns, &[false, true], Rules::default());
/// booster.add_feature();
/// assert_eq!((booster.classifier().features[0].projection, booster.error()), (1, 0.0));
/// ```
pub trait Pursuit {
    /// What it finds.
    type Projection: Clone;

    /// The next feature, for the samples as they are now weighted.
    fn pursue(&mut self, classes: &Classes) -> Found<Self::Projection>;
}

/// What a [`Pursuit`] found.
#[derive(Clone, Debug)]
pub struct Found<P> {
    /// The projection.
    pub projection: P,
    /// Its value on each sample.
    pub values: Vec<f32>,
}

fn project(samples: MatRef<f32>, direction: &Col<f32>) -> Vec<f32> {
    (samples * direction).iter().copied().collect()
}

fn unit(vector: Col<f32>) -> Col<f32> {
    let length = vector.norm_l2().max(1e-20);
    vector / f64::from(length)
}

/// Each sample's share of its class's weight, negated for the negatives.
fn signed_shares(classes: &Classes) -> Col<f32> {
    let totals = classes.totals();
    Col::from_fn(classes.weights.len(), |row| {
        classes.weights[row] / if classes.positive[row] { totals[1] } else { -totals[0] }
    })
}

/// Gives `values` zero mean and unit variance, and returns the gain and then the offset that do it.
pub(crate) fn standardise(values: &mut [f32]) -> (f32, f32) {
    let count = values.len() as f64;
    let mean = values.iter().map(|&value| f64::from(value)).sum::<f64>() / count;
    let variance =
        values.iter().map(|&value| (f64::from(value) - mean).powi(2)).sum::<f64>() / count;
    let gain = if variance > 1e-30 { variance.sqrt().recip() } else { 1.0 };
    let (gain, offset) = (gain as f32, (-mean * gain) as f32);
    values.iter_mut().for_each(|value| *value = *value * gain + offset);
    (gain, offset)
}
