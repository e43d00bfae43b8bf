//! The `predict` job: a class and its probabilities for each row of a table.

use std::collections::HashMap;
use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use klboost_files::{
    Column, FileError, Header, Reading, category_key, read_model_with, spreadsheet_text,
};
use klboost_learn::tabular::{Input, TableModel};

use super::{matching, values_of};
use crate::workers::own_pool;
use crate::{JobError, Progress, thread_count};

/// Runs a model that a [`crate::FitJob`] wrote.
#[derive(Clone, Debug, Default)]
pub struct PredictJob {
    /// The model file.
    pub model: PathBuf,
    /// CSV or `.npy`. Columns that the model does not need are passed over.
    pub table: PathBuf,
    /// Whether its first row names the columns.
    pub header: Header,
    /// By default, one a core.
    pub threads: Option<NonZeroUsize>,
}

impl PredictJob {
    /// Writes CSV to `output`: `prediction`, and `p_CLASS` for each class. `progress` hears of
    /// categories that the model does not know.
    ///
    /// # Errors
    /// If a file cannot be read, the table lacks a column, or the output cannot be written.
    pub fn run(&self, output: &mut dyn Write, progress: &mut dyn Progress) -> Result<(), JobError> {
        let model = read_model_with(&self.model, TableModel::from_bytes)?;
        let (table, places) = matching::open_for(&model, &self.table, self.header)?;
        let reading = |input: &Input| {
            if input.is_categorical() { Reading::Categories } else { Reading::Numbers }
        };
        let wanted: Vec<_> = places.into_iter().zip(model.inputs().iter().map(reading)).collect();
        let mut columns = table.read(&wanted)?;
        for message in model.inputs().iter().zip(&mut columns).filter_map(match_categories) {
            progress.warn(&FileError::new(&self.table, message));
        }
        let values: Vec<_> = columns.iter().map(values_of).collect();
        let predicted = own_pool(thread_count(self.threads))?.install(|| model.predict(&values));
        let probabilities =
            predicted.map_err(|error| FileError::new(&self.table, error.to_string()))?;
        write(&model, &probabilities, output).map_err(|error| {
            // The library's own conversion would hide that a pipe was closed.
            let error = match error.into_kind() {
                csv::ErrorKind::Io(error) => error,
                other => io::Error::other(format!("{other:?}")),
            };
            JobError::Stopped(FileError::new(Path::new("standard output"), error))
        })
    }
}

/// Spells the column's categories as the model does, and tells of any that it does not know.
fn match_categories((input, column): (&Input, &mut Column)) -> Option<String> {
    let Column::Categories { names, codes } = column else { return None };
    let known: HashMap<_, _> = input.categories().map(|own| (category_key(own), own)).collect();
    let respell = |name: &mut String| known.get(&category_key(name)).map(|&own| *name = own.into());
    let is_unknown: Vec<bool> = names.iter_mut().map(|name| respell(name).is_none()).collect();
    let example =
        &names[is_unknown.iter().position(|&unknown| unknown && input.is_informative())?];
    let rows = codes.iter().flatten().filter(|&&code| is_unknown[code as usize]).count();
    let name = input.name();
    Some(format!(
        "{name} has a category that is new or rare, such as \"{example:.40}\", in {rows} of the rows"
    ))
}

fn write(model: &TableModel, probabilities: &[f64], output: &mut dyn Write) -> csv::Result<()> {
    let mut writer = csv::Writer::from_writer(output);
    writer.write_field("prediction")?;
    writer.write_record(model.classes().iter().map(|class| format!("p_{class}")))?;
    let classes: Vec<String> =
        model.classes().iter().map(|class| spreadsheet_text(class)).collect();
    for row in probabilities.chunks(classes.len()) {
        writer.write_field(&classes[TableModel::likeliest(row)])?;
        writer.write_record(row.iter().map(|&probability| (probability as f32).to_string()))?;
    }
    Ok(writer.flush()?)
}
