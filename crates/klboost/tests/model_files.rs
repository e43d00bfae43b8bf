//! Whole files load; cut, altered and forged ones give an error, or a model that is safe to run.
#![cfg(feature = "face-model")]

use klboost::{Detector, Image, Model, ModelError, Options, PixelFormat, cascade::Cascade};
use rand::prelude::*;
use rand_xoshiro::Xoshiro256PlusPlus;

fn with_fresh_checksum(mut bytes: Vec<u8>) -> Vec<u8> {
    bytes.truncate(bytes.len() - 4);
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    bytes
}

#[test]
fn the_face_model_is_written_back_byte_for_byte() {
    assert_eq!(Model::face().to_bytes(), include_bytes!("../models/face.klb"));
}

#[test]
fn cut_and_altered_files_are_refused() {
    let whole = Model::face().to_bytes();
    for at in (0..40).chain((40..whole.len()).step_by(997)).chain([whole.len() - 1]) {
        let expected = Some(if at < 8 { ModelError::NotAModel } else { ModelError::Damaged });
        assert_eq!(Model::from_bytes(&whole[..at]).err(), expected, "cut at {at}");
        let mut altered = whole.clone();
        altered[at] ^= 0x10;
        assert_eq!(Model::from_bytes(&altered).err(), expected, "altered at {at}");
    }
}

#[test]
fn a_later_version_is_named() {
    let mut bytes = Model::face().to_bytes();
    bytes[8] = 200;
    assert_eq!(
        Model::from_bytes(&with_fresh_checksum(bytes)).err(),
        Some(ModelError::UnknownVersion(200))
    );
}

#[test]
fn parts_that_do_not_fit_are_refused() {
    let faults: [fn(&mut Cascade); 6] = [
        |cascade| cascade.steps.clear(),
        |cascade| cascade.aspect = f32::NAN,
        |cascade| cascade.landmark_names.clear(),
        |cascade| cascade.steps[0].view.width += 4,
        |cascade| cascade.steps[1].channels[1].weights[..3].fill(127),
        |cascade| cascade.steps[1].tables.truncate(5),
    ];
    for fault in faults {
        let mut cascade = Model::face().cascade().clone();
        fault(&mut cascade);
        assert!(matches!(Model::new(cascade), Err(ModelError::Invalid(_))));
    }
}

#[test]
fn forged_files_never_panic() {
    let face = Model::face();
    let sieve = Cascade {
        steps: face.cascade().steps[..1].to_vec(),
        landmark_names: Vec::new(),
        ..face.cascade().clone()
    };
    let whole = Model::new(sieve).unwrap().to_bytes();
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    let pixels: Vec<u8> = (0..60 * 50).map(|_| random.random()).collect();
    let image = Image::new(&pixels, 60, 50, PixelFormat::Grey).unwrap();
    let mut loaded = 0;
    for _ in 0..3000 {
        // The sizes and thresholds are near the two ends; the middle is mostly weights.
        let (mut forged, offset) = (whole.clone(), random.random_range(0..150));
        forged[if random.random() { 12 + offset / 4 } else { whole.len() - 5 - offset }] =
            random.random();
        if let Ok(model) = Model::from_bytes(&with_fresh_checksum(forged)) {
            loaded += 1;
            let found = Detector::new(model, &Options::default()).unwrap().detect(&image);
            assert!(found.iter().all(|face| (0.0..=1.0).contains(&face.score)));
        }
    }
    assert!((300..2700).contains(&loaded), "both outcomes must be exercised: {loaded}");
}
