//! List files: one path a line.

use std::path::{Path, PathBuf};

use crate::FileError;
use crate::text::{read_standard_input, read_text, written_path};

/// The paths in a list file, or on standard input if `list` is `-`.
///
/// A relative path starts at the current folder or, if nothing is there, at the list's folder.
/// Blank lines, spaces and double quotes around a path are passed over. A path that leads nowhere
/// is returned all the same, so that whoever opens it can name it.
///
/// # Errors
/// If the list cannot be read or is not text.
pub fn read_list(list: &Path) -> Result<Vec<PathBuf>, FileError> {
    let text = if list == Path::new("-") { read_standard_input()? } else { read_text(list)? };
    let folder = list.parent().unwrap_or(Path::new(""));
    let lines = text.split(['\n', '\r']).filter(|line| !line.trim().is_empty());
    Ok(lines.map(|line| locate(line, folder)).collect())
}

fn locate(line: &str, list_folder: &Path) -> PathBuf {
    let bare = line.trim().trim_matches('"');
    [Path::new(""), list_folder]
        .into_iter()
        .flat_map(|folder| [line, bare].map(|written| written_path(folder, written)))
        .find(|path| path.exists())
        .unwrap_or_else(|| bare.into())
}
