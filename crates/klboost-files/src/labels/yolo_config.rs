//! What a YOLO set says of itself: `data.yaml`, or a plain list of class names.

use std::fs;
use std::path::{Path, PathBuf};

use serde_yaml_ng::{Mapping, Value};

use super::Split;
use super::draft::Draft;
use super::finder::{above, tails};
use super::folder::visible_files;
use super::opencv::listed_images;
use super::yolo::{self, Legend, Pair};
use crate::images::has_extension;
use crate::text::{filled_lines, read_start, written_path};
use crate::{FileError, folder_of, is_image};

/// The parser's time grows with the square of the nesting, so it is bounded beforehand.
const MAX_BRACKETS: usize = 2000;
const MAX_KEYPOINTS: u64 = 1000;
/// As labelImg, CVAT and Roboflow call it.
const NAME_LISTS: [&str; 4] = ["classes.txt", "obj.names", "classes.names", "_darknet.labels"];

/// Reads the set that a `data.yaml` describes.
pub(super) fn parse(text: &str, path: &Path, draft: &mut Draft) -> Result<(), FileError> {
    let config = load(text, path)?;
    let (mut pairs, mut is_listed) = (Vec::new(), false);
    for (split, written) in splits(&config) {
        let images = match locate(written, &config, folder_of(path)) {
            Some(folder) if folder.is_dir() => {
                let fail = |error| draft.fail(split, error);
                visible_files(&folder, fail).filter(|file| is_image(file)).collect()
            }
            Some(list) => {
                is_listed = true;
                listed_images(&draft.read(&list)?, &list)
            }
            None => {
                let missing =
                    FileError::new(path, format!("the {split} split {written} is missing"));
                match split {
                    Split::Training => return Err(missing),
                    Split::Validation => draft.warn(missing),
                    // Roboflow names a test split whether or not there is one.
                    Split::Test => {}
                }
                continue;
            }
        };
        pairs.extend(images.into_iter().map(|image| Pair::new(split, image)));
    }
    if pairs.is_empty() {
        return Err(FileError::new(
            path,
            "it names no images under \"train\", \"val\" or \"test\"",
        ));
    }
    if !is_listed {
        yolo::name_orphans(&pairs, draft);
    }
    yolo::read(path, &pairs, &legend(&config), draft)
}

/// The file in `folder` that describes a set and its splits. Others may hold training settings.
pub(super) fn in_folder(folder: &Path) -> Option<PathBuf> {
    let entries = fs::read_dir(folder).ok()?.flatten().map(|entry| entry.path());
    let describes = |file: &PathBuf| {
        has_extension(file, &["yaml", "yml"])
            && load(&read_start(file), file).is_ok_and(|config| {
                config.contains_key("names") && splits(&config).next().is_some()
            })
    };
    entries.filter(describes).min_by_key(|file| (!file.ends_with("data.yaml"), file.clone()))
}

/// The legend for labels in `folder`, which may be a part of a set such as `train/labels`.
pub(super) fn legend_near(folder: &Path, draft: &mut Draft) -> Result<Legend, FileError> {
    for outer in std::iter::successors(Some(folder.to_owned()), |inner| Some(above(inner))).take(3)
    {
        if let Some(list) = NAME_LISTS.iter().map(|name| outer.join(name)).find(|f| f.is_file()) {
            let text = draft.read(&list)?;
            let classes = filled_lines(&text).map(|(line, name)| (line as usize - 1, name.into()));
            return Ok(Legend { classes: classes.collect(), keypoints: None });
        }
        if let Some(file) = in_folder(&outer) {
            return Ok(legend(&load(&draft.read(&file)?, &file)?));
        }
    }
    Ok(Legend::default())
}

fn load(text: &str, path: &Path) -> Result<Mapping, FileError> {
    if text.matches(['[', '{']).count() > MAX_BRACKETS {
        return Err(FileError::new(path, format!("over the limit of {MAX_BRACKETS} brackets")));
    }
    serde_yaml_ng::from_str(text)
        .map_err(|error| FileError::new(path, format!("not a valid data.yaml: {error}")))
}

/// Each folder or list that a split has, as written.
fn splits(config: &Mapping) -> impl Iterator<Item = (Split, &str)> {
    let named = config.iter().filter_map(|(key, value)| {
        let is_word = |key: &&str| key.chars().all(char::is_alphabetic);
        Some((Split::named(key.as_str().filter(is_word)?)?, value))
    });
    named.flat_map(|(split, value)| {
        let values = value.as_sequence().map_or(std::slice::from_ref(value), Vec::as_slice);
        let paths = values.iter().filter_map(Value::as_str).filter(|path| !path.is_empty());
        paths.map(move |path| (split, path))
    })
}

/// Paths are often those of another machine, and Roboflow's `../train/images` is beside the file.
fn locate(written: &str, config: &Mapping, folder: &Path) -> Option<PathBuf> {
    let stated = config.get("path").and_then(Value::as_str).unwrap_or(".");
    let roots = [stated.to_owned()].into_iter().chain(tails(stated)).chain([".".to_owned()]);
    let roots: Vec<_> = roots.map(|root| written_path(folder, &root)).collect();
    let inside = written.strip_prefix("../").unwrap_or(written);
    let names = [inside, written].map(str::to_owned).into_iter().chain(tails(written));
    let paths = |name: String| roots.iter().map(move |root| written_path(root, &name));
    names.flat_map(paths).find(|path| path.exists())
}

fn legend(config: &Mapping) -> Legend {
    let classes = match config.get("names") {
        Some(Value::Sequence(names)) => names.iter().map(word).enumerate().collect(),
        Some(Value::Mapping(names)) => {
            names.iter().filter_map(|(n, name)| Some((word(n).parse().ok()?, word(name)))).collect()
        }
        _ => Vec::new(),
    };
    let shape = config.get("kpt_shape").and_then(|s| s[0].as_u64().zip(s[1].as_u64()));
    let keypoints = shape
        .filter(|shape| matches!(shape, (1..=MAX_KEYPOINTS, 2 | 3)))
        .map(|(count, step)| ((0..count).map(|index| index.to_string()).collect(), step as usize));
    Legend { classes, keypoints }
}

/// A name without quotes may have been read as a number.
fn word(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        other => serde_yaml_ng::to_string(other).unwrap_or_default().trim().to_owned(),
    }
}
