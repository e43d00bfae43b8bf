//! Finds a model's columns in a table: by name where both have names, and otherwise by place.

use std::path::Path;

use klboost_files::{FileError, Header, TableFile};
use klboost_learn::tabular::TableModel;

/// Opens the table, and gives the place of each of the model's inputs in it.
pub(super) fn open_for(
    model: &TableModel,
    path: &Path,
    header: Header,
) -> Result<(TableFile, Vec<usize>), FileError> {
    let mut table = TableFile::open(path, header)?;
    let by_name = |table: &TableFile| -> Result<Vec<usize>, FileError> {
        model.inputs().iter().map(|input| table.find(input.name())).collect()
    };
    let fitted_at: Option<Vec<usize>> =
        model.inputs().iter().map(|input| TableFile::place_named(input.name())).collect();
    if fitted_at.is_none() && header == Header::Detect && table.names().is_none() {
        // A header over a few rows of words is hard to tell, but the model knows what it would say.
        table.set_header(Header::Present)?;
        if by_name(&table).is_err() {
            table.set_header(Header::Absent)?;
        }
    }
    let columns: Vec<usize> = table.data_columns().collect();
    let (found, needed) = (columns.len(), model.inputs().len());
    let places = match fitted_at {
        None if table.names().is_some() => by_name(&table)?,
        _ if found == needed => columns,
        Some(places) if is_as_fitted(model, &places, found) => {
            places.into_iter().map(|place| columns[place]).collect()
        }
        _ => {
            let message = format!(
                "{found} columns that cannot be matched by name, where the model needs {needed}: \
                 give them the header that it was fitted with, or only its columns, in order"
            );
            return Err(FileError::new(path, message));
        }
    };
    Ok((table, places))
}

/// Whether a table of `width` ends where the unnamed one did, with its target or just before it.
fn is_as_fitted(model: &TableModel, places: &[usize], width: usize) -> bool {
    let after_inputs = places.iter().max().map_or(0, |last| last + 1);
    let after_target = TableFile::place_named(model.target()).map_or(0, |place| place + 1);
    width == after_inputs.max(after_target)
        || (after_target > after_inputs && width == after_target - 1)
}
