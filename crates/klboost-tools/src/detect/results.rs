//! Where the records go. A file never keeps half a record.

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;

use klboost_files::{FileError, folder_of};

use crate::JobError;

pub(super) enum Results<'a> {
    Stream(&'a mut dyn Write),
    File { path: &'a Path, file: File, length: u64 },
}

impl<'a> Results<'a> {
    /// Opens `output` without changing what it holds, or else takes `stream`.
    pub(super) fn open(
        output: Option<&'a Path>,
        stream: &'a mut dyn Write,
    ) -> Result<Self, FileError> {
        let Some(path) = output else { return Ok(Self::Stream(stream)) };
        let file = fs::create_dir_all(folder_of(path))
            .and_then(|()| File::options().append(true).create(true).open(path))
            .map_err(|error| FileError::new(path, error))?;
        Ok(Self::File { path, file, length: 0 })
    }

    /// Keeps the first `kept` bytes of a file, or starts with the header if that is none.
    pub(super) fn start_at(&mut self, kept: u64, header: &str) -> Result<(), JobError> {
        if let Self::File { path, length, .. } = self {
            truncate(path, kept).map_err(|error| FileError::new(path, error))?;
            *length = kept;
        }
        if kept == 0 { self.append(header) } else { Ok(()) }
    }

    /// Writes at once and unbuffered, so that a kill loses no finished image.
    pub(super) fn append(&mut self, record: &str) -> Result<(), JobError> {
        let written = match self {
            Self::Stream(stream) => stream
                .write_all(record.as_bytes())
                .and_then(|()| stream.flush())
                .map_err(|error| FileError::new(Path::new("standard output"), error)),
            Self::File { path, file, length } => file
                .write_all(record.as_bytes())
                .map(|()| *length += record.len() as u64)
                // If even this fails, resuming drops the torn record.
                .inspect_err(|_| drop(truncate(path, *length)))
                .map_err(|error| FileError::new(path, error)),
        };
        written.map_err(JobError::Stopped)
    }
}

/// Opens the file anew because Windows does not let a handle that appends also shorten.
fn truncate(path: &Path, length: u64) -> std::io::Result<()> {
    if path.is_file() { File::options().write(true).open(path)?.set_len(length) } else { Ok(()) }
}
