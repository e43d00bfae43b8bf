//! klboost's errors as Python's ordinary ones.

use std::fmt::Display;

use klboost_files::{Cause, FileError};
use klboost_tools::JobError;
use pyo3::PyErr;
use pyo3::exceptions::{PyOSError, PyValueError};

pub fn value_error(error: impl Display) -> PyErr {
    PyValueError::new_err(error.to_string())
}

/// An `OSError` of the fitting subclass if the system refused, and else a `ValueError`.
pub fn file_error(error: FileError) -> PyErr {
    let Cause::Io(cause) = &error.cause else { return value_error(error) };
    match cause.raw_os_error() {
        // The fourth is Windows' own number, which there replaces the first.
        Some(number) => {
            let reason = cause.to_string().replace(&format!(" (os error {number})"), "");
            PyOSError::new_err((number, reason, error.path.into_os_string(), number))
        }
        None => PyOSError::new_err(error.to_string()),
    }
}

pub fn job_error(error: JobError) -> PyErr {
    match error {
        JobError::Unusable(error) | JobError::Stopped(error) => file_error(error),
        JobError::WrongCall(message) => value_error(message),
    }
}
