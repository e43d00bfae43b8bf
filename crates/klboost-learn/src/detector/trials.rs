//! Small test photos, each of one example, turned and damaged at random. Running the real scanner
//! on them shows how many objects a cascade keeps, and how far off its poses are.

use std::f32::consts::{PI, TAU};

use klboost::{
    Point,
    cascade::{Candidate, Pose, Scanner},
};
use rand::RngExt;
use rayon::prelude::*;

use super::{degrade::degrade, examples::Example, plan::Plan};
use crate::random::{Draw, Seed};

/// A candidate that overlaps the object by more than this has found it.
const FOUND: f32 = 0.4;

/// What a cascade made of one object.
pub struct Trial {
    /// The best score on the object, if it was found at all.
    pub score: Option<f32>,
    /// The object's true pose in the frame of each candidate that found it.
    pub residuals: Vec<Pose>,
}

pub fn run_trials(
    scanner: &Scanner,
    examples: &[Example],
    plan: &Plan,
    count: usize,
    seed: Seed,
) -> Vec<Trial> {
    let trial = |number: usize| {
        let random = &mut seed.child(number).stream();
        let example = &examples[random.random_range(0..examples.len())];
        let (size, aspect) = (plan.sharpest() * random.factor(1.0, 2.0), plan.shape.aspect);
        let in_mirror = plan.mirror && random.chance(0.5);
        let centre = Point { x: random.within(0.2 * size), y: random.within(0.2 * size) };
        let mut placement = Pose { centre, size, angle: plan.roll(example, in_mirror, random) };
        let side = (2.2 * size * plan.shape.length()) as usize;
        let mut photo = example.paint(&placement, in_mirror, (side, side));
        let clutter: Vec<u8> = photo.pixels.iter().rev().copied().collect();
        // Lessons exaggerate. Where they have to be mild, real photos are mostly undamaged.
        if random.chance(plan.harshness) {
            degrade(&mut photo, size, plan, &clutter, random);
        }

        placement.centre = Point { x: centre.x + photo.centre().x, y: centre.y + photo.centre().y };
        let (bounds, aim) =
            (example.bounds(&placement, &plan.shape), example.aim(&placement, &plan.shape).0);
        let residual = |candidate: &Candidate| {
            let residual = candidate.pose.relative(&aim);
            Pose { angle: (residual.angle + PI).rem_euclid(TAU) - PI, ..residual }
        };
        let mut found = scanner.candidates(&photo.pyramid(), &(aim.size / 1.5..=aim.size * 1.5));
        found.retain(|candidate| candidate.bounds(aspect).iou(&bounds) > FOUND);
        Trial {
            score: found.first().map(|best| best.score),
            residuals: found.iter().take(2).map(residual).collect(),
        }
    };
    (0..count).into_par_iter().map(trial).collect()
}
