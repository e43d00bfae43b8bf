//! Brings any decoded pixels to opaque 8-bit grey or colour.

use image::{DynamicImage, GrayImage, ImageBuffer, RgbImage};

pub(super) fn grey(decoded: DynamicImage) -> GrayImage {
    if !decoded.color().has_color() && !decoded.has_alpha() {
        return decoded.into_luma8();
    }
    let colour = colour(decoded);
    let lumas = colour.as_chunks().0.iter().map(|&pixel| luma(pixel)).collect();
    ImageBuffer::from_raw(colour.width(), colour.height(), lumas).expect("one luma a pixel")
}

pub(super) fn colour(decoded: DynamicImage) -> RgbImage {
    if !decoded.has_alpha() {
        return decoded.into_rgb8();
    }
    let (width, height) = (decoded.width(), decoded.height());
    // In place, since a second copy of a large photo would nearly double the memory used.
    let mut samples = decoded.into_rgba8().into_raw();
    let count = samples.len() / 4;
    for pixel in 0..count {
        let alpha = samples[4 * pixel + 3];
        for channel in 0..3 {
            samples[3 * pixel + channel] = on_white(samples[4 * pixel + channel], alpha);
        }
    }
    samples.truncate(3 * count);
    samples.shrink_to_fit();
    ImageBuffer::from_raw(width, height, samples).expect("three samples a pixel")
}

/// JPEG's weights, not the Rec. 709 ones of `image`, so that a photo is the same grey in any format.
fn luma(pixel: [u8; 3]) -> u8 {
    let [red, green, blue] = pixel.map(u32::from);
    ((19_595 * red + 38_470 * green + 7_471 * blue + 32_768) >> 16) as u8
}

fn on_white(sample: u8, alpha: u8) -> u8 {
    255 - ((u32::from(255 - sample) * u32::from(alpha) + 127) / 255) as u8
}
