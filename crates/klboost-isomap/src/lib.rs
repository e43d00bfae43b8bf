//! ISOMAP (Tenenbaum, de Silva and Langford), and the thinning of a large set of samples by
//! geodesic distance (Chen et al., "How to Train a Classifier Based on the Huge Face Database?").
//!
//! ```
//! use klboost_isomap::{EmbeddingOptions, Isomap, Keep, Matrix, ThinningOptions, Verdict, thin};
//!
//! let helix = (0..200).map(|step| step as f32 / 10.0).flat_map(|t| [t.cos(), t.sin(), t / 4.0]);
//! let samples = Matrix::new(helix.collect(), 3)?;
//!
//! let isomap = Isomap::fit(&samples, &EmbeddingOptions::default())?;
//! assert_eq!(isomap.elbow(), 1);
//!
//! let decisions = thin(&samples, &ThinningOptions::default())?.decide(&samples, Keep::Count(20));
//! assert_eq!(decisions.iter().filter(|sample| sample.verdict == Verdict::Keep).count(), 20);
//! # Ok::<(), klboost_isomap::Error>(())
//! ```
//!
//! A sample is a row of numbers, read through [`Samples`], so a set need not fit in memory. Work
//! runs on the current rayon pool: call from [`rayon::ThreadPool::install`] to choose the threads.
//! Results do not depend on their number.
#![forbid(unsafe_code)]

mod copies;
mod divide;
mod eigen;
mod embedding;
mod error;
mod graph;
mod neighbours;
mod samples;
mod sketch;
mod statistics;
mod thinning;

pub use embedding::{EmbeddingOptions, Isomap, Landmarks};
pub use error::Error;
pub use samples::{Matrix, Samples, Subset};
pub use thinning::{
    Block, Decision, Keep, Ranking, Reason, Removal, ThinnedBlock, Thinning, ThinningOptions,
    Verdict, thin,
};

/// The paper's number of neighbours.
pub const DEFAULT_NEIGHBOURS: usize = 6;

/// The most samples in one neighbour graph, whose cost grows with the square of their number.
pub const MAX_GRAPH: usize = 20_000;
