//! `curate` and `isomap`.

use std::fs;

use image::{GrayImage, imageops};

use crate::scratch::{Scratch, astronaut};

fn rows(scratch: &Scratch, name: &str) -> Vec<Vec<String>> {
    scratch.text(name).lines().map(|row| row.split(',').map(String::from).collect()).collect()
}

fn kept(scratch: &Scratch) -> Vec<String> {
    let rows = rows(scratch, "v.csv").into_iter();
    rows.filter(|row| row[1] == "keep").map(|row| row[0].clone()).collect()
}

/// Sixty different parts of the sample photo.
fn crops() -> Vec<GrayImage> {
    let photo = imageops::grayscale(&astronaut());
    let side = photo.width().min(photo.height()) / 8;
    let crop =
        |at: u32| imageops::crop_imm(&photo, at % 8 * side, at / 8 * side * 3 / 4, side, side);
    (0..60).map(|at| imageops::thumbnail(&*crop(at), 24, 24)).collect()
}

fn npy(description: &str, shape: &str, values: &[u8]) -> Vec<u8> {
    let header =
        format!("{{'descr': '{description}', 'fortran_order': False, 'shape': {shape}}}\n");
    [b"\x93NUMPY\x01\0", &[header.len() as u8, 0][..], header.as_bytes(), values].concat()
}

#[test]
fn a_folder_loses_its_copies_and_names_what_is_unreadable() {
    let scratch = Scratch::with_blanks(&[]);
    let crops = crops();
    for (number, crop) in crops.iter().enumerate() {
        crop.save(scratch.place(&format!("in/a/{number:02}.png"))).unwrap();
    }
    scratch.write("in/b/broken.png", "no image");
    for copy in 0..8 {
        crops[11].save(scratch.place(&format!("in/c/<{copy}&.png"))).unwrap();
    }
    let printed = scratch.run("curate in --keep 60 -o v.csv --export out --report r.html", 1);
    assert!(printed.stderr.contains("broken.png") && printed.stderr.contains("Kept 60 of 68"));
    let rows = rows(&scratch, "v.csv");
    assert_eq!(rows[0], ["sample", "verdict", "rank", "nearest_kept", "distance"]);
    assert_eq!(rows[61], ["in/b/broken.png", "", "", "", ""]);
    assert!(rows[62..].iter().all(|row| row[1] == "redundant" && row[3..] == ["in/a/11.png", "0"]));
    assert_eq!((rows.len(), fs::read_dir(scratch.place("out/a")).unwrap().count()), (70, 60));
    let report = scratch.text("r.html");
    assert!(report.contains("9 alike") && report.contains("<image "));

    assert!(
        scratch.run("curate in --keep 5 -o v.csv --export out", 2).stderr.contains("not an empty")
    );
    assert!(
        scratch.run("curate in --keep 5 -o v.csv --export in/new", 2).stderr.contains("inside")
    );
}

#[test]
fn boxes_are_aligned_by_their_landmarks_and_exported_as_labels() {
    let scratch = Scratch::with_astronaut();
    let photo = astronaut();
    imageops::rotate90(&photo).save(scratch.place("turned.png")).unwrap();
    let mut labels = "image,x,y,width,height,a_x,a_y,b_x,b_y\n".to_owned();
    for at in 0..30 {
        let (x, y) = (20 + at % 6 * 30, 20 + at / 6 * 30);
        labels += &format!("astronaut.png,{x},{y},30,30,{},{y},{},{y}\n", x + 5, x + 25);
    }
    // The first box again: turned with its photo, and drawn carelessly.
    let x = photo.height() - 20;
    labels += &format!("turned.png,{},23,33,33,{x},25,{x},45\n", x - 28);
    scratch.write("labels.csv", labels);
    scratch.place("out/kept.csv");
    scratch.run("curate labels.csv --keep 30 -o v.csv", 0);
    let last = rows(&scratch, "v.csv").pop().unwrap();
    assert_eq!(last[..4], ["turned.png#1", "redundant", "31", "astronaut.png#1"]);

    scratch.run("curate labels.csv --keep 10 -o v.csv --export out/kept.csv", 0);
    let (exported, first) = (rows(&scratch, "out/kept.csv"), kept(&scratch));
    assert_eq!((exported.len(), exported[1][0].as_str()), (31, "../astronaut.png"));
    scratch.run("curate out/kept.csv --keep 100% -o v.csv", 0);
    assert_eq!(kept(&scratch), first);
}

#[test]
fn patches_are_equalised_and_embeddings_are_not() {
    let scratch = Scratch::with_blanks(&[]);
    let mut pixels: Vec<u8> =
        crops().iter().flat_map(|crop| crop.iter().map(|own| own / 2)).collect();
    pixels.extend(pixels[..576].iter().map(|own| own * 2).collect::<Vec<_>>());
    let floats: Vec<u8> = pixels.iter().flat_map(|&own| f32::from(own).to_le_bytes()).collect();
    scratch.write("patches.npy", npy("|u1", "(61, 24, 24)", &pixels));
    scratch.write("vectors.npy", npy("<f4", "(61, 576)", &floats));
    let is_copy = |arguments: &str| {
        scratch.run(&format!("curate {arguments} --min-distance 0.000001 -o v.csv"), 0);
        rows(&scratch, "v.csv")[61][3..] == ["0", "0"]
    };
    assert!(is_copy("patches.npy --export crops") && !is_copy("patches.npy --no-equalise"));
    assert!(!is_copy("vectors.npy") && is_copy("vectors.npy --metric cosine"));
    assert_eq!(
        image::open(scratch.place("crops/0000000.png")).unwrap().into_luma8()[(3, 0)].0,
        [pixels[3]]
    );

    scratch.run("curate vectors.npy --keep 7 -o v.csv --export kept.npy", 0);
    let row = |name: String| floats.chunks(4 * 576).nth(name.parse().unwrap()).unwrap();
    let expected: Vec<_> = kept(&scratch).into_iter().flat_map(row).copied().collect();
    assert_eq!(fs::read(scratch.place("kept.npy")).unwrap()[128..], expected);
    assert!(scratch.run("isomap kept.npy -o c.csv", 0).stderr.contains("7 samples"));
}

#[test]
fn a_table_is_compared_without_its_ids() {
    let scratch = Scratch::with_blanks(&[]);
    let row = |at: u32| {
        let angle = at as f32 / 20.0;
        format!("{};{};n{at};{};{}\n", at * 7919 % 101, 1000 + at, angle.cos(), angle.sin())
    };
    let table: String = (0..81).map(row).collect();
    scratch.write("arc.csv", format!("user_id;line;name;x;y\n{}", table.replace('.', ",")));
    let printed = scratch.run("isomap arc.csv -o c.csv", 0);
    assert!(printed.stderr.contains("left out: user_id, line, name"), "{}", printed.stderr);
    let coordinates = rows(&scratch, "c.csv");
    assert_eq!(coordinates[0], ["sample", "axis_1"]);
    for (at, row) in coordinates[1..].iter().enumerate() {
        let along_arc = (at as f32 / 20.0 - 2.0).abs();
        assert!((row[1].parse::<f32>().unwrap().abs() - along_arc).abs() < 0.01, "{row:?}");
    }

    scratch.run("curate arc.csv --keep 25% -o v.csv --export kept.csv --report r.html", 0);
    let input = scratch.text("arc.csv");
    let line = |name: String| input.lines().nth(1 + name.parse::<usize>().unwrap()).unwrap();
    let expected: Vec<_> = kept(&scratch).into_iter().map(line).collect();
    assert_eq!(
        (expected.len(), scratch.text("kept.csv").lines().skip(1).collect()),
        (20, expected)
    );
}

#[test]
fn wrong_calls_are_named_and_change_nothing() {
    let scratch = Scratch::with_blanks(&[]);
    scratch.write("t.csv", "a,b\n1,2\n3,5\n");
    scratch.write("boxes.csv", "image,x,y,width,height\na.png,1,2,oops,4\n");
    scratch.write("nan.npy", npy("<f4", "(2, 1)", &[1.0, f32::NAN].map(f32::to_le_bytes).concat()));
    for (arguments, cause) in [
        ("t.csv -o v.csv", "required"),
        ("t.csv --keep 0 -o v.csv", "a count from 1"),
        ("t.csv --keep 0.7 -o v.csv", "such as 70%"),
        ("t.csv --keep 1 --min-distance 1 -o v.csv", "cannot be used with"),
        ("t.csv --keep 1 --neighbours 0 -o v.csv", "from 1 to"),
        ("t.csv --keep 1 -o t.csv", "this is an input"),
        ("t.csv --keep 1 -o v.csv --export ./t.csv", "this is an input"),
        ("t.csv --keep 1 -o v.csv --export ./v.csv", "two outputs"),
        ("t.csv --keep 1 -o missing/v.csv", "no such folder"),
        ("boxes.csv --keep 1 -o v.csv", "boxes.csv:2"),
        ("nan.npy --keep 1 -o v.csv", "sample 1 has a value that is NaN"),
    ] {
        let printed = scratch.run(&format!("curate {arguments}"), 2);
        assert!(printed.stderr.contains(cause), "{arguments}: {}", printed.stderr);
    }
    assert!(!scratch.place("v.csv").exists());
    assert!(
        scratch
            .run("curate t.csv --keep 9 -o v.csv --report r.html", 0)
            .stderr
            .contains("all are kept")
    );
    assert_eq!(kept(&scratch), ["0", "1"]);
}

#[test]
fn one_class_is_curated_and_exported_with_the_numbers_of_all() {
    let scratch = Scratch::with_astronaut();
    let boxes = ["9,9,30,30,cat", "50,9,30,30,dog", "90,60,30,30,dog"];
    let rows = boxes.map(|row| format!("astronaut.png,{row}\n")).concat();
    scratch.write("labels.csv", format!("image,x,y,width,height,class\n{rows}"));
    scratch.run("curate labels.csv --class dog --keep 2 -o v.csv --export kept.csv", 0);
    assert_eq!(kept(&scratch), ["astronaut.png#2", "astronaut.png#3"]);
    assert!(!scratch.text("kept.csv").contains("cat"));
    assert!(
        scratch.run("train labels.csv --curate -o m.klb", 2).stderr.contains("papers' methods")
    );
}
