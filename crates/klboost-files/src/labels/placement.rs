//! Brings boxes into the pixels of the upright image. They may have been drawn on a larger or
//! smaller copy, or by a tool that took no notice of the EXIF turn.

use std::collections::BTreeMap;
use std::path::PathBuf;

use klboost::Point;

use super::LabelledImage;
use super::values::between;
use crate::FileError;
use crate::images::{Layout, read_layout};

/// How far a stated side may be off, in pixels, for rounding.
const SLACK: f32 = 1.5;

type Size = (f32, f32);

/// What a file's coordinates are measured in.
#[derive(Clone, Copy)]
pub(super) enum Units {
    /// Pixels of the upright image.
    Upright,
    /// Pixels of an image that is said to have this width and height.
    Stated(Size),
    /// Pixels as the file stores them, before any EXIF turn, unless the stated size says otherwise.
    Stored(Option<Size>),
    /// Fractions of the upright image's width and height.
    Fractions,
}

impl Units {
    /// Tools write a size of 0 when they do not know it.
    pub fn stated(width: f32, height: f32) -> Self {
        if width > 0.0 && height > 0.0 { Self::Stated((width, height)) } else { Self::Upright }
    }
}

/// What was done or assumed, which the user should hear of.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Correction {
    Scaled,
    Turned,
    NotTurned,
}

/// For each correction, the first image that needed it and the number of such images.
#[derive(Default)]
pub(super) struct Corrections(BTreeMap<Correction, (PathBuf, usize)>);

impl Corrections {
    /// Moves the objects of `image` from `units` to upright pixels.
    pub fn place(&mut self, image: &mut LabelledImage, units: Units) -> Result<(), FileError> {
        if image.objects.is_empty() || matches!(units, Units::Upright) {
            return Ok(());
        }
        // An unreadable image is named by whoever opens it.
        let Some(layout) = read_layout(&image.path) else { return Ok(()) };
        let (upright, stored) = (in_floats(layout.upright_size), in_floats(layout.stored_size()));
        let (stated, preferred) = match units {
            Units::Upright | Units::Fractions => {
                transform(image, |Point { x, y }| Point { x: x * upright.0, y: y * upright.1 });
                return Ok(());
            }
            Units::Stated(size) => (size, [(upright, false), (stored, true)]),
            Units::Stored(size) => (size.unwrap_or(stored), [(stored, true), (upright, false)]),
        };
        let Some((frame, is_stored)) = preferred.into_iter().find(|f| same_shape(f.0, stated))
        else {
            let message = format!(
                "the labels are for an image of {}x{}, but this one is {}x{}; \
                 it may have been cropped, stretched or turned since",
                stated.0, stated.1, upright.0, upright.1
            );
            return Err(FileError::new(&image.path, message));
        };
        if (frame.0 - stated.0).abs().max((frame.1 - stated.1).abs()) > SLACK {
            self.note(Correction::Scaled, image);
            let (across, down) = (frame.0 / stated.0, frame.1 / stated.1);
            transform(image, |Point { x, y }| Point { x: x * across, y: y * down });
        }
        if is_stored && layout.is_turned() {
            self.turn(image, &layout);
        }
        Ok(())
    }

    /// Some tools state the stored size, and yet draw on the upright image. The boxes may show it.
    fn turn(&mut self, image: &mut LabelledImage, layout: &Layout) {
        let fits = |(width, height): Size| {
            let mut boxes = image.objects.iter().map(|object| object.bounds);
            boxes.all(|b| b.x + b.width <= width + SLACK && b.y + b.height <= height + SLACK)
        };
        if fits(in_floats(layout.upright_size)) && !fits(in_floats(layout.stored_size())) {
            self.note(Correction::NotTurned, image);
        } else {
            self.note(Correction::Turned, image);
            transform(image, |point| layout.turn(point));
        }
    }

    fn note(&mut self, correction: Correction, image: &LabelledImage) {
        self.0.entry(correction).or_insert_with(|| (image.path.clone(), 0)).1 += 1;
    }

    pub fn messages(self) -> Vec<String> {
        let message = |(correction, (first, count)): (_, (PathBuf, _))| {
            let what = match correction {
                Correction::Scaled => "were drawn on a copy of another size, and have been scaled",
                Correction::Turned => "were drawn before the EXIF turn, and have been turned",
                Correction::NotTurned => {
                    "fit only after the EXIF turn, against the stated size, and are used as they are"
                }
            };
            let others = if count > 1 { format!(" and {} more", count - 1) } else { String::new() };
            format!("the boxes of {}{others} {what}", first.display())
        };
        self.0.into_iter().map(message).collect()
    }
}

fn in_floats((width, height): (u32, u32)) -> Size {
    (width as f32, height as f32)
}

/// Whether one is a scaled copy of the other, up to rounding in the smaller.
fn same_shape(a: Size, b: Size) -> bool {
    (a.0 * b.1 - a.1 * b.0).abs() <= SLACK * a.0.max(a.1).max(b.0).max(b.1)
}

fn transform(image: &mut LabelledImage, moved: impl Fn(Point) -> Point) {
    // Only absurd numbers overflow, or shrink a box to nothing.
    image.objects.retain_mut(|object| {
        let klboost::Rect { x, y, width, height } = object.bounds;
        let (near, far) = (moved(Point { x, y }), moved(Point { x: x + width, y: y + height }));
        object.landmarks.iter_mut().flatten().for_each(|point| *point = moved(*point));
        object.landmarks.take_if(|points| points.iter().any(|p| !(p.x + p.y).is_finite()));
        between(near.x, near.y, far.x, far.y).map(|bounds| object.bounds = bounds).is_some()
    });
}
