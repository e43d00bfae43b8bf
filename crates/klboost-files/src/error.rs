//! What went wrong with a file.

use std::path::{Path, PathBuf};
use std::{fmt, io};

use crate::printable;

/// A fault in one file. It prints as `path:line: cause`, on one line that is safe for a terminal.
#[derive(Debug, thiserror::Error)]
pub struct FileError {
    /// The file, as the caller named it.
    pub path: PathBuf,
    /// The line, counted from 1, if the fault is in one line of a text file.
    pub line: Option<u64>,
    /// What is wrong.
    pub cause: Cause,
}

/// The reason for a [`FileError`].
#[derive(Debug, thiserror::Error)]
pub enum Cause {
    /// The system could not open, read or write the file.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The file is damaged, unsupported or past a limit, or may not be used in this way.
    #[error("{0}")]
    Invalid(String),
}

impl From<String> for Cause {
    fn from(message: String) -> Self {
        Self::Invalid(message)
    }
}

impl From<&str> for Cause {
    fn from(message: &str) -> Self {
        Self::Invalid(message.to_owned())
    }
}

impl FileError {
    /// A fault in the file as a whole, from a message or an [`io::Error`].
    pub fn new(path: &Path, cause: impl Into<Cause>) -> Self {
        Self { path: path.to_owned(), line: None, cause: cause.into() }
    }

    /// A fault in one line of a text file.
    pub fn at_line(path: &Path, line: u64, cause: impl Into<Cause>) -> Self {
        Self { line: Some(line), ..Self::new(path, cause) }
    }

    /// The system's reason, if the fault is not in the file's content.
    pub fn io_kind(&self) -> Option<io::ErrorKind> {
        match &self.cause {
            Cause::Io(error) => Some(error.kind()),
            Cause::Invalid(_) => None,
        }
    }
}

impl fmt::Display for FileError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let line = self.line.map(|line| format!(":{line}")).unwrap_or_default();
        f.write_str(&printable(&format!("{}{line}: {}", self.path.display(), self.cause)))
    }
}
