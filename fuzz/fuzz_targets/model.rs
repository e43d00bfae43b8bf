//! Any model that loads can be run. The checksum is added, or hardly any would load.
#![no_main]

use klboost::{Detector, Image, Model, Options, PixelFormat};

libfuzzer_sys::fuzz_target!(|body: &[u8]| {
    let bytes = [body, &crc32fast::hash(body).to_le_bytes()].concat();
    let Ok(model) = Model::from_bytes(&bytes) else { return };
    assert_eq!(Model::from_bytes(&model.to_bytes()).unwrap().cascade(), model.cascade());
    let pixels: Vec<u8> = (0..40 * 36_u32).map(|at| (at * at % 251) as u8).collect();
    let image = Image::new(&pixels, 40, 36, PixelFormat::Grey).unwrap();
    let found = Detector::new(model, &Options::default()).unwrap().detect(&image);
    assert!(found.iter().all(|detection| (0.0..=1.0).contains(&detection.score)));
});
