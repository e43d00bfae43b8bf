//! Whatever is done to a label file, reading it gives sound labels or an error, never a panic.

use klboost_files::{Split, read_grey};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use crate::set::*;

const PIECES: [&str; 20] = [
    "", "-", "0", "9e37", "-3e38", "nan", " ", "\n", "\r", "\"", "'", "<", ">", "[", "{", ",",
    "../", "\\", "é", "#",
];

/// The file to damage, its content, and what to read.
fn samples() -> Vec<(&'static str, Vec<u8>, &'static str)> {
    let itself = |name, content: &[u8]| (name, content.to_vec(), name);
    vec![
        itself("a.json", COCO.as_bytes()),
        itself("a.xml", CVAT.as_bytes()),
        itself("a.xml", IMGLAB.as_bytes()),
        itself("a.xml", voc("a.png", (100, 50)).as_bytes()),
        itself("a.info", INFO.as_bytes()),
        itself("bg.txt", b"images/a.png\n"),
        itself("a.vec", &vec_file(&[waves(6, 5, 0.0), waves(6, 5, 1.0)])),
        ("labels/a.txt", YOLO_ROWS.into(), "images"),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 600, ..Default::default() })]

    #[test]
    fn any_edit_gives_sound_labels_or_an_error(
        (file, mut content, start) in select(samples()),
        edits in prop::collection::vec((any::<Index>(), select(&PIECES[..])), 1..4),
    ) {
        for (place, piece) in edits {
            let at = place.index(content.len());
            content.splice(at..=at, piece.bytes());
        }
        let set = Set::with_images(&["images/a.png"]);
        let Ok(labels) = set.write(file, content).try_read(start) else { return Ok(()) };
        for image in Split::ALL.into_iter().flat_map(|split| labels.split(split)) {
            prop_assert!(!labels.crops || read_grey(&image.path).is_ok());
            for object in &image.objects {
                let bounds = object.bounds;
                prop_assert!(bounds.width > 0.0 && bounds.height > 0.0);
                prop_assert!((bounds.x + bounds.width).is_finite() && (bounds.y + bounds.height).is_finite());
                let points = object.landmarks.as_ref();
                prop_assert!(points.is_none_or(|p| p.len() == labels.landmark_names.len()));
            }
        }
    }
}
