//! The files that klboost reads and writes: images, folders and lists of them, labels, tables.
//!
//! Every image is handed over upright, after its EXIF turn, and every label refers to the upright
//! image. Every failure is a [`FileError`], which names the file and, in a text file, the line.
//!
//! ```no_run
//! use klboost_files::{Labels, read_grey};
//!
//! for labelled in Labels::read("faces.csv".as_ref())?.images {
//!     let image = read_grey(&labelled.path)?;
//!     labelled.check_fit(image.width(), image.height())?;
//! }
//! # Ok::<(), klboost_files::FileError>(())
//! ```

mod csv_rows;
mod decimals;
mod error;
mod escape;
mod folders;
mod images;
mod labels;
mod lists;
mod spelling;
mod tables;
mod text;
mod video;
mod whole;

pub use error::{Cause, FileError};
pub use escape::{printable, spreadsheet_path, spreadsheet_text};
pub use folders::{find_images, folder_of};
pub use images::{
    GreyImage, MAX_PIXELS, ReducedImage, decode_reduced, has_extension, is_image, read_colour,
    read_grey, read_reduced, write_picture,
};
pub use labels::{ClassError, LabelledImage, Labels, Object, Split};
pub use lists::read_list;
pub use spelling::category_key;
pub use tables::{Column, Header, Matrix, Reading, TableFile};
pub use video::Video;
pub use whole::{read_model, read_model_with, write_whole};
