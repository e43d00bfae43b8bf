//! Writes the pictures that klboost makes, without ever replacing someone's photo.

use std::error::Error;
use std::fs;
use std::path::Path;

use image::codecs::png::PngEncoder;
use image::{ExtendedColorType, ImageEncoder, RgbImage};
use jpeg_encoder::{ColorType, SamplingFactor};

use super::kind::{first_bytes, has_extension};
use crate::whole::draft_beside;
use crate::{Cause, FileError, folder_of};

const JPEG_QUALITY: u8 = 92;

/// EXIF data with the one tag `Software = "klboost"`, by which a picture is known to be ours.
const SIGNATURE: &[u8] =
    b"II*\0\x08\0\0\0\x01\0\x31\x01\x02\0\x08\0\0\0\x1a\0\0\0\0\0\0\0klboost\0";

/// Writes a JPEG if `path` ends in `.jpg` and a PNG otherwise, whole or not at all, making the
/// folders that lead to it.
///
/// # Errors
/// If `path` holds anything but a picture that this function wrote, or cannot be written.
pub fn write_picture(path: &Path, picture: &RgbImage) -> Result<(), FileError> {
    let write = || {
        let is_ours = || first_bytes(path).windows(SIGNATURE.len()).any(|run| run == SIGNATURE);
        if path.symlink_metadata().is_ok() && !is_ours() {
            return Err("klboost did not make this file, so it is not replaced".into());
        }
        let encode = if has_extension(path, &["jpg"]) { jpeg } else { png };
        let bytes = encode(picture).map_err(|error| error.to_string())?;
        fs::create_dir_all(folder_of(path))?;
        // No wait for the disk: there may be thousands of crops, and they can be made again.
        draft_beside(path, &bytes)?.persist(path).map_err(|failed| failed.error)?;
        Ok(())
    };
    write().map_err(|cause: Cause| FileError::new(path, cause))
}

/// The encoder of `image` has no vector instructions.
fn jpeg(picture: &RgbImage) -> Result<Vec<u8>, Box<dyn Error>> {
    let mut bytes = Vec::new();
    let mut encoder = jpeg_encoder::Encoder::new(&mut bytes, JPEG_QUALITY);
    encoder.set_sampling_factor(SamplingFactor::R_4_2_0);
    encoder.add_exif_metadata(SIGNATURE)?;
    let (width, height) = (picture.width().try_into()?, picture.height().try_into()?);
    encoder.encode(picture, width, height, ColorType::Rgb)?;
    Ok(bytes)
}

fn png(picture: &RgbImage) -> Result<Vec<u8>, Box<dyn Error>> {
    let mut bytes = Vec::new();
    let mut encoder = PngEncoder::new(&mut bytes);
    encoder.set_exif_metadata(SIGNATURE.to_vec())?;
    encoder.write_image(picture, picture.width(), picture.height(), ExtendedColorType::Rgb8)?;
    Ok(bytes)
}
