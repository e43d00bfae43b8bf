//! The order in which samples would be dropped, and the verdicts where it is cut.

use super::{Removal, nearest_kept::nearest_kept};
use crate::Samples;
use crate::sketch::Sketch;

/// How many samples to keep.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Keep {
    /// So many, or all if there are fewer; at least one.
    Count(usize),
    /// This share of all, from 0 to 1, rounded to the nearest count; at least one.
    Share(f64),
    /// All but the outliers and those that were dropped for a sample nearer than this geodesic
    /// distance.
    MinDistance(f32),
}

/// What becomes of a sample.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// It is in the subset.
    Keep,
    /// Another sample stands for it.
    Redundant,
    /// It is cut off from the rest.
    Outlier,
}

impl Verdict {
    /// `keep`, `redundant` or `outlier`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Keep => "keep",
            Self::Redundant => "redundant",
            Self::Outlier => "outlier",
        }
    }
}

/// One sample's outcome.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Decision {
    /// Whether it is kept, or why not.
    pub verdict: Verdict,
    /// Its place, from 1 for the sample that would be dropped last.
    pub rank: usize,
    /// The kept sample nearest to it, which for a kept sample is itself. If dropped times kept
    /// samples exceed a thousand million, it is the nearest of the likeliest.
    pub nearest_kept: usize,
    /// The straight distance to that sample.
    pub distance: f32,
}

/// Why a sample would be dropped.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reason {
    /// It would not: it is the last one standing.
    Last,
    /// It was in the nearest pair that still stood.
    Crowded(Removal),
    /// It is cut off from the rest.
    Isolated,
    /// It is an exact or near copy of its heir, the first of its group.
    Copy(Removal),
}

impl Reason {
    fn removal(self) -> Option<Removal> {
        match self {
            Self::Crowded(removal) | Self::Copy(removal) => Some(removal),
            Self::Last | Self::Isolated => None,
        }
    }
}

/// All samples in order of worth. Copies would be dropped first, then outliers, then the rest by
/// rising geodesic distance.
#[derive(Clone, Debug, PartialEq)]
pub struct Ranking {
    order: Vec<usize>,
    reasons: Vec<Reason>,
    sketches: Vec<Sketch>,
}

impl Ranking {
    pub(super) fn new(
        last: usize,
        removals: &[Removal],
        outliers: &[usize],
        copies: &[Removal],
        sketches: Vec<Sketch>,
    ) -> Self {
        let dropped = (copies.iter().map(|&copy| (copy.sample, Reason::Copy(copy))))
            .chain(outliers.iter().map(|&sample| (sample, Reason::Isolated)))
            .chain(removals.iter().map(|&removal| (removal.sample, Reason::Crowded(removal))));
        let (mut order, mut reasons) = (vec![last], vec![Reason::Last; sketches.len()]);
        for (sample, reason) in dropped.rev() {
            order.push(sample);
            reasons[sample] = reason;
        }
        Self { order, reasons, sketches }
    }

    /// The samples' indices, from the last that would be dropped to the first.
    pub fn order(&self) -> &[usize] {
        &self.order
    }

    /// Each sample's reason, by its index.
    pub fn reasons(&self) -> &[Reason] {
        &self.reasons
    }

    /// The indices of the samples to keep, best first.
    pub fn kept(&self, keep: Keep) -> Vec<usize> {
        let count = self.order.len();
        match keep {
            Keep::Count(wanted) => self.order[..wanted.clamp(1, count)].to_vec(),
            Keep::Share(share) => self.kept(Keep::Count((share * count as f64).round() as usize)),
            Keep::MinDistance(least) => {
                let stays = |reason: Reason| {
                    reason.removal().map_or(reason == Reason::Last, |pair| pair.distance >= least)
                };
                self.order.iter().copied().filter(|&sample| stays(self.reasons[sample])).collect()
            }
        }
    }

    /// Each sample's outcome, by its index. `samples` must be those that were ranked.
    pub fn decide(&self, samples: &dyn Samples, keep: Keep) -> Vec<Decision> {
        let kept = self.kept(keep);
        let mut is_kept = vec![false; self.order.len()];
        kept.iter().for_each(|&sample| is_kept[sample] = true);
        let mut ranks = vec![0; self.order.len()];
        let dropped = self.order.iter().filter(|&&sample| !is_kept[sample]);
        kept.iter().chain(dropped).zip(1..).for_each(|(&sample, rank)| ranks[sample] = rank);

        let nearest = nearest_kept(samples, &self.sketches, &self.kept_heirs(&is_kept));
        let decision = |sample: usize| Decision {
            verdict: match self.reasons[sample] {
                _ if is_kept[sample] => Verdict::Keep,
                Reason::Isolated => Verdict::Outlier,
                _ => Verdict::Redundant,
            },
            rank: ranks[sample],
            nearest_kept: nearest[sample].to,
            distance: nearest[sample].length,
        };
        (0..self.order.len()).map(decision).collect()
    }

    /// The kept sample that each one's line of heirs leads to; for an outlier, any kept sample.
    fn kept_heirs(&self, is_kept: &[bool]) -> Vec<usize> {
        let mut heirs = vec![self.order[0]; self.order.len()];
        for &sample in &self.order {
            if is_kept[sample] {
                heirs[sample] = sample;
            } else if let Some(removal) = self.reasons[sample].removal() {
                heirs[sample] = heirs[removal.heir];
            }
        }
        heirs
    }
}
