//! From many overlapping candidates to few.

use super::Candidate;
use crate::{Point, Rect, cascade::Pose, neighbours::leaders};

/// Boxes with a greater intersection over union show the same object.
const SAME_OBJECT: f32 = 0.3;
/// A weaker box shows a part or the surroundings of an object if it shares this much of the
/// smaller of the two.
const NESTED: f32 = 0.7;
/// A box with less than this share of another's area is an object of its own, even inside it.
const LEAST_PART: f32 = 0.125;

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

/// Drops each candidate that lies inside a likely one, however weak: a part may look more like an
/// object than the whole does. Strongest first, in and out.
pub fn drop_parts(
    candidates: Vec<Candidate>,
    aspect: f32,
    is_likely: impl Fn(&Candidate) -> bool,
) -> Vec<Candidate> {
    let (mut likely, unlikely): (Vec<_>, Vec<_>) = candidates.into_iter().partition(is_likely);
    likely.sort_by(|a, b| b.pose.size.total_cmp(&a.pose.size));
    let wholes = keep_leaders(likely, aspect, |whole, part| {
        whole.intersection(part) > NESTED * part.area() && part.area() > LEAST_PART * whole.area()
    });
    thin([wholes, unlikely].concat(), aspect, 1.0)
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_likely_whole_absorbs_its_stronger_part_but_not_a_tiny_object() {
        let at = |x, size, score| {
            let pose = Pose { centre: Point { x, y: 50.0 }, size, angle: 0.0 };
            Candidate::regressed(pose, score, &[])
        };
        let found = vec![at(25.0, 40.0, 5.0), at(80.0, 10.0, 4.0), at(50.0, 100.0, 1.0)];
        assert_eq!(drop_parts(found.clone(), 1.0, |own| own.score > 0.0), found[1..]);
        assert_eq!(drop_parts(found.clone(), 1.0, |own| own.score > 2.0), found);
    }
}
