//! Kullback-Leibler Boosting (Liu and Shum, 2003), and the trainer of klboost's detectors.
//!
//! - [`boost`] learns a classifier from a matrix of samples.
//! - [`tabular`] builds on it a classifier for any table: numbers, categories and gaps.
//! - [`detector`] learns a [`klboost::Model`] from labelled images. It reads no files: the images
//!   come through [`detector::ImageSource`].
//!
//! Work is spread over the current `rayon` pool. Results depend on the seed, and never on the
//! number of threads.
#![forbid(unsafe_code)]

pub mod boost;
pub mod curation;
pub mod detector;
mod network;
mod random;
pub mod tabular;
