//! Finds the image that a label file names. Most formats give a bare name, or a path on the
//! labeller's machine, and leave the rest to convention.

use std::collections::HashMap;
use std::path::{Component, Path, PathBuf};

use super::Split;
use crate::folder_of;
use crate::text::written_path;

/// What the folder of a set's images is called.
pub(super) const IMAGE_FOLDERS: [&str; 6] =
    ["images", "JPEGImages", "Images", "img", "imgs", "data"];
/// No real path has more parts that would need to be dropped.
const MAX_PARTS: usize = 32;

pub(super) struct Finder {
    folder: PathBuf,
    /// For each subset's name, the existing folders to look in, the likeliest first.
    places: HashMap<String, Vec<PathBuf>>,
}

impl Finder {
    /// Looks around the label file `labels`.
    pub fn near(labels: &Path) -> Self {
        Self { folder: folder_of(labels).to_owned(), places: HashMap::new() }
    }

    /// The image that `written` names, or where it should have been.
    pub fn find(&mut self, written: &str) -> PathBuf {
        self.find_in("", written)
    }

    /// As [`Finder::find`], for an image that may be in a folder called `subset`.
    pub fn find_in(&mut self, subset: &str, written: &str) -> PathBuf {
        let found = self.first_of(subset, &[written]).or_else(|| {
            // Dropping folders that do exist could reach another image of the same name.
            let is_known = |place: &PathBuf| folder_of(&written_path(place, written)).is_dir();
            if self.places(subset).iter().any(is_known) {
                return None;
            }
            let from_here =
                Some(written_path(Path::new(""), written)).filter(|path| path.is_file());
            self.first_of(subset, &tails(written)).or(from_here)
        });
        found.unwrap_or_else(|| self.expected(subset, written))
    }

    /// The first of `names` that is a file in one of the usual places.
    pub fn first_of(&mut self, subset: &str, names: &[impl AsRef<str>]) -> Option<PathBuf> {
        let places = self.places(subset);
        let paths = |name| places.iter().map(move |place| written_path(place, name));
        names.iter().map(AsRef::as_ref).flat_map(paths).find(|path| path.is_file())
    }

    /// The path by which to report an image that is missing.
    pub fn expected(&mut self, subset: &str, written: &str) -> PathBuf {
        let is_for_images = |place: &&PathBuf| {
            !written.contains(['/', '\\']) && IMAGE_FOLDERS.iter().any(|name| place.ends_with(name))
        };
        let place = self.places(subset).iter().find(is_for_images).cloned();
        written_path(place.as_ref().unwrap_or(&self.folder), written)
    }

    fn places(&mut self, subset: &str) -> &[PathBuf] {
        self.places.entry(subset.to_owned()).or_insert_with(|| usual_places(&self.folder, subset))
    }
}

/// The folder itself; then image folders in it and beside it, as `annotations/train` has
/// `images/train`.
fn usual_places(folder: &Path, subset: &str) -> Vec<PathBuf> {
    let parent = above(folder);
    let is_nested = name_of(&parent).to_lowercase().starts_with("annot");
    let bases = [Some(folder.to_owned()), Some(parent.clone()), is_nested.then(|| above(&parent))];
    let mut places = vec![folder.to_owned()];
    for base in bases.into_iter().flatten() {
        for images in IMAGE_FOLDERS.into_iter().chain([""]) {
            for inner in [subset, &name_of(folder), ""] {
                let place = base.join(images).join(inner);
                if place.is_dir() && !places.contains(&place) {
                    places.push(place);
                }
            }
        }
    }
    places
}

/// `written` without its first part, without its first two, and so on. The name of a split is
/// never dropped, since another split may have a file of the same name.
pub(super) fn tails(written: &str) -> Vec<String> {
    let parts: Vec<_> = written.split(['/', '\\']).filter(|part| !part.is_empty()).collect();
    let names_split = |part: &&str| Split::named(part).is_some();
    let last = parts.iter().rposition(names_split).unwrap_or(parts.len().saturating_sub(1));
    (last.saturating_sub(MAX_PARTS)..=last).map(|first| parts[first..].join("/")).collect()
}

/// The folder that holds `folder`, even if that is `.` or `..`.
pub(super) fn above(folder: &Path) -> PathBuf {
    match folder.components().next_back() {
        Some(Component::Normal(_)) => folder_of(folder).to_owned(),
        _ => folder.join(".."),
    }
}

/// A folder's own name, even if it is given as `.` or `..`.
pub(super) fn name_of(folder: &Path) -> String {
    let name = folder.file_name().map(ToOwned::to_owned);
    let name = name.or_else(|| folder.canonicalize().ok()?.file_name().map(ToOwned::to_owned));
    name.unwrap_or_default().to_string_lossy().into_owned()
}

/// A file's name without its extension.
pub(super) fn stem_of(file: &Path) -> String {
    file.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}
