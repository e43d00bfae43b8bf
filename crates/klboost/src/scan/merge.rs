//! From many overlapping candidates to few.

use super::Candidate;
use crate::{Point, Rect, cascade::Pose, neighbours::leaders};

/// Boxes with a greater intersection over union show the same object.
const SAME_OBJECT: f32 = 0.3;
/// A weaker box shows a part or the surroundings of an object if it shares this much of the
/// smaller of the two.
const NESTED: f32 = 0.7;

/// Sorts strongest first, and drops each candidate that overlaps a stronger survivor by more than
/// `max_overlap`.
pub fn thin(mut candidates: Vec<Candidate>, aspect: f32, max_overlap: f32) -> Vec<Candidate> {
    candidates.sort_by(|a, b| b.score.total_cmp(&a.score));
    if max_overlap >= 1.0 {
        return candidates;
    }
    keep_leaders(candidates, aspect, |leader, other| leader.iou(other) > max_overlap)
}

/// Moves the strongest candidate of each group to the group's mean place and size, and adds
/// `agreement` times the logarithm of the group's count to its score. Strongest first, in and out.
pub fn average(candidates: Vec<Candidate>, aspect: f32, agreement: f32) -> Vec<Candidate> {
    let boxes: Vec<_> = candidates.iter().map(|candidate| candidate.bounds(aspect)).collect();
    let leaders = leaders(&boxes, |leader, other| leader.iou(other) > SAME_OBJECT);
    let mut sums = vec![[0.0; 4]; candidates.len()];
    for (Candidate { pose, .. }, leader) in candidates.iter().zip(leaders) {
        let terms = [1.0, pose.centre.x, pose.centre.y, pose.size];
        sums[leader].iter_mut().zip(terms).for_each(|(sum, term)| *sum += term);
    }
    let groups = candidates.into_iter().zip(sums).filter(|(_, [count, ..])| *count > 0.0);
    let means = groups.map(|(leader, [count, x, y, size])| {
        let centre = Point { x: x / count, y: y / count };
        let pose = Pose { centre, size: size / count, ..leader.pose };
        Candidate { pose, score: leader.score + agreement * libm::logf(count), ..leader }
    });
    thin(means.collect(), aspect, 1.0)
}

/// Keeps the strongest candidate of each object.
pub fn merge(candidates: Vec<Candidate>, aspect: f32) -> Vec<Candidate> {
    keep_leaders(candidates, aspect, |leader, other| {
        let nested = leader.intersection(other) > NESTED * leader.area().min(other.area());
        nested || leader.iou(other) > SAME_OBJECT
    })
}

fn keep_leaders(
    candidates: Vec<Candidate>,
    aspect: f32,
    absorbs: impl Fn(&Rect, &Rect) -> bool,
) -> Vec<Candidate> {
    let boxes: Vec<_> = candidates.iter().map(|candidate| candidate.bounds(aspect)).collect();
    let leads = leaders(&boxes, absorbs).into_iter().enumerate().map(|(own, leader)| own == leader);
    candidates.into_iter().zip(leads).filter_map(|(found, leads)| leads.then_some(found)).collect()
}
