//! The `klboost` command line: arguments in, text out. The work is done by [`klboost_tools`].
//!
//! ```
//! assert_eq!(klboost_cli::run(["klboost", "--version"]), 0);
//! ```

mod console;
mod curate;
mod detect;
mod eval;
mod input;
mod inspect;
mod isomap;
mod search;
mod tables;
mod train;

use std::ffi::OsString;
use std::io::ErrorKind;
use std::num::NonZeroUsize;

use clap::{CommandFactory, Parser, Subcommand};
use clap_complete::Shell;
use klboost_tools::JobError;

const ALL_DONE: u8 = 0;
const SOME_FAILED: u8 = 1;
const WRONG_CALL: u8 = 2;

const AFTER_HELP: &str = "\
Examples:
  klboost detect photo.jpg
  klboost detect photos --draw drawn -o faces.csv
  klboost train labels.csv -o thing.klb
  klboost eval labels.csv
  klboost fit table.csv -o table.klb

Exit status: 0 all done; 1 some input failed, and the rest was done; 2 wrong call.";

/// Finds faces, or any rigid object you teach it, on a plain CPU
#[derive(Parser)]
#[command(name = "klboost", bin_name = "klboost", version, after_help = AFTER_HELP)]
struct Arguments {
    #[command(subcommand)]
    command: Command,

    /// Threads to use [default: one a core]
    #[arg(long, global = true, value_name = "N", display_order = 100)]
    threads: Option<NonZeroUsize>,
}

#[derive(Subcommand)]
enum Command {
    Detect(detect::Arguments),
    Train(train::Arguments),
    Eval(eval::Arguments),
    Curate(curate::Arguments),
    Isomap(isomap::Arguments),
    Fit(tables::FitArguments),
    Predict(tables::PredictArguments),
    Inspect(inspect::Arguments),
    /// Print a shell's completion script
    #[command(after_help = "Example:\n  source <(klboost completions bash)")]
    Completions {
        /// The shell
        shell: Shell,
    },
}

/// Runs a command line, whose first word is the program's name, and returns its exit status:
/// 0 if all was done, 1 if some input failed, and 2 for a wrong call.
pub fn run(args: impl IntoIterator<Item = impl Into<OsString> + Clone>) -> u8 {
    let Arguments { command, threads } = match Arguments::try_parse_from(args) {
        Ok(arguments) => arguments,
        Err(message) => {
            let _ = message.print();
            return if message.use_stderr() { WRONG_CALL } else { ALL_DONE };
        }
    };
    let failures = match command {
        Command::Detect(arguments) => detect::run(arguments, threads),
        Command::Train(arguments) => train::run(arguments, threads),
        Command::Eval(arguments) => eval::run(arguments, threads),
        Command::Curate(arguments) => curate::run(arguments, threads),
        Command::Isomap(arguments) => isomap::run(arguments, threads),
        Command::Fit(arguments) => tables::fit(arguments, threads).map(|()| 0),
        Command::Predict(arguments) => tables::predict(arguments, threads).map(|()| 0),
        Command::Inspect(arguments) => inspect::run(arguments).map(|()| 0),
        Command::Completions { shell } => print_completions(shell).map(|()| 0),
    };
    exit_status(failures)
}

fn print_completions(shell: Shell) -> Result<(), JobError> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "klboost", &mut script);
    console::print(script)
}

/// `failures` is the number of inputs that failed, or why the job ended early.
fn exit_status(failures: Result<usize, JobError>) -> u8 {
    match failures {
        Ok(0) => ALL_DONE,
        Ok(_) => SOME_FAILED,
        // The reader, such as `head`, has all that it wants.
        Err(JobError::Stopped(error)) if error.io_kind() == Some(ErrorKind::BrokenPipe) => ALL_DONE,
        Err(error) => {
            console::tell(format_args!("error: {error}"));
            if matches!(error, JobError::Stopped(_)) { SOME_FAILED } else { WRONG_CALL }
        }
    }
}
