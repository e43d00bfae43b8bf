//! Drawing the patches that a step learns from: half positive, half negative, and more often those
//! that it lately got wrong, which is boosting's reweighting done by sampling.

use klboost::{
    Point,
    cascade::{Pose, View},
};
use rand::prelude::*;

use super::{canvas::Canvas, degrade::degrade, examples::Example, negatives::Pool, plan::Plan};
use crate::{
    boost::sigmoid,
    network::{SHARD, Target},
    random::{Draw, Random},
};

/// How likely a sample that is always right is to be drawn, against one that is always wrong.
const EASY_POSITIVE: f32 = 0.2;
const EASY_NEGATIVE: f32 = 0.08;

/// The weights of the regression's losses, against 1 for the classification's.
const POSE_WEIGHT: f32 = 0.1;
const STRETCH_WEIGHT: f32 = 0.06;
const LANDMARK_WEIGHT: f32 = 0.2;
const APPROXIMATE_LANDMARK_WEIGHT: f32 = 0.02;

/// [`SHARD`] patches and what they should give.
#[derive(Default)]
pub struct Lesson {
    pub patches: Vec<u8>,
    pub targets: Vec<Target>,
    /// Each patch's index among the examples or in the pool.
    origins: Vec<usize>,
}

pub struct Teacher<'a> {
    pub pool: Pool<'a>,
    plan: &'a Plan,
    step: usize,
    examples: &'a [Example],
    /// How wrong the step lately was about each example.
    errors: Vec<f32>,
    /// How far off the earlier steps' poses are. Empty for the first step.
    residuals: Vec<Pose>,
}

impl<'a> Teacher<'a> {
    pub fn new(
        plan: &'a Plan,
        step: usize,
        examples: &'a [Example],
        residuals: Vec<Pose>,
        pool: Pool<'a>,
    ) -> Self {
        Self { pool, plan, step, examples, errors: vec![0.5; examples.len()], residuals }
    }

    /// The pool must not be empty.
    pub fn lesson(&self, random: &mut Random) -> Lesson {
        let view = self.view();
        let (area, negatives) = (view.width * view.height, &self.pool.negatives);
        let mut lesson = Lesson { patches: vec![0; SHARD * area], ..Lesson::default() };
        for (index, patch) in lesson.patches.chunks_exact_mut(area).enumerate() {
            let (origin, mut cut, target) =
                if index % 2 == 0 { self.positive(random) } else { self.negative(random) };
            let clutter = &negatives[random.random_range(0..negatives.len())].cut.pixels;
            degrade(&mut cut, view.object_size, self.plan, clutter, random);
            view.correct(&cut.pixels, patch);
            lesson.targets.push(target);
            lesson.origins.push(origin);
        }
        lesson
    }

    /// Notes how the step did on a lesson.
    pub fn mark(&mut self, lesson: &Lesson, scores: &[f32]) {
        for ((target, &origin), &score) in lesson.targets.iter().zip(&lesson.origins).zip(scores) {
            let (remembered, error) = match target.positive {
                true => (&mut self.errors[origin], sigmoid(-score)),
                false => (&mut self.pool.negatives[origin].error, sigmoid(score)),
            };
            *remembered += 0.4 * (error - *remembered);
        }
    }

    fn view(&self) -> View {
        self.plan.steps[self.step].architecture.view
    }

    fn positive(&self, random: &mut Random) -> (usize, Canvas, Target) {
        let origin = draw(self.examples.len(), |index| self.errors[index], EASY_POSITIVE, random);
        let (example, view, shape) = (&self.examples[origin], self.view(), &self.plan.shape);
        let in_mirror = self.plan.mirror && random.chance(0.5);
        let roll = self.plan.roll(example, in_mirror, random);
        let mut placement = match self.residuals.choose(random) {
            Some(residual) => near(residual, random),
            None => self.between_windows(roll, random),
        };
        if !shape.has_angle() {
            // No step stands the object up, and the size drawn is that of its turned box.
            placement.angle = roll;
            placement.size *= placement.size / example.aim(&placement, shape).0.size;
        }
        let pixels = Pose { centre: Point::default(), size: view.object_size, angle: 0.0 };
        let cut = example.paint(&pixels.compose(&placement), in_mirror, view.cut_size());

        let (pose, stretch) = example.aim(&placement, shape);
        let pose = [pose.centre.x, pose.centre.y, pose.size.ln(), pose.angle];
        let mut outputs = pose.map(|value| (value, POSE_WEIGHT)).to_vec();
        outputs.push((stretch, STRETCH_WEIGHT));
        if self.step + 1 == self.plan.steps.len() {
            let weight = if example.approximate_landmarks {
                APPROXIMATE_LANDMARK_WEIGHT
            } else {
                LANDMARK_WEIGHT
            };
            let landmarks = example.landmarks(&placement, in_mirror, shape);
            outputs
                .extend(landmarks.iter().flat_map(|point| [(point.x, weight), (point.y, weight)]));
        }
        (origin, cut, Target { positive: true, outputs })
    }

    fn negative(&self, random: &mut Random) -> (usize, Canvas, Target) {
        let negatives = &self.pool.negatives;
        let origin = draw(negatives.len(), |index| negatives[index].error, EASY_NEGATIVE, random);
        let mut cut = negatives[origin].cut.clone();
        if self.plan.mirror && random.chance(0.5) {
            cut.mirror();
        }
        (origin, cut, Target::default())
    }

    /// Anywhere that the first step's lattice leaves open.
    fn between_windows(&self, angle: f32, random: &mut Random) -> Pose {
        let architecture = &self.plan.steps[0].architecture;
        let stride: usize = architecture.channels.iter().map(|field| field.stride).product();
        let reach = 0.5 * stride as f32 / architecture.view.object_size;
        let size = random.within(0.55 / f32::from(self.plan.sizes_per_octave)).exp2();
        Pose { centre: Point { x: random.within(reach), y: random.within(reach) }, size, angle }
    }
}

/// About as far off as an earlier step was, or less: a second look starts nearly aligned.
fn near(residual: &Pose, random: &mut Random) -> Pose {
    let share = random.between(0.3, 1.3);
    let mut vary = |error: f32| share * error + random.normal(0.02);
    let centre = Point { x: vary(residual.centre.x), y: vary(residual.centre.y) };
    Pose { centre, size: vary(residual.size.ln()).exp(), angle: vary(residual.angle) }
}

fn draw(count: usize, error: impl Fn(usize) -> f32, floor: f32, random: &mut Random) -> usize {
    loop {
        let index = random.random_range(0..count);
        // Levelling off at an error of a half keeps wrong labels from taking over.
        if random.chance(floor + 2.0 * error(index)) {
            return index;
        }
    }
}
