//! How records name their images.

use std::path::{self, Component, Path, PathBuf};

use klboost_files::{FileError, folder_of, printable, spreadsheet_path};

pub(crate) struct ImageNames {
    /// The output file's folder, from the root: as it was spelt, and with links resolved.
    base: Option<(PathBuf, PathBuf)>,
    for_terminal: bool,
}

impl ImageNames {
    /// Names relative to `output`, which must exist; without such a file, names as they were given.
    pub(crate) fn new(output: Option<&Path>, to_terminal: bool) -> Result<Self, FileError> {
        let in_file = output.filter(|file| file.is_file()).map(Self::beside);
        in_file.unwrap_or(Ok(Self { base: None, for_terminal: to_terminal }))
    }

    /// Names relative to the folder of `file`, which need not exist yet.
    pub(crate) fn beside(file: &Path) -> Result<Self, FileError> {
        let folder = folder_of(file);
        let base = path::absolute(folder).and_then(|spelt| Ok((spelt, folder.canonicalize()?)));
        let base = base.map_err(|error| FileError::new(folder, error))?;
        Ok(Self { base: Some(base), for_terminal: false })
    }

    pub(crate) fn of(&self, image: &Path) -> String {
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
pub(crate) fn in_real_folder(file: &Path) -> Option<PathBuf> {
    Some(folder_of(file).canonicalize().ok()?.join(file.file_name()?))
}
