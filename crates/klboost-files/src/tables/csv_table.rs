//! The columns of a CSV table.

use std::collections::HashSet;
use std::path::Path;

use super::cells::{Categories, is_missing_number, unquoted};
use super::layout::Layout;
use super::{Column, Header, Reading, name_of};
use crate::FileError;
use crate::csv_rows::{Row, rows};
use crate::decimals::Decimals;
use crate::text::read_text;

/// With no more different numbers than this, a column like `1, 2, 3+` holds categories.
const FEW_NUMBERS: usize = 12;

pub(super) struct CsvTable {
    text: String,
    pub layout: Layout,
}

impl CsvTable {
    pub(super) fn open(path: &Path, header: Header) -> Result<Self, FileError> {
        let text = read_text(path)?;
        let layout = Layout::of(&text, header).map_err(|cause| FileError::new(path, cause))?;
        Ok(Self { text, layout })
    }

    pub(super) fn set_header(&mut self, header: Header, path: &Path) -> Result<(), FileError> {
        self.layout =
            Layout::of(&self.text, header).map_err(|cause| FileError::new(path, cause))?;
        Ok(())
    }

    pub(super) fn read(
        &self,
        wanted: &[(usize, Reading)],
        path: &Path,
    ) -> Result<Vec<Column>, FileError> {
        let mut decimals = Decimals::new(self.layout.delimiter);
        let mut drafts: Vec<Draft> = wanted.iter().map(|&(_, how)| Draft::new(how)).collect();
        self.visit(path, |row| {
            for (draft, &(column, _)) in drafts.iter_mut().zip(wanted) {
                draft.push(unquoted(row.cell(column)), row.line, &mut decimals);
            }
        })?;
        decimals.check(path)?;

        let mut worded = Vec::new();
        for (draft, &(column, reading)) in drafts.iter_mut().zip(wanted) {
            let Draft::Numbers(numbers) = draft else { continue };
            let Some((line, word)) = &numbers.first_word else { continue };
            if reading == Reading::Numbers || numbers.words_are_slips() {
                let name = name_of(self.layout.names.as_deref(), column);
                let message = format!("{name} is \"{word:.40}\", which is not a plain number");
                return Err(FileError::at_line(path, *line, message));
            }
            *draft = Draft::new(Reading::Categories);
            worded.push((draft, column));
        }
        if !worded.is_empty() {
            let mut unused = Decimals::new(self.layout.delimiter);
            self.visit(path, |row| {
                for (draft, column) in &mut worded {
                    draft.push(unquoted(row.cell(*column)), row.line, &mut unused);
                }
            })?;
        }
        Ok(drafts.into_iter().map(Draft::finish).collect())
    }

    pub(super) fn subset(&self, rows: &[usize], path: &Path) -> Result<Vec<u8>, FileError> {
        const IN_MEMORY: &str = "writing to memory cannot fail";
        let mut builder = csv::WriterBuilder::new();
        let mut writer = builder.delimiter(self.layout.delimiter).from_writer(Vec::new());
        self.layout.names.iter().for_each(|names| writer.write_record(names).expect(IN_MEMORY));
        let mut number = 0;
        self.visit(path, |row| {
            if rows.binary_search(&number).is_ok() {
                writer.write_record(row.cells.iter().take(self.layout.width)).expect(IN_MEMORY);
            }
            number += 1;
        })?;
        Ok(writer.into_inner().expect(IN_MEMORY))
    }

    fn visit(&self, path: &Path, mut visitor: impl FnMut(&Row)) -> Result<(), FileError> {
        let width = self.layout.width;
        for row in rows(&self.text, self.layout.delimiter).filter(|row| self.layout.is_data(row)) {
            row.check(width).map_err(|cause| FileError::at_line(path, row.line, cause))?;
            if row.cells.len() < width {
                let message = format!("{} cells, where the table has {width}", row.cells.len());
                return Err(FileError::at_line(path, row.line, message));
            }
            visitor(&row);
        }
        Ok(())
    }
}

/// A column that is being read.
enum Draft {
    Numbers(Numbers),
    Categories(Categories),
}

#[derive(Default)]
struct Numbers {
    values: Vec<f32>,
    words: usize,
    /// The first cell that is not a number, and its line.
    first_word: Option<(u64, String)>,
}

impl Draft {
    fn new(reading: Reading) -> Self {
        match reading {
            Reading::Categories => Self::Categories(Categories::default()),
            Reading::Detect | Reading::Numbers => Self::Numbers(Numbers::default()),
        }
    }

    fn push(&mut self, cell: &str, line: u64, decimals: &mut Decimals) {
        match self {
            Self::Categories(categories) => categories.push(cell),
            Self::Numbers(numbers) => {
                let number = decimals.parse(cell, line);
                if number.is_none() && !is_missing_number(cell) {
                    numbers.words += 1;
                    numbers.first_word.get_or_insert_with(|| (line, cell.to_owned()));
                }
                numbers.values.push(number.unwrap_or(f32::NAN));
            }
        }
    }

    fn finish(self) -> Column {
        match self {
            Self::Numbers(numbers) => Column::Numbers(numbers.values),
            Self::Categories(categories) => categories.finish(),
        }
    }
}

impl Numbers {
    /// Whether these are measurements with a few slips, which as categories would lose their order.
    fn words_are_slips(&self) -> bool {
        let numbers = || self.values.iter().filter(|value| !value.is_nan());
        numbers().count() >= 9 * self.words
            && numbers().map(|value| value.to_bits()).collect::<HashSet<_>>().len() > FEW_NUMBERS
    }
}
