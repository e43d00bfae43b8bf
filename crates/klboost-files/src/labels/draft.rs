//! Labels as their files state them, gathered image by image.

use std::collections::HashMap;
use std::path::{Component, Path, PathBuf};
use std::rc::Rc;

use super::placement::{Corrections, Units};
use super::{LabelledImage, Labels, Object, Split};
use crate::FileError;
use crate::text::read_text;

pub(super) const EMPTY_BOX: &str = "the box is empty, and is left out";

/// An object in its file's units, with its own names for its landmarks.
pub(super) struct Mark {
    object: Object,
    landmark_names: Option<Rc<[String]>>,
}

impl Mark {
    pub fn with_landmarks(mut object: Object, names: &Rc<[String]>) -> Self {
        object.landmarks.take_if(|points| points.is_empty() || points.len() != names.len());
        Self { landmark_names: object.landmarks.as_ref().map(|_| names.clone()), object }
    }
}

impl From<Object> for Mark {
    fn from(object: Object) -> Self {
        Self { object, landmark_names: None }
    }
}

struct Entry {
    path: PathBuf,
    split: Split,
    units: Units,
    marks: Vec<Mark>,
}

#[derive(Default)]
pub(super) struct Draft {
    /// The split that images are added to.
    pub split: Split,
    /// All but the images and the landmarks' names, which [`Draft::finish`] fills in.
    labels: Labels,
    entries: Vec<Entry>,
    places: HashMap<(Split, PathBuf), usize>,
}

impl Draft {
    /// The text of a label file, which is noted as a source.
    pub fn read(&mut self, path: &Path) -> Result<String, FileError> {
        self.labels.sources.push(path.to_owned());
        read_text(path)
    }

    /// The marks of an image, which is added if it is new.
    pub fn marks_of(&mut self, image: &Path, units: Units) -> &mut Vec<Mark> {
        let path: PathBuf = image.components().filter(|part| *part != Component::CurDir).collect();
        let place = *self.places.entry((self.split, path)).or_insert_with_key(|(split, path)| {
            self.entries.push(Entry { path: path.clone(), split: *split, units, marks: vec![] });
            self.entries.len() - 1
        });
        &mut self.entries[place].marks
    }

    /// Adds an image that is all one object, whose `size` is in `units`.
    pub fn add_crop(&mut self, image: &Path, units: Units, (width, height): (f32, f32)) {
        self.labels.crops = true;
        let whole = Object::new(klboost::Rect { x: 0.0, y: 0.0, width, height });
        *self.marks_of(image, units) = vec![whole.into()];
    }

    pub fn warn(&mut self, warning: FileError) {
        self.labels.warnings.push(warning);
    }

    pub fn fail(&mut self, split: Split, failure: FileError) {
        self.labels.failures.push((split, failure));
    }

    /// The labels, in upright pixels. Warnings about the whole set call it `name`.
    pub fn finish(self, name: &Path) -> Labels {
        let Self { mut labels, entries, .. } = self;
        let usual_names = usual_landmarks(&entries);
        let (mut corrections, mut unusual) = (Corrections::default(), 0);
        for Entry { path, split, units, marks } in entries {
            let objects = marks.into_iter().map(|Mark { mut object, landmark_names }| {
                unusual += object.landmarks.take_if(|_| landmark_names != usual_names).iter().len();
                object
            });
            let mut image = LabelledImage { path, objects: objects.collect() };
            match (corrections.place(&mut image, units), split) {
                (Err(failure), _) => labels.failures.push((split, failure)),
                (Ok(()), Split::Training) => labels.images.push(image),
                (Ok(()), Split::Validation) => labels.validation.push(image),
                (Ok(()), Split::Test) => labels.test.push(image),
            }
        }
        let mut messages = corrections.messages();
        if unusual > 0 {
            messages.push(format!(
                "boxes whose landmarks are not those of the rest are used without any: {unusual}"
            ));
        }
        labels.warnings.extend(messages.into_iter().map(|message| FileError::new(name, message)));
        labels.landmark_names = usual_names.map_or(Vec::new(), |names| names.to_vec());
        labels
    }
}

/// The list of landmarks that most objects have.
fn usual_landmarks(entries: &[Entry]) -> Option<Rc<[String]>> {
    let mut counts = HashMap::<_, usize>::new();
    for names in entries.iter().flat_map(|entry| &entry.marks).flat_map(|m| &m.landmark_names) {
        *counts.entry(names).or_default() += 1;
    }
    let usual = counts.into_iter().max_by_key(|&(names, count)| (count, names.len(), names));
    usual.map(|(names, _)| names.clone())
}
