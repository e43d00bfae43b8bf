//! The arguments that `detect` and `eval` share.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use klboost::{InstructionSet, Options, Size};
use klboost_tools::Search;

#[derive(clap::Args)]
#[command(next_help_heading = "Search")]
pub(crate) struct SearchArguments {
    /// The model file [default: the built-in face model]
    #[arg(long, value_name = "MODEL")]
    model: Option<PathBuf>,

    /// The narrowest box, in pixels or percent of the image's shorter side [default: the model's
    /// smallest (faces: 24) or 2%, whichever is larger]
    #[arg(long, value_name = "PX|P%")]
    min_size: Option<Size>,

    /// The widest box [default: no limit]
    #[arg(long, value_name = "PX|P%")]
    max_size: Option<Size>,

    /// The least probability to report, from 0 to 1 [default: the model's]
    #[arg(long, value_name = "P")]
    min_score: Option<f32>,

    /// Also find objects on their side or upside down; takes four times as long
    #[arg(long)]
    quarter_turns: bool,

    /// portable, avx2, avx512-vnni, neon or neon-dot; all give the same results [default: the
    /// fastest available]
    #[arg(long, value_name = "NAME")]
    instruction_set: Option<InstructionSet>,
}

impl SearchArguments {
    pub(crate) fn into_search(self, threads: Option<NonZeroUsize>) -> Search {
        let Self { model, min_size, max_size, min_score, quarter_turns, instruction_set } = self;
        let options =
            Options { min_size, max_size, min_score, quarter_turns, threads, instruction_set };
        Search { model, options }
    }
}
