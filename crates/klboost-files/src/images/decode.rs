//! Hands an image file to the decoder for its format.

use std::fs::File;
use std::io::{BufRead, BufReader, Seek};
use std::path::Path;

use image::error::UnsupportedErrorKind;
use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader, Limits};

use super::kind::Kind;
use super::{MAX_PIXELS, jpeg};
use crate::{Cause, FileError};

/// The most memory that a decoder may ask for: enough for [`MAX_PIXELS`] of 16-bit RGBA.
const MAX_DECODED_BYTES: u64 = 8 * MAX_PIXELS;

/// What the caller will use, so that a decoder can leave out the rest.
#[derive(Clone, Copy)]
pub(super) enum Wanted<'a> {
    Colour,
    /// Grey, reduced by as much as this function allows for the upright width and height.
    Grey(&'a dyn Fn(u32, u32) -> u32),
}

/// Pixels as the file stores them, not yet upright.
pub(super) struct Decoded {
    pub pixels: DynamicImage,
    pub orientation: Orientation,
    pub reduction: u32,
    /// The width and height that the image has when upright and not reduced.
    pub upright_size: (u32, u32),
}

pub(super) fn decode(path: &Path, wanted: Wanted) -> Result<Decoded, FileError> {
    let file = File::open(path).map_err(|error| FileError::new(path, error))?;
    decode_from(BufReader::new(file), path, wanted)
}

pub(super) fn decode_from(
    mut file: impl BufRead + Seek,
    path: &Path,
    wanted: Wanted,
) -> Result<Decoded, FileError> {
    let by_kind = || {
        let start = file.fill_buf()?;
        if start.is_empty() {
            return Err("the file is empty".into());
        }
        match Kind::of(path, start) {
            Some(Kind::Readable(ImageFormat::Jpeg)) => jpeg::decode(file, wanted),
            Some(Kind::Readable(format)) => decode_in_full(file, format),
            Some(Kind::Unsupported(name)) => {
                Err(format!("{name} is not supported; convert it to JPEG or PNG").into())
            }
            None => Err("not a JPEG, PNG, WebP, TIFF, BMP, GIF or PNM image".into()),
        }
    };
    by_kind().map_err(|cause: Cause| FileError::new(path, cause))
}

fn decode_in_full(file: impl BufRead + Seek, format: ImageFormat) -> Result<Decoded, Cause> {
    let mut limits = Limits::default();
    limits.max_alloc = Some(MAX_DECODED_BYTES);
    let mut reader = ImageReader::with_format(file, format);
    reader.limits(limits.clone());
    let mut decoder = reader.into_decoder().map_err(explain)?;
    // Damaged metadata is no reason to refuse the picture.
    let orientation = decoder.orientation().unwrap_or(Orientation::NoTransforms);
    let upright_size = checked_upright_size(decoder.dimensions(), orientation)?;
    limits.reserve(decoder.total_bytes()).map_err(explain)?;
    let pixels = DynamicImage::from_decoder(decoder).map_err(explain)?;
    Ok(Decoded { pixels, orientation, reduction: 1, upright_size })
}

fn explain(error: ImageError) -> Cause {
    match error {
        // The library's own words for this are "the color type `Unknown(24)`".
        ImageError::Unsupported(what) if matches!(what.kind(), UnsupportedErrorKind::Color(_)) => {
            "its colour encoding is not supported (in a TIFF: YCbCr, or grey with alpha)".into()
        }
        _ => format!("cannot decode the image: {error}").into(),
    }
}

pub(super) fn checked_upright_size(
    (width, height): (u32, u32),
    orientation: Orientation,
) -> Result<(u32, u32), Cause> {
    use Orientation::{Rotate90, Rotate90FlipH, Rotate270, Rotate270FlipH};
    let pixels = u64::from(width) * u64::from(height);
    if pixels == 0 {
        return Err("the image has no pixels".into());
    }
    if pixels > MAX_PIXELS {
        let limit = MAX_PIXELS / 1_000_000;
        return Err(format!("{width}x{height} is over the limit of {limit} megapixels").into());
    }
    let sideways = matches!(orientation, Rotate90 | Rotate90FlipH | Rotate270 | Rotate270FlipH);
    Ok(if sideways { (height, width) } else { (width, height) })
}
