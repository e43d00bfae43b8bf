//! Boxes that were drawn on another size or another turn of their image.

use image::codecs::jpeg::JpegEncoder;
use image::{ExtendedColorType, GrayImage, ImageEncoder};
use klboost_files::{Split, read_grey};

use crate::set::*;

/// A 200x100 JPEG with an EXIF orientation. Its stored pixels are white at 10,20,30,40.
fn photo(orientation: u8) -> Vec<u8> {
    let is_inside = |x, y| (10..40).contains(&x) && (20..60).contains(&y);
    let pixels = GrayImage::from_fn(200, 100, |x, y| [255 * u8::from(is_inside(x, y))].into());
    let exif = [b"II*\0\x08\0\0\0\x01\0\x12\x01\x03\0\x01\0\0\0", &[orientation][..], &[0; 7]];
    let mut bytes = Vec::new();
    let mut encoder = JpegEncoder::new_with_quality(&mut bytes, 95);
    encoder.set_exif_metadata(exif.concat()).unwrap();
    encoder.write_image(&pixels, 200, 100, ExtendedColorType::L8).unwrap();
    bytes
}

#[test]
fn boxes_on_the_stored_pixels_land_on_their_object_after_every_turn() {
    let set = Set::with_images(&[]);
    let imglab = "<dataset><images><image file='a.jpg'>\
                  <box top='20' left='10' width='30' height='40'/></image></images></dataset>";
    set.write("imglab.xml", imglab).write("a.xml", voc("a.jpg", (200, 100)));
    // VOC shows that it was drawn before the turn only if the turn swaps the sides.
    for (name, orientations) in [("imglab.xml", 2..=8), ("a.xml", 5..=8)] {
        for orientation in orientations {
            let labels = set.write("a.jpg", photo(orientation)).read(name);
            let upright = read_grey(&labels.images[0].path).unwrap();
            let (width, bounds) = (upright.width(), labels.images[0].objects[0].bounds);
            let [left, top, across, down] = bounds.clipped(width, upright.height());
            let is_inside =
                |x, y| (left..left + across).contains(&x) && (top..top + down).contains(&y);
            let mut pixels = (0..).zip(upright.into_pixels());
            assert!(pixels.all(|(at, pixel)| (pixel > 127) == is_inside(at % width, at / width)));
            assert_told(&labels.warnings, &["have been turned"]);
        }
    }
}

#[test]
fn boxes_on_the_upright_image_stay() {
    let set = Set::with_images(&[]);
    let labels = set.write("a.jpg", photo(6)).write("a.xml", voc("a.jpg", (100, 200))).read("");
    assert_eq!(set.lines(&labels.images), ["a.jpg cat 10,20,30,40"]);
    assert_told(&labels.warnings, &[]);

    let labels = set.write("a.xml", voc("a.jpg", (200, 100)).replace(">60<", ">160<")).read("");
    assert_eq!(set.lines(&labels.images), ["a.jpg cat 10,20,30,140"]);
    assert_told(&labels.warnings, &["fit only after the EXIF turn"]);

    set.write("yolo/a.jpg", photo(6)).write("yolo/a.txt", "0 0.5 0.5 0.2 0.2");
    assert_eq!(set.training("yolo"), ["yolo/a.jpg 0 40,80,20,40"]);
}

#[test]
fn boxes_follow_a_rescaled_image_but_not_a_reshaped_one() {
    let set = Set::with_images(&["a.png"]);
    let read = |size| set.write("a.xml", voc("a.png", size)).read("");
    for size in [(0, 0), (201, 100)] {
        assert_eq!(set.lines(&read(size).images), ["a.png cat 10,20,30,40"]);
    }
    let halved = read((400, 201));
    assert_eq!(set.lines(&halved.images), ["a.png cat 5,10,15,20"]);
    assert_told(&halved.warnings, &["have been scaled"]);
    for size in [(100, 200), (200, 150)] {
        assert!(read(size).images.is_empty());
        assert_told(read(size).failures_in(Split::Training), &["but this one is 200x100"]);
    }
}
