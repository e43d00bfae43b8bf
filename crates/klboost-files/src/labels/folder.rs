//! Tells what kind of labelled set a folder holds.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::draft::Draft;
use super::finder::stem_of;
use super::format::{self, Format};
use super::placement::Units;
use super::yolo::{self, Pair};
use super::{Split, voc, yolo_config};
use crate::folders::failure;
use crate::images::has_extension;
use crate::text::read_start;
use crate::{FileError, folder_of, is_image};

const LABEL_EXTENSIONS: [&str; 9] =
    ["csv", "tsv", "json", "xml", "txt", "info", "dat", "lst", "vec"];

/// Exports often hold their labels in two formats, so the first kind that is found is read.
pub(super) fn read(root: &Path, draft: &mut Draft) -> Result<(), FileError> {
    if let Some(config) = yolo_config::in_folder(root) {
        return format::read(&config, draft);
    }
    let Contents { images, documents } = Contents::of(root, draft);
    let annotations = voc_files(&documents);
    if !annotations.is_empty() {
        voc::read_folder(root, &annotations, draft);
        return Ok(());
    }
    let has_yolo = documents.iter().any(|(_, format)| *format == Some(Format::YoloRows));
    let whole_sets = documents.iter().filter(|(file, format)| match format {
        None | Some(Format::YoloRows) => is_vec(file),
        // Beside other labels, a CSV is more likely to be what `detect` wrote.
        Some(Format::Csv) => !has_yolo,
        Some(_) => true,
    });
    let whole_sets: Vec<_> = whole_sets.map(|(file, _)| file.as_path()).collect();
    if !whole_sets.is_empty() {
        return read_whole_sets(root, &whole_sets, draft);
    }
    if images.is_empty() {
        // The user has named the labels' half of a YOLO set.
        return match yolo::replace_part(root, &["labels"], "images").filter(|twin| twin.is_dir()) {
            Some(twin) if !documents.is_empty() => read(&twin, draft),
            _ => Err(FileError::new(root, "there are no labels and no images in this folder")),
        };
    }
    let split_of = |image: &Path| Split::below(root, folder_of(image));
    let pairs: Vec<_> =
        images.iter().map(|image| Pair::new(split_of(image), image.clone())).collect();
    if let Some(labels) = pairs.iter().find_map(Pair::labels) {
        let legend = yolo_config::legend_near(folder_of(labels), draft)?;
        yolo::name_orphans(&pairs, draft);
        return yolo::read(root, &pairs, &legend, draft);
    }
    refuse_unknown_labels(&images, &documents)?;
    for image in &images {
        draft.split = split_of(image);
        draft.add_crop(image, Units::Fractions, (1.0, 1.0));
    }
    Ok(())
}

/// A file that may hold labels, and its format if that shows.
type Document = (PathBuf, Option<Format>);

#[derive(Default)]
struct Contents {
    images: Vec<PathBuf>,
    documents: Vec<Document>,
}

impl Contents {
    fn of(root: &Path, draft: &mut Draft) -> Self {
        let mut contents = Self::default();
        let fail = |error: FileError| draft.fail(Split::below(root, &error.path), error);
        for file in visible_files(root, fail) {
            if has_extension(&file, &LABEL_EXTENSIONS) {
                let format = Format::of(&read_start(&file));
                contents.documents.push((file, format));
            } else if is_image(&file) {
                contents.images.push(file);
            }
        }
        contents
    }
}

/// The files in and below `root`, but not the hidden copies that editors and archivers leave.
pub(super) fn visible_files(
    root: &Path,
    mut fail: impl FnMut(FileError),
) -> impl Iterator<Item = PathBuf> {
    let is_visible = |entry: &DirEntry| {
        let name = entry.file_name();
        entry.depth() == 0 || !(name.as_encoded_bytes().starts_with(b".") || name == "__MACOSX")
    };
    let walk = WalkDir::new(root).follow_links(true).sort_by_file_name().into_iter();
    let entries = walk.filter_entry(is_visible).filter_map(move |step| {
        step.map_err(|error| failure(error, root).into_iter().for_each(&mut fail)).ok()
    });
    entries.filter(|entry| entry.file_type().is_file()).map(DirEntry::into_path)
}

fn is_vec(file: &Path) -> bool {
    has_extension(file, &["vec"])
}

/// VOC's files, and the damaged ones among them, which must be named.
fn voc_files(documents: &[Document]) -> Vec<&Path> {
    let sound = documents.iter().filter(|(_, format)| *format == Some(Format::Voc));
    let folders: HashSet<_> = sound.map(|(file, _)| folder_of(file)).collect();
    let belongs = |(file, format): &&Document| {
        format.is_none_or(|format| format == Format::Voc)
            && has_extension(file, &["xml"])
            && folders.contains(folder_of(file))
    };
    documents.iter().filter(belongs).map(|(file, _)| file.as_path()).collect()
}

/// Files that each label many images. Two in one folder must be of different splits.
fn read_whole_sets(root: &Path, files: &[&Path], draft: &mut Draft) -> Result<(), FileError> {
    let split_of =
        |file: &Path| Split::below(root, if files.len() > 1 { file } else { folder_of(file) });
    let mut taken = HashMap::new();
    for &file in files {
        if let Some(rival) = taken.insert((folder_of(file), split_of(file)), file) {
            let (first, second) = (rival.display(), file.display());
            let message = format!("it holds both {first} and {second}; name the labels to use");
            return Err(FileError::new(root, message));
        }
    }
    files.iter().try_for_each(|file| {
        draft.split = split_of(file);
        format::read(file, draft)
    })
}

/// Photos whose labels cannot be used must not pass for crops.
fn refuse_unknown_labels(images: &[PathBuf], documents: &[Document]) -> Result<(), FileError> {
    let stems: HashSet<_> = images.iter().map(|image| stem_of(image)).collect();
    let is_suspect = |(file, format): &&Document| {
        let stem = stem_of(file);
        stems.contains(&stem)
            || stem.to_lowercase().contains("annotation")
            || *format == Some(Format::YoloRows)
    };
    let message = "this looks like labels, but of no known format or of images that are missing; \
                   if the images here are crops, move it away";
    let suspect = documents.iter().find(is_suspect);
    suspect.map_or(Ok(()), |(file, _)| Err(FileError::new(file, message)))
}
