//! Tables of samples, one to a row: CSV, and NumPy's `.npy`.

mod cells;
mod csv_table;
mod layout;
mod matrix;
mod npy;

use std::path::{Path, PathBuf};

use self::csv_table::CsvTable;
pub use self::matrix::Matrix;
use self::npy::Npy;
use crate::FileError;
use crate::csv_rows::plain_name;

/// Whether a CSV file names its columns.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Header {
    /// It does if its first row is unlike the others.
    #[default]
    Detect,
    /// Its first full row holds the names.
    Present,
    /// Every row is a sample.
    Absent,
}

/// How to read a column.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reading {
    /// As numbers if that is all it holds, or else as categories.
    Detect,
    /// As numbers; anything else is an error.
    Numbers,
    /// As categories, even if they are numbers.
    Categories,
}

/// One value for each row.
#[derive(Clone, Debug, PartialEq)]
pub enum Column {
    /// Finite numbers, with NaN where one is missing.
    Numbers(Vec<f32>),
    /// Values that are only equal or unequal.
    Categories {
        /// Each value once, in the order of its first mention.
        names: Vec<String>,
        /// Each row's place in `names`, unless its value is missing.
        codes: Vec<Option<u32>>,
    },
}

/// A table whose layout is known, and whose columns are yet to be read.
///
/// ```no_run
/// use klboost_files::{Header, Reading, TableFile};
///
/// let table = TableFile::open("loans.csv".as_ref(), Header::Detect)?;
/// let columns = table.read(&[(table.find("income")?, Reading::Numbers)])?;
/// # Ok::<(), klboost_files::FileError>(())
/// ```
pub struct TableFile {
    path: PathBuf,
    content: Content,
}

enum Content {
    Csv(CsvTable),
    Npy(Npy),
}

impl TableFile {
    /// Opens CSV, or maps `.npy` into memory. The content tells which, not the name.
    ///
    /// # Errors
    /// If the file cannot be read, is neither, is empty or is past a limit.
    pub fn open(path: &Path, header: Header) -> Result<Self, FileError> {
        let content = match Npy::open(path).map_err(|cause| FileError::new(path, cause))? {
            Some(array) => Content::Npy(array),
            None => Content::Csv(CsvTable::open(path, header)?),
        };
        Ok(Self { path: path.to_owned(), content })
    }

    /// The number of columns. An array has one row for each index of its first axis.
    pub fn width(&self) -> usize {
        match &self.content {
            Content::Csv(table) => table.layout.width,
            Content::Npy(array) => array.width(),
        }
    }

    /// The columns' names, if there is a header.
    pub fn names(&self) -> Option<&[String]> {
        match &self.content {
            Content::Csv(table) => table.layout.names.as_deref(),
            Content::Npy(_) => None,
        }
    }

    /// A column's name, or else `column 1` for the first.
    pub fn name(&self, column: usize) -> String {
        name_of(self.names(), column)
    }

    /// The columns that hold data: all but the unnamed row numbers that pandas and R put first.
    pub fn data_columns(&self) -> std::ops::Range<usize> {
        usize::from(self.names().is_some_and(|names| names[0].is_empty()))..self.width()
    }

    /// The column called `name`. Letter case and spacing count only where names would clash.
    ///
    /// # Errors
    /// If there is none, or several.
    pub fn find(&self, name: &str) -> Result<usize, FileError> {
        let called = |spelling: fn(&str) -> String| -> Vec<usize> {
            let wanted = spelling(name);
            (0..self.width()).filter(|&column| spelling(&self.name(column)) == wanted).collect()
        };
        let exact = called(str::to_owned);
        let message = match if exact.is_empty() { called(plain_name) } else { exact }[..] {
            [column] => return Ok(column),
            [] => format!("no column \"{name}\""),
            _ => format!("the column \"{name}\" appears more than once"),
        };
        Err(FileError::new(&self.path, message))
    }

    /// Reads the `wanted` columns, given by their places from 0.
    ///
    /// # Errors
    /// If a row has the wrong length, or a column of numbers holds something else.
    pub fn read(&self, wanted: &[(usize, Reading)]) -> Result<Vec<Column>, FileError> {
        match &self.content {
            Content::Csv(table) => table.read(wanted, &self.path),
            Content::Npy(array) => {
                array.read(wanted).map_err(|cause| FileError::new(&self.path, cause))
            }
        }
    }

    /// A file of the same kind with only some of the rows, which count from 0 and must rise.
    ///
    /// # Errors
    /// If a row has the wrong length.
    pub fn subset(&self, rows: &[usize]) -> Result<Vec<u8>, FileError> {
        match &self.content {
            Content::Csv(table) => table.subset(rows, &self.path),
            Content::Npy(array) => Ok(array.subset(rows)),
        }
    }
}

fn name_of(names: Option<&[String]>, column: usize) -> String {
    let given = names.map(|names| &names[column]).filter(|name| !name.is_empty());
    given.cloned().unwrap_or_else(|| format!("column {}", column + 1))
}
