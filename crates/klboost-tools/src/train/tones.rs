//! Recall by brightness and by contrast. A detector that does well overall may still fail dark or
//! flat objects, which for faces means failing some people more than others.

use klboost::Rect;
use klboost::cascade::{Pose, Pyramid};

/// With fewer held-back objects, a tenth is too few to say anything.
const FEWEST: usize = 300;
const SIDE: usize = 16;

/// How the held-back objects of one extreme fare.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ToneGroup {
    /// `darkest`, `lightest` or `flattest`.
    pub name: &'static str,
    /// A tenth of the held-back objects.
    pub objects: usize,
    /// Those found at the model's threshold.
    pub found: usize,
}

/// The grey levels in the middle of an object's box.
#[derive(Clone, Copy)]
pub(super) struct Tone {
    mean: f32,
    variance: f32,
}

impl Tone {
    pub fn of(image: &Pyramid, bounds: &Rect) -> Self {
        let size = 0.7 * bounds.width.min(bounds.height) / SIDE as f32;
        let mut pixels = [0; SIDE * SIDE];
        image.cut(&Pose { centre: bounds.centre(), size, angle: 0.0 }, SIDE, &mut pixels);
        let moment = |power| {
            pixels.iter().map(|&pixel| f32::from(pixel).powi(power)).sum::<f32>()
                / pixels.len() as f32
        };
        Self { mean: moment(1), variance: moment(2) - moment(1).powi(2) }
    }
}

/// From each object's tone and whether it was found.
pub(super) fn extremes(mut objects: Vec<(Tone, bool)>) -> Vec<ToneGroup> {
    type Rank = fn(Tone) -> f32;
    let ranks: [(_, Rank); 3] = [
        ("darkest", |tone| tone.mean),
        ("lightest", |tone| -tone.mean),
        ("flattest", |tone| tone.variance),
    ];
    if objects.len() < FEWEST {
        return Vec::new();
    }
    let group = |(name, rank): (_, Rank)| {
        objects.sort_by(|a, b| rank(a.0).total_cmp(&rank(b.0)));
        let tenth = &objects[..objects.len() / 10];
        ToneGroup {
            name,
            objects: tenth.len(),
            found: tenth.iter().filter(|object| object.1).count(),
        }
    };
    ranks.map(group).into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn misses_among_dark_objects_show_in_that_group() {
        let object =
            |rank: u16| (Tone { mean: rank.into(), variance: f32::from(rank % 10) }, rank >= 20);
        let found: Vec<_> = extremes((0..400).map(object).collect())
            .iter()
            .map(|group| (group.name, group.found))
            .collect();
        assert_eq!(found, [("darkest", 20), ("lightest", 40), ("flattest", 38)]);
    }
}
