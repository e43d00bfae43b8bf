//! Hands an image file to the decoder for its format.

use std::fs::File;
use std::io::{BufRead, BufReader, Seek};
use std::path::Path;

use image::error::UnsupportedErrorKind;
use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader, Limits};

use super::kind::Kind;
use super::{Layout, MAX_PIXELS, jpeg, vec_file};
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
    pub layout: Layout,
    pub reduction: u32,
}

pub(super) fn decode(path: &Path, wanted: Wanted) -> Result<Decoded, FileError> {
    if let Some((file, index)) = vec_file::sample_named(path) {
        return vec_file::decode(&file, index).map_err(|cause| FileError::new(path, cause));
    }
    let file = File::open(path).map_err(|error| FileError::new(path, error))?;
    decode_from(BufReader::new(file), path, wanted)
}

pub(super) fn decode_from(
    mut file: impl BufRead + Seek,
    path: &Path,
    wanted: Wanted,
) -> Result<Decoded, FileError> {
    let decoded = format_of(&mut file, path).and_then(|format| match format {
        ImageFormat::Jpeg => jpeg::decode(file, wanted),
        _ => decode_in_full(file, format),
    });
    decoded.map_err(|cause| FileError::new(path, cause))
}

/// Reads no more than the header. Nothing if that fails: decoding the image tells why.
pub(crate) fn read_layout(path: &Path) -> Option<Layout> {
    let mut file = BufReader::new(File::open(path).ok()?);
    match format_of(&mut file, path).ok()? {
        ImageFormat::Jpeg => jpeg::read_layout(file).ok(),
        format => begin(file, format).ok().map(|(_, layout)| layout),
    }
}

fn format_of(file: &mut impl BufRead, path: &Path) -> Result<ImageFormat, Cause> {
    let start = file.fill_buf()?;
    if start.is_empty() {
        return Err("the file is empty".into());
    }
    match Kind::of(path, start) {
        Some(Kind::Readable(format)) => Ok(format),
        Some(Kind::Unsupported(name)) => {
            Err(format!("{name} is not supported; convert it to JPEG or PNG").into())
        }
        None => Err("not a JPEG, PNG, WebP, TIFF, BMP, GIF or PNM image".into()),
    }
}

fn limits() -> Limits {
    let mut limits = Limits::default();
    limits.max_alloc = Some(MAX_DECODED_BYTES);
    limits
}

fn begin<'a>(
    file: impl BufRead + Seek + 'a,
    format: ImageFormat,
) -> Result<(impl ImageDecoder + 'a, Layout), Cause> {
    let mut reader = ImageReader::with_format(file, format);
    reader.limits(limits());
    let mut decoder = reader.into_decoder().map_err(explain)?;
    // Damaged metadata is no reason to refuse the picture.
    let orientation = decoder.orientation().unwrap_or(Orientation::NoTransforms);
    let layout = Layout::new(decoder.dimensions(), orientation)?;
    Ok((decoder, layout))
}

fn decode_in_full(file: impl BufRead + Seek, format: ImageFormat) -> Result<Decoded, Cause> {
    let (decoder, layout) = begin(file, format)?;
    limits().reserve(decoder.total_bytes()).map_err(explain)?;
    let pixels = DynamicImage::from_decoder(decoder).map_err(explain)?;
    Ok(Decoded { pixels, layout, reduction: 1 })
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
