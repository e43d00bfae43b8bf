//! The embedded model on a real photo.

use image::codecs::jpeg::JpegEncoder;
use image::{ImageEncoder, imageops};
use klboost::{InstructionSet, Rect};
use serde_json::Value;

use crate::scratch::{Scratch, astronaut};

/// The astronaut's face from forehead to chin, and her eyes.
const FACE: Rect = Rect { x: 178.0, y: 62.0, width: 92.0, height: 116.0 };
const EYES: &str = "204,101,247,104";

/// The one detection in the one image that `arguments` name.
#[track_caller]
fn only_face(scratch: &Scratch, arguments: &str) -> (Rect, Value) {
    let record = scratch.run(&format!("detect --format jsonl {arguments}"), 0).records().remove(0);
    let [face] = &record["detections"].as_array().unwrap()[..] else { panic!("{record}") };
    let [x, y, width, height] =
        ["x", "y", "width", "height"].map(|key| face[key].as_f64().unwrap() as f32);
    (Rect { x, y, width, height }, face.clone())
}

#[test]
fn the_face_is_found_drawn_and_cropped() {
    let scratch = Scratch::with_astronaut();
    let (bounds, _) = only_face(&scratch, "astronaut.png --draw drawn --crop crops");
    assert!(bounds.iou(&FACE) > 0.6, "{bounds:?}");

    let beside = ((bounds.x - 1.0) as u32, bounds.centre().y as u32);
    assert_eq!(scratch.picture("drawn/astronaut.png")[beside].0, [0, 230, 64]);
    let crop = scratch.picture("crops/astronaut_1.png");
    assert!((crop.width() as f32 - bounds.width).abs() <= 1.1);
    // The printed box is rounded, so the crop may start at either neighbouring pixel.
    let (photo, x, y) = (astronaut(), bounds.x as u32, bounds.y as u32);
    let cut_at = |(x, y)| imageops::crop_imm(&photo, x, y, crop.width(), crop.height()).to_image();
    assert!([(x, y), (x + 1, y), (x, y + 1), (x + 1, y + 1)].map(cut_at).contains(&crop));
}

#[test]
fn threads_and_instruction_sets_change_nothing() {
    let scratch = Scratch::with_astronaut();
    let expected = only_face(&scratch, "astronaut.png --threads 1");
    for set in InstructionSet::available() {
        let call = format!("astronaut.png --threads 3 --instruction-set {set}");
        assert_eq!(only_face(&scratch, &call), expected);
    }
}

#[test]
fn a_large_sideways_jpeg_gives_the_box_in_the_upright_image() {
    let scratch = Scratch::with_blanks(&[]);
    let large = imageops::resize(&astronaut(), 1027, 1027, imageops::FilterType::Nearest);
    let mut bytes = Vec::new();
    let mut encoder = JpegEncoder::new(&mut bytes);
    let turn_clockwise = b"II*\0\x08\0\0\0\x01\0\x12\x01\x03\0\x01\0\0\0\x06\0\0\0\0\0\0\0";
    encoder.set_exif_metadata(turn_clockwise.to_vec()).unwrap();
    imageops::rotate270(&large).write_with_encoder(encoder).unwrap();
    scratch.write("phone.jpg", bytes);

    let (Rect { x, y, width, height }, _) = only_face(&scratch, "phone.jpg --min-size 120");
    let halved = Rect { x: x / 2.0, y: y / 2.0, width: width / 2.0, height: height / 2.0 };
    assert!(halved.iou(&FACE) > 0.6, "{halved:?}");
}

#[test]
fn quarter_turns_find_a_face_on_its_side_and_align_stands_it_up() {
    let scratch = Scratch::with_blanks(&[]);
    imageops::rotate90(&astronaut()).save(scratch.place("side.png")).unwrap();
    let (_, face) = only_face(&scratch, "side.png --quarter-turns --crop crops --align");
    assert!((face["angle"].as_f64().unwrap() - 90.0).abs() < 15.0, "{face}");
    let crop = scratch.picture("crops/side_1.png");
    assert!(crop.height() > crop.width());
}

#[test]
fn eval_finds_the_labelled_face_and_its_eyes() {
    let scratch = Scratch::with_astronaut();
    let Rect { x, y, width, height } = FACE;
    let header = "image,x,y,width,height,left_eye_x,left_eye_y,right_eye_x,right_eye_y";
    scratch.write("l.csv", format!("{header}\nastronaut.png,{x},{y},{width},{height},{EYES}\n"));
    let report = scratch.run("eval l.csv", 0).stdout;
    for expected in ["1 of 1 (100.0%), with 0 false", "IoU 0.5: 1.0000"] {
        assert!(report.contains(expected), "{report}");
    }
    let (_, error) = report.split_once("Landmark error: mean ").unwrap();
    assert!(error.split_once('%').unwrap().0.parse::<f32>().unwrap() < 8.0, "{report}");
}
