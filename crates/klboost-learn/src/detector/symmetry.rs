//! Whether mirror images make good examples: they do for faces and cars, and not for text.
//!
//! Each example looks for its nearest neighbour among the others and their mirror images. If the
//! class is its own mirror image, half of the neighbours are mirrored ones; if not, hardly any.

use klboost::{Point, cascade::Pose};
use rayon::prelude::*;

use super::{examples::Example, plan::Plan};

const MOST_EXAMPLES: usize = 400;
/// Examples that face mostly one way, or come in near copies, give well under a half.
const LEAST_SHARE: f32 = 0.15;
const AREA: f32 = 400.0;

pub fn mirroring_helps(examples: &[Example], plan: &Plan) -> bool {
    let size = (AREA / plan.shape.aspect).sqrt();
    let upright = Pose { centre: Point::default(), size, angle: 0.0 };
    let extent = (size.ceil() as usize, (size * plan.shape.aspect).ceil() as usize);
    let both_ways = |example: &Example| {
        [false, true]
            .map(|in_mirror| standardised(&example.paint(&upright, in_mirror, extent).pixels))
    };
    let chosen = examples.iter().step_by(examples.len().div_ceil(MOST_EXAMPLES));
    let pictures: Vec<[Vec<f32>; 2]> = chosen.map(both_ways).collect();
    let nearest_is_mirrored = |&own: &usize| {
        let best = |side: usize| {
            let others = (0..pictures.len()).filter(|&other| other != own);
            let likeness = |other: usize| {
                pictures[own][0].iter().zip(&pictures[other][side]).map(|(a, b)| a * b).sum()
            };
            others.map(likeness).fold(f32::MIN, f32::max)
        };
        best(1) >= best(0)
    };
    let mirrored = (0..pictures.len()).into_par_iter().filter(nearest_is_mirrored).count();
    plan.shape.mirrored.is_some() && mirrored as f32 >= LEAST_SHARE * pictures.len() as f32
}

/// Zero mean and unit length, so that a dot product is a correlation.
fn standardised(pixels: &[u8]) -> Vec<f32> {
    let mean = pixels.iter().map(|&pixel| f32::from(pixel)).sum::<f32>() / pixels.len() as f32;
    let centred = || pixels.iter().map(|&pixel| f32::from(pixel) - mean);
    let length = centred().map(|value| value * value).sum::<f32>().sqrt().max(1.0);
    centred().map(|value| value / length).collect()
}
