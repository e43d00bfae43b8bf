//! The rows of a CSV file, as programs write it and as spreadsheets save it.

use csv::StringRecord;

use crate::escape::plain_text;
use crate::spelling::folded;

pub(crate) const DELIMITERS: [u8; 4] = *b",;\t|";
/// How far down the header may be, under titles and notes.
pub(crate) const MAX_TITLE_ROWS: usize = 50;
pub(crate) const MAX_COLUMNS: usize = 10_000;

pub(crate) struct Row {
    pub cells: StringRecord,
    pub line: u64,
    /// Whether a quote was left open, and took the rest of the file into this row.
    runs_on: bool,
}

impl Row {
    pub(crate) fn cell(&self, column: impl Into<Option<usize>>) -> &str {
        column.into().and_then(|column| self.cells.get(column)).unwrap_or("")
    }

    /// Refuses a row that spills over `width` columns, or over the rows below it.
    pub(crate) fn check(&self, width: usize) -> Result<(), &'static str> {
        if self.runs_on {
            Err("a quote opens in this row and is never closed")
        } else if (width..self.cells.len()).any(|column| !self.cell(column).is_empty()) {
            Err("more cells than the header has; quote any that hold the delimiter")
        } else {
            Ok(())
        }
    }
}

/// The rows that are not empty, with their cells trimmed.
pub(crate) fn rows(text: &str, delimiter: u8) -> impl Iterator<Item = Row> {
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes());
    let mut untrimmed = StringRecord::new();
    // The library's own line numbers are off after blank lines and with CR or CRLF endings.
    let mut next_line = 1;
    let all = std::iter::from_fn(move || {
        let start = reader.position().byte() as usize;
        reader.read_record(&mut untrimmed).expect("text in memory is readable").then_some(())?;
        let end = reader.position().byte() as usize;
        let written = text[start..end].trim_start_matches(['\r', '\n']);
        let line = next_line + line_ends(text, start, end - written.len());
        let ends = line_ends(text, end - written.len(), end);
        next_line = line + ends;
        let runs_on =
            written.matches('"').count() % 2 == 1 && written.trim_end().contains(['\r', '\n']);
        let mut cells = StringRecord::with_capacity(written.len(), untrimmed.len());
        cells.extend(untrimmed.iter().map(str::trim));
        Some(Row { cells, line, runs_on })
    });
    all.filter(|row| row.cells.iter().any(|cell| !cell.is_empty()))
}

fn line_ends(text: &str, start: usize, end: usize) -> u64 {
    let feeds = text[start..end].matches('\n').count();
    let returns = text[start..end].match_indices('\r');
    (feeds + returns.filter(|(at, _)| !text[start + at..].starts_with("\r\n")).count()) as u64
}

/// A column's name in one spelling: `Left Eye X` is `left_eye_x`.
pub(crate) fn plain_name(cell: &str) -> String {
    folded(plain_text(cell)).split_whitespace().collect::<Vec<_>>().join("_")
}
