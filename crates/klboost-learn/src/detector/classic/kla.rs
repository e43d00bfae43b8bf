//! KL Analysis, the paper's figure 5. A feature is a sum of the most promising wavelets
//! (equation 11), whose amounts are improved one at a time (equation 10).
//!
//! A step changes each sample's projection by one wavelet's response, so nothing is projected
//! again. The ranking and each sweep work on a fresh draw of the samples, by weight.

use faer::{ColRef, MatRef};
use fearless_simd::{Level, dispatch};
use rayon::prelude::*;

use super::{
    planes::{Bins, Planes, Response, draw_by_weight},
    wavelets::{Wavelet, bank},
};
use crate::{
    boost::{Classes, Found, Linear, Pursuit},
    random::{Random, Seed},
};

/// The most wavelets taken of one position's local ones, and of its large ones.
const MOST_OF_A_GROUP: usize = 6;
/// The paper's 2,800 on 20 x 20.
const PROMISING_PER_PIXEL: usize = 7;
/// Samples of each class that rank the bank.
const RANKING_DRAW: usize = 384;
/// Samples of each class that a sweep sees.
const SWEEP_DRAW: usize = 2048;
/// The step of each sweep, in standard deviations of the feature so far.
const STEPS: [f32; 3] = [0.08, 0.055, 0.035];
/// The paper's H: the most steps along one wavelet in one sweep.
const MOST_STEPS: usize = 10;

/// Pursues features of patches in a bank of wavelets.
pub struct Kla<'a> {
    samples: &'a [f32],
    area: usize,
    bank: Vec<Vec<Wavelet>>,
    random: Random,
}

/// A wavelet of the bank, and how well it parts the classes.
#[derive(Clone, Copy)]
struct Ranked {
    group: usize,
    member: usize,
    /// Negative if the positives have the lower mean.
    signed_divergence: f32,
}

impl<'a> Kla<'a> {
    /// `samples` are [standardised](super::Patches::standardised) patches of that width and height.
    pub fn new(samples: &'a [f32], (width, height): (usize, usize), seed: u64) -> Self {
        let (bank, random) = (bank(width, height), Seed(seed).stream());
        Self { samples, area: width * height, bank, random }
    }

    /// The single wavelet along which the classes diverge most.
    pub fn best_wavelet(&mut self, classes: &Classes) -> Found<Linear> {
        let promising = self.promising(classes);
        let alone = promising.chunks(1).take(100).map(|alone| self.found(self.sum_of(alone)));
        let judged = alone.map(|found| (classes.divergence(&found.values), found));
        judged.max_by(|a, b| a.0.total_cmp(&b.0)).expect("the bank is not empty").1
    }

    /// The top of the bank, best first, spread over the positions.
    fn promising(&mut self, classes: &Classes) -> Vec<Ranked> {
        let planes = self.draw(classes, RANKING_DRAW);
        let best_first = |a: &Ranked, b: &Ranked| {
            b.signed_divergence.abs().total_cmp(&a.signed_divergence.abs())
        };
        let best_of = |(group, wavelets): (usize, &Vec<Wavelet>)| {
            let rank = |(member, wavelet): (usize, &Wavelet)| {
                let Response { values, mean, gain } = planes.respond(wavelet);
                let of_positives = ColRef::from_slice(&values[RANKING_DRAW..]).sum();
                let divergence = divergence(values.iter().map(|value| (value - mean) * gain));
                let signed_divergence =
                    divergence.copysign(of_positives - mean * RANKING_DRAW as f32);
                Ranked { group, member, signed_divergence }
            };
            let mut ranked: Vec<_> = wavelets.iter().enumerate().map(rank).collect();
            ranked.sort_by(best_first);
            ranked.into_iter().take(MOST_OF_A_GROUP)
        };
        let mut ranked: Vec<_> = self.bank.par_iter().enumerate().flat_map_iter(best_of).collect();
        ranked.sort_by(best_first);
        ranked.truncate(PROMISING_PER_PIXEL * self.area);
        ranked
    }

    /// The wavelets weighted by their divergences, each turned to favour the positives.
    fn sum_of(&self, wavelets: &[Ranked]) -> Vec<f32> {
        let mut feature = vec![0.0; self.area];
        for ranked in wavelets {
            add(&mut feature, self.wavelet(ranked), ranked.signed_divergence);
        }
        feature
    }

    /// One search along each promising wavelet in turn.
    fn sweep(&mut self, feature: &mut [f32], promising: &[Ranked], classes: &Classes, step: f32) {
        let planes = self.draw(classes, SWEEP_DRAW);
        let taps: Wavelet = (0..).zip(feature.iter().copied()).collect();
        let mut search = Search::new(planes.respond(&taps), step);
        for batch in promising.chunks(32) {
            let respond = |ranked| planes.respond(self.wavelet(ranked));
            let responses: Vec<_> = batch.par_iter().map(respond).collect();
            for (ranked, response) in batch.iter().zip(responses) {
                let amount = dispatch!(Level::new(), _ => search.along(response));
                add(feature, self.wavelet(ranked), amount);
            }
        }
    }

    /// `count` negatives, then as many positives.
    fn draw(&mut self, classes: &Classes, count: usize) -> Planes {
        let rows = [false, true].map(|class| {
            let weighted = classes.weights.iter().copied().enumerate();
            let rows = weighted.filter(|&(row, _)| classes.positive[row] == class);
            draw_by_weight(rows, count, &mut self.random)
        });
        Planes::of(self.samples, self.area, &rows.concat())
    }

    fn wavelet(&self, ranked: &Ranked) -> &Wavelet {
        &self.bank[ranked.group][ranked.member]
    }

    /// Projects all the samples, to zero mean and unit variance.
    fn found(&self, mut weights: Vec<f32>) -> Found<Linear> {
        let rows = self.samples.len() / self.area;
        let samples = MatRef::from_row_major_slice(self.samples, rows, self.area);
        let mut values: Vec<_> = (samples * ColRef::from_slice(&weights)).iter().copied().collect();
        let (gain, offset) = crate::boost::standardise(&mut values);
        weights.iter_mut().for_each(|weight| *weight *= gain);
        Found { projection: Linear { weights, offset }, values }
    }
}

impl Pursuit for Kla<'_> {
    type Projection = Linear;

    fn pursue(&mut self, classes: &Classes) -> Found<Linear> {
        let promising = self.promising(classes);
        let mut feature = self.sum_of(&promising);
        for step in STEPS {
            self.sweep(&mut feature, &promising, classes, step);
        }
        self.found(feature)
    }
}

fn add(feature: &mut [f32], wavelet: &Wavelet, amount: f32) {
    for &(pixel, weight) in wavelet {
        feature[usize::from(pixel)] += amount * weight;
    }
}

/// The feature so far, on one draw of the samples.
struct Search {
    /// Of zero mean and unit variance.
    values: Vec<f32>,
    /// Their standard deviation before that.
    deviation: f32,
    divergence: f32,
    step: f32,
}

impl Search {
    fn new(Response { mut values, mean, gain }: Response, step: f32) -> Self {
        values.iter_mut().for_each(|value| *value = (*value - mean) * gain);
        let divergence = divergence(values.iter().copied());
        Self { values, deviation: gain.recip(), divergence, step }
    }

    /// Steps along a wavelet, either way, while the divergence rises. Returns the amount added.
    #[inline(always)]
    fn along(&mut self, Response { values: mut wavelet, mean, gain }: Response) -> f32 {
        wavelet.iter_mut().for_each(|value| *value = (*value - mean) * gain);
        let product = ColRef::from_slice(&self.values).transpose() * ColRef::from_slice(&wavelet);
        let correlation = product / wavelet.len() as f32;
        let growth = |shift: f32| (1.0 + shift * (2.0 * correlation + shift)).max(1e-3).sqrt();
        let shifted = |shift: f32| {
            let shrink = growth(shift).recip();
            self.values.iter().zip(&wavelet).map(move |(own, other)| (own + shift * other) * shrink)
        };
        let mut best = 0.0;
        for step in [self.step, -self.step] {
            for _ in 0..MOST_STEPS {
                let reached = divergence(shifted(best + step));
                if reached <= self.divergence {
                    break;
                }
                (best, self.divergence) = (best + step, reached);
            }
            if best != 0.0 {
                let amount = best * gain * self.deviation;
                (self.values, self.deviation) =
                    (shifted(best).collect(), self.deviation * growth(best));
                return amount;
            }
        }
        0.0
    }
}

/// Equation 4 for a draw: values of zero mean and unit variance, whose first half are negatives.
///
/// The booster's histograms take any weights, and several times as long. Here the samples are only
/// counted, in fine bins, and each fine bin is shared between two coarse ones.
#[inline(always)]
fn divergence(values: impl Iterator<Item = f32>) -> f32 {
    const FLOOR: f32 = 4e-3;
    const FINE: usize = 16;
    const COARSE: usize = 256 / FINE + 1;
    let bins = Bins::<256>::of(values);
    let (negatives, positives) = bins.split_at(bins.len() / 2);
    let mut counts = [[0u32; 256]; 2];
    for (&negative, &positive) in negatives.iter().zip(positives) {
        counts[0][usize::from(negative)] += 1;
        counts[1][usize::from(positive)] += 1;
    }
    let floor = FLOOR * positives.len() as f32;
    let mut shares = [[floor; COARSE]; 2];
    for (shares, counts) in shares.iter_mut().zip(&counts) {
        for (coarse, counts) in counts.as_chunks::<FINE>().0.iter().enumerate() {
            let moment: u32 = (0..).zip(counts).map(|(at, count)| (2 * at + 1) * count).sum();
            let upper = moment as f32 / (2 * FINE) as f32;
            shares[coarse] += counts.iter().sum::<u32>() as f32 - upper;
            shares[coarse + 1] += upper;
        }
    }
    let terms = shares[0].iter().zip(&shares[1]).map(|(a, b)| (a - b) * (a / b).ln());
    terms.sum::<f32>() / positives.len() as f32
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{detector::classic::BINNING, random::Draw};

    #[test]
    fn the_search_finds_a_template_that_no_wavelet_resembles() {
        // In white noise, the best projection is the template, with its squared length as divergence.
        let random = &mut Seed(1).stream();
        let template: Vec<f32> = (0..64).map(|_| random.normal(1.0).signum() * 0.2).collect();
        let positive = [false, true].repeat(3000);
        let pixel = |at: usize| random.normal(1.0) + template[at % 64] * (at / 64 % 2) as f32;
        let samples: Vec<f32> = (0..6000 * 64).map(pixel).collect();
        let classes = Classes { positive: &positive, weights: &[1.0; 6000], binning: BINNING };

        let mut kla = Kla::new(&samples, (8, 8), 0);
        let (wavelet, found) = (kla.best_wavelet(&classes), kla.pursue(&classes));
        let weights = ColRef::from_slice(&found.projection.weights);
        let cosine = weights.transpose() * ColRef::from_slice(&template) / weights.norm_l2() / 1.6;
        assert!(cosine > 0.95, "{cosine}");
        assert!(classes.divergence(&found.values) > 3.0 * classes.divergence(&wavelet.values));
    }

    #[test]
    fn unit_gaussians_one_apart_diverge_as_their_integral_says() {
        // By quadrature: 1 exactly, 0.95 in these bins, and 0.81 with the floor.
        let random = &mut Seed(2).stream();
        let value = |at: usize| (random.normal(1.0) + (at / 50_000) as f32 - 0.5) / 1.25f32.sqrt();
        let divergence = divergence((0..100_000).map(value));
        assert!((divergence - 0.81).abs() < 0.03, "{divergence}");
    }
}
