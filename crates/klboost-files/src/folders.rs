//! Finds the images in a folder.

use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use crate::{FileError, is_image};

/// The images in and below the folder `root`, in order of name, or `root` itself if it is a file.
///
/// Links are followed, except those that lead back up. Files that are not images (see [`is_image`])
/// are passed over, and so are the folders in `excluded`, which must be canonical paths. Whatever
/// cannot be looked into is an `Err` item, and the walk goes on after it.
pub fn find_images<'a>(
    root: &Path,
    excluded: &'a [PathBuf],
) -> impl Iterator<Item = Result<PathBuf, FileError>> + use<'a> {
    let is_excluded = |entry: &DirEntry| {
        entry.file_type().is_dir()
            && entry.path().canonicalize().is_ok_and(|real| excluded.contains(&real))
    };
    let walk = WalkDir::new(root).follow_links(true).sort_by_file_name().into_iter();
    let root = root.to_owned();
    walk.filter_entry(move |entry| !is_excluded(entry)).filter_map(move |step| match step {
        Ok(entry) => is_wanted(&entry).then(|| Ok(entry.into_path())),
        Err(error) => failure(error, &root).map(Err),
    })
}

fn is_wanted(entry: &DirEntry) -> bool {
    if entry.depth() == 0 {
        return !entry.file_type().is_dir();
    }
    entry.file_type().is_file() && is_image(entry.path())
}

/// The failure to report, unless it is a link loop or a dead link that was never an image.
pub(crate) fn failure(error: walkdir::Error, root: &Path) -> Option<FileError> {
    let path = error.path().unwrap_or(root).to_owned();
    if error.depth() > 0 && path.is_symlink() && !path.exists() && !is_image(&path) {
        return None;
    }
    Some(FileError::new(&path, error.into_io_error()?))
}

/// The folder that holds `file`: unlike [`Path::parent`], `.` for a bare name.
pub fn folder_of(file: &Path) -> &Path {
    file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}
