//! How records name their images.

use std::path::{self, Component, Path, PathBuf};

use klboost_files::{FileError, folder_of, printable, spreadsheet_path};

pub(super) struct ImageNames {
    /// The output file's folder, from the root: as it was spelt, and with links resolved.
    base: Option<(PathBuf, PathBuf)>,
    for_terminal: bool,
}

impl ImageNames {
    /// Names relative to `output`, which must exist; without such a file, names as they were given.
    pub(super) fn new(output: Option<&Path>, to_terminal: bool) -> Result<Self, FileError> {
        let both_ways = |folder: &Path| {
            let paths =
                path::absolute(folder).and_then(|spelt| Ok((spelt, folder.canonicalize()?)));
            paths.map_err(|error| FileError::new(folder, error))
        };
        let base =
            output.filter(|file| file.is_file()).map(folder_of).map(both_ways).transpose()?;
        Ok(Self { for_terminal: to_terminal && base.is_none(), base })
    }

    pub(super) fn of(&self, image: &Path) -> String {
        let relative = self.base.as_ref().and_then(|(spelt, real)| relative(image, spelt, real));
        let name = relative.as_deref().unwrap_or(image).to_string_lossy();
        let name = spreadsheet_path(&name.replace(path::MAIN_SEPARATOR, "/"));
        if self.for_terminal { printable(&name) } else { name }
    }
}

fn relative(image: &Path, spelt_base: &Path, real_base: &Path) -> Option<PathBuf> {
    let spelt = path::absolute(image).ok()?;
    match spelt.strip_prefix(spelt_base) {
        Ok(below) if below.components().all(|part| part != Component::ParentDir) => {
            Some(below.to_owned())
        }
        // `..` leads up from where a link points, so only real paths can be compared.
        _ => pathdiff::diff_paths(in_real_folder(image).unwrap_or(spelt), real_base),
    }
}

/// The canonical path of a file, except that it keeps its own name if it is a link.
pub(super) fn in_real_folder(file: &Path) -> Option<PathBuf> {
    Some(folder_of(file).canonicalize().ok()?.join(file.file_name()?))
}
