//! What each format says of its objects.

use klboost::Point;
use klboost_files::{Split, read_grey};

use crate::set::*;

#[test]
fn coco_crowds_are_ignored_and_whole_keypoints_are_landmarks() {
    let set = Set::with_images(&["a.png", "b.png"]);
    let labels = set.write("set.json", COCO).read("set.json");
    let expected = ["a.png cat 10,20,30,40 cat 50,0,9,9 ?cat 90,0,80,80", "b.png"];
    assert_eq!(set.lines(&labels.images), expected);
    assert_eq!(labels.landmark_names, ["left_eye", "nose"]);
    let objects = &labels.images[0].objects;
    assert_eq!(objects[0].landmarks.as_ref().unwrap()[1], Point { x: 20.0, y: 30.0 });
    assert_eq!(objects[1].landmarks, None);
    assert_told(&labels.warnings, &["b.png, the box is empty"]);
    set.write("set.json", COCO.replace("\"20.0\"", "\"tall\""));
    set.assert_refused("set.json", "not a plain number at line 7");
}

#[test]
fn cvat_shapes_become_boxes() {
    let set = Set::with_images(&["images/Test/a.png", "images/b.png"]);
    let labels = set.write("annotations.xml", CVAT).read("");
    let shapes = "cat 10,20,30,40 ?cat 110,30,20,40 dog 5,6,10,20 dog 40,45,20,10";
    assert_eq!(set.lines(&labels.images), [&format!("images/Test/a.png {shapes}"), "images/b.png"]);
    assert_told(&labels.warnings, &["annotations.xml:9: <polyline>"]);

    let project = CVAT.replace("name=\"b.png\"", "name=\"b.png\" subset=\"Train\"");
    let labels = set.write("annotations.xml", project).read("");
    assert_eq!((set.lines(&labels.images), labels.test.len()), (vec!["images/b.png".into()], 1));
}

#[test]
fn cvat_tracks_label_the_frames_where_they_are_in_view() {
    let set = Set::with_images(&["images/frame_000003.png"]);
    let tracks = r#"<annotations><track id="0" label="cat">
        <box frame="3" outside="0" xtl="10" ytl="20" xbr="40" ybr="60"/>
        <box frame="4" outside="1" xtl="10" ytl="20" xbr="40" ybr="60"/></track></annotations>"#;
    let lines = set.write("annotations.xml", tracks).training("annotations.xml");
    assert!(lines[0].eq_ignore_ascii_case("images/frame_000003.png cat 10,20,30,40"));
    assert_eq!(lines.len(), 1);
}

#[test]
fn imglab_parts_are_landmarks() {
    let set = Set::with_images(&["images/a.png", "images/b.png"]);
    let labels = set.write("set.xml", IMGLAB).read("set.xml");
    let expected = ["images/a.png cat 10,20,30,40 ?- 2,1,3,4", "images/b.png"];
    assert_eq!(set.lines(&labels.images), expected);
    assert_eq!(labels.landmark_names, ["00", "01"]);
    let points = labels.images[0].objects[0].landmarks.as_ref().unwrap();
    assert_eq!(points[0], Point { x: 15.5, y: 25.5 });
}

#[test]
fn voc_ignores_difficult_boxes_and_the_boxes_of_parts() {
    let set = Set::with_images(&["a.png"]);
    let part =
        "<difficult>1</difficult><part><name>ear</name><bndbox><xmin>1</xmin></bndbox></part>";
    set.write("a.xml", voc("a.png", (200, 100)).replace("<difficult>0</difficult>", part));
    assert_eq!(set.training("a.xml"), ["a.png ?cat 10,20,30,40"]);
}

#[test]
fn a_csv_may_give_corners_and_the_images_size() {
    let set = Set::with_images(&["a.png"]);
    let rows = "filename,width,height,class,xmin,ymin,xmax,ymax\na.png,200,100,cat,10,20,40,60\n";
    assert_eq!(set.write("_annotations.csv", rows).training(""), ["a.png cat 10,20,30,40"]);
}

#[test]
fn yolo_rows_may_have_keypoints_or_a_score_but_not_pixels() {
    let set = Set::with_images(&["images/a.png", "images/b.png"]);
    set.write("pose.yaml", "train: images\nkpt_shape: [2, 3]\nnames:\n  0: cat\n");
    set.write("labels/a.txt", "0 .125 .4 .15 .4 .1 .3 2 .15 .5 1\n0 .5 .5 .1 .1 .97\n");
    let labels = set.write("labels/b.txt", "\n0 25 40 30 40\n").read("pose.yaml");
    assert_eq!(set.lines(&labels.images), ["images/a.png cat 10,20,30,40 cat 90,45,20,10"]);
    let points = labels.images[0].objects[0].landmarks.as_ref().unwrap();
    assert_eq!((points[0].x.round(), points[1].y), (20.0, 50.0));
    assert_told(
        labels.failures_in(Split::Training),
        &["b.txt:2: YOLO's coordinates are fractions"],
    );
}

#[test]
fn opencv_info_counts_its_boxes() {
    let set = Set::with_images(&["images/a.png", "images/b.png", "images/no 2.png"]);
    let expected = ["images/a.png - 10,20,30,40 - 1,2,3,4", "images/b.png"];
    assert_eq!(set.write("info.dat", INFO).training("info.dat"), expected);
    set.write("bg.txt", "# empty streets\nimages/no 2.png\n");
    assert_eq!(set.training("bg.txt"), ["images/no 2.png"]);
    set.write("info.dat", INFO.replace(" 0\r", " 2 1 2 3 4\r"));
    set.assert_refused("info.dat", "info.dat:3: expected an image, the number of its boxes");
}

#[test]
fn a_vec_files_width_is_found_from_its_pixels() {
    let set = Set::with_images(&[]);
    for (width, height) in [(24, 24), (48, 24), (20, 60), (100, 12)] {
        let samples = [0.0, 1.0, 2.5].map(|phase| waves(width, height, phase));
        let labels = set.write("a.vec", vec_file(&samples)).read("a.vec");
        assert_eq!(set.lines(&labels.images)[2], format!("a.vec#2 - 0,0,{width},{height}"));
        assert_eq!(read_grey(&labels.images[2].path).unwrap().into_pixels(), *samples[2]);
    }
    set.write("a.vec", &vec_file(&[waves(24, 24, 0.0)])[..600]).assert_refused("a.vec", "length");
    set.write("a.vec", vec_file(&[image::GrayImage::new(24, 24)])).assert_refused("a.vec", "width");
}

#[test]
fn deep_nesting_and_entities_are_refused() {
    let set = Set::with_images(&[]);
    let nested = |open: &str, close: &str| open.repeat(100_000) + &close.repeat(100_000);
    set.write("a.xml", format!("<dataset>{}</dataset>", nested("<a>", "</a>")));
    set.assert_refused("a.xml", "deeper than 64");
    set.write("a.json", COCO.replace("\"7\"", &nested("[", "]")));
    set.assert_refused("a.json", "recursion limit");
    set.write("a.yaml", format!("train: {}", nested("[", "]"))).assert_refused("a.yaml", "limit");
    set.write("a.yaml", format!("train:\n{}", nested("- ", ""))).assert_refused("a.yaml", "limit");
    set.write("a.xml", "<!DOCTYPE dataset [<!ENTITY a \"b\">]><dataset>&a;</dataset>");
    set.assert_refused("a.xml", "DTD");
}
