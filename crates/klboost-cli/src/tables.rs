//! `klboost fit` and `klboost predict`.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use klboost_files::{Header, printable};
use klboost_tools::{FitJob, FitSummary, JobError, PredictJob};

use crate::console::{Warnings, counted, print};

const FIT_EXAMPLES: &str = "\
Examples:
  klboost fit loans.csv -o loans.klb
  klboost fit loans.csv --target repaid --ignore id --categorical postcode -o loans.klb

A COLUMN is a name, or a number from 1.";

const PREDICT_EXAMPLES: &str = "\
Examples:
  klboost predict loans.klb applicants.csv > predictions.csv
  klboost predict loans.klb rows.npy";

#[derive(clap::Args)]
struct TableArguments {
    /// CSV or .npy, with one sample a row
    table: PathBuf,

    /// Whether the first row names the columns [default: if it is unlike the others]
    #[arg(long, value_name = "yes|no", value_parser = clap::builder::BoolishValueParser::new(), hide_possible_values = true)]
    header: Option<bool>,
}

impl TableArguments {
    fn header(&self) -> Header {
        self.header.map_or(
            Header::Detect,
            |present| if present { Header::Present } else { Header::Absent },
        )
    }
}

/// Learn to predict one column of a table from the others
#[derive(clap::Args)]
#[command(after_help = FIT_EXAMPLES)]
pub(crate) struct FitArguments {
    /// The column of classes [default: the last]
    #[arg(long, value_name = "COLUMN")]
    target: Option<String>,

    /// Leave out this column, such as an identifier (may be repeated)
    #[arg(long, value_name = "COLUMN")]
    ignore: Vec<String>,

    /// Read this column as categories, though it holds numbers (may be repeated)
    #[arg(long, value_name = "COLUMN")]
    categorical: Vec<String>,

    #[command(flatten)]
    input: TableArguments,

    /// The most features for a class; validation may stop sooner [default: 400 to 1000, by the rows]
    #[arg(long, value_name = "N")]
    max_features: Option<NonZeroUsize>,

    /// The same seed and table give the same model
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,

    /// The model file to write
    #[arg(short, long, value_name = "MODEL")]
    output: PathBuf,
}

/// Print the class of each row of a table, and each class's probability, as CSV
#[derive(clap::Args)]
#[command(after_help = PREDICT_EXAMPLES)]
pub(crate) struct PredictArguments {
    /// A model made by fit
    model: PathBuf,

    #[command(flatten)]
    input: TableArguments,
}

pub(crate) fn fit(arguments: FitArguments, threads: Option<NonZeroUsize>) -> Result<(), JobError> {
    let FitArguments { target, ignore, categorical, input, max_features, seed, output } = arguments;
    let (header, table, max_features) =
        (input.header(), input.table, max_features.map(usize::from));
    let job =
        FitJob { table, header, target, ignore, categorical, max_features, seed, threads, output };
    print(report(&job.run(&mut Warnings)?))
}

pub(crate) fn predict(
    PredictArguments { model, input }: PredictArguments,
    threads: Option<NonZeroUsize>,
) -> Result<(), JobError> {
    let job = PredictJob { model, header: input.header(), table: input.table, threads };
    job.run(&mut std::io::stdout(), &mut Warnings)
}

fn report(FitSummary { model, class_counts, validation }: &FitSummary) -> String {
    let classes = model.classes().iter().zip(class_counts);
    let classes: Vec<_> = classes.map(|(class, count)| format!("{class} ({count})")).collect();
    let categorical = model.inputs().iter().filter(|input| input.is_categorical()).count();
    let lines = [
        format!("Target {}: {}", model.target(), classes.join(", ")),
        format!(
            "Learnt {} from {} and {} ({categorical} of categories)",
            counted(model.feature_count(), "feature"),
            counted(class_counts.iter().sum(), "row"),
            counted(model.inputs().len(), "column"),
        ),
        format!(
            "On {} held out: accuracy {:.1}%, log loss {:.4}",
            counted(validation.rows, "row"),
            100.0 * validation.accuracy,
            validation.log_loss
        ),
    ];
    lines.map(|line| printable(&line) + "\n").concat()
}
