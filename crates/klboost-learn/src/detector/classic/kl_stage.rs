//! A stage of the 2003 detector: KL features by KL Analysis, boosted by equations 6 to 9.

use klboost::cascade::{Layer, View};

use super::{
    Kla,
    stage::{Draft, Growing},
};
use crate::boost::{Binning, Booster, Feature, Reweighting, Rules};

/// The paper's 300 bins, over 4.5 standard deviations either way, smoothed over about 9 of them.
pub const BINNING: Binning =
    Binning { bins: 300, reach: Some(4.5), smoothing: 162, floor: 2e-5, prior: 0.0 };

pub fn booster<'a>(
    samples: &'a [f32],
    positive: &[bool],
    view: &View,
    seed: u64,
) -> Booster<Kla<'a>> {
    let kla = Kla::new(samples, (view.width, view.height), seed);
    let rules = Rules { reweighting: Reweighting::FittedRate, ..Rules::of_paper(BINNING) };
    Booster::with(kla, positive, rules)
}

impl Growing for Booster<Kla<'_>> {
    fn grow(&mut self) -> &[f32] {
        self.add_feature();
        self.scores()
    }

    fn draft(&self) -> Draft {
        let mut draft = Draft::default();
        for Feature { projection, curve, .. } in self.classifier().features {
            let (weights, gain) = round(&projection.weights);
            let (low, high) = curve.grid.ends();
            let density = (curve.grid.knots() - 1) as f32 / (high - low);
            draft.weights.extend(weights);
            // The scanner halves the pixels.
            draft.scales.push((2.0 * density / gain).min(Layer::MAX_SCALE));
            draft.stage.offsets.push((projection.offset - low) * density + 0.5);
            draft.tables.extend(curve.heights);
        }
        draft
    }
}

/// The weights less their mean, times the greatest gain that the format allows. Rounding their
/// running sum makes the integers add up to exactly zero, so that brightness counts for nothing.
fn round(weights: &[f32]) -> (Vec<i8>, f32) {
    let mean = weights.iter().sum::<f32>() / weights.len() as f32;
    let mut gain =
        126.0 / weights.iter().fold(1e-6, |most, weight| (weight - mean).abs().max(most));
    loop {
        let carry = |left: &mut f32, weight: &f32| {
            let exact = *left + (weight - mean) * gain;
            *left = exact - exact.round();
            Some(exact.round() as i8)
        };
        let mut integers: Vec<i8> = weights.iter().scan(0.0, carry).collect();
        integers.resize(weights.len().next_multiple_of(16), 0);
        if Layer::runs_fit(&integers) {
            integers.truncate(weights.len());
            return (integers, gain);
        }
        gain *= 0.95;
    }
}
