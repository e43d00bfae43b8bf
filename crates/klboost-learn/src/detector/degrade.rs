//! Making patches look like the hard cases: cut by the border, half hidden, out of focus, drawn,
//! dark, lit from behind, noisy. Negatives get the same, or the damage would become the cue.

use std::sync::LazyLock;

use rand::RngExt;

use super::{canvas::Canvas, plan::Plan};
use crate::random::{Draw, Random, Seed};

/// A canvas in floating point, with an object of a known size in its middle.
struct Degrader<'a> {
    pixels: Vec<f32>,
    width: usize,
    height: usize,
    /// Half the object's width and height, in pixels.
    reach: (f32, f32),
    harshness: f32,
    random: &'a mut Random,
}

/// Objects of every kind get hidden, however even their pictures' quality.
const OCCLUSION_CHANCE: f32 = 0.2;

type Damage = fn(&mut Degrader);

/// Damages a canvas with an object of this size in its middle. `clutter` is any picture of the
/// canvas's size, to hide the object behind.
pub fn degrade(canvas: &mut Canvas, size: f32, plan: &Plan, clutter: &[u8], random: &mut Random) {
    let harshness = plan.harshness;
    let mut degrader = Degrader {
        pixels: canvas.pixels.iter().map(|&pixel| pixel.into()).collect(),
        width: canvas.width,
        height: canvas.height(),
        reach: (size / 2.0, size * plan.shape.aspect / 2.0),
        harshness,
        random,
    };
    if plan.bare && degrader.random.chance(0.7) {
        degrader.surround(clutter);
    }
    if degrader.random.chance(OCCLUSION_CHANCE) {
        degrader.occlude(clutter);
    }
    let kinds: [(f32, Damage); 8] = [
        (0.04, |it| it.sketch()),
        (0.30, |it| it.defocus()),
        (0.10, |it| it.sharpen()),
        (0.08, |it| it.backlight()),
        (0.25, |it| it.light_unevenly()),
        (0.60, |it| it.change_tones()),
        (0.35, |it| it.add_noise()),
        (0.25, |it| it.cut_by_border()),
    ];
    for (chance, damage) in kinds {
        if degrader.random.chance(chance * harshness) {
            damage(&mut degrader);
        }
    }
    for (pixel, value) in canvas.pixels.iter_mut().zip(degrader.pixels) {
        // Adding 2^23 leaves the rounded value in the low bits; a saturating cast does not vectorise.
        *pixel = (value.clamp(0.0, 255.0) + 8_388_608.0).to_bits() as u8;
    }
}

impl Degrader<'_> {
    /// Calls `change` with each pixel's index and its position, at which the object's box is -1 to 1.
    fn each_pixel(&mut self, change: impl Fn(&mut f32, usize, f32, f32)) {
        let axis = |length: usize, reach: f32| {
            (0..length).map(move |at| (at as f32 + 0.5 - length as f32 / 2.0) / reach)
        };
        let columns: Vec<f32> = axis(self.width, self.reach.0).collect();
        let rows = self.pixels.chunks_exact_mut(self.width).zip(axis(self.height, self.reach.1));
        for (row, (pixels, y)) in rows.enumerate() {
            for (column, (pixel, &x)) in pixels.iter_mut().zip(&columns).enumerate() {
                change(pixel, row * self.width + column, x, y);
            }
        }
    }

    /// A length in pixels, from one in object sizes.
    fn length(&self, share: f32) -> f32 {
        2.0 * share * (self.reach.0 * self.reach.1).sqrt()
    }

    /// Gives a bare crop surroundings. The seam wanders, or it would mark the object's box.
    fn surround(&mut self, clutter: &[u8]) {
        let [left, right, top, bottom] = [(); 4].map(|()| self.random.between(0.9, 1.6));
        self.each_pixel(|pixel, at, x, y| {
            let beyond = (x - right).max(-x - left).max(y - bottom).max(-y - top);
            *pixel += (beyond * 6.0).clamp(0.0, 1.0) * (f32::from(clutter[at]) - *pixel);
        });
    }

    /// Hides up to half of the object behind something round, such as a head, or long, such as a pole.
    fn occlude(&mut self, clutter: &[u8]) {
        let (down, across) = self.random.between(0.0, std::f32::consts::TAU).sin_cos();
        let (near, depth, breadth) = match self.random.chance(0.3) {
            true => (
                self.random.between(-0.2, 0.6),
                self.random.between(0.07, 0.28),
                self.random.factor(1.0, 8.0),
            ),
            false => {
                let radius = self.random.factor(0.35, 2.0);
                (self.random.between(-0.1, 0.6), radius, radius)
            }
        };
        let (tone, texture) =
            (self.random.between(10.0, 240.0), self.random.between(0.0, 1.3).min(1.0));
        self.each_pixel(|pixel, at, x, y| {
            let (outwards, sideways) =
                (across * x + down * y - near - depth, across * y - down * x);
            let distance = (outwards.powi(2) + (sideways * (depth / breadth)).powi(2)).sqrt();
            let cover = ((depth - distance) * 12.0 + 0.5).clamp(0.0, 1.0);
            *pixel += cover * (tone + texture * (f32::from(clutter[at]) - tone) - *pixel);
        });
    }

    /// Keeps only what is darker than its surroundings, as ink on paper.
    fn sketch(&mut self) {
        let spread = self.random.between(0.03, 0.07);
        let around = self.blurred(self.length(spread).max(0.7));
        let (faintest, ink) = (self.random.between(0.01, 0.06), self.random.factor(900.0, 4000.0));
        for (pixel, around) in self.pixels.iter_mut().zip(around) {
            let darkness = (around - *pixel) / (around + 20.0);
            *pixel = 240.0 - (ink * (darkness - faintest)).clamp(0.0, 220.0);
        }
    }

    fn defocus(&mut self) {
        let spread = self.random.factor(0.018, 0.03 + 0.09 * self.harshness);
        self.pixels = self.blurred(self.length(spread));
    }

    fn sharpen(&mut self) {
        let (around, amount) = (self.blurred(0.9), self.random.between(0.3, 1.5));
        self.pixels
            .iter_mut()
            .zip(around)
            .for_each(|(pixel, around)| *pixel += amount * (*pixel - around));
    }

    fn backlight(&mut self) {
        let (shade, glare) = (self.random.between(0.2, 0.6), self.random.between(0.0, 0.8));
        let radius = self.random.between(1.1, 1.5);
        self.each_pixel(|pixel, _, x, y| {
            // Below the object there is usually more of it, or whatever carries it.
            let outside =
                (((x * x + y.min(0.0).powi(2)).sqrt() - radius) * 5.0).clamp(-1.0, 0.0) + 1.0;
            let (dark, bright) = (*pixel * shade, *pixel + glare * (255.0 - *pixel));
            *pixel = dark + outside * (bright - dark);
        });
    }

    fn light_unevenly(&mut self) {
        let (across, down, offset) =
            (self.random.normal(1.0), self.random.normal(0.6), self.random.within(0.6));
        let depth = self.random.between(0.1, 0.4);
        self.each_pixel(|pixel, _, x, y| {
            *pixel *= 1.0 - depth + depth * (across * x + down * y + offset).clamp(-1.0, 1.0);
        });
    }

    fn change_tones(&mut self) {
        let (bend, exposure) = (self.random.within(0.9), self.random.between(0.85, 1.4));
        let contrast = if self.random.chance(0.4) { self.random.factor(0.2, 1.0) } else { 1.0 };
        let haze = (1.0 - contrast) * self.random.between(0.0, 120.0);
        for pixel in &mut self.pixels {
            let tone = (*pixel / 255.0 * exposure).clamp(0.0, 1.0);
            *pixel = haze + 255.0 * contrast * (tone + bend * tone * (1.0 - tone));
        }
    }

    fn add_noise(&mut self) {
        static NOISE: LazyLock<Vec<f32>> = LazyLock::new(|| {
            let mut random = Seed(0).stream();
            (0..1 << 16).map(|_| random.normal(1.0)).collect()
        });
        let deviation = self.random.factor(0.8, 9.0);
        for pixels in self.pixels.chunks_mut(NOISE.len() / 2) {
            let noise = &NOISE[self.random.random_range(0..NOISE.len() / 2)..];
            pixels.iter_mut().zip(noise).for_each(|(pixel, noise)| *pixel += deviation * noise);
        }
    }

    /// Repeats a row or a column outwards, as the scanner does beyond an image's edge.
    fn cut_by_border(&mut self) {
        let (side, distance) = (self.random.random_range(0..4), self.random.between(0.25, 1.6));
        let (width, height) = (self.width, self.height);
        let lost = |length: usize, reach: f32| (length as f32 / 2.0 - distance * reach) as usize;
        let (columns, rows) = (lost(width, self.reach.0), lost(height, self.reach.1));
        for (y, start) in (0..width * height).step_by(width).enumerate() {
            let row = &mut self.pixels[start..start + width];
            let (left, right) = (row[columns], row[width - 1 - columns]);
            match side {
                0 => row[..columns].fill(left),
                1 => row[width - columns..].fill(right),
                _ => {
                    let source = if side == 2 { y.max(rows) } else { y.min(height - 1 - rows) };
                    self.pixels.copy_within(source * width..(source + 1) * width, start);
                }
            }
        }
    }

    /// A Gaussian blur, with the edge repeated.
    fn blurred(&self, deviation: f32) -> Vec<f32> {
        let (width, radius) = (self.width, (2.2 * deviation).ceil() as usize);
        let bell = |tap: usize| (-0.5 * ((tap as f32 - radius as f32) / deviation).powi(2)).exp();
        let total: f32 = (0..=2 * radius).map(bell).sum();
        let weights: Vec<f32> = (0..=2 * radius).map(|tap| bell(tap) / total).collect();
        let add = |sums: &mut [f32], values: &[f32], weight: f32| {
            sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += weight * value);
        };
        let (mut blurred, mut padded) =
            (vec![0.0; self.pixels.len()], vec![0.0; width + 2 * radius]);
        for (y, row) in blurred.chunks_exact_mut(width).enumerate() {
            padded.fill(0.0);
            for (tap, &weight) in weights.iter().enumerate() {
                let source = (y + tap).saturating_sub(radius).min(self.height - 1);
                add(&mut padded[radius..], &self.pixels[source * width..][..width], weight);
            }
            let (left, right) = (padded[radius], padded[radius + width - 1]);
            padded[..radius].fill(left);
            padded[radius + width..].fill(right);
            weights.iter().enumerate().for_each(|(tap, &weight)| add(row, &padded[tap..], weight));
        }
        blurred
    }
}
