//! `klboost inspect`.

use std::path::PathBuf;

use klboost_files::printable;
use klboost_tools::{InspectJob, JobError, Section};

use crate::console::print;

const EXAMPLES: &str = "\
Examples:
  klboost inspect
  klboost inspect thing.klb --report thing.html
  klboost inspect table.klb --report table.html";

/// Describe a model: a detector's steps and history, or a table model's columns and features
#[derive(clap::Args)]
#[group(skip)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Arguments {
    /// The model file [default: the built-in face model]
    model: Option<PathBuf>,

    /// Also write a page that shows the features and their tables as pictures
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,
}

pub(crate) fn run(Arguments { model, report }: Arguments) -> Result<(), JobError> {
    let sections = InspectJob { model, report }.run()?;
    print(sections.iter().map(in_columns).collect::<Vec<_>>().join("\n"))
}

fn in_columns(Section { title, header, rows }: &Section) -> String {
    let header = header.iter().map(ToString::to_string).collect::<Vec<_>>();
    let rows = [&header].into_iter().chain(rows).filter(|row| !row.is_empty());
    let rows: Vec<Vec<_>> =
        rows.map(|row| row.iter().map(|cell| printable(cell)).collect()).collect();
    let widest = |column: usize| rows.iter().map(|row| row[column].chars().count()).max();
    let widths: Vec<_> = (0..rows[0].len()).filter_map(widest).collect();
    let line = |row: &Vec<String>| {
        // A model's text can be longer than the formatter can pad to.
        let padded =
            row.iter().zip(&widths).map(|(cell, width)| format!("  {cell:0$}", *width.min(&200)));
        padded.collect::<String>().trim_end().to_owned() + "\n"
    };
    format!("{title}\n{}", rows.iter().map(line).collect::<String>())
}
