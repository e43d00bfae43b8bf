//! What ends a job early.

use klboost::OptionsError;
use klboost_files::{ClassError, FileError};

/// Why a job ended early. One unreadable image is no such reason: see [`crate::Progress::failed`].
#[derive(Debug, thiserror::Error)]
pub enum JobError {
    /// The job cannot be done as asked, and was not begun.
    #[error("{0}")]
    WrongCall(String),
    /// A file that the whole job needs, such as the model or the labels, cannot be used.
    #[error(transparent)]
    Unusable(#[from] FileError),
    /// An output could not be written. What was finished before is kept.
    #[error(transparent)]
    Stopped(FileError),
}

impl From<OptionsError> for JobError {
    fn from(error: OptionsError) -> Self {
        Self::WrongCall(error.to_string())
    }
}

impl From<ClassError> for JobError {
    fn from(error: ClassError) -> Self {
        Self::WrongCall(error.to_string())
    }
}
