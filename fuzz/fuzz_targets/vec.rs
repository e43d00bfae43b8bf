//! Every sample of a `.vec` file that is accepted can be read, and has the size of its box.
#![no_main]

use klboost_files::{Labels, read_grey};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(labels) = Labels::read(&klboost_fuzz::place("a.vec", bytes)) else { return };
    for sample in &labels.images {
        let (image, bounds) = (read_grey(&sample.path).unwrap(), sample.objects[0].bounds);
        assert_eq!((image.width() as f32, image.height() as f32), (bounds.width, bounds.height));
    }
});
