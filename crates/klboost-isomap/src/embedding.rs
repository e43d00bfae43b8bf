//! ISOMAP (the paper's 2.1): a neighbour graph, its geodesics, and classical scaling of them.
//!
//! Only the geodesics from landmarks are needed (de Silva and Tenenbaum); with every sample a
//! landmark, that is the exact method.

mod geodesics;
mod residual;
mod scaling;

use rayon::prelude::*;

use crate::graph::Graph;
use crate::neighbours::{Index, Link};
use crate::sketch::sketch;
use crate::statistics::draw;
use crate::{DEFAULT_NEIGHBOURS, Error, MAX_GRAPH, Matrix, Samples, copies, samples};
use scaling::Scaling;

/// The residual variance is measured for at least this many dimensions, as in the paper's figure 1.
const CURVE_LENGTH: usize = 10;
const MAX_DIMENSIONS: usize = 256;
const AUTO_EXACT: usize = 3000;
const AUTO_LANDMARKS: usize = 256;
/// Samples that one thread places at a time.
const BATCH: usize = 192;

/// The samples from which geodesics are measured.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Landmarks {
    /// All of up to 3,000 samples; of more, 256 or four a dimension.
    #[default]
    Auto,
    /// All: exact ISOMAP, which takes four bytes for each pair of samples.
    All,
    /// At most so many, drawn at random.
    Count(usize),
}

/// How samples are embedded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct EmbeddingOptions {
    /// Each sample is linked with this many nearest others.
    pub neighbours: usize,
    /// The number of coordinates; by default, that of [`Isomap::elbow`].
    pub dimensions: Option<usize>,
    /// Exact or approximate.
    pub landmarks: Landmarks,
    /// Decides the landmarks.
    pub seed: u64,
}

impl Default for EmbeddingOptions {
    fn default() -> Self {
        let landmarks = Landmarks::Auto;
        Self { neighbours: DEFAULT_NEIGHBOURS, dimensions: None, landmarks, seed: 0 }
    }
}

/// A fitted embedding. Axes come by falling variance, and each has the sign that makes its largest
/// landmark coordinate positive.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Isomap {
    neighbours: usize,
    /// The samples in the graph.
    nodes: Matrix,
    parts: usize,
    /// A row for each landmark, a column for each node.
    geodesics: Matrix,
    scaling: Scaling,
    residual_variance: Vec<f64>,
    coordinates: Matrix,
}

impl Isomap {
    /// Embeds `samples`.
    ///
    /// Of more than [`MAX_GRAPH`] samples, that many are drawn for the graph, and the others are
    /// placed as by [`Isomap::transform`]. So are copies, if the graph would fall apart with them.
    ///
    /// # Errors
    /// If there are no samples, a value is not finite, or an option is out of range.
    pub fn fit(samples: &dyn Samples, options: &EmbeddingOptions) -> Result<Self, Error> {
        let axes = options.dimensions.unwrap_or(CURVE_LENGTH);
        Error::unless_neighbours(options.neighbours)?;
        Error::unless_within("the number of dimensions", axes, 1, MAX_DIMENSIONS)?;
        let landmark_count = options.landmarks.count(samples.count(), axes)?;
        samples::check(samples)?;

        let (members, nodes, graph) = choose_graph(samples, options);
        let landmarks = draw(members.len(), landmark_count, options.seed);
        let geodesics = geodesics::from(&graph, &landmarks);
        let mut scaling = Scaling::new(&geodesics, &landmarks, axes.max(CURVE_LENGTH));
        let placed = scaling.place(&geodesics);
        let residual_variance = residual::curve(&geodesics, &landmarks, &placed);

        let dimensions = options.dimensions.unwrap_or_else(|| residual::elbow(&residual_variance));
        scaling.truncate(dimensions);
        let mut isomap = Self {
            neighbours: options.neighbours,
            nodes,
            parts: graph.parts,
            geodesics,
            scaling,
            residual_variance,
            coordinates: Matrix::zeros(0, dimensions),
        };
        isomap.coordinates = isomap.place_all(samples, &members, &placed);
        Ok(isomap)
    }

    /// The coordinates of new samples, whose geodesics enter the graph by their nearest neighbours.
    ///
    /// # Errors
    /// If there are no samples, a value is not finite, or their width is not the fitted one.
    pub fn transform(&self, samples: &dyn Samples) -> Result<Matrix, Error> {
        if samples.width() != self.nodes.width {
            return Err(Error::Width { given: samples.width(), fitted: self.nodes.width });
        }
        samples::check(samples)?;
        Ok(self.place_new(samples, &Vec::from_iter(0..samples.count())))
    }

    /// A row for each fitted sample. Axes that the samples do not span are 0.
    pub fn coordinates(&self) -> &Matrix {
        &self.coordinates
    }

    /// The variance of the landmarks along each axis.
    pub fn variances(&self) -> &[f64] {
        &self.scaling.variances
    }

    /// The residual variance (the paper's 2.2) with 1, 2, ... dimensions: at least ten values.
    pub fn residual_variance(&self) -> &[f64] {
        &self.residual_variance
    }

    /// The number of dimensions after which the residual variance hardly falls.
    pub fn elbow(&self) -> usize {
        residual::elbow(&self.residual_variance)
    }

    /// The number of landmarks.
    pub fn landmarks(&self) -> usize {
        self.geodesics.count()
    }

    /// The number of separate parts of the neighbour graph, which were joined where they are near.
    pub fn parts(&self) -> usize {
        self.parts
    }

    /// `placed` holds the coordinates of `members`.
    fn place_all(&self, samples: &dyn Samples, members: &[usize], placed: &Matrix) -> Matrix {
        let is_other = |sample: &usize| members.binary_search(sample).is_err();
        let others: Vec<_> = (0..samples.count()).filter(is_other).collect();
        let placed_others = self.place_new(samples, &others);
        let width = placed_others.width;
        let mut all = Matrix::zeros(samples.count(), width);
        let rows = members.iter().zip(placed.rows()).chain(others.iter().zip(placed_others.rows()));
        for (sample, row) in rows {
            all.values[sample * width..][..width].copy_from_slice(&row[..width]);
        }
        all
    }

    fn place_new(&self, samples: &dyn Samples, chosen: &[usize]) -> Matrix {
        let index = Index::new(&self.nodes);
        let place_batch = |batch: &[usize]| {
            let entries =
                index.nearest(&Matrix::gather(samples, batch), self.neighbours, &|_, _| true);
            let through = |onward: &[f32], links: &[Link]| {
                links.iter().map(|link| link.length + onward[link.to]).fold(f32::INFINITY, f32::min)
            };
            let geodesics = (self.geodesics.rows())
                .flat_map(|onward| entries.iter().map(move |links| through(onward, links)));
            self.scaling.place(&Matrix { values: geodesics.collect(), width: batch.len() }).values
        };
        let values = chosen.par_chunks(BATCH).flat_map_iter(place_batch).collect();
        Matrix { values, width: self.variances().len() }
    }
}

impl Landmarks {
    fn count(self, samples: usize, axes: usize) -> Result<usize, Error> {
        match self {
            Self::All if samples > MAX_GRAPH => Err(Error::TooLargeForExact),
            Self::Auto if samples > AUTO_EXACT => Ok(AUTO_LANDMARKS.max(4 * axes)),
            Self::All | Self::Auto => Ok(samples),
            Self::Count(count) => {
                Error::unless_within("the number of landmarks", count, 2, MAX_GRAPH).map(|()| count)
            }
        }
    }
}

/// The samples in the graph: their indices, their rows, and the graph.
fn choose_graph(samples: &dyn Samples, options: &EmbeddingOptions) -> (Vec<usize>, Matrix, Graph) {
    let link = |members: Vec<usize>| {
        let nodes = Matrix::gather(samples, &members);
        let graph = Graph::new(&nodes, options.neighbours);
        (members, nodes, graph)
    };
    let (members, nodes, graph) = link(draw(samples.count(), MAX_GRAPH, options.seed));
    if graph.parts > 1 {
        // A group of copies uses up its members' links, and so cuts itself off.
        let copies = copies::find(&nodes, &sketch(&nodes, options.seed), options.seed);
        if !copies.removals.is_empty() {
            return link(copies.distinct.into_iter().map(|node| members[node]).collect());
        }
    }
    (members, nodes, graph)
}
