//! Where a set keeps its images, and how it is split.

use klboost_files::Split;

use crate::set::*;

const YOLO_OBJECTS: &str = "cat 10,20,30,40 30 5,6,10,20";

/// The paths in each split.
fn splits(set: &Set, name: &str) -> [String; 3] {
    let labels = set.read(name);
    Split::ALL.map(|split| {
        let lines = set.lines(labels.split(split));
        lines.iter().filter_map(|line| line.split(' ').next()).collect::<Vec<_>>().join(" ")
    })
}

#[test]
fn a_roboflow_yolo_export_is_read_from_any_of_its_levels() {
    let images = ["train", "valid", "test"].map(|split| format!("set/{split}/images/a.jpg"));
    // The first is where `../train/images` really leads, and belongs to another set.
    let set = Set::with_images(&["train/images/other.jpg", &images[0], &images[1], &images[2]]);
    for split in ["train", "valid", "test"] {
        set.write(&format!("set/{split}/labels/a.txt"), YOLO_ROWS);
    }
    set.write("set/data.yaml", DATA_YAML).write("set/README.roboflow.txt", "Exported");
    set.write("set/train/images/.ipynb_checkpoints/a-checkpoint.jpg", "");
    set.write("set/test/detected.csv", "image,x,y,width,height\nimages/a.jpg,1,2,3,4\n");
    set.write("set/valid/labels/gone.txt", YOLO_ROWS);
    let failed = Split::ALL.map(|split| set.read("set").failures_in(split).count());
    assert_eq!(failed, [0, 1, 0]);
    assert_eq!(splits(&set, "set"), images);
    assert_eq!(splits(&set, "set/data.yaml"), images);
    for part in ["set/test", "set/test/images", "set/test/labels"] {
        assert_eq!(set.training(part), [format!("{} {YOLO_OBJECTS}", images[2])]);
    }
}

#[test]
fn a_data_yaml_from_another_machine_is_followed() {
    let set = Set::with_images(&["images/train/a.png", "images/val/a.png"]);
    set.write("labels/train/a.txt", YOLO_ROWS).write("labels/val/a.txt", "");
    set.write("val.txt", "data/images/val/a.png");
    let expected = ["images/train/a.png", "images/val/a.png", ""];
    for config in [
        "path: ../datasets/pets\ntrain: images/train\nval: images/val\ntest:\n",
        "train: [/content/pets/images/train]\nval: D:\\pets\\images\\val\ntest: ../test/images\n",
        "path: .\nTrain: images/train\nValidation: val.txt\n",
    ] {
        assert_eq!(splits(set.write("pets.yml", config), "pets.yml"), expected);
    }
    set.write("pets.yml", DATA_YAML).assert_refused("pets.yml", "../train/images is missing");
}

#[test]
fn yolo_images_without_labels_are_background_unless_they_are_most() {
    let set = Set::with_images(&["a.png", "b.png"]);
    set.write("classes.txt", "cat\r\n30\r\n")
        .write("a.txt", YOLO_ROWS)
        .write("gone.txt", YOLO_ROWS);
    let labels = set.read("");
    assert_eq!(set.lines(&labels.images), [&format!("a.png {YOLO_OBJECTS}"), "b.png"]);
    assert_told(&labels.warnings, &["count as background: 1 of 2"]);
    assert_told(
        labels.failures_in(Split::Training),
        &["gone.txt: the image of these labels is missing"],
    );

    let labels = set.write("c.png", "").read("");
    assert_eq!(labels.images.len(), 1);
    assert_told(&labels.warnings, &["are left out: 2 of 3"]);
}

#[test]
fn photos_whose_labels_are_lost_or_unknown_are_not_taken_for_crops() {
    let set = Set::with_images(&["train/images/a.png", "other/b.png", "crops/x/c.png"]);
    set.write("data.yaml", DATA_YAML).assert_refused("", "no image of the set has a .txt");
    set.write("other/b.json", r#"{"shapes": []}"#).assert_refused("other", "no known format");
    let labels = set.write("crops/notes.txt", "From the first shoot").read("crops");
    assert_eq!(set.lines(&labels.images), ["crops/x/c.png - 0,0,200,100"]);
    assert!(labels.crops);
}

#[test]
fn voc_splits_come_from_its_lists() {
    let paths = ["a", "b", "c"].map(|name| format!("JPEGImages/{name}.jpg"));
    let set = Set::with_images(&[&paths[0], &paths[1], &paths[2], "SegmentationClass/a.png"]);
    for name in ["a", "b", "c"] {
        set.write(&format!("Annotations/{name}.xml"), voc(name, (200, 100)));
    }
    set.write("ImageSets/Main/val.txt", "b\n").write("ImageSets/Main/test.txt", "c\r\n");
    assert_eq!(splits(&set, ""), paths);
    assert_eq!(splits(&set, "Annotations"), paths);
    let list = "ImageSets/Main/cat_trainval.txt";
    assert_eq!(splits(set.write(list, "a  1\nb -1\nlost\n"), list)[0], paths[..2].join(" "));
    assert_told(set.read(list).failures_in(Split::Training), &["lost.xml"]);
}

#[test]
fn labelimg_files_follow_their_renamed_images_and_fail_one_by_one() {
    let set = Set::with_images(&["photos/1.png", "photos/2.png", "photos/unlabelled.png"]);
    let sound = voc("2.png", (200, 100));
    set.write("xml/1.xml", &sound).write("xml/2.xml", sound.replace(">40<", ">10<"));
    set.write("xml/3.xml", &sound).write("xml/4.xml", "");
    set.write("xml/5.xml", sound.replace(">40<", ">far<")).write("xml/._1.xml", "\0");
    let labels = set.read("");
    let expected = ["photos/1.png cat 10,20,30,40", "photos/2.png", "xml/3.png cat 10,20,30,40"];
    assert_eq!(set.lines(&labels.images), expected);
    assert_told(&labels.warnings, &["2.xml:6: the box is empty"]);
    assert_told(
        labels.failures_in(Split::Training),
        &["4.xml: not valid XML", "5.xml:6: xmax is \"far\""],
    );
}

#[test]
fn coco_is_split_by_folder_or_by_file_name() {
    let only_a = COCO.replace("b.png", "a.png");
    let set = Set::with_images(&["train/a.png", "valid/a.png", "test/a.png"]);
    for split in ["train", "valid", "test"] {
        set.write(&format!("{split}/_annotations.coco.json"), &only_a);
    }
    assert_eq!(splits(&set, ""), ["train/a.png", "valid/a.png", "test/a.png"]);
    assert_eq!(splits(&set, "test"), ["test/a.png", "", ""]);

    let set = Set::with_images(&["train2017/a.png", "images/val2017/a.png"]);
    set.write("annotations/instances_train2017.json", &only_a);
    set.write("annotations/instances_val2017.json", &only_a);
    assert_eq!(splits(&set, ""), ["train2017/a.png", "images/val2017/a.png", ""]);
    set.write("annotations/person_keypoints_val2017.json", &only_a);
    set.assert_refused("", "name the labels to use");
}

#[test]
fn a_missing_image_is_not_replaced_by_another_of_its_name() {
    let set = Set::with_images(&["a.png", "monday/b.png"]);
    set.write("set.info", "monday/a.png 0\n/home/me/test/a.png 0\n");
    assert_eq!(set.training("set.info"), ["monday/a.png", "outside"]);
}
