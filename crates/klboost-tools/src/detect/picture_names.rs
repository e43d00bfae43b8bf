//! Gives each image a name for its pictures that no other image has.

use std::collections::HashMap;
use std::ffi::OsString;
use std::hash::{BuildHasher, RandomState};
use std::path::{Component, Path, PathBuf};

use super::image_names::in_real_folder;

/// Where one image's pictures go, below the folder for them.
pub(super) struct PictureName {
    stem: OsString,
    extension: &'static str,
}

impl PictureName {
    pub(super) fn drawing(&self) -> PathBuf {
        self.ending("")
    }

    /// `number` counts the image's objects from 1, best first.
    pub(super) fn crop(&self, number: usize) -> PathBuf {
        self.ending(&format!("_{number}"))
    }

    fn ending(&self, suffix: &str) -> PathBuf {
        let mut name = self.stem.clone();
        name.push(format!("{suffix}.{}", self.extension));
        name.into()
    }
}

/// Mirrors the inputs' folders, from the deepest one that holds them all.
pub(super) struct PictureNames {
    /// Each input folder as it was spelt, and its real path.
    folders: HashMap<PathBuf, PathBuf>,
    shared_depth: usize,
    /// How often each stem was asked for. Hashes keep this small for any number of images.
    claims: HashMap<u64, u32>,
    hasher: RandomState,
}

impl PictureNames {
    pub(super) fn new(roots: &[PathBuf]) -> Self {
        let folders = roots.iter().filter(|root| root.is_dir());
        let folders = folders.filter_map(|root| Some((root.clone(), root.canonicalize().ok()?)));
        let shared = roots.iter().filter_map(|root| real_folder(root)).reduce(|shared, other| {
            let pairs = shared.components().zip(other.components());
            pairs.take_while(|(a, b)| a == b).map(|(part, _)| part).collect()
        });
        Self {
            folders: folders.collect(),
            shared_depth: shared.map_or(0, |folder| folder.components().count()),
            claims: HashMap::new(),
            hasher: RandomState::new(),
        }
    }

    /// The same images in the same order always get the same names.
    pub(super) fn claim(&mut self, image: &Path) -> PictureName {
        let mut stem = self.mirrored(image).with_extension("").into_os_string();
        loop {
            // Many file systems take names that differ in case for the same.
            let key = self.hasher.hash_one(stem.to_string_lossy().to_lowercase());
            match self.claims.entry(key).and_modify(|count| *count += 1).or_insert(1) {
                1 => break,
                count => stem.push(format!("~{count}")),
            }
        }
        let is_jpeg =
            image::ImageFormat::from_path(image).is_ok_and(|f| f == image::ImageFormat::Jpeg);
        PictureName { stem, extension: if is_jpeg { "jpg" } else { "png" } }
    }

    fn mirrored(&self, image: &Path) -> PathBuf {
        // Links inside an input folder are not resolved: they may lead anywhere.
        let below_root = image.ancestors().find_map(|folder| {
            let below = image.strip_prefix(folder).ok()?;
            let goes_down = below.components().all(|part| part != Component::ParentDir);
            self.folders.get(folder).filter(|_| goes_down).map(|real| real.join(below))
        });
        let real = below_root.or_else(|| in_real_folder(image)).unwrap_or_default();
        let parts = real.components().skip(self.shared_depth);
        parts.filter(|part| matches!(part, Component::Normal(_))).collect()
    }
}

/// The canonical path of an input folder, or of the folder that holds an input file.
pub(super) fn real_folder(root: &Path) -> Option<PathBuf> {
    let folder = if root.is_dir() { root } else { klboost_files::folder_of(root) };
    folder.canonicalize().ok().filter(|_| root.exists())
}
