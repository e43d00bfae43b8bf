//! The shape of a CSV table, judged from its first rows: delimiter, titles, header and width.

use std::collections::{BTreeMap, HashSet};

use csv::StringRecord;

use super::Header;
use super::cells::{is_word, unquoted};
use crate::csv_rows::{DELIMITERS, MAX_COLUMNS, MAX_TITLE_ROWS, Row, rows};
use crate::decimals::number_in;

const ROWS_JUDGED: usize = 200;
const BYTES_JUDGED: usize = 4 << 20;

pub(super) struct Layout {
    pub delimiter: u8,
    pub width: usize,
    pub names: Option<Vec<String>>,
    header: Option<Row>,
}

impl Layout {
    pub(super) fn of(text: &str, header: Header) -> Result<Self, String> {
        let text = &text[..text.floor_char_boundary(BYTES_JUDGED)];
        let delimiter = find_delimiter(text);
        let rows: Vec<Row> = rows(text, delimiter).take(ROWS_JUDGED).collect();
        let (usual_width, _) = usual_width(&rows).ok_or("the table is empty")?;
        if usual_width > MAX_COLUMNS {
            return Err(format!("more than the limit of {MAX_COLUMNS} columns; save it as .npy"));
        }
        let titles = rows.iter().take(MAX_TITLE_ROWS.min(rows.len() - 1));
        let titles = titles.take_while(|row| is_title(row, usual_width)).count();
        let has_header = match header {
            Header::Detect => is_header(&rows[titles], &rows[titles + 1..]),
            given => given == Header::Present,
        };
        // A delimiter at the end of every line does not make a column.
        let ends_blank = rows.iter().all(|row| row.cell(usual_width - 1).is_empty());
        let header = rows.into_iter().nth(titles).filter(|_| has_header);
        let names = header.as_ref().map(names_in);
        let width = names.as_ref().map_or(usual_width - usize::from(ends_blank), Vec::len);
        Ok(Self { delimiter, width, names, header })
    }

    /// Whether `row` is a sample. Files that were joined end to end repeat their header.
    pub(super) fn is_data(&self, row: &Row) -> bool {
        self.header.as_ref().is_none_or(|top| row.line > top.line && row.cells != top.cells)
    }
}

/// The delimiter that splits most rows evenly. Commas lose a tie, since they may be decimal ones.
fn find_delimiter(text: &str) -> u8 {
    let evenly_split = |delimiter: u8| {
        let rows: Vec<Row> = rows(text, delimiter).take(ROWS_JUDGED).collect();
        usual_width(&rows).filter(|&(width, _)| width > 1).map(|(_, count)| (count, delimiter))
    };
    let best = DELIMITERS.into_iter().filter_map(evenly_split).max_by_key(|&(count, _)| count);
    // NumPy's `savetxt` puts spaces between its numbers.
    best.or_else(|| evenly_split(b' ')).map_or(b',', |(_, delimiter)| delimiter)
}

/// The commonest number of cells, and how many rows have it.
fn usual_width(rows: &[Row]) -> Option<(usize, usize)> {
    let mut counts = BTreeMap::new();
    rows.iter().for_each(|row| *counts.entry(row.cells.len()).or_insert(0) += 1);
    counts.into_iter().max_by_key(|&(_, count)| count)
}

/// A title is a few words at the left, which a spreadsheet pads with empty cells.
fn is_title(row: &Row, width: usize) -> bool {
    let filled = row.cells.iter().filter(|cell| !cell.is_empty()).count();
    is_word(row.cell(0)) && 2 * filled <= width
}

fn is_header(first: &Row, below: &[Row]) -> bool {
    let below: Vec<&Row> = below.iter().filter(|row| row.cells != first.cells).collect();
    let (mut above_numbers, mut new_category, mut recurs) = (false, false, false);
    for (column, cell) in first.cells.iter().map(unquoted).enumerate() {
        if !is_word(cell) {
            continue;
        }
        let values: Vec<&str> = below.iter().map(|row| unquoted(row.cell(column))).collect();
        let numbers = values.iter().filter(|value| number_in(value).is_some()).count();
        let distinct: HashSet<&str> = values.iter().copied().collect();
        recurs |= distinct.contains(cell);
        above_numbers |= numbers > values.iter().filter(|value| is_word(value)).count();
        new_category |= 2 * distinct.len() <= values.len();
    }
    let only_words = first.cells.iter().all(|cell| cell.is_empty() || is_word(unquoted(cell)));
    (!recurs && (above_numbers || new_category))
        || (only_words && (above_numbers || below.is_empty()))
        || counts_columns(&first.cells, &below)
}

/// pandas names columns 0, 1, 2 and so on. Above whole numbers, those may as well be a sample.
fn counts_columns(cells: &StringRecord, below: &[&Row]) -> bool {
    let names = cells.iter().skip_while(|cell| cell.is_empty());
    let has_fraction = |row: &&Row| row.cells.iter().any(|cell| cell.contains('.'));
    names.enumerate().all(|(column, cell)| cell == column.to_string())
        && (cells.len() > 5 || (cells.len() > 2 && below.iter().all(has_fraction)))
}

fn names_in(header: &Row) -> Vec<String> {
    // NumPy's `savetxt` writes its header as a comment.
    let name = |cell: &str| unquoted(cell.trim_start_matches("# ")).to_owned();
    let mut names: Vec<String> = header.cells.iter().map(name).collect();
    while names.len() > 1 && names.pop_if(|name| name.is_empty()).is_some() {}
    names
}
