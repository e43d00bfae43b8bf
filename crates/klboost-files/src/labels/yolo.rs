//! YOLO's text files: one for each image, with a row for each object, in fractions of the image.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::draft::{Draft, EMPTY_BOX, Mark};
use super::finder::{IMAGE_FOLDERS, above, name_of, stem_of};
use super::placement::Units;
use super::values::{around, number, points, sized};
use super::{Object, Split};
use crate::images::has_extension;
use crate::text::{filled_lines, read_start};
use crate::{FileError, folder_of};

/// Boxes may reach a little beyond their image; larger numbers are pixels.
const MAX_FRACTION: f32 = 2.0;

/// What the numbers in a row stand for.
#[derive(Default)]
pub(super) struct Legend {
    /// Each class's number and name. A class that is not here goes by its number.
    pub classes: Vec<(usize, String)>,
    /// The keypoints' names, and how many numbers each takes.
    pub keypoints: Option<(Rc<[String]>, usize)>,
}

/// An image, and its label file if it has one.
pub(super) struct Pair {
    split: Split,
    image: PathBuf,
    labels: Option<PathBuf>,
}

impl Pair {
    pub fn new(split: Split, image: PathBuf) -> Self {
        let (folder, name) = (folder_of(&image), stem_of(&image) + ".txt");
        let mirrored = replace_part(folder, &IMAGE_FOLDERS, "labels");
        let usual = [folder.to_owned(), above(folder).join("labels"), folder.join("labels")];
        let mut files = mirrored.into_iter().chain(usual).map(|folder| folder.join(&name));
        Self { split, labels: files.find(|file| file.is_file()), image }
    }

    pub fn labels(&self) -> Option<&Path> {
        self.labels.as_deref()
    }

    pub fn is_labelled(&self) -> bool {
        self.labels.is_some()
    }
}

/// `folder` with the last of its parts that is one of `old` replaced, if there is one.
pub(super) fn replace_part(folder: &Path, old: &[&str], new: &str) -> Option<PathBuf> {
    let replaced = folder.ancestors().find(|outer| old.contains(&name_of(outer).as_str()))?;
    Some(above(replaced).join(new).join(folder.strip_prefix(replaced).ok()?))
}

/// Whether `text` begins like a label file.
pub(super) fn has_rows(text: &str) -> bool {
    filled_lines(text).next().is_some_and(|(_, row)| numbers(row).is_ok_and(|all| all.len() >= 5))
}

/// Reads the labels of a whole set, which errors call `set`.
pub(super) fn read(
    set: &Path,
    pairs: &[Pair],
    legend: &Legend,
    draft: &mut Draft,
) -> Result<(), FileError> {
    let bare: Vec<_> = pairs.iter().filter(|pair| !pair.is_labelled()).collect();
    if bare.len() == pairs.len() {
        let message =
            "no image of the set has a .txt of labels, beside it or in a folder \"labels\"";
        return Err(FileError::new(set, message));
    }
    // By YOLO's rule an image without a file is background, but so many are more likely unlabelled.
    let is_unfinished = 2 * bare.len() > pairs.len();
    if let Some(first) = bare.first() {
        let fate = if is_unfinished { "are left out" } else { "count as background" };
        let message = format!(
            "images without a label file {fate}: {} of {}, such as {}",
            bare.len(),
            pairs.len(),
            first.image.display()
        );
        draft.warn(FileError::new(set, message));
    }
    for pair in pairs.iter().filter(|pair| pair.is_labelled() || !is_unfinished) {
        draft.split = pair.split;
        match pair.labels.as_ref().map_or(Ok(Vec::new()), |file| legend.marks(file, draft)) {
            Ok(marks) => *draft.marks_of(&pair.image, Units::Fractions) = marks,
            Err(failure) => draft.fail(pair.split, failure),
        }
    }
    Ok(())
}

/// Names the label files whose image is missing, given all images that there are.
pub(super) fn name_orphans(pairs: &[Pair], draft: &mut Draft) {
    let claimed: HashSet<_> = pairs.iter().flat_map(|pair| &pair.labels).collect();
    let folders = pairs.iter().filter_map(|pair| Some((folder_of(pair.labels()?), pair.split)));
    let is_orphan = |file: &PathBuf| {
        has_extension(file, &["txt"]) && !claimed.contains(file) && has_rows(&read_start(file))
    };
    for (folder, split) in folders.collect::<BTreeMap<_, _>>() {
        let files = fs::read_dir(folder).into_iter().flatten().flatten().map(|file| file.path());
        for orphan in files.filter(is_orphan).collect::<BTreeSet<_>>() {
            draft.fail(split, FileError::new(&orphan, "the image of these labels is missing"));
        }
    }
}

fn numbers(row: &str) -> Result<Vec<f32>, String> {
    row.split_whitespace().map(|word| number("a value", word)).collect()
}

impl Legend {
    fn marks(&self, file: &Path, draft: &mut Draft) -> Result<Vec<Mark>, FileError> {
        let mut marks = Vec::new();
        for (line, row) in filled_lines(&draft.read(file)?) {
            match self.mark(row).map_err(|message| FileError::at_line(file, line, message))? {
                Some(mark) => marks.push(mark),
                None => draft.warn(FileError::at_line(file, line, EMPTY_BOX)),
            }
        }
        Ok(marks)
    }

    /// After the class come a box's centre and size and perhaps keypoints or a score, or else the
    /// corners of a polygon.
    fn mark(&self, row: &str) -> Result<Option<Mark>, String> {
        let numbers = numbers(row)?;
        let (&class, rest) = numbers.split_first().ok_or("the row is blank")?;
        if class < 0.0 || class.fract() != 0.0 {
            return Err(format!("a row starts with its class's number, not {class}"));
        }
        let (names, step) = self.keypoints.clone().unwrap_or((Rc::default(), 2));
        let (outline, keypoints) = match rest.split_at_checked(4) {
            Some((outline, more)) if more.len() == names.len() * step => (outline, more),
            Some((outline, [_score])) => (outline, &[][..]),
            Some(_) if rest.len() % 2 == 0 => (rest, &[][..]),
            _ => return Err("expected a class and then x y width height, or a polygon".into()),
        };
        if outline.iter().any(|value| value.abs() > MAX_FRACTION) {
            return Err("YOLO's coordinates are fractions of the image, not pixels".into());
        }
        let bounds = match *outline {
            [x, y, width, height] => sized(x - width / 2.0, y - height / 2.0, width, height),
            _ => points(outline, 2).and_then(|corners| around(&corners)),
        };
        let named = self.classes.iter().find(|(number, _)| *number == class as usize);
        let class = Some(named.map_or_else(|| class.to_string(), |(_, name)| name.clone()));
        let landmarks = points(keypoints, step);
        let object = bounds.map(|bounds| Object { class, landmarks, ..Object::new(bounds) });
        Ok(object.map(|object| Mark::with_landmarks(object, &names)))
    }
}
