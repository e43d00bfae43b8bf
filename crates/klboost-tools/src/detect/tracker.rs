//! Follows objects from frame to frame: it gives each an id, and steadies its box.
//!
//! A detection continues the track that predicts it best, at constant velocity. The steadied box
//! then moves a share `min(1, LEAST_GAIN + gap / FULL_GAIN_GAP)` of the way to the detection, so
//! jitter is averaged away while real movement is followed at once. Gaps are in box widths.

use klboost::{Detection, Point, Rect};

/// A detection further than this from a track's prediction is another object.
const WIDEST_GAP: f32 = 1.0;
const LEAST_GAIN: f32 = 0.15;
const FULL_GAIN_GAP: f32 = 0.2;
/// A velocity is trusted for only so many frames, since its error grows with each.
const MOST_FRAMES_AHEAD: u32 = 5;

pub(super) struct Tracker {
    tracks: Vec<Track>,
    ids_given: u64,
    /// The frames for which a track that finds no detection is kept.
    patience: u32,
}

struct Track {
    id: u64,
    last_seen: Rect,
    steadied: Detection,
    /// In pixels a frame.
    velocity: Point,
    frames_since_seen: u32,
}

impl Tracker {
    pub(super) fn new(patience: u32) -> Self {
        Self { tracks: Vec::new(), ids_given: 0, patience }
    }

    /// Steadies the next frame's detections, and returns their ids.
    pub(super) fn follow(&mut self, detections: &mut [Detection]) -> Vec<u64> {
        self.tracks.retain(|track| track.frames_since_seen <= self.patience);
        self.tracks.iter_mut().for_each(|track| track.frames_since_seen += 1);
        let matches = self.assign(detections);
        let follow = |(detection, matched): (&mut Detection, Option<usize>)| match matched {
            Some(index) => self.tracks[index].continue_with(detection),
            None => self.begin_track(detection),
        };
        detections.iter_mut().zip(matches).map(follow).collect()
    }

    /// For each detection, the track that it continues. The closest pairs are made first.
    fn assign(&self, detections: &[Detection]) -> Vec<Option<usize>> {
        let mut pairs = Vec::new();
        for (track, predicted) in self.tracks.iter().map(Track::predicted).enumerate() {
            let gaps = detections.iter().map(|detection| gap(&predicted, &detection.bounds));
            let near = gaps.enumerate().filter(|&(_, gap)| gap < WIDEST_GAP);
            pairs.extend(near.map(|(detection, gap)| (gap, track, detection)));
        }
        pairs.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut matches = vec![None; detections.len()];
        let mut taken = vec![false; self.tracks.len()];
        for (_, track, detection) in pairs {
            if !taken[track] && matches[detection].is_none() {
                (taken[track], matches[detection]) = (true, Some(track));
            }
        }
        matches
    }

    fn begin_track(&mut self, detection: &Detection) -> u64 {
        self.ids_given += 1;
        self.tracks.push(Track {
            id: self.ids_given,
            last_seen: detection.bounds,
            steadied: detection.clone(),
            velocity: Point::default(),
            frames_since_seen: 0,
        });
        self.ids_given
    }
}

impl Track {
    fn predicted(&self) -> Rect {
        let frames = self.frames_since_seen.min(MOST_FRAMES_AHEAD) as f32;
        let Rect { x, y, .. } = self.last_seen;
        Rect { x: x + frames * self.velocity.x, y: y + frames * self.velocity.y, ..self.last_seen }
    }

    fn continue_with(&mut self, detection: &mut Detection) -> u64 {
        let (from, to) = (self.last_seen.centre(), detection.bounds.centre());
        let frames = self.frames_since_seen as f32;
        self.velocity.x = self.velocity.x.midpoint((to.x - from.x) / frames);
        self.velocity.y = self.velocity.y.midpoint((to.y - from.y) / frames);
        (self.last_seen, self.frames_since_seen) = (detection.bounds, 0);
        steady(detection, &self.steadied);
        self.steadied.clone_from(detection);
        self.id
    }
}

/// Draws a detection towards the object's earlier one.
fn steady(detection: &mut Detection, earlier: &Detection) {
    let gain = (LEAST_GAIN + gap(&earlier.bounds, &detection.bounds) / FULL_GAIN_GAP).min(1.0);
    let draw = |value: &mut f32, earlier: f32| *value = earlier + gain * (*value - earlier);
    draw(&mut detection.bounds.x, earlier.bounds.x);
    draw(&mut detection.bounds.y, earlier.bounds.y);
    draw(&mut detection.bounds.width, earlier.bounds.width);
    draw(&mut detection.bounds.height, earlier.bounds.height);
    for (point, earlier) in detection.landmarks.iter_mut().zip(&earlier.landmarks) {
        draw(&mut point.x, earlier.x);
        draw(&mut point.y, earlier.y);
    }
    detection.angle = wrapped(earlier.angle + gain * wrapped(detection.angle - earlier.angle));
}

/// How far apart two boxes are in place and in size, as a share of the narrower one's width.
fn gap(a: &Rect, b: &Rect) -> f32 {
    let (from, to) = (a.centre(), b.centre());
    let differences = [to.x - from.x, to.y - from.y, b.width - a.width];
    differences.iter().map(|length| length * length).sum::<f32>().sqrt() / a.width.min(b.width)
}

fn wrapped(degrees: f32) -> f32 {
    (degrees + 180.0).rem_euclid(360.0) - 180.0
}

#[cfg(test)]
mod tests {
    use rand::prelude::*;
    use rand_xoshiro::Xoshiro256PlusPlus;

    use super::*;

    fn at(x: f32, y: f32) -> Detection {
        let bounds = Rect { x, y, width: 100.0, height: 130.0 };
        Detection { bounds, score: 0.9, angle: 0.0, landmarks: vec![bounds.centre()] }
    }

    #[test]
    fn objects_that_cross_keep_their_ids_in_any_order() {
        let mut tracker = Tracker::new(0);
        for frame in 0..20 {
            let travelled = 30.0 * frame as f32;
            let (mut both, mut ids) = ([at(travelled, 0.0), at(570.0 - travelled, 5.0)], [1, 2]);
            both.rotate_left(frame % 2);
            ids.rotate_left(frame % 2);
            assert_eq!(tracker.follow(&mut both), ids, "frame {frame}");
        }
    }

    #[test]
    fn an_id_outlasts_a_short_absence_and_is_never_given_again() {
        let mut tracker = Tracker::new(3);
        let mut id_after = |absent_frames| {
            (0..absent_frames).for_each(|_| drop(tracker.follow(&mut [])));
            tracker.follow(&mut [at(0.0, 0.0)])[0]
        };
        assert_eq!([0, 3, 4, 0].map(&mut id_after), [1, 1, 2, 2]);
    }

    #[test]
    fn jitter_is_halved() {
        let (mut tracker, mut random) = (Tracker::new(0), Xoshiro256PlusPlus::seed_from_u64(1));
        let (mut raw, mut steadied) = (0.0, 0.0);
        for _ in 0..500 {
            let mut found = [at(random.random_range(-2.0..2.0), random.random_range(-2.0..2.0))];
            raw += found[0].bounds.x.abs();
            tracker.follow(&mut found);
            steadied += found[0].bounds.x.abs();
            assert!((found[0].landmarks[0].x - found[0].bounds.centre().x).abs() < 1e-3);
        }
        assert!(steadied < raw / 2.0, "{steadied} of {raw}");
    }

    #[test]
    fn a_box_lags_by_under_four_percent_of_its_width_at_any_speed() {
        for speed in [0.5, 2.0, 5.0, 10.0, 60.0] {
            let mut tracker = Tracker::new(0);
            for x in (0..50).map(|frame| frame as f32 * speed) {
                let mut found = [at(x, 0.0)];
                assert_eq!(tracker.follow(&mut found), [1]);
                assert!((x - found[0].bounds.x).abs() < 4.0, "at {speed} pixels a frame");
            }
        }
    }

    #[test]
    fn angles_are_steadied_the_short_way_round() {
        let mut later = Detection { angle: -179.0, ..at(0.0, 0.0) };
        steady(&mut later, &Detection { angle: 179.0, ..at(0.0, 0.0) });
        assert!((later.angle - (179.0 + 2.0 * LEAST_GAIN)).abs() < 1e-3);
    }
}
