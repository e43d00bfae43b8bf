//! Chooses the images to hold back. Near copies stay on one side, or the model would be measured
//! on what it has seen.

use std::collections::HashMap;
use std::path::Path;

use klboost::cascade::{Pose, Pyramid};
use klboost::{Image, Point};
use klboost_learn::detector::Scene;
use petgraph::unionfind::UnionFind;
use rand::prelude::*;
use rand_xoshiro::Xoshiro256PlusPlus;

/// Near copies differ in at most this many of their 128 slopes, so they agree in a whole byte.
const MOST_DIFFERENCES: u32 = 11;
/// The most earlier images that one is compared with for each byte, which keeps the time linear.
const MOST_COMPARED: usize = 256;

/// What tells an image from others.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Fingerprint {
    /// Whether each cell of a coarse grid is brighter than the next, across and down.
    slopes: u128,
    /// Roboflow names its turned and flipped copies of one photo `photo_jpg.rf.HASH.jpg`.
    original: Option<String>,
}

impl Fingerprint {
    pub fn of(path: &Path, image: &Image) -> Self {
        let (width, height) = (image.width() as f32, image.height() as f32);
        let centre = Point { x: width / 2.0, y: height / 2.0 };
        let mut cells = [0; 9 * 9];
        Pyramid::new(image).cut(
            &Pose { centre, size: (width * height).sqrt() / 9.0, angle: 0.0 },
            9,
            &mut cells,
        );
        let slopes_at = |cell: usize| [1, 9].map(|step| cells[cell] > cells[cell + step]);
        let bits = (0..64).flat_map(|cell| slopes_at(cell / 8 * 9 + cell % 8));
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        Self {
            slopes: bits.fold(0, |slopes, bit| slopes << 1 | u128::from(bit)),
            original: name.split_once(".rf.").map(|(original, _)| original.to_owned()),
        }
    }
}

/// Marks a share of each kind of scene: with objects or without, fully labelled or not.
pub(super) fn hold_back(scenes: &mut [Scene], fingerprints: &[Fingerprint], seed: u64) {
    let kind =
        |scene: &Scene| usize::from(scene.complete) * 2 + usize::from(scene.objects.is_empty());
    let objects: usize = scenes.iter().map(|scene| scene.objects.len()).sum();
    // Beyond a few hundred objects, measuring gains little from more.
    let share = (300.0 / objects as f32).clamp(0.06, 0.12);
    let mut room = [0.0; 4];
    scenes.iter().for_each(|scene| room[kind(scene)] += share);

    let mut groups = near_copies(fingerprints);
    groups.shuffle(&mut Xoshiro256PlusPlus::seed_from_u64(seed));
    for group in groups {
        let room = &mut room[kind(&scenes[group[0]])];
        // A group is taken if that comes nearer to the share than leaving it.
        if 2.0 * *room > group.len() as f32 {
            *room -= group.len() as f32;
            group.into_iter().for_each(|index| scenes[index].held_back = true);
        }
    }
}

/// Each group's indices, rising, and the groups in the order of their first.
fn near_copies(fingerprints: &[Fingerprint]) -> Vec<Vec<usize>> {
    let mut sets = UnionFind::<usize>::new(fingerprints.len());
    let (mut by_part, mut by_name) = (HashMap::<_, Vec<usize>>::new(), HashMap::new());
    for (index, Fingerprint { slopes, original }) in fingerprints.iter().enumerate() {
        if let Some(original) = original {
            sets.union(*by_name.entry(original).or_insert(index), index);
        }
        for (part, byte) in slopes.to_le_bytes().into_iter().enumerate() {
            let earlier = by_part.entry((part, byte)).or_default();
            for &other in earlier.iter().rev().take(MOST_COMPARED) {
                if (slopes ^ fingerprints[other].slopes).count_ones() <= MOST_DIFFERENCES {
                    sets.union(other, index);
                }
            }
            earlier.push(index);
        }
    }
    let mut groups = vec![Vec::new(); fingerprints.len()];
    sets.into_labeling().into_iter().enumerate().for_each(|(index, set)| groups[set].push(index));
    groups.retain(|group| !group.is_empty());
    groups.sort();
    groups
}

#[cfg(test)]
mod tests {
    use klboost::PixelFormat;

    use super::*;

    /// Blotches that depend on `picture` alone, under grain that depends on `copy`.
    fn photo(picture: usize, copy: usize) -> Fingerprint {
        let hash =
            |numbers: [usize; 3]| (crc32fast::hash(format!("{numbers:?}").as_bytes()) % 251) as u8;
        let pixel = |at: usize| {
            hash([picture, at % 72 / 8, at / 72 / 8]) / 2
                + hash([copy, at, 0]) / 32
                + 9 * copy as u8
        };
        let pixels: Vec<u8> = (0..72 * 72).map(pixel).collect();
        Fingerprint::of(
            Path::new("photo.png"),
            &Image::new(&pixels, 72, 72, PixelFormat::Grey).unwrap(),
        )
    }

    #[test]
    fn near_copies_stay_together_and_the_share_is_met() {
        let fingerprints: Vec<_> = (0..150).map(|index| photo(index % 50, index / 50)).collect();
        let mut scenes = vec![Scene::default(); 150];
        hold_back(&mut scenes, &fingerprints, 1);
        assert_eq!(scenes.iter().filter(|scene| scene.held_back).count(), 18);
        assert!((50..150).all(|index| scenes[index].held_back == scenes[index % 50].held_back));
    }
}
