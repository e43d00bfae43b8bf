//! `klboost detect -`.

use std::fs::File;
use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use image::{GrayImage, imageops};
use serde_json::Value;

use crate::scratch::{Printed, Scratch, astronaut};

/// Of odd size, so that the colour planes are rounded up.
const HEADER: &str = "YUV4MPEG2 W301 H201 F10:1 Ip A1:1";
const COLOUR_SAMPLES: usize = 2 * 151 * 101;

/// The astronaut's head, `shift` pixels further left.
fn picture(shift: u32) -> GrayImage {
    imageops::crop_imm(&imageops::grayscale(&astronaut()), shift, 20, 301, 201).to_image()
}

fn frame(picture: &GrayImage) -> Vec<u8> {
    [b"FRAME\n", &picture.as_raw()[..], &[128; COLOUR_SAMPLES]].concat()
}

fn clip(pixel_format: &str, frames: &[Vec<u8>]) -> Vec<u8> {
    [format!("{HEADER} C{pixel_format}\n").into_bytes(), frames.concat()].concat()
}

#[track_caller]
fn run(options: &str, clip: &[u8], status: i32) -> Printed {
    let scratch = Scratch::with_blanks(&[]);
    scratch.write("clip.y4m", clip);
    let mut command = scratch.command(&format!("detect - {options}"));
    Printed::by(command.stdin(File::open(scratch.place("clip.y4m")).unwrap()), status)
}

#[test]
fn a_frame_of_any_pixel_format_gives_what_its_picture_gives() {
    let (scratch, picture) = (Scratch::with_blanks(&[]), picture(0));
    picture.save(scratch.place("a.png")).unwrap();
    let expected = &scratch.run("detect a.png --format jsonl", 0).records()[0];
    assert_ne!(expected["detections"][0], Value::Null);

    let mono = [b"FRAME\n", &picture.as_raw()[..]].concat();
    let samples = frame(&picture).into_iter().skip(6).map(|sample| u16::from(sample) << 2);
    let deep = b"FRAME\n".iter().copied().chain(samples.flat_map(u16::to_le_bytes)).collect();
    for (format, frame) in [("420jpeg", frame(&picture)), ("mono", mono), ("420p10", deep)] {
        let records = run("", &clip(format, &[frame.clone(), frame]), 0).records();
        let mut expected = expected.clone();
        (expected["image"], expected["frame"], expected["time"]) =
            ("-".into(), 1.into(), 0.1.into());
        assert_eq!(records[1..], [expected], "{format}");
    }
}

#[test]
fn a_frame_is_answered_before_the_next_one_comes() {
    let scratch = Scratch::with_blanks(&[]);
    let mut command = scratch.command("detect -");
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
    child.stdin.as_ref().unwrap().write_all(&clip("420", &[frame(&picture(0))])).unwrap();
    assert!(lines.next().unwrap().unwrap().contains(r#""frame":0,"#));
    assert!(child.wait().unwrap().success());
}

#[test]
fn a_moving_face_keeps_its_id_until_it_is_gone_for_a_second() {
    let blank = frame(&GrayImage::new(301, 201));
    let mut frames: Vec<_> = (0..4).map(|step| frame(&picture(20 * step))).collect();
    for absence in [10, 11] {
        frames.extend(vec![blank.clone(); absence]);
        frames.extend([frame(&picture(80)), frame(&picture(80))]);
    }
    let records = run("--track", &clip("420", &frames), 0).records();
    let ids: Vec<_> = records.iter().filter_map(|r| r["detections"][0]["id"].as_u64()).collect();
    assert_eq!((records.len(), ids), (frames.len(), vec![1, 1, 1, 1, 1, 1, 2, 2]));
}

#[test]
fn a_cut_stream_fails_after_its_whole_frames() {
    let whole = frame(&GrayImage::new(301, 201));
    for kept in [3, 6, 5000] {
        let printed = run("", &clip("420", &[whole.clone(), whole[..kept].to_vec()]), 1);
        assert_eq!(printed.records().len(), 1);
        assert!(printed.stderr.contains("frame 1 is cut short"), "{}", printed.stderr);
    }
}

#[test]
fn what_is_not_usable_video_is_refused_with_its_cause() {
    let cases = [
        ("", "", "it is empty"),
        ("", "photo.jpg\n", "not YUV4MPEG2"),
        ("", "YUV4MPEG2 W4 H4 C411\n", "-pix_fmt yuv420p"),
        ("", "YUV4MPEG2 W20000 H20000 Cmono\n", "300 megapixels"),
        ("", "YUV4MPEG2 W900000 H900000\n", "300 megapixels"),
        ("--format csv", HEADER, "JSON lines"),
        ("-o faces.csv", HEADER, "JSON lines"),
        ("--draw drawn", HEADER, "--draw"),
        ("photo.jpg", HEADER, "other paths"),
    ];
    for (options, stream, cause) in cases {
        let message = run(options, stream.as_bytes(), 2).stderr;
        assert!(message.contains(cause), "{message}");
    }
    let message = Scratch::with_blanks(&["a.png"]).run("detect a.png --track", 2).stderr;
    assert!(message.contains("--track is for video"), "{message}");
}
