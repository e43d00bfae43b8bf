//! Tables of samples, one to a row: CSV, and NumPy's `.npy`.

mod cells;
mod csv_table;
mod layout;
mod matrix;
mod npy;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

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
    /// The columns of each plain name, once one is looked for.
    places: OnceLock<HashMap<String, Vec<usize>>>,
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
        Ok(Self { path: path.to_owned(), content, places: OnceLock::new() })
    }

    /// Takes another view of whether there is a header, without reading the file again.
    ///
    /// # Errors
    /// As [`Self::open`].
    pub fn set_header(&mut self, header: Header) -> Result<(), FileError> {
        self.places.take();
        match &mut self.content {
            Content::Csv(table) => table.set_header(header, &self.path),
            Content::Npy(_) => Ok(()),
        }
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

    /// The place of a column that [`Self::name`] had to call by its number.
    pub fn place_named(name: &str) -> Option<usize> {
        (name.strip_prefix("column ")?.parse::<u32>().ok()? as usize).checked_sub(1)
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
        let places = self.places.get_or_init(|| {
            let mut places = HashMap::<_, Vec<_>>::new();
            (0..self.width()).for_each(|place| {
                places.entry(plain_name(&self.name(place))).or_default().push(place)
            });
            places
        });
        let alike = places.get(&plain_name(name)).cloned().unwrap_or_default();
        let exact: Vec<_> =
            alike.iter().copied().filter(|&place| self.name(place) == name).collect();
        let message = match if exact.is_empty() { alike } else { exact }[..] {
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
