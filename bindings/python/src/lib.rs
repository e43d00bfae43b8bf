//! `klboost._native`. The Python beside it is the public face, and `_native.pyi` gives its types.

mod classifier;
mod curate;
mod detector;
mod errors;
mod isomap;
mod jobs;
mod supervise;

use pyo3::prelude::*;

#[pymodule]
mod _native {
    use std::ffi::OsString;

    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::{
        classifier::Classifier,
        curate::{curate, thin_parcel},
        detector::{Detector, Model},
        isomap::Embedding,
        jobs::{evaluate, train},
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    #[pyfunction]
    fn run_command(py: Python, arguments: Vec<OsString>) -> u8 {
        py.detach(|| klboost_cli::run(arguments))
    }
}
