//! An endless supply of background: the fully labelled scenes, mirrored, turned, rescaled and
//! now and then inverted.

use std::{f32::consts::PI, ops::RangeInclusive};

use klboost::{
    Point, Rect,
    cascade::{Candidate, Pose, Pyramid, Scanner},
};
use rand::prelude::*;
use rayon::prelude::*;

use super::{Dataset, Scene, canvas::Canvas, library::Library, plan::Plan};
use crate::random::{Draw, Random, Seed};

/// A window that overlaps an object by more than this is not held against the detector.
const MAX_OVERLAP: f32 = 0.35;
/// The most pixels across a backdrop.
const MAX_SIDE: f32 = 1536.0;
/// A scene less than this many objects across is all border, so it goes into a collage.
const MIN_OBJECTS_ACROSS: f32 = 2.0;
const COLLAGE_SIDE: usize = 256;
/// Backdrops searched between two looks at what was found.
const CHUNK: usize = 32;
/// Objects in a megapixel of backdrop: about six in a frame 20 smallest objects across.
const USUAL_DENSITY: f32 = 20.0;

pub struct Backgrounds<'a> {
    dataset: &'a Dataset,
    library: &'a Library<'a>,
    plan: &'a Plan,
    scenes: Vec<usize>,
    seed: Seed,
}

/// One variation of a scene, at a scale at which the smallest object is as large as the last
/// step sees it.
#[derive(Clone)]
pub struct Backdrop<'a> {
    pub canvas: Canvas,
    /// For whatever is left to chance about this backdrop.
    pub seed: Seed,
    pub sizes: RangeInclusive<f32>,
    objects: Vec<Rect>,
    ignored: Vec<Rect>,
    plan: &'a Plan,
}

impl<'a> Backgrounds<'a> {
    /// Of the held-back scenes, or of the others.
    pub fn new(
        dataset: &'a Dataset,
        library: &'a Library,
        plan: &'a Plan,
        held_back: bool,
        seed: Seed,
    ) -> Self {
        let own =
            dataset.scenes.iter().enumerate().filter(|(_, scene)| scene.held_back == held_back);
        let complete = own.clone().filter(|(_, scene)| scene.complete);
        // Side by side in a collage, crops teach that half an object, or two halves, are none.
        let crops = own.filter(|(_, scene)| !scene.complete && scene.is_bare());
        let crops = crops.take(complete.clone().count());
        let mut scenes: Vec<usize> = complete.chain(crops).map(|(index, _)| index).collect();
        scenes.shuffle(&mut seed.stream());
        Self { dataset, library, plan, scenes, seed }
    }

    pub fn is_empty(&self) -> bool {
        self.scenes.is_empty()
    }

    /// The scenes' area at the scale of a backdrop, and the objects to expect in as much.
    pub fn extent_and_objects(&self) -> (f32, f32) {
        let scenes = || self.scenes.iter().map(|&index| &self.dataset.scenes[index]);
        let pixels: f32 = scenes().map(|scene| scene.size.0 as f32 * scene.size.1 as f32).sum();
        let megapixels = pixels * (self.plan.sharpest() / self.plan.min_size).powi(2) / 1e6;
        let objects = scenes().map(|scene| scene.objects.len()).sum::<usize>() as f32;
        // Sets of crops and of empty backgrounds do not tell how crowded real images are.
        let usual =
            if self.plan.bare || objects == 0.0 { USUAL_DENSITY * megapixels } else { objects };
        (megapixels, usual)
    }

    /// Runs `look` on the backdrops from number `first` on, in parallel, and hands what it saw to
    /// `take` in order, with the megapixels so far, until `take` has had enough. Returns the next
    /// number.
    pub fn search<Seen: Send + Default>(
        &self,
        first: usize,
        look: impl Fn(&Backdrop) -> Seen + Sync,
        mut take: impl FnMut(Seen, f32) -> bool,
    ) -> usize {
        let (mut next, mut searched, mut wants_more) = (first, 0.0, true);
        while wants_more {
            let visit = |number| {
                self.backdrop(number).map(|backdrop| (look(&backdrop), backdrop.megapixels()))
            };
            let chunk: Vec<_> = (next..next + CHUNK).into_par_iter().map(visit).collect();
            next += CHUNK;
            // An unreadable image counts for something, so that a search always ends.
            for (seen, megapixels) in
                chunk.into_iter().map(|visit| visit.unwrap_or((Seen::default(), 0.1)))
            {
                searched += megapixels;
                wants_more = take(seen, searched);
            }
        }
        next
    }

    /// The backdrop of that number. Numbers go through all scenes before any comes again.
    fn backdrop(&self, number: usize) -> Option<Backdrop<'a>> {
        let index = self.scenes[number.checked_rem(self.scenes.len())?];
        let random = &mut self.seed.child(number).stream();
        let first = self.variation(index, random)?;
        let roomy = first.canvas.width.min(first.canvas.height()) as f32
            >= MIN_OBJECTS_ACROSS * self.plan.sharpest();
        Some(if roomy { first } else { self.collage(first, random) })
    }

    /// Rows of random scenes. Each row starts under the lowest piece of the one before, which it
    /// partly covers, so that nothing is left blank.
    fn collage(&self, first: Backdrop<'a>, random: &mut Random) -> Backdrop<'a> {
        let canvas = Canvas { pixels: vec![0; COLLAGE_SIDE * COLLAGE_SIDE], width: COLLAGE_SIDE };
        let mut collage =
            Backdrop { canvas, objects: Vec::new(), ignored: Vec::new(), ..first.clone() };
        let (mut piece, mut left, mut top, mut lowest) = (first, 0, 0, COLLAGE_SIDE);
        while top < COLLAGE_SIDE {
            collage.canvas.paste(&piece.canvas, left, top);
            let shift =
                |rect: &Rect| Rect { x: rect.x + left as f32, y: rect.y + top as f32, ..*rect };
            collage.objects.extend(piece.objects.iter().map(shift));
            collage.ignored.extend(piece.ignored.iter().map(shift));
            (left, lowest) = (left + piece.canvas.width, lowest.min(piece.canvas.height()));
            if left >= COLLAGE_SIDE {
                (left, top, lowest) = (0, top + lowest, COLLAGE_SIDE);
            }
            let next = self.scenes[random.random_range(0..self.scenes.len())];
            piece = self.variation(next, random).unwrap_or(piece);
        }
        collage
    }

    fn variation(&self, index: usize, random: &mut Random) -> Option<Backdrop<'a>> {
        let image = self.library.keep(index)?;
        let (width, height) = (image.width() as f32, image.height() as f32);
        let pixel =
            self.plan.min_size / self.plan.sharpest() * random.factor(self.plan.closest_zoom, 1.4);
        let quarter_turns = if random.chance(0.6) { 0.0 } else { random.between(0.0, 4.0).floor() };
        let angle = quarter_turns * PI / 2.0 + random.normal(0.2);
        let (across, down) =
            if quarter_turns % 2.0 == 0.0 { (width, height) } else { (height, width) };
        let side = |length: f32| (length / pixel).clamp(16.0, MAX_SIDE) as usize;
        let mut middle =
            |length: f32| length / 2.0 + random.within((length - MAX_SIDE * pixel).max(0.0) / 2.0);
        let frame =
            Pose { centre: Point { x: middle(width), y: middle(height) }, size: pixel, angle };

        let mut canvas = Canvas::cut(&image, &frame, (side(across), side(down)));
        let in_mirror = random.chance(0.5);
        if in_mirror {
            canvas.mirror();
        }
        // A negative of a picture has new textures, such as light letters on a dark ground.
        if random.chance(0.12) {
            canvas.pixels.iter_mut().for_each(|pixel| *pixel = !*pixel);
        }
        let middle = canvas.centre();
        let place = |rect: &Rect| {
            let mut pose = frame.relative(&Pose { centre: rect.centre(), size: 1.0, angle: 0.0 });
            pose.centre.x = middle.x + if in_mirror { -pose.centre.x } else { pose.centre.x };
            pose.centre.y += middle.y;
            pose.bounds(rect.width, rect.height)
        };
        let Scene { objects, ignored, .. } = &self.dataset.scenes[index];
        Some(Backdrop {
            objects: objects.iter().map(|object| place(&object.bounds)).collect(),
            ignored: ignored.iter().map(place).collect(),
            sizes: 0.9 * self.plan.sharpest()..=f32::INFINITY,
            seed: Seed(random.random()),
            canvas,
            plan: self.plan,
        })
    }
}

impl Backdrop<'_> {
    /// Whether a window surely shows no object.
    pub fn is_background(&self, window: &Pose) -> bool {
        let window = window.bounds(1.0, self.plan.shape.aspect);
        let in_ignored = |region: &Rect| region.intersection(&window) > 0.5 * window.area();
        let on_object = |object: &Rect| object.iou(&window) > MAX_OVERLAP;
        !self.ignored.iter().any(in_ignored)
            && !self.objects.iter().chain(&self.ignored).any(on_object)
    }

    /// The scanner's false alarms.
    pub fn false_alarms(&self, scanner: &Scanner, pyramid: &Pyramid) -> Vec<Candidate> {
        let mut found = scanner.candidates(pyramid, &self.sizes);
        found.retain(|candidate| {
            self.is_background(&candidate.window) && self.is_background(&candidate.pose)
        });
        found
    }

    pub fn megapixels(&self) -> f32 {
        self.canvas.pixels.len() as f32 / 1e6
    }
}
