//! The embedded model on a real photo, through the public interface.
#![cfg(feature = "face-model")]

use std::num::NonZeroUsize;

use image::{RgbImage, imageops};
use klboost::{
    Detection, Detector, Image, InstructionSet, Model, Options, OptionsError, PixelFormat, Rect,
    Size, cascade::Cascade,
};
use proptest::prelude::*;

/// The astronaut's face, from forehead to chin.
const FACE: Rect = Rect { x: 178.0, y: 62.0, width: 92.0, height: 116.0 };

fn astronaut() -> RgbImage {
    image::open(concat!(env!("CARGO_MANIFEST_DIR"), "/../../samples/astronaut.jpg"))
        .unwrap()
        .into_rgb8()
}

fn detect(photo: &RgbImage, options: &Options) -> Vec<Detection> {
    let image = Image::new(photo, photo.width(), photo.height(), PixelFormat::Rgb).unwrap();
    Detector::new(Model::face(), options).unwrap().detect(&image)
}

fn everything() -> Options {
    Options { min_score: Some(0.0), ..Options::default() }
}

#[track_caller]
fn assert_only_face(photo: &RgbImage, options: &Options, expected: Rect) {
    let found = detect(photo, options);
    assert!(
        matches!(&found[..], [face] if face.bounds.iou(&expected) > 0.6),
        "{expected:?}: {found:?}"
    );
}

fn scaled(factor: f32) -> (RgbImage, Rect) {
    let side = (512.0 * factor) as u32;
    let [x, y, width, height] =
        [FACE.x, FACE.y, FACE.width, FACE.height].map(|length| length * factor);
    (
        imageops::resize(&astronaut(), side, side, imageops::FilterType::Triangle),
        Rect { x, y, width, height },
    )
}

#[test]
fn faces_are_found_from_24_pixels_to_the_whole_image() {
    for width in [24.0, 29.0, 40.0, 92.0, 260.0] {
        let (photo, face) = scaled(width / FACE.width);
        assert_only_face(&photo, &Options::default(), face);
    }
    let filled = imageops::crop_imm(&astronaut(), 178, 62, 92, 116).to_image();
    assert_only_face(&filled, &Options::default(), Rect { x: 0.0, y: 0.0, ..FACE });
}

#[test]
fn a_model_that_clips_its_boxes_keeps_their_part_in_the_image() {
    let photo = imageops::crop_imm(&astronaut(), 192, 0, 320, 165).to_image();
    let whole = detect(&photo, &Options::default())[0].bounds;
    assert!(whole.x < 0.0 && whole.y + whole.height > 165.0, "{whole:?}");
    let clipping = Cascade { clips_boxes: true, ..Model::face().cascade().clone() };
    let detector = Detector::new(Model::new(clipping).unwrap(), &Options::default()).unwrap();
    let found = detector.detect(&Image::new(&photo, 320, 165, PixelFormat::Rgb).unwrap());
    let (width, height) = (whole.x + whole.width, 165.0 - whole.y);
    assert_eq!(found[0].bounds, Rect { x: 0.0, y: whole.y, width, height });
}

#[test]
fn a_face_cut_by_the_border_is_found() {
    let photo = imageops::crop_imm(&astronaut(), 200, 80, 200, 200).to_image();
    assert_only_face(&photo, &Options::default(), Rect { x: -22.0, y: -18.0, ..FACE });
}

#[test]
fn sizes_narrow_and_widen_the_search() {
    let sized = |least: &str, most: &str| Options {
        min_size: least.parse().ok(),
        max_size: most.parse().ok(),
        ..Options::default()
    };
    assert_only_face(&astronaut(), &sized("15%", "110"), FACE);
    assert_eq!(detect(&astronaut(), &sized("110", "")), []);
    assert_eq!(detect(&astronaut(), &sized("", "15%")), []);
    let (photo, face) = scaled(15.0 / FACE.width);
    assert_only_face(&photo, &sized("12", ""), face);
}

#[test]
fn every_face_of_a_crowd_is_found_once() {
    let head = imageops::crop_imm(&scaled(0.33).0, 50, 10, 50, 60).to_image();
    let crowd = RgbImage::from_fn(50 * 24, 60 * 20, |x, y| head[(x % 50, y % 60)]);
    let cell =
        |face: &Detection| (face.bounds.centre().y as u32 / 60, face.bounds.centre().x as u32 / 50);
    let mut cells: Vec<_> = detect(&crowd, &Options::default()).iter().map(cell).collect();
    cells.sort_unstable();
    assert_eq!(
        cells,
        (0..20).flat_map(|row| (0..24).map(move |column| (row, column))).collect::<Vec<_>>()
    );
}

#[test]
fn instruction_sets_and_threads_give_identical_results() {
    let photo = scaled(1.7).0;
    let options = Options { quarter_turns: true, ..everything() };
    let expected = detect(&photo, &options);
    assert!(expected.len() > 3, "weak candidates make the comparison sharp");
    for (threads, set) in (2..).zip(InstructionSet::available()) {
        let options =
            Options { instruction_set: Some(set), threads: NonZeroUsize::new(threads), ..options };
        assert_eq!(detect(&photo, &options), expected, "{set}");
    }
}

#[test]
fn pixel_formats_and_strides_give_identical_results() {
    let (photo, detector) = (astronaut(), Detector::new(Model::face(), &everything()).unwrap());
    let orders: [(PixelFormat, &[usize]); 3] = [
        (PixelFormat::Bgr, &[2, 1, 0]),
        (PixelFormat::Rgba, &[0, 1, 2, 0]),
        (PixelFormat::Bgra, &[2, 1, 0, 1]),
    ];
    for (format, order) in orders {
        let padded_rows = photo
            .rows()
            .map(|row| row.flat_map(|pixel| order.iter().map(|&at| pixel[at])).chain([255; 7]));
        let bytes: Vec<u8> = padded_rows.flatten().collect();
        let image = Image::with_stride(&bytes, 512, 512, format, 512 * order.len() + 7).unwrap();
        assert_eq!(detector.detect(&image), detect(&photo, &everything()), "{format:?}");
    }
}

#[test]
fn nonsense_options_are_refused() {
    let refusal = |options| Detector::new(Model::face(), &options).err();
    let least = |pixels| Options { min_size: Some(Size::Pixels(pixels)), ..Options::default() };
    assert_eq!(refusal(least(f32::NAN)), Some(OptionsError::NotASize));
    assert_eq!(refusal(least(2.0)), Some(OptionsError::TooSmall(6.0)));
    assert_eq!(
        refusal(Options { max_size: Some(Size::Pixels(30.0)), ..least(40.0) }),
        Some(OptionsError::NoSizes)
    );
    assert_eq!(
        refusal(Options { min_score: Some(1.5), ..least(40.0) }),
        Some(OptionsError::NotAProbability)
    );
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 200, rng_seed: prop::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_grey_view_gives_what_its_copy_gives(width in 1u32..70, height in 1u32..70, gap in 0usize..9, pixels in prop::collection::vec(any::<u8>(), 80 * 70)) {
        let options = Options { min_size: Some(Size::Pixels(8.0)), quarter_turns: true, ..everything() };
        let (detector, stride) = (Detector::new(Model::face(), &options).unwrap(), width as usize + gap);
        let copy: Vec<u8> = pixels.chunks_exact(stride).flat_map(|row| &row[..width as usize]).copied().collect();
        let view = Image::with_stride(&pixels, width, height, PixelFormat::Grey, stride).unwrap();
        let found = detector.detect(&view);
        prop_assert!(found.is_sorted_by(|a, b| a.score >= b.score));
        prop_assert_eq!(found, detector.detect(&Image::new(&copy, width, height, PixelFormat::Grey).unwrap()));
    }
}
