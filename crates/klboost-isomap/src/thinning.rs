//! Thinning by geodesic distance (the paper's 2.3), with its divide and merge (3.3, figure 7).
//!
//! Copies go first. Then, while too many samples stand for one graph, they are divided into blocks
//! of similar ones, each block is thinned on its own, and a third of all go on to the next round.
//! The paper keeps a third of every block; here the merge applies the shortest removals of all the
//! blocks, so a crowded block gives up more than a varied one. Thinning goes on to the last sample,
//! which ranks them all: every subset is the top of one ranking, and so subsets nest.

mod block;
mod nearest_kept;
mod outliers;
mod ranking;

use rayon::prelude::*;

use crate::divide::divide;
use crate::sketch::{Sketch, sketch};
use crate::{DEFAULT_NEIGHBOURS, Error, MAX_GRAPH, Samples, Subset, copies, samples};
pub use block::{Block, Removal, ThinnedBlock};
pub use ranking::{Decision, Keep, Ranking, Reason, Verdict};

/// One in this many samples survives a round.
const SHRINKAGE: usize = 3;

/// How samples are thinned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ThinningOptions {
    /// Each sample is linked with this many nearest others.
    pub neighbours: usize,
    /// Up to this many samples are thinned in one graph; more are divided into blocks.
    pub graph_size: usize,
    /// The most samples in a block.
    pub block_size: usize,
    /// Decides where blocks are cut.
    pub seed: u64,
}

impl Default for ThinningOptions {
    fn default() -> Self {
        Self { neighbours: DEFAULT_NEIGHBOURS, graph_size: MAX_GRAPH, block_size: 3000, seed: 0 }
    }
}

/// Ranks samples, from the last that would be dropped to the first.
///
/// # Errors
/// As [`Thinning::new`].
pub fn thin(samples: &dyn Samples, options: &ThinningOptions) -> Result<Ranking, Error> {
    Thinning::new(samples, options)?.finish(samples)
}

/// [`thin`], round by round, for a caller that thins the blocks elsewhere or shows progress.
///
/// ```
/// # use klboost_isomap::{Block, Matrix, Subset, Thinning, ThinningOptions, thin};
/// # let samples = Matrix::new((0..900).map(|step| (step as f32).sin()).collect(), 3)?;
/// # let options = ThinningOptions { graph_size: 50, block_size: 50, ..Default::default() };
/// let mut thinning = Thinning::new(&samples, &options)?;
/// while !thinning.blocks().is_empty() {
///     let anywhere = |block: &Block| block.thin(&Subset { of: &samples, members: &block.members });
///     let results = thinning.blocks().iter().map(anywhere).collect::<Result<_, _>>()?;
///     thinning.merge(results)?;
/// }
/// assert_eq!(thinning.finish(&samples)?, thin(&samples, &options)?);
/// # Ok::<(), klboost_isomap::Error>(())
/// ```
pub struct Thinning {
    options: ThinningOptions,
    sketches: Vec<Sketch>,
    /// How many distinct samples each stands for; 0 once it is gone.
    weights: Vec<usize>,
    /// Who may yet turn out to be an outlier.
    suspects: Vec<bool>,
    copies: Vec<Removal>,
    outliers: Vec<usize>,
    removals: Vec<Removal>,
    round: u64,
    blocks: Vec<Block>,
}

impl Thinning {
    /// Sets copies aside and forms the first round's blocks.
    ///
    /// # Errors
    /// If there are no samples, a value is not finite, or an option is out of range.
    pub fn new(samples: &dyn Samples, options: &ThinningOptions) -> Result<Self, Error> {
        Error::unless_neighbours(options.neighbours)?;
        Error::unless_within("the graph size", options.graph_size, 16, MAX_GRAPH)?;
        Error::unless_within("the block size", options.block_size, 16, options.graph_size)?;
        samples::check(samples)?;
        let sketches = sketch(samples, options.seed);
        let copies = copies::find(samples, &sketches, options.seed).removals;
        let (mut weights, mut suspects) = (vec![1; samples.count()], vec![true; samples.count()]);
        for copy in &copies {
            weights[copy.sample] = 0;
            // One of each group of copies survives, however far out it lies.
            suspects[copy.heir] = false;
        }
        let mut thinning = Self {
            options: *options,
            sketches,
            weights,
            suspects,
            copies,
            outliers: Vec::new(),
            removals: Vec::new(),
            round: 0,
            blocks: Vec::new(),
        };
        thinning.form_blocks();
        Ok(thinning)
    }

    /// This round's blocks. There are none once all samples are ranked.
    pub fn blocks(&self) -> &[Block] {
        &self.blocks
    }

    /// Takes the result of each of [`Thinning::blocks`], in their order, and begins the next round.
    ///
    /// # Errors
    /// If the results are not those of this round's blocks. Then nothing has changed.
    pub fn merge(&mut self, results: Vec<ThinnedBlock>) -> Result<(), Error> {
        let all_fit = self.blocks.iter().zip(&results).all(|(block, result)| block.gave(result));
        if results.len() != self.blocks.len() || !all_fit {
            return Err(Error::WrongBlock);
        }
        let standing: usize = self.blocks.iter().map(|block| block.members.len()).sum();
        let survivors = match self.blocks.len() {
            1 => 1,
            _ => self.options.graph_size.max(standing / SHRINKAGE),
        };
        self.judge(results.iter().flat_map(|result| &result.isolated).copied());
        let mut removals: Vec<_> = results.into_iter().flat_map(|result| result.removals).collect();
        removals.sort_by(|a, b| a.distance.total_cmp(&b.distance));
        removals.truncate(standing.saturating_sub(survivors));
        for removal in &removals {
            self.weights[removal.heir] += std::mem::take(&mut self.weights[removal.sample]);
        }
        self.removals.extend(removals);
        self.round += 1;
        self.form_blocks();
        Ok(())
    }

    /// Thins this round's blocks here and merges them.
    ///
    /// # Errors
    /// If `samples` are not those that thinning began with.
    pub fn run_round(&mut self, samples: &dyn Samples) -> Result<(), Error> {
        if samples.count() != self.weights.len() {
            return Err(Error::WrongBlock);
        }
        let thin = |block: &Block| block.thin(&Subset { of: samples, members: &block.members });
        self.merge(self.blocks.par_iter().with_max_len(1).map(thin).collect::<Result<_, _>>()?)
    }

    /// Runs the rounds that remain, if any, and gives the ranking.
    ///
    /// # Errors
    /// As [`Thinning::run_round`].
    pub fn finish(mut self, samples: &dyn Samples) -> Result<Ranking, Error> {
        while !self.blocks.is_empty() {
            self.run_round(samples)?;
        }
        let last = self.standing()[0];
        Ok(Ranking::new(last, &self.removals, &self.outliers, &self.copies, self.sketches))
    }

    /// A cut between blocks can part a sample from its kin, so one block's word is not enough: the
    /// isolated are tried again among the next round's blocks, which are cut elsewhere.
    fn judge(&mut self, isolated: impl Iterator<Item = usize>) {
        let is_final = self.round > 0 || self.blocks.len() == 1;
        self.suspects.fill(false);
        for sample in isolated {
            if is_final {
                self.weights[sample] = 0;
                self.outliers.push(sample);
            } else {
                self.suspects[sample] = true;
            }
        }
    }

    fn standing(&self) -> Vec<usize> {
        (0..self.weights.len()).filter(|&sample| self.weights[sample] > 0).collect()
    }

    fn form_blocks(&mut self) {
        let ThinningOptions { neighbours, graph_size, block_size, seed } = self.options;
        let standing = self.standing();
        let divided = match standing.len() {
            1 => Vec::new(),
            count if count <= graph_size => vec![standing],
            _ => divide(&self.sketches, standing, block_size, seed.wrapping_add(self.round)),
        };
        let block = |members: Vec<usize>| Block {
            weights: members.iter().map(|&member| self.weights[member]).collect(),
            suspects: members.iter().map(|&member| self.suspects[member]).collect(),
            members,
            neighbours,
        };
        self.blocks = divided.into_iter().map(block).collect();
    }
}
