//! Image files, read upright.

mod decode;
mod jpeg;
mod kind;
mod layout;
mod pixels;
mod vec_file;
mod write;

use std::io::Cursor;
use std::path::Path;

use image::metadata::Orientation;
use image::{DynamicImage, RgbImage};
use klboost::{Detection, Detector, Image, PixelFormat, Point};

use crate::FileError;
pub(crate) use decode::read_layout;
use decode::{Decoded, Wanted, decode, decode_from};
pub(crate) use kind::has_image_extension;
pub use kind::{has_extension, is_image};
pub(crate) use layout::Layout;
pub use layout::MAX_PIXELS;
use layout::reversed_axes;
pub(crate) use vec_file::vec_samples;
pub use write::write_picture;

/// An upright grey image of at least one pixel.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GreyImage(image::GrayImage);

impl GreyImage {
    /// The width in pixels.
    pub fn width(&self) -> u32 {
        self.0.width()
    }

    /// The height in pixels.
    pub fn height(&self) -> u32 {
        self.0.height()
    }

    /// The pixels, row by row, without padding.
    pub fn into_pixels(self) -> Vec<u8> {
        self.0.into_raw()
    }

    /// The image as a detector takes it.
    pub fn view(&self) -> Image<'_> {
        Image::new(self.0.as_raw(), self.width(), self.height(), PixelFormat::Grey)
            .expect("the buffer was made for these dimensions")
    }
}

/// An upright grey image that its decoder may have shrunk.
#[derive(Clone, Debug)]
pub struct ReducedImage {
    /// The pixels.
    pub grey: GreyImage,
    /// How many pixels of the full image one pixel of `grey` spans: 1, 2, 4 or 8.
    pub reduction: u32,
    /// The width of the full upright image.
    pub full_width: u32,
    /// The height of the full upright image.
    pub full_height: u32,
    /// Where the top left corner of `grey` lies in the full image. A reduced size is rounded up,
    /// and an EXIF turn can bring that excess to the top or the left.
    pub origin: Point,
    /// The EXIF orientation, from 1 to 8, by which the stored pixels were made upright.
    pub orientation: u8,
}

impl ReducedImage {
    /// Whether the file's EXIF orientation turned or mirrored the stored pixels.
    pub fn turned(&self) -> bool {
        self.orientation != Orientation::NoTransforms.to_exif()
    }

    /// The objects in the image, best first, in the pixels of the full upright image.
    pub fn detect(&self, detector: &Detector) -> Vec<Detection> {
        let mut detections = detector.detect_reduced(&self.grey.view(), self.reduction);
        for detection in &mut detections {
            detection.bounds.x += self.origin.x;
            detection.bounds.y += self.origin.y;
            for landmark in &mut detection.landmarks {
                landmark.x += self.origin.x;
                landmark.y += self.origin.y;
            }
        }
        detections
    }
}

/// Reads an image as upright grey, at full size.
///
/// The format is told from the content; `cars.vec#7` is a sample of an OpenCV `.vec` file.
/// Grey is the luma of Rec. 601, which is what a JPEG stores.
/// Transparent parts are laid on white, and of an animation the first frame is read.
///
/// # Errors
/// If the file cannot be read, is damaged, is of an unsupported kind, or exceeds [`MAX_PIXELS`].
pub fn read_grey(path: &Path) -> Result<GreyImage, FileError> {
    Ok(read_reduced(path, |_, _| 1)?.grey)
}

/// Like [`read_grey`], but a JPEG is shrunk while it is decoded, where that saves time.
///
/// `allowed_reduction` gets the full upright width and height, and answers 1, 2, 4 or 8, as
/// [`Detector::allowed_reduction`] does. Other formats come at full size.
///
/// # Errors
/// As [`read_grey`].
pub fn read_reduced(
    path: &Path,
    allowed_reduction: impl Fn(u32, u32) -> u32,
) -> Result<ReducedImage, FileError> {
    decode(path, Wanted::Grey(&allowed_reduction)).map(reduced)
}

/// Like [`read_reduced`], for the contents of a file. Errors call it `name`.
///
/// # Errors
/// As [`read_grey`].
pub fn decode_reduced(
    bytes: &[u8],
    name: &Path,
    allowed_reduction: impl Fn(u32, u32) -> u32,
) -> Result<ReducedImage, FileError> {
    decode_from(Cursor::new(bytes), name, Wanted::Grey(&allowed_reduction)).map(reduced)
}

fn reduced(Decoded { pixels, layout, reduction }: Decoded) -> ReducedImage {
    let Layout { upright_size: (full_width, full_height), orientation } = layout;
    let grey = GreyImage(upright(pixels::grey(pixels), orientation).into_luma8());
    let (reversed_x, reversed_y) = reversed_axes(orientation);
    let start = |reversed: bool, full: u32, reduced: u32| {
        if reversed { full as f32 - (reduced * reduction) as f32 } else { 0.0 }
    };
    let origin = Point {
        x: start(reversed_x, full_width, grey.width()),
        y: start(reversed_y, full_height, grey.height()),
    };
    let orientation = orientation.to_exif();
    ReducedImage { grey, reduction, full_width, full_height, origin, orientation }
}

/// Reads an image as upright colour, at full size.
///
/// # Errors
/// As [`read_grey`].
pub fn read_colour(path: &Path) -> Result<RgbImage, FileError> {
    let decoded = decode(path, Wanted::Colour)?;
    Ok(upright(pixels::colour(decoded.pixels), decoded.layout.orientation).into_rgb8())
}

fn upright(stored: impl Into<DynamicImage>, orientation: Orientation) -> DynamicImage {
    let mut image = stored.into();
    image.apply_orientation(orientation);
    image
}
