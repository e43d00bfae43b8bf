//! The radial features of the paper's first footnote: `|x - centre|`.
//!
//! The paper sets them aside because its search needs features that add. Trying samples as centres
//! does not.

use faer::MatRef;

use super::{Found, Pursuit, standardise};
use crate::boost::{Classes, Distance, Samples};
use crate::random::{Draw, Random, Seed};

/// Tries centres at samples drawn by their weight, and keeps the best.
pub struct Radial<'a> {
    samples: MatRef<'a, f32>,
    tries: usize,
    random: Random,
}

impl<'a> Radial<'a> {
    /// Tries this many centres for each feature, and at least one.
    pub fn new(samples: &Samples<'a>, tries: usize, seed: u64) -> Self {
        Self { samples: samples.values, tries: tries.max(1), random: Seed(seed).stream() }
    }

    fn around(&self, row: usize) -> Found<Distance> {
        let centre: Vec<f32> = self.samples.row(row).iter().copied().collect();
        let mut values = vec![0.0f32; self.samples.nrows()];
        for (column, centre) in self.samples.col_iter().zip(&centre) {
            values
                .iter_mut()
                .zip(column.iter())
                .for_each(|(sum, value)| *sum += (value - centre).powi(2));
        }
        values.iter_mut().for_each(|value| *value = value.sqrt());
        let (gain, offset) = standardise(&mut values);
        Found { projection: Distance { centre, gain, offset }, values }
    }
}

impl Pursuit for Radial<'_> {
    type Projection = Distance;

    fn pursue(&mut self, classes: &Classes) -> Found<Distance> {
        let tries = 0..self.tries;
        let attempt = |_| {
            let row = self.random.by_weight(classes.weights);
            let found = self.around(row);
            (classes.divergence(&found.values), found)
        };
        tries.map(attempt).max_by(|a, b| a.0.total_cmp(&b.0)).expect("there is a try").1
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::boost::{Booster, Rules};

    #[test]
    fn one_feature_finds_the_middle_of_a_ring() {
        let mut random = Seed(1).stream();
        let points: Vec<[f32; 2]> =
            (0..1000).map(|_| [random.within(3.0), random.within(3.0)]).collect();
        let on_ring: Vec<bool> =
            points.iter().map(|[x, y]| (1.0..2.0).contains(&(x - 0.5).hypot(*y))).collect();
        let samples = Samples::new(points.as_flattened(), &on_ring).unwrap();
        let mut booster = Booster::with(Radial::new(&samples, 3000, 1), &on_ring, Rules::default());
        booster.add_feature();
        let centre = &booster.classifier().features[0].projection.centre;
        assert!((centre[0] - 0.5).hypot(centre[1]) < 0.25 && booster.error() < 0.1, "{centre:?}");
    }
}
