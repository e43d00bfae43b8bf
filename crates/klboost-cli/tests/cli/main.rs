//! The real binary, run as a user would run it.

mod calls;
mod curate;
mod eval;
mod faces;
#[cfg(target_os = "linux")]
mod limits;
mod methods;
mod pictures;
mod records;
mod reports;
mod scratch;
mod tables;
mod train;
mod video;
