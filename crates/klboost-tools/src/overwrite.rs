//! Keeps a job's output from replacing its inputs.

use std::path::Path;

use klboost_files::{FileError, folder_of, is_image};

/// Checks that a job may write its results to `output`.
///
/// # Errors
/// If `output` is one of `inputs` under any name, or an image, which may be an input that is yet to
/// be found in a folder.
pub fn check_output(
    output: &Path,
    inputs: impl IntoIterator<Item = impl AsRef<Path>>,
) -> Result<(), FileError> {
    let is_output = |input: &Path| {
        input.is_file() && same_file::is_same_file(input, output).is_ok_and(|same| same)
    };
    if output.is_file() && inputs.into_iter().any(|input| is_output(input.as_ref())) {
        return Err(FileError::new(output, "this is an input, so it cannot be the output"));
    }
    if is_image(output) {
        return Err(FileError::new(output, "this names an image, so it cannot be the output"));
    }
    Ok(())
}

/// For an output that is written last: what is sure to fail is refused before the time is spent.
pub(crate) fn check_folder(output: &Path) -> Result<(), FileError> {
    if output.is_dir() || !folder_of(output).is_dir() {
        return Err(FileError::new(output, "the output must be a file in an existing folder"));
    }
    Ok(())
}
