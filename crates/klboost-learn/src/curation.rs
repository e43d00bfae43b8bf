//! Image patches as samples for thinning.

use klboost_isomap::{Keep, Samples, ThinningOptions, thin};

use crate::detector::classic::Patches;

/// Thins three equal draws of augmented positives down to the size of one.
pub(crate) fn best_third(draws: [Patches; 3], seed: u64) -> Patches {
    let (width, height) = draws[0].size();
    let pixels = draws.iter().flat_map(Patches::pixels).copied().collect();
    let all = Patches::new(width, height, pixels).expect("the draws are of one size");
    let options = ThinningOptions { seed, ..ThinningOptions::default() };
    let ranking = thin(&Equalised(&all), &options).expect("pixels are finite");
    let mut kept = ranking.kept(Keep::Count(draws[0].count()));
    kept.sort_unstable();
    all.filter(|index| kept.binary_search(&index).is_ok()).expect("some are kept")
}

struct Equalised<'a>(&'a Patches);

impl Samples for Equalised<'_> {
    fn count(&self) -> usize {
        self.0.count()
    }

    fn width(&self) -> usize {
        self.0.size().0 * self.0.size().1
    }

    fn read(&self, index: usize, row: &mut [f32]) {
        let pixels = &self.0.pixels()[index * row.len()..];
        row.iter_mut().zip(pixels).for_each(|(value, &pixel)| *value = pixel.into());
        equalise(row);
    }
}

/// Equalises a patch's histogram, as the ISOMAP paper's 3.2 does before measuring distances: each
/// value becomes its rank among the patch's, from 0 to 255. Equal values share their middle rank.
///
/// Values of any range are first sorted into 256 even levels, which keeps all 8-bit values apart.
/// A patch with a value that is not finite is left as it is.
pub fn equalise(patch: &mut [f32]) {
    let Some((least, most)) = finite_range(patch) else { return };
    let scale = if most > least { 255.0 / (most - least) } else { 0.0 };
    // Adding 2^23 rounds to a whole number in the low bits, far quicker than a saturating cast.
    let level = |value: f32| usize::from(((value - least) * scale + 8_388_608.0).to_bits() as u8);
    let mut counts = [0_u32; 256];
    patch.iter().for_each(|&value| counts[level(value)] += 1);
    let (mut below, step) = (0, 127.5 / patch.len() as f32);
    let ranks = counts.map(|count| {
        below += count;
        (2 * below - count) as f32 * step
    });
    patch.iter_mut().for_each(|value| *value = ranks[level(*value)]);
}

fn finite_range(values: &[f32]) -> Option<(f32, f32)> {
    // Integers that sort as the floats do, since only their least and greatest are vectorised.
    let flip = |bits: i32| bits ^ ((bits >> 31) & i32::MAX);
    let keys = values.iter().map(|value| flip(value.to_bits() as i32));
    let (least, most) = keys.fold((i32::MAX, i32::MIN), |(a, b), key| (a.min(key), b.max(key)));
    let [least, most] = [least, most].map(|key| f32::from_bits(flip(key) as u32));
    (most - least).is_finite().then_some((least, most))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn equalised<const N: usize>(mut patch: [f32; N]) -> [f32; N] {
        equalise(&mut patch);
        patch
    }

    #[test]
    fn the_best_third_has_one_of_each_pattern_however_it_is_lit() {
        let patch = |dot: usize, light| (0..16).map(move |at| if at == dot { light } else { 9 });
        let draw = |dots: [usize; 3], light: u8| {
            Patches::new(4, 4, dots.into_iter().flat_map(|dot| patch(dot, light)).collect())
                .unwrap()
        };
        let best = best_third([draw([0, 0, 0], 50), draw([0, 5, 0], 200), draw([5, 5, 9], 90)], 0);
        assert!(
            best.pixels().iter().copied().eq(patch(0, 50).chain(patch(5, 200)).chain(patch(9, 90)))
        );
    }

    #[test]
    fn values_become_their_middle_ranks_whatever_the_light() {
        let ranks = [229.5, 25.5, 102.0, 102.0, 178.5];
        assert_eq!(equalised([255.0, 0.0, 1.0, 1.0, 2.0]), ranks);
        assert_eq!(equalised([0.3, -0.9, -0.2, -0.2, 0.1]), ranks);
        assert_eq!(equalised([7.0; 3]), [127.5; 3]);
        assert!(equalised([1.0, f32::NAN])[1].is_nan());
    }
}
