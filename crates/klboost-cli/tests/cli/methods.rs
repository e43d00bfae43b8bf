//! `train --method`: the papers' cascades, from labels to detections.

use image::{GrayImage, Luma};

use crate::scratch::Scratch;

/// Coarse blotches, and a dark ring around each of `centres`.
fn scene(number: u32, centres: &[(u32, u32)]) -> GrayImage {
    GrayImage::from_fn(96, 96, |x, y| {
        let cell = (x / 5 + 31 * (y / 5) + 977 * number).wrapping_mul(0x9e37_79b9);
        let distance = |&(cx, cy): &(u32, u32)| (x as f32 - cx as f32).hypot(y as f32 - cy as f32);
        Luma([match centres.iter().map(distance).fold(f32::MAX, f32::min) {
            ..7.0 => 220,
            7.0..13.0 => 20,
            _ => 60 + ((cell ^ cell >> 15).wrapping_mul(0x85eb_ca6b) >> 25) as u8,
        }])
    })
}

fn labelled_rings() -> Scratch {
    let (scratch, mut labels) = (Scratch::with_blanks(&[]), "image,x,y,width,height\n".to_owned());
    for number in 0..24 {
        let (x, y) = (24 + number * 7 % 48, 24 + number * 11 % 48);
        scene(number, &[(x, y)]).save(scratch.place(&format!("{number}.png"))).unwrap();
        labels += &format!("{number}.png,{},{},30,30\n", x - 15, y - 15);
    }
    scratch.write("labels.csv", labels);
    scene(99, &[(25, 28), (70, 66)]).save(scratch.place("unseen.png")).unwrap();
    scratch
}

#[test]
fn both_cascades_find_rings_and_do_not_depend_on_the_threads() {
    let scratch = labelled_rings();
    for method in ["klboost-2003", "adaboost"] {
        let [one, two] = [1, 2].map(|threads| {
            scratch.run(&format!("train labels.csv --method {method} --threads {threads} -o m"), 0);
            std::fs::read(scratch.place("m")).unwrap()
        });
        assert!(one == two, "{method}");
        assert!(!klboost::Model::from_bytes(&one).unwrap().cascade().stages().is_empty());

        let records = scratch.run("detect unseen.png --model m --format jsonl", 0).records();
        let found = records[0]["detections"].as_array().unwrap();
        assert_eq!(found.len(), 2, "{method}: {found:?}");
        for corner in [[10.0f64, 13.0], [55.0, 51.0]] {
            let near = |axis: usize, found: &serde_json::Value| {
                (found[["x", "y"][axis]].as_f64().unwrap() - corner[axis]).abs() < 4.0
            };
            assert!(found.iter().any(|ring| near(0, ring) && near(1, ring)), "{method}: {found:?}");
        }
    }
}

#[test]
fn an_unknown_method_is_told_the_known_ones() {
    let printed = Scratch::with_blanks(&[]).run("train labels.csv --method haar -o m", 2);
    assert!(printed.stderr.contains("klboost, klboost-2003 and adaboost"), "{}", printed.stderr);
}
