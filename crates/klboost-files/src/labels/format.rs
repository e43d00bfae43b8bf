//! Tells a label file's format from its content, and hands it to that format's reader.

use std::path::Path;

use super::draft::Draft;
use super::placement::Units;
use super::yolo::{self, Pair};
use super::{coco, csv_file, cvat, imglab, opencv, voc, yolo_config};
use crate::images::has_extension;
use crate::{FileError, folder_of, is_image};

/// Keys of which a COCO file has one near its start.
const COCO_KEYS: [&str; 3] = ["\"file_name\"", "\"image_id\"", "\"supercategory\""];

/// The formats that a text file shows by itself.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Format {
    Coco,
    Csv,
    Cvat,
    Imglab,
    Info,
    Voc,
    YoloRows,
}

impl Format {
    /// The format of a file that starts with `text`.
    pub fn of(text: &str) -> Option<Self> {
        let start = text.trim_start();
        let mentions = |keys: [&str; 3]| keys.iter().any(|key| start.contains(key));
        match first_element(start) {
            Some("annotation") => Some(Self::Voc),
            Some("annotations") => Some(Self::Cvat),
            Some("dataset") => Some(Self::Imglab),
            _ if start.starts_with('{') && mentions(COCO_KEYS) => Some(Self::Coco),
            _ if csv_file::has_header(text) => Some(Self::Csv),
            _ if yolo::has_rows(text) => Some(Self::YoloRows),
            _ => opencv::is_info(text).then_some(Self::Info),
        }
    }
}

/// The name of the root, if `text` is XML.
fn first_element(text: &str) -> Option<&str> {
    let tag =
        text.strip_prefix('<')?.split('<').find(|tag| tag.starts_with(char::is_alphabetic))?;
    tag.split(|c: char| !c.is_alphabetic()).next()
}

/// Reads one label file, and whatever it refers to.
pub(super) fn read(path: &Path, draft: &mut Draft) -> Result<(), FileError> {
    if has_extension(path, &["vec"]) {
        return opencv::read_vec(path, draft);
    }
    if has_extension(path, &["zip", "tar", "gz", "tgz", "7z", "rar"]) {
        return Err(FileError::new(path, "this is an archive; unpack it, and name the folder"));
    }
    if is_image(path) {
        return Err(FileError::new(path, "this is an image; name its label file or its folder"));
    }
    let text = draft.read(path)?;
    if has_extension(path, &["yaml", "yml"]) {
        return yolo_config::parse(&text, path, draft);
    }
    match Format::of(&text) {
        Some(Format::Coco) => coco::parse(&text, path, draft),
        Some(Format::Csv) => csv_file::parse(&text, path, draft),
        Some(Format::Cvat) => cvat::parse(&text, path, draft),
        Some(Format::Imglab) => imglab::parse(&text, path, draft),
        Some(Format::Info) => opencv::parse_info(&text, path, draft),
        Some(Format::Voc) => voc::Reader::default().parse(&text, path, draft),
        // The reader says best what the file lacks.
        None | Some(Format::YoloRows) if has_extension(path, &["csv", "tsv"]) => {
            csv_file::parse(&text, path, draft)
        }
        Some(Format::YoloRows) => {
            Err(FileError::new(path, "these are one image's YOLO labels; name the set's folder"))
        }
        None if has_extension(path, &["json"]) => coco::parse(&text, path, draft),
        None => read_list(&text, path, draft),
    }
}

/// A list names VOC's annotations, images with YOLO's labels, or backgrounds.
fn read_list(text: &str, path: &Path, draft: &mut Draft) -> Result<(), FileError> {
    if let Some(files) = voc::listed_files(text, path) {
        let mut reader = voc::Reader::default();
        files.iter().for_each(|file| reader.add(file, draft));
        return Ok(());
    }
    if !opencv::is_list(text) {
        let message = "these are not labels in CSV, COCO, Pascal VOC, YOLO, CVAT, imglab or OpenCV's \
                       form, nor a list of images";
        return Err(FileError::new(path, message));
    }
    let images = opencv::listed_images(text, path);
    let pairs: Vec<_> = images.iter().map(|image| Pair::new(draft.split, image.clone())).collect();
    if pairs.iter().any(Pair::is_labelled) {
        let legend = yolo_config::legend_near(folder_of(path), draft)?;
        return yolo::read(path, &pairs, &legend, draft);
    }
    for image in images {
        draft.marks_of(&image, Units::Upright);
    }
    Ok(())
}
