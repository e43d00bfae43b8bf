//! The arguments that `curate` and `isomap` share.

use std::path::PathBuf;

use klboost_isomap::DEFAULT_NEIGHBOURS;
use klboost_tools::{Input, Metric};

#[derive(clap::Args)]
pub(crate) struct InputArguments {
    /// A folder of images, a label file (its boxes), an .npy array of patches or of embeddings, or
    /// a CSV table
    input: PathBuf,

    /// How distance is measured
    #[arg(long, value_name = "NAME", default_value = "euclidean", value_parser = ["euclidean", "cosine"], help_heading = "Comparison")]
    metric: String,

    /// The class to take, if the labels have several
    #[arg(long, value_name = "NAME", help_heading = "Comparison")]
    class: Option<String>,

    /// Give the columns of a CSV table equal weight, whatever their units
    #[arg(long, alias = "standardize", help_heading = "Comparison")]
    standardise: bool,

    /// Link each sample with this many nearest others
    #[arg(long, alias = "neighbors", value_name = "K", default_value_t = DEFAULT_NEIGHBOURS, help_heading = "Comparison")]
    pub neighbours: usize,

    /// The same seed and input give the same result
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub seed: u64,
}

impl InputArguments {
    pub(crate) fn into_input(self, equalise: bool) -> Input {
        let Self { input: path, metric, class, standardise, .. } = self;
        let metric = if metric == "cosine" { Metric::Cosine } else { Metric::Euclidean };
        Input { path, class, metric, equalise, standardise }
    }
}
