//! Patches that show no face.

use std::path::{Path, PathBuf};

use klboost::Point;
use klboost::cascade::{Pose, Pyramid, View};
use klboost_files::{find_images, read_grey};
use klboost_learn::detector::classic::Patches;
use rand::prelude::*;
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::Outcome;

pub fn photos(folder: &Path) -> Outcome<Vec<PathBuf>> {
    Ok(find_images(folder, &[]).collect::<Result<_, _>>()?)
}

/// Windows of a photo, in the proportions of a scan: the larger, the fewer.
pub fn random(photo: &Path, view: &View, count: usize, seed: u64) -> Outcome<Patches> {
    let (image, mut random) = (read_grey(photo)?, Xoshiro256PlusPlus::seed_from_u64(seed));
    let (pyramid, mut cut, mut pixels) = (Pyramid::new(&image.view()), Vec::new(), Vec::new());
    for _ in 0..count {
        let [x, y] =
            [image.width(), image.height()].map(|side| side as f32 * random.random::<f32>());
        let size = view.object_size / random.random_range(0.01f32..1.0).sqrt();
        view.cut(&pyramid, &Pose { centre: Point { x, y }, size, angle: 0.0 }, &mut cut);
        pixels.extend(&cut);
    }
    Ok(Patches::new(view.width, view.height, pixels).ok_or("no windows were asked for")?)
}
