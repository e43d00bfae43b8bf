//! KL Analysis's bank of wavelets (section 3.3 and figure 6).
//!
//! Every pixel has 111 local wavelets, and every pixel of the middle quarter 80 large ones: 52,400
//! on 20 x 20. The paper gives those counts and names the families. The sizes and angles are ours.

use std::f32::consts::PI;

/// A wavelet's height at a place, in units of its size.
type Profile = fn(f32, f32) -> f32;

/// A Gaussian is this many times as long as it is wide: the paper's tilt.
const TILT: f32 = 1.5;
/// A Gaussian is cut off at this many of its deviations.
const CUT_OFF: f32 = 2.5;

const BLOB: Profile = gaussian;
const DERIVATIVES: [Profile; 2] =
    [|x, y| x * gaussian(x, y / TILT), |x, y| (x * x - 1.0) * gaussian(x, y / TILT)];
/// Two, three and four bars, a chequer and a ring, each with the angle at which it repeats.
const HAAR: [(Profile, f32); 5] = [
    (|x, y| square(x, y) * x.signum(), PI),
    (|x, y| square(x, y) * (3.0 * square(3.0 * x, y) - 1.0), PI),
    (|x, y| square(x, y) * x.signum() * (x.abs() - 0.5).signum(), PI),
    (|x, y| square(x, y) * (x * y).signum(), PI / 2.0),
    (|x, y| square(x, y) * (4.0 * square(2.0 * x, 2.0 * y) - 1.0), PI / 2.0),
];

fn gaussian(x: f32, y: f32) -> f32 {
    if x.hypot(y) < CUT_OFF { (-(x * x + y * y) / 2.0).exp() } else { 0.0 }
}

fn square(x: f32, y: f32) -> f32 {
    f32::from(x.abs().max(y.abs()) < 1.0)
}

/// A wavelet's pixels, as offsets from its centre, and their weights.
type Stamp = Vec<(isize, isize, f32)>;

/// A wavelet on a patch: pixels and their weights, of unit length.
pub type Wavelet = Vec<(u16, f32)>;

/// The wavelets of a patch, in groups: the local ones of one pixel, or its large ones.
pub fn bank(width: usize, height: usize) -> Vec<Vec<Wavelet>> {
    let mut local = stamps(&[0.6, 1.0, 1.6], 8, &[1.5, 2.0, 3.0]);
    local.extend([0.6, 1.0, 1.6].map(|size| stamp(BLOB, size, 0.0)));
    let large = stamps(&[2.2, 3.0], 10, &[4.5, 6.5]);

    let pixels = (0..height).flat_map(|y| (0..width).map(move |x| (x, y)));
    let is_inner = |at: usize, length: usize| (length / 4..length - length / 4).contains(&at);
    let inner = pixels.clone().filter(|&(x, y)| is_inner(x, width) && is_inner(y, height));
    let groups = pixels.map(|centre| (centre, &local)).chain(inner.map(|centre| (centre, &large)));
    let place = |(centre, stamps): (_, &Vec<Stamp>)| {
        stamps.iter().map(|stamp| placed(stamp, centre, (width, height))).collect()
    };
    groups.map(place).collect()
}

fn stamps(deviations: &[f32], gaussian_angles: usize, haar_sizes: &[f32]) -> Vec<Stamp> {
    let gaussians = DERIVATIVES.map(|profile| (profile, deviations, PI, gaussian_angles));
    let haars = HAAR.map(|(profile, period)| (profile, haar_sizes, period, 4));
    let mut stamps = Vec::new();
    for (profile, sizes, period, angles) in gaussians.into_iter().chain(haars) {
        for &size in sizes {
            let angles = (0..angles).map(|index| period * index as f32 / angles as f32);
            stamps.extend(angles.map(|angle| stamp(profile, size, angle)));
        }
    }
    stamps
}

/// Each pixel's weight is the mean of 4 x 4 points in it, so that a turned edge is not jagged.
fn stamp(profile: Profile, size: f32, angle: f32) -> Stamp {
    let (reach, (sin, cos)) = ((size * CUT_OFF * TILT) as isize + 1, angle.sin_cos());
    let weight = |column: isize, row: isize| {
        let at = |pixel: isize, point: u8| (pixel as f32 + (f32::from(point) - 1.5) / 4.0) / size;
        let points = (0..16).map(|point| (at(column, point % 4), at(row, point / 4)));
        points.map(|(x, y)| profile(x * cos + y * sin, y * cos - x * sin)).sum::<f32>() / 16.0
    };
    let offsets = (-reach..=reach).flat_map(|y| (-reach..=reach).map(move |x| (x, y)));
    offsets.map(|(x, y)| (x, y, weight(x, y))).filter(|tap| tap.2.abs() > 0.04).collect()
}

fn placed(stamp: &Stamp, centre: (usize, usize), (width, height): (usize, usize)) -> Wavelet {
    let inside = |&(x, y, weight): &(isize, isize, f32)| {
        let (x, y) = (centre.0.checked_add_signed(x)?, centre.1.checked_add_signed(y)?);
        (x < width && y < height).then_some(((y * width + x) as u16, weight))
    };
    let mut wavelet: Wavelet = stamp.iter().filter_map(inside).collect();
    let length = wavelet.iter().map(|(_, weight)| weight * weight).sum::<f32>().sqrt();
    wavelet.iter_mut().for_each(|(_, weight)| *weight /= length);
    wavelet
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_bank_has_the_papers_counts_and_unit_lengths() {
        let bank = bank(20, 20);
        let sizes: Vec<usize> = bank.iter().map(Vec::len).collect();
        assert_eq!(sizes, [vec![111; 400], vec![80; 100]].concat());
        let length = |wavelet: &Wavelet| wavelet.iter().map(|tap| tap.1 * tap.1).sum::<f32>();
        assert!(bank.iter().flatten().all(|wavelet| (length(wavelet) - 1.0).abs() < 1e-4));
    }
}
