//! Bootstrapping: the pool of background windows that the cascade so far mistakes for objects.

use std::collections::VecDeque;

use klboost::{
    Point,
    cascade::{Pose, Scanner, View},
};
use rand::seq::SliceRandom;

use super::{
    backgrounds::{Backdrop, Backgrounds},
    canvas::Canvas,
};
use crate::{
    boost::sigmoid,
    random::{Draw, Random, Seed},
};

/// The bytes of pixels that a pool holds before its oldest go.
const CAPACITY: usize = 1 << 30;
/// The most windows taken from a megapixel, so that no one texture fills the pool.
const MOST_PER_MEGAPIXEL: f32 = 800.0;

pub struct Negative {
    pub cut: Canvas,
    /// How wrong the step lately was about it, from 0 to 1.
    pub error: f32,
}

/// Where a round's negatives come from.
#[derive(Clone, Copy)]
pub enum Source<'a> {
    /// Any window: for the first step, before it has learnt anything.
    Anywhere,
    /// All that the earlier steps let through.
    Survivors(&'a Scanner),
    /// What the scanner, which ends with the step in training, scores high.
    Mistakes(&'a Scanner),
}

pub struct Pool<'a> {
    pub negatives: VecDeque<Negative>,
    backgrounds: &'a Backgrounds<'a>,
    view: View,
    next_backdrop: usize,
}

impl<'a> Pool<'a> {
    pub fn new(backgrounds: &'a Backgrounds<'a>, view: View, seed: Seed) -> Self {
        let next_backdrop = (seed.0 >> 40) as usize;
        Self { negatives: VecDeque::new(), backgrounds, view, next_backdrop }
    }

    /// Adds negatives until there are `quota` new ones, `megapixels` have been searched, or
    /// `go_on` says no.
    pub fn mine(
        &mut self,
        source: Source,
        quota: usize,
        megapixels: f32,
        go_on: impl Fn() -> bool,
    ) {
        let (view, wanted) = (self.view, self.negatives.len() + quota);
        let look = |backdrop: &Backdrop| harvest(backdrop, source, &view);
        self.next_backdrop =
            self.backgrounds.search(self.next_backdrop, look, |harvest, searched| {
                self.negatives.extend(harvest);
                self.negatives.len() < wanted && searched < megapixels && go_on()
            });
        let (width, height) = self.view.cut_size();
        self.negatives.drain(..self.negatives.len().saturating_sub(CAPACITY / (width * height)));
    }
}

fn harvest(backdrop: &Backdrop, source: Source, view: &View) -> Vec<Negative> {
    let (pyramid, random) = (backdrop.canvas.pyramid(), &mut backdrop.seed.stream());
    let most = (MOST_PER_MEGAPIXEL * backdrop.megapixels().max(0.1)) as usize;
    let false_alarms = |scanner| backdrop.false_alarms(scanner, &pyramid).into_iter();
    let mut windows: Vec<(Pose, f32)> = match source {
        Source::Anywhere => {
            let windows = (0..most / 2).map(|_| any_window(backdrop, random));
            windows
                .filter(|window| backdrop.is_background(window))
                .map(|window| (window, 0.5))
                .collect()
        }
        Source::Survivors(scanner) => {
            false_alarms(scanner).map(|found| (found.pose, 0.5)).collect()
        }
        Source::Mistakes(scanner) => false_alarms(scanner)
            .map(|found| (found.window, sigmoid(found.score)))
            .filter(|&(_, error)| random.chance(0.05 + 8.0 * error))
            .collect(),
    };
    windows.shuffle(random);
    let cut = |&(window, error): &(Pose, f32)| {
        let mut cut = Canvas { pixels: Vec::new(), width: view.cut_size().0 };
        view.cut(&pyramid, &window, &mut cut.pixels);
        Negative { cut, error }
    };
    windows.iter().take(most).map(cut).collect()
}

fn any_window(backdrop: &Backdrop, random: &mut Random) -> Pose {
    let middle = backdrop.canvas.centre();
    let centre =
        Point { x: middle.x + random.within(middle.x), y: middle.y + random.within(middle.y) };
    // A scan has fewer windows the larger they are.
    let size = backdrop.sizes.start() / random.between(0.01, 1.0).sqrt();
    Pose { centre, size, angle: 0.0 }
}
