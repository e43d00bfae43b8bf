//! Files that are read or written in one piece.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;

use klboost::{Model, ModelError};
use tempfile::NamedTempFile;

use crate::{Cause, FileError, folder_of};

/// Loads a model file.
///
/// # Errors
/// If the file cannot be read, is larger than [`Model::MAX_BYTES`] or is not an intact model.
pub fn read_model(path: &Path) -> Result<Model, FileError> {
    read_model_with(path, Model::from_bytes)
}

/// Loads a model file of the kind that `decode` reads.
///
/// # Errors
/// As [`read_model`].
pub fn read_model_with<M>(
    path: &Path,
    decode: impl Fn(&[u8]) -> Result<M, ModelError>,
) -> Result<M, FileError> {
    let read = || {
        let bytes = read_whole(path, Model::MAX_BYTES as u64)?;
        decode(&bytes).map_err(|error| Cause::from(error.to_string()))
    };
    read().map_err(|cause| FileError::new(path, cause))
}

/// A file that is too long is refused unread.
pub(crate) fn read_whole(path: &Path, limit: u64) -> Result<Vec<u8>, Cause> {
    let file = File::open(path)?;
    check_length(file.metadata()?.len(), limit)?;
    read_at_most(file, limit)
}

pub(crate) fn read_at_most(source: impl Read, limit: u64) -> Result<Vec<u8>, Cause> {
    let mut bytes = Vec::new();
    check_length(source.take(limit + 1).read_to_end(&mut bytes)? as u64, limit)?;
    Ok(bytes)
}

fn check_length(length: u64, limit: u64) -> Result<(), Cause> {
    if length > limit {
        return Err(format!("larger than the limit of {} MiB", limit >> 20).into());
    }
    Ok(())
}

/// Writes a file whole or not at all: after a kill or a full disk, an earlier file is intact.
///
/// A link is followed, and a device or a pipe is simply written to.
///
/// # Errors
/// If the folder is missing or read-only, or the disk is full.
pub fn write_whole(path: &Path, bytes: &[u8]) -> Result<(), FileError> {
    let write = || {
        if path.exists() && !path.is_file() {
            return fs::write(path, bytes);
        }
        let target = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let draft = draft_beside(&target, bytes)?;
        draft.as_file().sync_all()?;
        draft.persist(&target)?;
        Ok(())
    };
    write().map_err(|error| FileError::new(path, error))
}

/// A temporary file holding `bytes`, on the file system of `path` so that it can be renamed to it.
pub(crate) fn draft_beside(path: &Path, bytes: &[u8]) -> io::Result<NamedTempFile> {
    // Opened here, the file gets ordinary permissions instead of a temporary file's private ones.
    let draft = tempfile::Builder::new()
        .prefix(".klboost-")
        .suffix(".part")
        .make_in(folder_of(path), |name| File::create_new(name))?;
    draft.as_file().write_all(bytes)?;
    Ok(draft)
}
