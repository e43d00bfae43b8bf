//! Labels in CSV, as programs write it and as spreadsheets save it.

use std::collections::HashMap;
use std::path::{Component, Path, PathBuf};

use klboost::{Point, Rect};

use super::csv_columns::{Columns, REQUIRED, missing_from};
use super::{LabelledImage, Labels, Object};
use crate::FileError;
use crate::csv_rows::{DELIMITERS, MAX_TITLE_ROWS, Row, rows};
use crate::decimals::Decimals;
use crate::escape::plain_text;
use crate::text::written_path;

pub(super) fn parse(text: &str, path: &Path) -> Result<Labels, FileError> {
    let (delimiter, header) = find_header(text).map_err(|cause| FileError::new(path, cause))?;
    let columns = Columns::new(&header.cells)
        .map_err(|cause| FileError::at_line(path, header.line, cause))?;
    let mut reader = Reader {
        path,
        columns: &columns,
        decimals: Decimals::new(delimiter),
        labels: Labels { landmark_names: columns.landmark_names.clone(), ..Labels::default() },
        places: HashMap::new(),
    };
    // Files that were joined end to end repeat their header.
    let is_data = |row: &Row| row.line > header.line && row.cells != header.cells;
    for row in rows(text, delimiter).filter(is_data) {
        reader.add(&row).map_err(|cause| FileError::at_line(path, row.line, cause))?;
    }
    reader.decimals.check(path)?;
    Ok(reader.labels)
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
    labels: Labels,
    /// Where each image is in `labels.images`.
    places: HashMap<PathBuf, usize>,
}

impl Reader<'_> {
    fn add(&mut self, row: &Row) -> Result<(), String> {
        row.check(self.columns.names.len())?;
        let written = row.cell(self.columns.image);
        if written.is_empty() {
            return Err("the image is blank".into());
        }
        let object = self.object(row)?;
        let path = written_path(self.path.parent().unwrap_or(Path::new("")), written);
        let path = path.components().filter(|part| *part != Component::CurDir).collect();
        let images = &mut self.labels.images;
        let place = *self.places.entry(path).or_insert_with_key(|path| {
            images.push(LabelledImage { path: path.clone(), objects: Vec::new() });
            images.len() - 1
        });
        images[place].objects.extend(object);
        Ok(())
    }

    fn object(&mut self, row: &Row) -> Result<Option<Object>, String> {
        let columns = self.columns;
        let bounds = match self.numbers(row, &columns.bounds)?[..] {
            [] => return Ok(None),
            [x, y, width, height] => Rect { x, y, width, height },
            _ => return Err("x, y, width and height must be all given or all blank".into()),
        };
        if bounds.width <= 0.0 || bounds.height <= 0.0 {
            self.warn(row, "the box is empty, and is left out");
            return Ok(None);
        }
        let class = plain_text(row.cell(columns.class));
        Ok(Some(Object {
            bounds,
            ignore: parse_ignore(row.cell(columns.ignore))?,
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
        self.labels.warnings.push(FileError::at_line(self.path, row.line, message));
    }
}

fn parse_ignore(cell: &str) -> Result<bool, String> {
    // A table program writes the flag as a fraction if the column has blanks.
    match (cell.to_lowercase().as_str(), cell.replace(',', ".").parse::<f32>()) {
        ("" | "false" | "no", _) | (_, Ok(0.0)) => Ok(false),
        ("true" | "yes", _) | (_, Ok(1.0)) => Ok(true),
        _ => Err(format!("ignore is \"{cell:.40}\"; write 1, 0 or nothing")),
    }
}
