//! What a report shows of a curated set: its map, its copies and its thin regions.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};

use klboost_isomap::{
    EmbeddingOptions, Error, Isomap, Ranking, Reason, Removal, Samples, Subset, ThinningOptions,
};
use rand::prelude::*;
use rand_xoshiro::Xoshiro256PlusPlus;

/// More would make the page slow, and show nothing new.
const MAX_MAPPED: usize = 4000;
pub(super) const MAX_AXES: usize = 5;

/// The embedding of some samples that are neither copies nor outliers.
pub(super) struct Map {
    pub members: Vec<usize>,
    pub isomap: Isomap,
}

/// One of the equal lengths into which an axis is cut.
pub(super) struct Stretch {
    /// The share of the samples that lie in it.
    pub share: f64,
    /// The one nearest to the axis.
    pub example: Option<usize>,
}

impl Map {
    pub fn new(
        samples: &dyn Samples,
        ranking: &Ranking,
        &ThinningOptions { neighbours, seed, .. }: &ThinningOptions,
    ) -> Result<Self, Error> {
        let is_regular =
            |&own: &usize| matches!(ranking.reasons()[own], Reason::Last | Reason::Crowded(_));
        let random = &mut Xoshiro256PlusPlus::seed_from_u64(seed);
        let mut members = (0..samples.count()).filter(is_regular).sample(random, MAX_MAPPED);
        members.sort_unstable();
        let options =
            EmbeddingOptions { neighbours, seed, dimensions: Some(MAX_AXES), ..Default::default() };
        let isomap = Isomap::fit(&Subset { of: samples, members: &members }, &options)?;
        Ok(Self { members, isomap })
    }

    /// Each member and its coordinates.
    pub fn places(&self) -> impl Iterator<Item = (usize, &[f32])> {
        self.members.iter().copied().zip(self.isomap.coordinates().rows())
    }

    /// A function that tells in which of `count` equal stretches of `axis` a place lies, and how
    /// many stretches from that one's middle.
    fn ruler(&self, axis: usize, count: usize) -> impl Fn(&[f32]) -> (usize, f32) {
        let along = || self.places().map(|(_, place)| place[axis]);
        let (least, most) = (along().fold(0.0, f32::min), along().fold(0.0, f32::max));
        move |place| {
            let position = (place[axis] - least) / (most - least) * count as f32;
            let stretch = (position as usize).min(count - 1);
            (stretch, position - stretch as f32 - 0.5)
        }
    }

    /// The most central member of each occupied cell of a grid over two axes.
    pub fn spread_out(&self, axes: [usize; 2], cells: [usize; 2]) -> Vec<(usize, &[f32])> {
        let (column, row) = (self.ruler(axes[0], cells[0]), self.ruler(axes[1], cells[1]));
        let mut places: Vec<_> = self.places().collect();
        places.sort_by_cached_key(|(_, place)| column(place).1.hypot(row(place).1).to_bits());
        let mut taken = HashSet::new();
        places.retain(|(_, place)| taken.insert((column(place).0, row(place).0)));
        places
    }

    pub fn stretches(&self, axis: usize, count: usize) -> Vec<Stretch> {
        let ruler = self.ruler(axis, count);
        let off_axis = |place: &[f32]| {
            (0..place.len())
                .filter(|&other| other != axis)
                .map(|other| place[other].powi(2))
                .sum::<f32>()
        };
        let stretch = |number| {
            let inside = || self.places().filter(|(_, place)| ruler(place).0 == number);
            let nearest = inside().min_by(|a, b| off_axis(a.1).total_cmp(&off_axis(b.1)));
            let share = inside().count() as f64 / self.members.len() as f64;
            Stretch { share, example: nearest.map(|(sample, _)| sample) }
        };
        (0..count).map(stretch).collect()
    }
}

/// Groups of exact and near copies, the largest first. Each begins with its original.
pub(super) fn groups_of_copies(ranking: &Ranking) -> Vec<Vec<usize>> {
    let mut groups = BTreeMap::new();
    for reason in ranking.reasons() {
        if let &Reason::Copy(Removal { sample, heir, .. }) = reason {
            groups.entry(heir).or_insert_with(|| vec![heir]).push(sample);
        }
    }
    let mut groups: Vec<_> = groups.into_values().collect();
    groups.sort_by_key(|group| Reverse(group.len()));
    groups
}

/// Each sample's first encounter in thinning, which is with its nearest neighbour; the most distant
/// first. Copies and outliers take no part.
pub(super) fn loneliest(ranking: &Ranking) -> Vec<Removal> {
    let mut has_met = vec![false; ranking.order().len()];
    let mut encounters = Vec::new();
    for &sample in ranking.order().iter().rev() {
        let Reason::Crowded(removal) = ranking.reasons()[sample] else { continue };
        let is_first =
            [sample, removal.heir].map(|own| !std::mem::replace(&mut has_met[own], true));
        match is_first {
            [true, _] => encounters.push(removal),
            [_, true] => encounters.push(Removal { sample: removal.heir, heir: sample, ..removal }),
            _ => (),
        }
    }
    encounters.sort_by(|a, b| b.distance.total_cmp(&a.distance));
    encounters
}
