//! The worst misses and the strongest false alarms, and their pictures.

use std::cmp::Ordering;

use image::imageops::{self, FilterType};
use image::{Rgb, RgbImage};
use klboost::Rect;
use klboost_files::{LabelledImage, read_colour};

use super::Outcome;
use crate::JobError;
use crate::detect::paint::{crop, frame};
use crate::report::{Thumbnail, Tile};
use crate::workers::in_order;

/// The most of each kind in a report.
pub(super) const SHOWN: usize = 24;
const TILE_SIDE: u32 = 176;
/// A tile spans this many times its box's longer side.
const CONTEXT: f32 = 1.8;
const LABEL_COLOUR: Rgb<u8> = Rgb([0, 230, 64]);
const DETECTION_COLOUR: Rgb<u8> = Rgb([255, 48, 48]);

struct Mistake<'a> {
    image: &'a LabelledImage,
    outcome: Outcome,
    /// The strongest box of the other kind that overlaps it: one that fits badly makes both a miss
    /// and a false alarm.
    neighbour: Option<Outcome>,
}

/// Misses and false alarms, each the worst first.
#[derive(Default)]
pub(super) struct Mistakes<'a>([Vec<Mistake<'a>>; 2]);

impl<'a> Mistakes<'a> {
    /// Keeps `outcome`, one of `all` in its image, if it is among the worst so far.
    pub fn add(&mut self, image: &'a LabelledImage, outcome: &Outcome, all: &[Outcome]) {
        let kept = &mut self.0[usize::from(!outcome.is_object)];
        let place = kept.partition_point(|earlier| worst_first(&earlier.outcome, outcome).is_le());
        if place < SHOWN {
            let neighbour = all.iter().copied().find(|other| {
                other.is_object != outcome.is_object && other.bounds.iou(&outcome.bounds) > 0.1
            });
            // Beside a weak match, another detection would be taken for that match.
            let neighbour = neighbour.filter(|_| !outcome.is_object || outcome.score.is_none());
            kept.insert(place, Mistake { image, outcome: *outcome, neighbour });
            kept.truncate(SHOWN);
        }
    }

    pub fn tiles(&self, threshold: f64, threads: usize) -> Result<[Vec<Tile>; 2], JobError> {
        let mut tiles = [Vec::new(), Vec::new()];
        for (mistakes, tiles) in self.0.iter().zip(&mut tiles) {
            let keep = |tile| {
                tiles.push(tile);
                Ok(())
            };
            in_order(mistakes.iter(), threads, |mistake| mistake.tile(threshold), keep)?;
        }
        Ok(tiles)
    }
}

fn worst_first(a: &Outcome, b: &Outcome) -> Ordering {
    let by_score = a.score.partial_cmp(&b.score).unwrap_or(Ordering::Equal);
    let by_score = if a.is_object { by_score } else { by_score.reverse() };
    by_score.then(b.bounds.area().total_cmp(&a.bounds.area()))
}

impl Mistake<'_> {
    fn tile(&self, threshold: f64) -> Tile {
        let Outcome { bounds: Rect { x, y, width, height }, score, .. } = self.outcome;
        let verdict = match score {
            None => "no match at any score".to_owned(),
            Some(score) if score < threshold => format!("{score:.3}, under the threshold"),
            Some(score) => format!("{score:.3}"),
        };
        let path = &self.image.path;
        let name = path.iter().skip(path.iter().count().saturating_sub(2));
        let name = name.collect::<std::path::PathBuf>().display().to_string();
        // The search has read the photo, so this fails only if it has gone since.
        let picture = read_colour(path).map(|photo| self.picture(&photo));
        Tile {
            pictures: picture.into_iter().collect(),
            caption: vec![verdict, format!("{width:.0}x{height:.0} at {x:.0},{y:.0}"), name],
        }
    }

    fn picture(&self, photo: &RgbImage) -> Thumbnail {
        let bounds = self.outcome.bounds;
        let side = CONTEXT * bounds.width.max(bounds.height);
        // Near an edge the view slides into the photo, so that tiles stay square where they can.
        let start =
            |centre: f32, length: u32| (centre - side / 2.0).min(length as f32 - side).max(0.0);
        let (x, y) =
            (start(bounds.centre().x, photo.width()), start(bounds.centre().y, photo.height()));
        let view = Rect { x: x.round(), y: y.round(), width: side, height: side };
        let cut = crop(photo, &view);
        let zoom = TILE_SIDE as f32 / cut.width().max(cut.height()) as f32;
        let [width, height] =
            [cut.width(), cut.height()].map(|n| (n as f32 * zoom).round().max(1.0));
        let mut tile = imageops::resize(&cut, width as u32, height as u32, FilterType::Triangle);
        for Outcome { bounds, is_object, .. } in self.neighbour.iter().chain([&self.outcome]) {
            let shown = Rect {
                x: zoom * (bounds.x - view.x),
                y: zoom * (bounds.y - view.y),
                width: zoom * bounds.width,
                height: zoom * bounds.height,
            };
            frame(&mut tile, &shown, 2.0, if *is_object { LABEL_COLOUR } else { DETECTION_COLOUR });
        }
        Thumbnail::photo(tile, TILE_SIDE)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_worst_of_each_kind_are_kept_in_order() {
        let (image, mut mistakes) = (LabelledImage::default(), Mistakes::default());
        let scores = (0..100).map(|step| Some(f64::from(step * 37 % 100))).chain([None]);
        for (score, is_object) in scores.flat_map(|score| [(score, true), (score, false)]) {
            mistakes.add(&image, &Outcome { bounds: Rect::default(), is_object, score }, &[]);
        }
        let [misses, alarms] = mistakes.0.map(|kept| {
            kept.iter()
                .map(|m| m.outcome.score.map_or(-1, |score| score as i32))
                .collect::<Vec<_>>()
        });
        assert_eq!(misses, (-1..23).collect::<Vec<_>>());
        assert_eq!(alarms, (76..100).rev().collect::<Vec<_>>());
    }
}
