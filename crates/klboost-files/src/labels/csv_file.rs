//! Labels in CSV, as programs write it and as spreadsheets save it.

use std::collections::HashMap;
use std::path::{Component, Path, PathBuf};

use csv::StringRecord;
use klboost::{Point, Rect};

use super::csv_columns::{Columns, REQUIRED, missing_from};
use super::decimals::Decimals;
use super::{LabelledImage, Labels, Object};
use crate::FileError;
use crate::escape::plain_text;
use crate::text::written_path;

const DELIMITERS: [u8; 4] = *b",;\t|";
/// How far down the header may be, under titles and notes.
const MAX_TITLE_ROWS: usize = 50;

struct Row {
    cells: StringRecord,
    line: u64,
    /// Whether a quote was left open, and took the rest of the file into this row.
    runs_on: bool,
}

impl Row {
    fn cell(&self, column: impl Into<Option<usize>>) -> &str {
        column.into().and_then(|column| self.cells.get(column)).unwrap_or("")
    }
}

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
    if let Some((line, value)) = reader.decimals.ambiguity() {
        let message = format!(
            "\"{value}\" may be a fraction or thousands; \
             save without thousands separators, and not with exactly three decimals"
        );
        return Err(FileError::at_line(path, line, message));
    }
    Ok(reader.labels)
}

/// The rows that are not empty, with their cells trimmed.
fn rows(text: &str, delimiter: u8) -> impl Iterator<Item = Row> {
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .trim(csv::Trim::All)
        .from_reader(text.as_bytes());
    // The library's own line numbers are off after blank lines and with CR or CRLF endings.
    let mut next_line = 1;
    let all = std::iter::from_fn(move || {
        let mut cells = StringRecord::new();
        let start = reader.position().byte() as usize;
        reader.read_record(&mut cells).expect("text in memory is readable").then_some(())?;
        let end = reader.position().byte() as usize;
        let written = text[start..end].trim_start_matches(['\r', '\n']);
        let line = next_line + line_ends(text, start, end - written.len());
        next_line += line_ends(text, start, end);
        let runs_on =
            written.trim_end().contains(['\r', '\n']) && written.matches('"').count() % 2 == 1;
        Some(Row { cells, line, runs_on })
    });
    all.filter(|row| row.cells.iter().any(|cell| !cell.is_empty()))
}

fn line_ends(text: &str, start: usize, end: usize) -> u64 {
    let ends_line = |&at: &usize| matches!(text.as_bytes()[at..], [b'\n' | b'\r', ..]);
    (start..end).filter(ends_line).filter(|&at| !text[at..].starts_with("\r\n")).count() as u64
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
        if row.runs_on {
            return Err("a quote opens in this row and is never closed".into());
        }
        if row.cells.iter().skip(self.columns.names.len()).any(|cell| !cell.is_empty()) {
            return Err("more cells than the header has; quote any that hold the delimiter".into());
        }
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
