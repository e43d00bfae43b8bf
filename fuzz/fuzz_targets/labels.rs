//! Any label file gives an error or sound labels. The first byte picks the file's name.
#![no_main]

use klboost_files::{Labels, Split};
use klboost_fuzz::{may_leave_the_set, place};

const NAMES: [&str; 4] = ["labels.txt", "labels.csv", "set.yaml", "images/a.txt"];

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((choice, text)) = input.split_first().filter(|_| !may_leave_the_set(input)) else {
        return;
    };
    let name = NAMES[usize::from(*choice) % NAMES.len()];
    place("images/a.txt", b"0 0.5 0.5 0.5 0.5");
    let file = place(name, text);
    // YOLO's rows are read with their folder.
    let path = if name == "images/a.txt" { file.parent().unwrap() } else { &file };
    let Ok(labels) = Labels::read(path) else { return };
    let images = Split::ALL.into_iter().flat_map(|split| labels.split(split));
    for object in images.flat_map(|image| &image.objects) {
        let bounds = object.bounds;
        assert!(bounds.width > 0.0 && bounds.height > 0.0);
        assert!((bounds.x + bounds.width).is_finite() && (bounds.y + bounds.height).is_finite());
        if let Some(points) = &object.landmarks {
            assert_eq!(points.len(), labels.landmark_names.len());
            assert!(points.iter().all(|point| point.x.is_finite() && point.y.is_finite()));
        }
    }
});
