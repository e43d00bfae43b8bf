//! Labelled images, whatever format they were read from.
//!
//! [`format`] and [`folder`] recognise what they are given. Each format's reader adds what its
//! files say to a [`draft`], whose boxes [`placement`] then brings into the upright image.

mod coco;
mod csv_columns;
mod csv_file;
mod cvat;
mod draft;
mod finder;
mod folder;
mod format;
mod imglab;
mod opencv;
mod placement;
mod split;
mod values;
mod voc;
mod xml;
mod yolo;
mod yolo_config;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use klboost::{Point, Rect};

use crate::spelling::folded;
use crate::{FileError, printable};
use draft::Draft;
pub use split::Split;

/// A set of images and the objects marked in them.
#[derive(Debug, Default)]
pub struct Labels {
    /// Each image once, in the order of its first mention. If the set is split, its training split.
    pub images: Vec<LabelledImage>,
    /// The set's own validation split, if it has one.
    pub validation: Vec<LabelledImage>,
    /// The set's own test split, if it has one.
    pub test: Vec<LabelledImage>,
    /// Whether no labels were found, or needed, because each image is a crop of one object.
    pub crops: bool,
    /// The names of the landmarks, in the order of [`Object::landmarks`].
    pub landmark_names: Vec<String>,
    /// What was left out, such as empty boxes, for the user to hear of.
    pub warnings: Vec<FileError>,
    /// Images that are left out because their labels cannot be used, each with its split.
    pub failures: Vec<(Split, FileError)>,
    /// The label files that were read.
    pub sources: Vec<PathBuf>,
}

/// An image file and its objects. Without any, it is all background.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct LabelledImage {
    /// The file, as it can be opened from the current folder. It may not exist.
    pub path: PathBuf,
    /// The marked objects.
    pub objects: Vec<Object>,
}

/// One marked object, in the pixels of the upright image.
#[derive(Clone, Debug, PartialEq)]
pub struct Object {
    /// Its box, which is finite and not empty.
    pub bounds: Rect,
    /// Whether the box counts neither as an object nor as background.
    pub ignore: bool,
    /// Its class, if the labels give one.
    pub class: Option<String>,
    /// One point for each of [`Labels::landmark_names`], if all are given.
    pub landmarks: Option<Vec<Point>>,
    /// Whether the landmarks were placed by a model, and so are less exact.
    pub approximate_landmarks: bool,
}

impl Object {
    /// An object of which only the box is known.
    pub fn new(bounds: Rect) -> Self {
        Self { bounds, ignore: false, class: None, landmarks: None, approximate_landmarks: false }
    }
}

/// The class to work on is not clear. Each case lists the classes in use.
#[derive(Debug, thiserror::Error)]
pub enum ClassError {
    /// Several classes are in use and none was chosen.
    #[error("the labels have several classes; choose one with --class: {}", listed(.0))]
    Several(Vec<String>),
    /// No object has the chosen class.
    #[error("the labels have no class \"{}\"; they have: {}", printable(.0), listed(.1))]
    Unknown(String, Vec<String>),
}

fn listed(classes: &[String]) -> String {
    printable(&classes.join(", "))
}

impl Labels {
    /// Reads a label file or a folder, in any of the formats of `docs/labels.md`.
    ///
    /// An image's header is read if its boxes depend on its size or its EXIF turn. A missing image
    /// is listed like any other, so that whoever opens it can name it.
    ///
    /// # Errors
    /// If the labels cannot be read or recognised, or have a value that is wrong or ambiguous.
    /// Where each image has a label file of its own, such a file goes to [`Labels::failures`].
    pub fn read(path: &Path) -> Result<Self, FileError> {
        let mut draft = Draft::default();
        let read = if path.is_dir() { folder::read } else { format::read };
        read(path, &mut draft)?;
        Ok(draft.finish(path))
    }

    /// The images of one split.
    pub fn split(&self, split: Split) -> &[LabelledImage] {
        match split {
            Split::Training => &self.images,
            Split::Validation => &self.validation,
            Split::Test => &self.test,
        }
    }

    /// The [failures](Labels::failures) of one split.
    pub fn failures_in(&self, split: Split) -> impl Iterator<Item = &FileError> {
        self.failures.iter().filter(move |(own, _)| *own == split).map(|(_, failure)| failure)
    }

    /// The classes of the objects that are not ignored, sorted. Letter case makes no difference.
    pub fn classes(&self) -> Vec<String> {
        let images = Split::ALL.into_iter().flat_map(|split| self.split(split));
        let objects = images.flat_map(|image| &image.objects);
        let spellings: BTreeSet<_> =
            objects.filter(|object| !object.ignore).flat_map(|object| &object.class).collect();
        let mut classes: Vec<_> = spellings.into_iter().cloned().collect();
        classes.sort_by_cached_key(|class| folded(class));
        classes.dedup_by_key(|class| folded(class));
        classes
    }

    /// Keeps the objects of the `chosen` class, or of the only one in use, and returns its name.
    ///
    /// Objects of other classes become background. Objects without a class are always kept.
    ///
    /// # Errors
    /// If the labels have classes but not the chosen one, or several and none is chosen.
    pub fn keep_class(&mut self, chosen: Option<&str>) -> Result<Option<String>, ClassError> {
        let classes = self.classes();
        let same = |a: &str, b: &str| a == b || folded(a) == folded(b);
        let kept = match (chosen, classes.as_slice()) {
            (_, []) => return Ok(chosen.map(str::to_owned)),
            (None, [only]) => only,
            (None, _) => return Err(ClassError::Several(classes)),
            (Some(chosen), _) => classes
                .iter()
                .find(|class| same(class, chosen))
                .ok_or_else(|| ClassError::Unknown(chosen.to_owned(), classes.clone()))?,
        };
        for image in self.images.iter_mut().chain(&mut self.validation).chain(&mut self.test) {
            image.objects.retain(|object| object.class.as_ref().is_none_or(|own| same(own, kept)));
        }
        Ok(Some(kept.clone()))
    }
}

impl LabelledImage {
    /// Checks the boxes against the size of the upright image.
    ///
    /// # Errors
    /// If less than a quarter of an object's box lies in the image: a sign that the labels were
    /// made for another size of it, or before its EXIF turn.
    pub fn check_fit(&self, width: u32, height: u32) -> Result<(), FileError> {
        let frame = Rect { x: 0.0, y: 0.0, width: width as f32, height: height as f32 };
        let mut boxes = self.objects.iter().filter(|object| !object.ignore).map(|o| o.bounds);
        let Some(stray) = boxes.find(|bounds| bounds.intersection(&frame) < bounds.area() / 4.0)
        else {
            return Ok(());
        };
        let message = format!(
            "the box at ({}, {}) lies outside the {width}x{height} image; \
             boxes must be in the pixels of the upright image, after its EXIF turn",
            stray.x, stray.y
        );
        Err(FileError::new(&self.path, message))
    }
}
