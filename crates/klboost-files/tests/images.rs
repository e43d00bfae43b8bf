//! Image files of every kind.

use std::fs;
use std::io::Cursor;
use std::path::PathBuf;

use image::codecs::jpeg::JpegEncoder;
use image::{DynamicImage, GrayImage, ImageEncoder, ImageFormat, Luma, Rgb, RgbImage, RgbaImage};
use klboost_files::{read_colour, read_grey, read_reduced, write_picture};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tempfile::{NamedTempFile, TempPath};

const FORMATS: [ImageFormat; 7] = {
    use ImageFormat::{Bmp, Gif, Jpeg, Png, Pnm, Tiff, WebP};
    [Jpeg, Png, WebP, Tiff, Bmp, Gif, Pnm]
};

fn saved(extension: &str, bytes: &[u8]) -> TempPath {
    let path = NamedTempFile::with_suffix(extension).unwrap().into_temp_path();
    fs::write(&path, bytes).unwrap();
    path
}

fn encoded(image: impl Into<DynamicImage>, format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    image.into().write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

fn gradient(format: ImageFormat) -> Vec<u8> {
    encoded(RgbImage::from_fn(24, 24, |x, y| Rgb([x as u8 * 10, y as u8 / 4 * 40, 0])), format)
}

fn failure(extension: &str, bytes: &[u8]) -> String {
    read_grey(&saved(extension, bytes)).unwrap_err().to_string()
}

#[test]
fn every_format_gives_the_same_grey_whatever_its_extension() {
    for format in FORMATS {
        for (width, height) in [(1, 1), (1, 300), (33, 17)] {
            let orange = RgbImage::from_pixel(width, height, Rgb([200, 100, 50]));
            let file = saved(".PNG", &encoded(orange, format));
            let grey = read_grey(&file).unwrap();
            assert_eq!((grey.width(), grey.height()), (width, height));
            // 0.299 * 200 + 0.587 * 100 + 0.114 * 50
            assert!(grey.into_pixels().iter().all(|luma| luma.abs_diff(124) <= 1), "{format:?}");
            assert!(read_colour(&file).unwrap()[(0, 0)][0].abs_diff(200) <= 2, "{format:?}");
        }
    }
}

#[test]
fn deep_and_transparent_pixels_become_opaque_bytes() {
    let grey_of = |bytes: Vec<u8>| read_grey(&saved("", &bytes)).unwrap().into_pixels();
    let deep = image::ImageBuffer::from_pixel(1, 1, Luma([100 * 257_u16]));
    assert_eq!(grey_of(encoded(deep, ImageFormat::Png)), [100]);
    let black = RgbaImage::from_raw(3, 1, vec![0, 0, 0, 255, 0, 0, 0, 51, 0, 0, 0, 0]).unwrap();
    assert_eq!(grey_of(encoded(black, ImageFormat::Png)), [0, 204, 255]);
}

#[test]
fn a_spot_stays_in_place_under_every_turn_and_reduction() {
    let stored = GrayImage::from_fn(65, 41, |x, y| {
        Luma([if (8..16).contains(&x) && (16..24).contains(&y) { 255 } else { 0 }])
    });
    // Where the spot's centre is seen under EXIF orientations 1 to 8.
    let seen = [(12, 20), (53, 20), (53, 21), (12, 21), (20, 12), (21, 12), (21, 53), (20, 53)];
    for (orientation, (x, y)) in (1..).zip(seen) {
        let tag = [b"II*\0\x08\0\0\0\x01\0\x12\x01\x03\0\x01\0\0\0", &[orientation][..], &[0; 7]];
        let mut bytes = Vec::new();
        let mut encoder = JpegEncoder::new_with_quality(&mut bytes, 100);
        encoder.set_exif_metadata(tag.concat()).unwrap();
        stored.write_with_encoder(encoder).unwrap();
        let file = saved(".jpg", &bytes);
        let colour = read_colour(&file).unwrap();
        assert!(colour[(x, y)].0.iter().all(|&sample| sample > 250));

        for allowed in [1, 2, 4, 8] {
            let image = read_reduced(&file, |_, _| allowed).unwrap();
            let reduction = if (allowed, orientation) == (2, 1) { 1 } else { allowed };
            assert_eq!((image.full_width, image.full_height), colour.dimensions());
            assert_eq!((image.reduction, image.turned()), (reduction, orientation != 1));
            let width = image.grey.width();
            let first = image.grey.into_pixels().iter().position(|&p| p > 128).unwrap() as u32;
            let left = image.origin.x + (first % width * reduction) as f32;
            let top = image.origin.y + (first / width * reduction) as f32;
            assert_eq!((left + 4.0, top + 4.0), (x as f32, y as f32), "{orientation}");
        }
    }
}

#[test]
fn unreadable_files_are_named_for_what_they_are() {
    assert!(failure(".jpg", b"\0\0\0\x18ftypheic\0\0\0\0").contains("HEIC is not supported"));
    assert!(failure(".avif", b"\0\0\0\x18ftypavif\0\0\0\0").contains("AVIF is not supported"));
    assert!(failure(".NEF", &gradient(ImageFormat::Tiff)).contains("camera RAW"));
    assert!(failure(".jpg", b"<html>").contains("not a JPEG"));
    assert!(failure(".jpg", b"").contains("empty"));
    assert!(failure(".pgm", b"P5 20000 20000 255 ").contains("limit of 300 megapixels"));
}

#[test]
fn a_cut_jpeg_is_refused_but_one_with_stray_bytes_is_read() {
    let photo = PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../../samples/astronaut.jpg");
    let bytes = fs::read(&photo).unwrap();
    for reduction in [1, 4] {
        let read = |bytes: &[u8]| read_reduced(&saved(".jpg", bytes), |_, _| reduction);
        assert!(read(&bytes[..bytes.len() / 2]).unwrap_err().to_string().contains("cut short"));
        let padded = [&bytes[..20], &[0; 5], &bytes[20..], b"a trailer"].concat();
        assert_eq!(read(&padded).unwrap().grey, read(&bytes).unwrap().grey);
    }
}

#[test]
fn a_picture_replaces_an_earlier_one_but_never_a_photo() {
    let folder = tempfile::tempdir().unwrap();
    for (name, format) in [("new/a.jpg", ImageFormat::Jpeg), ("new/a.png", ImageFormat::Png)] {
        let path = folder.path().join(name);
        write_picture(&path, &RgbImage::new(2, 2)).unwrap();
        write_picture(&path, &RgbImage::new(3, 3)).unwrap();
        assert_eq!(image::open(&path).unwrap().width(), 3);

        fs::write(&path, gradient(format)).unwrap();
        assert!(write_picture(&path, &RgbImage::new(2, 2)).is_err());
        assert_eq!(fs::read(&path).unwrap(), gradient(format));
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn a_damaged_file_gives_an_image_or_an_error(
        format in prop::sample::select(&FORMATS),
        at: prop::sample::Index,
        byte: u8,
    ) {
        let mut bytes = gradient(format);
        *at.get_mut(&mut bytes) = byte;
        let file = saved("", &bytes);
        match read_reduced(&file, |_, _| 2) {
            Ok(image) => prop_assert_eq!(image.grey.width(), image.full_width.div_ceil(image.reduction)),
            Err(error) => prop_assert_eq!(error.path, file.to_path_buf()),
        }
    }
}
