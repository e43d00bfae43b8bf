//! Thins one block (the paper's 2.3): walks the pairs by rising geodesic distance and, where both
//! still stand, drops one.
//!
//! The next such pair is always some sample and its nearest standing neighbour. So one pair is
//! queued for each sample, and searched anew when it comes up: no matrix of distances is needed.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::outliers;
use crate::graph::{Explorer, Graph};
use crate::{Error, Matrix, Samples, samples};

/// Similar samples, which can be thinned without knowing any others.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Block {
    /// The samples' indices in the whole set, rising.
    pub members: Vec<usize>,
    /// How many samples each member stands for.
    pub weights: Vec<usize>,
    /// Whether each member may be reported as isolated.
    pub suspects: Vec<bool>,
    /// Each member is linked with this many nearest others.
    pub neighbours: usize,
}

/// What thinning a [`Block`] found. Indices are those of the whole set.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct ThinnedBlock {
    /// The members that are cut off from the rest.
    pub isolated: Vec<usize>,
    /// All other members but one, by rising distance.
    pub removals: Vec<Removal>,
}

/// One sample dropped in favour of another.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Removal {
    /// The sample that goes.
    pub sample: usize,
    /// The sample that stands for it from then on.
    pub heir: usize,
    /// The geodesic distance between them.
    pub distance: f32,
}

impl Block {
    /// Thins the block. `rows` are the samples of [`Block::members`], in that order. The result is
    /// the same on every machine.
    ///
    /// # Errors
    /// If there is not one finite row, one weight and one flag for each member.
    pub fn thin(&self, rows: &dyn Samples) -> Result<ThinnedBlock, Error> {
        let count = self.members.len();
        if [rows.count(), self.weights.len(), self.suspects.len()] != [count; 3] {
            return Err(Error::WrongBlock);
        }
        Error::unless_neighbours(self.neighbours)?;
        let rows = Matrix::gather(rows, &Vec::from_iter(0..count));
        samples::check(&rows)?;
        let graph = Graph::new(&rows, self.neighbours);
        let mut isolated = outliers::isolated(&graph, &self.weights);
        isolated.retain(|&member| self.suspects[member]);
        let mut weights = self.weights.clone();
        isolated.iter().for_each(|&member| weights[member] = 0);
        let in_whole_set = |Removal { sample, heir, distance }| Removal {
            sample: self.members[sample],
            heir: self.members[heir],
            distance,
        };
        Ok(ThinnedBlock {
            isolated: isolated.into_iter().map(|member| self.members[member]).collect(),
            removals: walk_pairs(&graph, weights).into_iter().map(in_whole_set).collect(),
        })
    }

    /// Whether `result` names each member but one exactly once, each before its heir.
    pub(super) fn gave(&self, result: &ThinnedBlock) -> bool {
        let mut stands = vec![true; self.members.len()];
        let mut drop = |sample: usize, heir: Option<usize>| {
            let place = |sample| self.members.binary_search(&sample);
            place(sample).is_ok_and(|place| std::mem::take(&mut stands[place]))
                && heir.is_none_or(|heir| place(heir).is_ok_and(|place| stands[place]))
        };
        result.isolated.len() + result.removals.len() + 1 == self.members.len()
            && result.isolated.iter().all(|&sample| drop(sample, None))
            && result.removals.iter().all(|removal| drop(removal.sample, Some(removal.heir)))
    }
}

/// Samples of weight 0 do not stand, but geodesics still pass through them.
fn walk_pairs(graph: &Graph, mut weights: Vec<usize>) -> Vec<Removal> {
    let mut explorer = Explorer::new(graph);
    let mut pair_of = |sample: usize, weights: &[usize]| {
        let nearest = explorer.nearest(sample, |other| weights[other] > 0)?;
        Some(Reverse((nearest.length.to_bits(), sample, nearest.to)))
    };
    let standing = (0..weights.len()).filter(|&sample| weights[sample] > 0);
    let mut pairs: BinaryHeap<_> =
        standing.filter_map(|sample| pair_of(sample, &weights)).collect();
    let (mut removals, mut distance) = (Vec::new(), 0.0_f32);
    while let Some(Reverse((bits, own, other))) = pairs.pop() {
        if weights[own] > 0 && weights[other] > 0 {
            // The one that stands for fewer goes, which keeps dropped samples near their heirs.
            let worth = |sample: usize| (weights[sample], graph.reach[sample], Reverse(sample));
            let (sample, heir) =
                if worth(own) < worth(other) { (own, other) } else { (other, own) };
            weights[heir] += std::mem::take(&mut weights[sample]);
            distance = distance.max(f32::from_bits(bits));
            removals.push(Removal { sample, heir, distance });
        }
        if weights[own] > 0 {
            pairs.extend(pair_of(own, &weights));
        }
    }
    removals
}
