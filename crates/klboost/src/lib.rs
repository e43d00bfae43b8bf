//! A fast, accurate face and object detector for plain CPUs.
//!
//! ```
//! use klboost::{Detector, Image, Model, Options, PixelFormat};
//!
//! let detector = Detector::new(Model::face(), &Options::default())?;
//! let pixels = vec![0; 640 * 480 * 3];
//! for face in detector.detect(&Image::new(&pixels, 640, 480, PixelFormat::Rgb)?) {
//!     println!("{:?} with probability {:.3}", face.bounds, face.score);
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A [`Model`] is a cascade of Kullback-Leibler Boosting classifiers. The first looks at every
//! place and size in an image pyramid; each later one looks more closely at what is left, and
//! moves it onto the object. All projections are in 8-bit integers, and the results are the same,
//! bit for bit, on every [`InstructionSet`] and with any number of threads.
//!
//! This crate reads no files and decodes no images. Trainers find its parts in [`cascade`].

pub mod cascade;
mod detector;
mod format;
mod geometry;
mod image;
mod kernels;
mod model;
mod neighbours;
mod options;
mod pyramid;
mod scan;
mod threads;

pub use detector::{Detection, Detector};
pub use format::{ModelError, ModelKind};
pub use geometry::{Point, Rect};
pub use image::{Image, ImageError, PixelFormat};
pub use kernels::InstructionSet;
pub use model::Model;
pub use options::{Options, OptionsError, Size};
