//! `train`, on the tutorial's signs.

#[path = "../../examples/signs/scenes.rs"]
mod scenes;

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};
use std::time::Duration;

use crate::scratch::Scratch;

fn signs() -> Scratch {
    let scratch = Scratch::with_blanks(&[]);
    scenes::write_set(&scratch.place("signs")).unwrap();
    scratch
}

/// The warning signs in one split, by its label files.
fn warnings_in(scratch: &Scratch, split: &str) -> usize {
    let files = fs::read_dir(scratch.place(&format!("signs/{split}/labels"))).unwrap();
    let text: String =
        files.map(|file| fs::read_to_string(file.unwrap().path()).unwrap()).collect();
    text.lines().filter(|row| row.starts_with('0')).count()
}

fn kill(mut child: Child) {
    child.kill().unwrap();
    child.wait().unwrap();
}

/// What `train` says of its inputs, before it is killed.
fn survey(scratch: &Scratch, inputs: &str) -> String {
    let mut command = scratch.command(&format!("train {inputs} --class warning -o m.klb"));
    let mut child = command.stderr(Stdio::piped()).spawn().unwrap();
    let (mut messages, mut told) = (BufReader::new(child.stderr.take().unwrap()), String::new());
    while !told.contains("Held back") && messages.read_line(&mut told).unwrap() > 0 {}
    kill(child);
    told
}

#[track_caller]
fn assert_mentions(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no \"{part}\" in:\n{text}");
    }
}

#[test]
fn a_killed_training_spares_the_earlier_model_resumes_and_finds_the_objects() {
    let (scratch, train) = (signs(), "train signs --class warning --time-limit 8s -o m.klb");
    fs::remove_file(scratch.place("signs/train/images/07.jpg")).unwrap();
    scratch.write("m.klb", "the earlier model");
    let mut child = scratch.command(train).stderr(Stdio::null()).spawn().unwrap();
    while !scratch.place("m.klb.checkpoint").exists() {
        assert!(child.try_wait().unwrap().is_none(), "it ended without a checkpoint");
        std::thread::sleep(Duration::from_millis(5));
    }
    kill(child);
    assert_eq!(scratch.text("m.klb"), "the earlier model");

    let told = scratch.run(train, 1).stderr;
    assert_mentions(&told, &["07.txt: the image of these labels is missing", "Resuming after"]);
    assert_mentions(&told, &["in 49 images", "Not used: 10 images of the test split"]);
    assert!(!scratch.place("m.klb.checkpoint").exists());

    let measured = scratch.run("eval signs --model m.klb", 0).stdout;
    let objects = warnings_in(&scratch, "test");
    assert_mentions(&measured, &[&format!("{objects} objects"), "10 images of the test split"]);
    let precision = measured.split("IoU 0.5: ").nth(1).unwrap().lines().next().unwrap();
    assert!(precision.parse::<f32>().unwrap() > 0.7, "{measured}");
}

#[test]
fn what_cannot_be_learnt_from_is_refused_with_the_reason() {
    let scratch = signs();
    scratch.write("lost.csv", "image,x,y,width,height\nlost.jpg,1,1,30,30\n");
    scratch.write("bare.csv", "image,x,y,width,height\nsigns/test/images/00.jpg,,,,\n");
    for (arguments, expected) in [
        ("signs -o m.klb", &["--class: no-entry, warning"][..]),
        ("signs --class stop -o m.klb", &["no class \"stop\""]),
        ("lost.csv -o m.klb", &["lost.jpg: ", "no image with boxes could be used"]),
        ("bare.csv -o m.klb", &["the labels have no boxes"]),
        ("signs --class warning -o signs/train/labels/00.txt", &["is an input"]),
    ] {
        assert_mentions(&scratch.run(&format!("train {arguments}"), 2).stderr, expected);
    }
    assert!(!scratch.place("m.klb").exists());
}

#[test]
fn an_image_that_several_inputs_name_is_used_once() {
    let scratch = signs();
    let [train, valid] = ["train", "valid"].map(|split| warnings_in(&scratch, split));
    let (all, held) =
        (format!("{} objects in 50 images", train + valid), format!("back: {valid} objects"));
    let told = survey(&scratch, "signs ./signs/train --backgrounds signs");
    assert_mentions(&told, &[&all, &held, "also among the backgrounds"]);
    let told = survey(&scratch, "signs/train signs/valid --validation signs/valid");
    assert_mentions(&told, &[&all, &held, "kept for validation (10 in all)"]);
    let told = survey(&scratch, "signs/train --validation signs/train");
    assert_mentions(&told, &[&format!("{train} objects in 40 images"), "a share is held back"]);
}

#[test]
fn a_labelled_folder_of_positives_is_not_taken_for_crops() {
    let scratch = signs();
    let told = survey(&scratch, "--positives signs/train/images --backgrounds signs/test");
    assert_mentions(&told, &[&format!("{} objects in 50 images", warnings_in(&scratch, "train"))]);
}
