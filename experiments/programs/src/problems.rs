//! Labelled points in the plane.

use std::f32::consts::{PI, TAU};

use klboost_learn::boost::{Classifier, Linear, Projection};
use rand::prelude::*;
use rand_xoshiro::Xoshiro256PlusPlus;

/// Points of two classes, in turn.
pub struct Points {
    /// Each one's x and y.
    pub places: Vec<[f32; 2]>,
    /// Each one's class.
    pub positive: Vec<bool>,
}

impl Points {
    /// Figure 2: positives in a triangle, and negatives in a strip beyond each of its sides.
    pub fn triangle(count: usize, seed: u64) -> Self {
        let normals = [0.0, 1.0, 2.0].map(|side| (PI / 6.0 + side * TAU / 3.0).sin_cos());
        Self::draw(count, seed, |positive, random| {
            if !positive {
                let (sin, cos) = normals[random.random_range(0..3)];
                let (out, along) = (random.random_range(1.3..2.5), random.random_range(-1.2..1.2));
                return [out * cos - along * sin, out * sin + along * cos];
            }
            let square =
                std::iter::repeat_with(|| [(); 2].map(|()| random.random_range(-2.0..2.0)));
            let is_inside =
                |&[x, y]: &[f32; 2]| normals.iter().all(|(sin, cos)| x * cos + y * sin < 1.0);
            { square }.find(is_inside).expect("the points never end")
        })
    }

    /// Figure 3: two interleaved spirals of two turns, each a third as thick as they are apart.
    pub fn spirals(count: usize, seed: u64) -> Self {
        Self::draw(count, seed, |positive, random| {
            let turns: f32 = random.random_range(0.25..2.25);
            let radius = turns + random.random_range(-0.08..0.08);
            let (sin, cos) = (turns * TAU + if positive { 0.0 } else { PI }).sin_cos();
            [radius * cos, radius * sin]
        })
    }

    fn draw(
        count: usize,
        seed: u64,
        place: impl Fn(bool, &mut Xoshiro256PlusPlus) -> [f32; 2],
    ) -> Self {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let positive: Vec<bool> = (0..count).map(|index| index % 2 == 0).collect();
        Self { places: positive.iter().map(|&class| place(class, &mut random)).collect(), positive }
    }

    /// Each point's value along a projection.
    pub fn along(&self, projection: &Linear) -> Vec<f32> {
        self.places.iter().map(|place| projection.project(place)).collect()
    }

    /// The number of points that a classifier gets wrong.
    pub fn errors(&self, classifier: &Classifier) -> usize {
        let labelled = self.places.iter().zip(&self.positive);
        labelled.filter(|&(place, &class)| (classifier.score(place) > 0.0) != class).count()
    }
}
