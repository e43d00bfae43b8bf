//! What `opencv_traincascade` was fed: info files, background lists and `.vec` files.

use std::path::{Path, PathBuf};

use super::Object;
use super::draft::{Draft, EMPTY_BOX};
use super::finder::Finder;
use super::placement::Units;
use super::values::{number, sized};
use crate::FileError;
use crate::images::{has_image_extension, vec_samples};
use crate::text::filled_lines;

/// The lines of a list or an info file, without comments.
fn entries(text: &str) -> impl Iterator<Item = (u64, &str)> {
    filled_lines(text).filter(|(_, line)| !line.starts_with('#'))
}

/// An image's path, which may have spaces, and the numbers after it.
fn split_line(line: &str) -> (&str, Vec<f32>) {
    let (mut image, mut numbers) = (line, Vec::new());
    while let Some((rest, word)) = image.rsplit_once(char::is_whitespace)
        && let Ok(number) = number("", word)
    {
        numbers.push(number);
        image = rest.trim_end();
    }
    numbers.reverse();
    (image.trim_matches('"'), numbers)
}

pub(super) fn is_info(text: &str) -> bool {
    let first = entries(text).next().map(|(_, line)| split_line(line));
    first.is_some_and(|(image, numbers)| has_image_extension(image.as_ref()) && !numbers.is_empty())
}

/// Each line is an image, the number of its boxes, and x, y, width and height of each.
pub(super) fn parse_info(text: &str, path: &Path, draft: &mut Draft) -> Result<(), FileError> {
    let mut finder = Finder::near(path);
    for (line, entry) in entries(text) {
        let (image, numbers) = split_line(entry);
        let boxes = match numbers.split_first().map(|(count, rest)| (count, rest.as_chunks())) {
            Some((&count, (boxes, []))) if count == boxes.len() as f32 => boxes,
            _ => {
                let message =
                    "expected an image, the number of its boxes, and x y width height of each";
                return Err(FileError::at_line(path, line, message));
            }
        };
        let filled = boxes.iter().filter_map(|&[x, y, width, height]| sized(x, y, width, height));
        let marks: Vec<_> = filled.map(|bounds| Object::new(bounds).into()).collect();
        if marks.len() < boxes.len() {
            draft.warn(FileError::at_line(path, line, EMPTY_BOX));
        }
        draft.marks_of(&finder.find(image), Units::Upright).extend(marks);
    }
    Ok(())
}

pub(super) fn is_list(text: &str) -> bool {
    entries(text)
        .next()
        .is_some_and(|(_, line)| has_image_extension(line.trim_matches('"').as_ref()))
}

/// The images of a list, which Darknet and YOLO use too.
pub(super) fn listed_images(text: &str, path: &Path) -> Vec<PathBuf> {
    let mut finder = Finder::near(path);
    entries(text).map(|(_, line)| finder.find(line.trim_matches('"'))).collect()
}

pub(super) fn read_vec(path: &Path, draft: &mut Draft) -> Result<(), FileError> {
    let (samples, (width, height)) = vec_samples(path)?;
    for sample in samples {
        draft.add_crop(&sample, Units::Upright, (width as f32, height as f32));
    }
    Ok(())
}
