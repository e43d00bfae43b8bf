//! Label files as people save them.

use std::fs;
use std::path::Path;

use klboost::{Point, Rect};
use klboost_files::{FileError, LabelledImage, Labels, Object};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const CLEAN: &str = "image,x,y,width,height,ignore,class,eye_x,eye_y,landmarks_by\n\
                     été/a.jpg,1.5,2,30,40,0,cat,10.25,12,model\n\
                     b.jpg,,,,,,,,,\n\
                     été/a.jpg,50,60,7,8,1,dog,,,\n";

/// Reads `bytes` as a label file, and gives the images' paths from that file's folder.
fn read(bytes: impl AsRef<[u8]>) -> Result<Labels, FileError> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("labels.csv");
    fs::write(&path, bytes).unwrap();
    let mut labels = Labels::read(&path)?;
    for image in &mut labels.images {
        image.path = image.path.strip_prefix(&folder).unwrap_or(&image.path).to_owned();
    }
    Ok(labels)
}

fn object(x: f32, y: f32, width: f32, height: f32) -> Object {
    Object::new(Rect { x, y, width, height })
}

#[test]
fn rows_are_gathered_by_image() {
    let labels = read(CLEAN).unwrap();
    let cat = Object {
        class: Some("cat".into()),
        landmarks: Some(vec![Point { x: 10.25, y: 12.0 }]),
        approximate_landmarks: true,
        ..object(1.5, 2.0, 30.0, 40.0)
    };
    let dog = Object { class: Some("dog".into()), ignore: true, ..object(50.0, 60.0, 7.0, 8.0) };
    let expected = [
        LabelledImage { path: "été/a.jpg".into(), objects: vec![cat, dog] },
        LabelledImage { path: "b.jpg".into(), objects: vec![] },
    ];
    assert_eq!(labels.images, expected);
    assert_eq!(labels.landmark_names, ["eye"]);
    assert!(labels.warnings.is_empty());
}

#[test]
fn files_saved_in_other_ways_read_the_same() {
    let (header, body) = CLEAN.split_once('\n').unwrap();
    let variants = [
        format!("\u{feff}{CLEAN}"),
        CLEAN.replace('\n', "\r\n"),
        CLEAN.replace('\n', "\r"),
        CLEAN.replace(',', ";").replace(".5", ",5").replace(".25", ",25"),
        CLEAN.replace("1.5", "\"1,5\""),
        CLEAN.replace(',', "\t"),
        CLEAN.replace(',', " , "),
        CLEAN.replace('/', "\\"),
        CLEAN.replacen("été", "./été", 1),
        CLEAN.replace('\n', ",,\n\n,,,\n"),
        CLEAN.replace(",1,dog", ",TRUE,dog"),
        format!("{}\n{body}", header.to_uppercase().replace('_', " ")),
        format!("Pets, by image\n\nsep=,\n{CLEAN}"),
        format!("{CLEAN}{header}\n"),
        CLEAN.lines().map(|line| format!("note,{line}\n")).collect(),
    ];
    let utf16 = format!("\u{feff}{CLEAN}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let clean = read(CLEAN).unwrap();
    for variant in variants.map(String::into_bytes).into_iter().chain([utf16]) {
        let labels = read(&variant).unwrap();
        assert_eq!(labels.images, clean.images, "{}", String::from_utf8_lossy(&variant));
        assert_eq!(labels.landmark_names, clean.landmark_names);
    }
}

#[test]
fn faults_are_named_with_their_line() {
    let faults: [(&[u8], &str); 9] = [
        (b"a.jpg,1,two,3,4", "y is \"two\""),
        (b"a.jpg,1,2,inf,4", "width is \"inf\""),
        (b"a.jpg,1,2", "all given or all blank"),
        (b"a.jpg,1,5,2,5,3,4", "more cells"),
        (b",1,2,3,4", "image is blank"),
        (b"a.jpg,1,2,3,4,maybe", "ignore is \"maybe\""),
        (b"a.jpg,\"1,234\",2,3,4", "fraction or thousands"),
        (b"\"a.jpg,1,2,3,4", "never closed"),
        (b"\xe9.jpg,1,2,3,4", "UTF-8"),
    ];
    for (row, expected) in faults {
        for ending in [&b"\n"[..], b"\r\n"] {
            let lines = [b"image,x,y,width,height,ignore", &b""[..], row, b"b.jpg,1,2,3,4", b""];
            let message = read(lines.join(ending)).unwrap_err().to_string();
            assert!(message.contains("labels.csv:3: ") && message.contains(expected), "{message}");
        }
    }
}

#[test]
fn a_wrong_header_is_explained() {
    let message = |text| read(text).unwrap_err().to_string();
    assert!(message("image;x;y;w;h\n").ends_with("no column named width, height"));
    assert!(message("image,x,y,width,height,X\n").contains("\"x\" appears more than once"));
}

#[test]
fn three_decimals_are_a_fraction_once_another_value_shows_it() {
    let labels = read("image;x;y;width;height\na.jpg;1,125;2,5;3;4\n").unwrap();
    assert_eq!(labels.images[0].objects, [object(1.125, 2.5, 3.0, 4.0)]);
    assert!(read("image;x;y;width;height\na.jpg;1.125;2,5;3;4\n").is_err());
}

#[test]
fn empty_boxes_and_partial_landmarks_are_named_and_left_out() {
    let labels = read("image,x,y,width,height,a_x,a_y\na.jpg,1,2,0,4\na.jpg,1,2,3,4,5,\n").unwrap();
    assert_eq!(labels.images[0].objects, [object(1.0, 2.0, 3.0, 4.0)]);
    assert_eq!(labels.warnings.iter().map(|w| w.line).collect::<Vec<_>>(), [Some(2), Some(3)]);
}

#[test]
fn one_class_is_kept() {
    let text = "image,x,y,width,height,class\na,1,1,1,1,cat\na,2,2,2,2,Dög\nb,3,3,3,3,do\u{308}g\n";
    let mut labels = read(text).unwrap();
    assert!(labels.keep_class(None).unwrap_err().to_string().ends_with(": cat, Dög"));
    assert!(labels.keep_class(Some("cow")).unwrap_err().to_string().contains("no class \"cow\""));
    assert_eq!(labels.keep_class(Some("DÖG")).unwrap().as_deref(), Some("Dög"));
    let kept = labels.images.iter().flat_map(|image| &image.objects).map(|o| o.bounds.x);
    assert_eq!(kept.collect::<Vec<_>>(), [2.0, 3.0]);
}

#[test]
fn a_box_for_the_sideways_image_does_not_fit() {
    let objects = vec![object(320.0, 10.0, 50.0, 50.0)];
    let image = LabelledImage { path: Path::new("a.jpg").into(), objects };
    assert!(image.check_fit(400, 300).is_ok());
    assert!(image.check_fit(300, 400).unwrap_err().to_string().contains("EXIF"));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn numbers_read_back_exactly(x in -1e4f32..1e4, width in 0.01f32..1e4) {
        let labels = read(format!("image,x,y,width,height\na,{x},0,{width},1")).unwrap();
        prop_assert_eq!(&labels.images[0].objects, &[object(x, 0.0, width, 1.0)]);
    }

    #[test]
    fn any_edit_gives_sound_labels_or_an_error(
        at in 0..CLEAN.chars().count(),
        inserted in "[-,;\"\r\n\t .e0é\u{feff}\\\\]{1,6}",
    ) {
        let mut text: Vec<_> = CLEAN.chars().collect();
        text.splice(at..=at, inserted.chars());
        match read(String::from_iter(text)) {
            Ok(labels) => for object in labels.images.iter().flat_map(|image| &image.objects) {
                prop_assert!(object.bounds.width > 0.0 && object.bounds.x.is_finite());
                let points = object.landmarks.as_ref();
                prop_assert!(points.is_none_or(|p| p.len() == labels.landmark_names.len()));
            },
            Err(error) => prop_assert!(error.to_string().contains("labels.csv")),
        }
    }
}
