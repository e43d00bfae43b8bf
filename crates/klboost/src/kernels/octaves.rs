//! Making a pyramid's octaves: colour conversion and halving.

use fearless_simd::{Level, dispatch};

use crate::{Image, PixelFormat};

/// The image's brightness by Rec. 601, as JPEG defines it, with no gaps between rows.
pub fn to_grey(level: Level, image: &Image) -> Vec<u8> {
    const RGB: [u16; 3] = [77, 150, 29];
    const BGR: [u16; 3] = [29, 150, 77];
    let mut grey = vec![0; image.width * image.height];
    dispatch!(level, _ => {
        for (y, grey) in grey.chunks_exact_mut(image.width).enumerate() {
            match image.format {
                PixelFormat::Grey => grey.copy_from_slice(image.row(y)),
                PixelFormat::Rgb => mix::<3>(image.row(y), RGB, grey),
                PixelFormat::Bgr => mix::<3>(image.row(y), BGR, grey),
                PixelFormat::Rgba => mix::<4>(image.row(y), RGB, grey),
                PixelFormat::Bgra => mix::<4>(image.row(y), BGR, grey),
            }
        }
    });
    grey
}

#[inline(always)]
fn mix<const BYTES: usize>(row: &[u8], shares: [u16; 3], grey: &mut [u8]) {
    for (grey, pixel) in grey.iter_mut().zip(row.as_chunks::<BYTES>().0) {
        let part = |channel: usize| u16::from(pixel[channel]) * shares[channel];
        *grey = ((part(0) + part(1) + part(2) + 128) >> 8) as u8;
    }
}

/// The means of 2 x 2 grey pixels. An odd last row or column counts twice.
pub fn halve(level: Level, image: &Image) -> Vec<u8> {
    let width = image.width.div_ceil(2);
    let mut half = vec![0; width * image.height.div_ceil(2)];
    let sum = |pair: [u8; 2]| (u16::from_le_bytes(pair) & 0xff) + (u16::from_le_bytes(pair) >> 8);
    dispatch!(level, _ => {
        for (y, half) in half.chunks_exact_mut(width).enumerate() {
            let (upper, upper_rest) = image.row(2 * y).as_chunks();
            let (lower, lower_rest) = image.row((2 * y + 1).min(image.height - 1)).as_chunks();
            for ((mean, &upper), &lower) in half.iter_mut().zip(upper).zip(lower) {
                *mean = ((sum(upper) + sum(lower) + 2) >> 2) as u8;
            }
            if let (&[upper], &[lower]) = (upper_rest, lower_rest) {
                half[width - 1] = sum([upper, lower]).div_ceil(2) as u8;
            }
        }
    });
    half
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::kernels::every_level;

    #[test]
    fn halving_averages_and_keeps_odd_edges() {
        let image = Image::new(&[0, 10, 7, 20, 31, 9, 100, 50, 255], 3, 3, PixelFormat::Grey);
        for level in every_level() {
            assert_eq!(halve(level, image.as_ref().unwrap()), [15, 8, 75, 255]);
        }
    }

    #[test]
    fn primaries_have_their_rec_601_brightness() {
        let primaries = [255, 0, 0, 0, 255, 0, 0, 0, 255, 255, 255, 255];
        let grey = |format| to_grey(Level::new(), &Image::new(&primaries, 4, 1, format).unwrap());
        assert_eq!(grey(PixelFormat::Rgb), [77, 149, 29, 255]);
        assert_eq!(grey(PixelFormat::Bgr), [29, 149, 77, 255]);
    }
}
