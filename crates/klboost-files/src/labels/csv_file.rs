//! Labels in CSV, as programs write it and as spreadsheets save it.

use std::path::Path;

use klboost::Point;

use super::Object;
use super::csv_columns::{Columns, REQUIRED, missing_from};
use super::draft::{Draft, EMPTY_BOX, Mark};
use super::finder::Finder;
use super::placement::Units;
use super::values::{between, flag, sized};
use crate::csv_rows::{DELIMITERS, MAX_TITLE_ROWS, Row, rows};
use crate::decimals::Decimals;
use crate::escape::plain_text;
use crate::text::written_path;
use crate::{FileError, folder_of};

pub(super) fn parse(text: &str, path: &Path, draft: &mut Draft) -> Result<(), FileError> {
    let (delimiter, header) = find_header(text).map_err(|cause| FileError::new(path, cause))?;
    let columns = Columns::new(&header.cells)
        .map_err(|cause| FileError::at_line(path, header.line, cause))?;
    let mut reader = Reader {
        path,
        columns: &columns,
        decimals: Decimals::new(delimiter),
        finder: Finder::near(path),
        draft,
    };
    // Files that were joined end to end repeat their header.
    let is_data = |row: &Row| row.line > header.line && row.cells != header.cells;
    for row in rows(text, delimiter).filter(is_data) {
        reader.add(&row).map_err(|cause| FileError::at_line(path, row.line, cause))?;
    }
    reader.decimals.check(path)
}

pub(super) fn has_header(text: &str) -> bool {
    find_header(text).is_ok()
}

/// The row with the required columns, and the delimiter under which it has them.
fn find_header(text: &str) -> Result<(u8, Row), String> {
    let mut fewest_missing = REQUIRED.to_vec();
    for delimiter in DELIMITERS {
        for row in rows(text, delimiter).take(MAX_TITLE_ROWS + 1) {
            let missing = missing_from(&row.cells);
            if missing.is_empty() {
                return Ok((delimiter, row));
            }
            if missing.len() < fewest_missing.len() {
                fewest_missing = missing;
            }
        }
    }
    Err(format!(
        "expected CSV with the header {}, but found no column named {}",
        REQUIRED.join(","),
        fewest_missing.join(", ")
    ))
}

/// Gathers rows into labels.
struct Reader<'a> {
    path: &'a Path,
    columns: &'a Columns,
    decimals: Decimals,
    finder: Finder,
    draft: &'a mut Draft,
}

impl Reader<'_> {
    fn add(&mut self, row: &Row) -> Result<(), String> {
        row.check(self.columns.names.len())?;
        let written = row.cell(self.columns.image);
        if written.is_empty() {
            return Err("the image is blank".into());
        }
        let landmark_names = &self.columns.landmark_names;
        let mark = self.object(row)?.map(|object| Mark::with_landmarks(object, landmark_names));
        let (image, units) = match self.numbers(row, &self.columns.image_size)?[..] {
            [width, height] => (self.finder.find(written), Units::stated(width, height)),
            _ => (written_path(folder_of(self.path), written), Units::Upright),
        };
        self.draft.marks_of(&image, units).extend(mark);
        Ok(())
    }

    fn object(&mut self, row: &Row) -> Result<Option<Object>, String> {
        let columns = self.columns;
        let bounds = match self.numbers(row, &columns.bounds)?[..] {
            [] => return Ok(None),
            [left, top, right, bottom] if columns.has_corners => between(left, top, right, bottom),
            [x, y, width, height] => sized(x, y, width, height),
            _ => return Err("the box's four numbers must be all given or all blank".into()),
        };
        let Some(bounds) = bounds else {
            self.warn(row, EMPTY_BOX);
            return Ok(None);
        };
        let class = plain_text(row.cell(columns.class));
        Ok(Some(Object {
            bounds,
            ignore: flag("ignore", row.cell(columns.ignore))?,
            class: (!class.is_empty()).then(|| class.to_owned()),
            landmarks: self.landmarks(row)?,
            approximate_landmarks: row.cell(columns.landmarks_by).eq_ignore_ascii_case("model"),
        }))
    }

    fn landmarks(&mut self, row: &Row) -> Result<Option<Vec<Point>>, String> {
        let coordinates = self.numbers(row, &self.columns.landmarks)?;
        if coordinates.is_empty() {
            return Ok(None);
        }
        if coordinates.len() < self.columns.landmarks.len() {
            self.warn(row, "some landmarks are blank, so the box is used without any");
            return Ok(None);
        }
        Ok(Some(coordinates.as_chunks().0.iter().map(|&[x, y]| Point { x, y }).collect()))
    }

    /// The numbers in those of `columns` that are not blank.
    fn numbers(&mut self, row: &Row, columns: &[usize]) -> Result<Vec<f32>, String> {
        let filled = columns.iter().filter(|&&column| !row.cell(column).is_empty());
        let numbers = filled.map(|&column| {
            let (name, cell) = (&self.columns.names[column], row.cell(column));
            let number = self.decimals.parse(cell, row.line);
            number.ok_or_else(|| format!("{name} is \"{cell:.40}\", which is not a plain number"))
        });
        numbers.collect()
    }

    fn warn(&mut self, row: &Row, message: &str) {
        self.draft.warn(FileError::at_line(self.path, row.line, message));
    }
}
