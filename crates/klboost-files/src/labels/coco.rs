//! COCO's JSON. Crowds are ignored, and keypoints are landmarks.

use std::collections::HashMap;
use std::path::Path;
use std::rc::Rc;

use serde::{Deserialize, Deserializer, de};
use serde_json::Value;

use super::Object;
use super::draft::{Draft, EMPTY_BOX, Mark};
use super::finder::{Finder, stem_of};
use super::placement::Units;
use super::values::{flag, number, points, sized};
use crate::FileError;
use crate::csv_rows::plain_name;

#[derive(Deserialize)]
struct Set {
    images: Vec<Image>,
    annotations: Vec<Annotation>,
    #[serde(default)]
    categories: Vec<Category>,
}

#[derive(Deserialize)]
struct Image {
    id: Word,
    file_name: String,
    width: Option<Number>,
    height: Option<Number>,
}

#[derive(Deserialize)]
struct Annotation {
    image_id: Word,
    category_id: Option<Word>,
    bbox: Vec<Number>,
    iscrowd: Option<Word>,
    ignore: Option<Word>,
    keypoints: Option<Vec<Number>>,
}

#[derive(Deserialize)]
struct Category {
    id: Word,
    name: Word,
    keypoints: Option<Vec<Word>>,
}

/// An identifier, a name or a flag, which exporters write with quotes or without.
#[derive(PartialEq, Eq, Hash)]
struct Word(String);

impl<'de> Deserialize<'de> for Word {
    fn deserialize<D: Deserializer<'de>>(source: D) -> Result<Self, D::Error> {
        match Value::deserialize(source)? {
            Value::String(text) => Ok(Self(text.trim().to_owned())),
            value @ (Value::Number(_) | Value::Bool(_)) => Ok(Self(value.to_string())),
            _ => Err(de::Error::custom("expected a number or a string")),
        }
    }
}

#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "Word")]
struct Number(f32);

impl TryFrom<Word> for Number {
    type Error = String;

    fn try_from(Word(text): Word) -> Result<Self, String> {
        number("a coordinate", &text).map(Self)
    }
}

/// What an annotation takes from its category: the class, and the keypoints' names.
type Classes = HashMap<Word, (String, Rc<[String]>)>;

pub(super) fn parse(text: &str, path: &Path, draft: &mut Draft) -> Result<(), FileError> {
    let set: Set = serde_json::from_str(text)
        .map_err(|error| FileError::new(path, format!("not valid COCO JSON: {error}")))?;
    let classes = set.categories.into_iter().map(|Category { id, name, keypoints }| {
        (id, (name.0, keypoints.iter().flatten().map(|point| plain_name(&point.0)).collect()))
    });
    let classes: Classes = classes.collect();

    // The images of `instances_val2017.json` are in `val2017`.
    let (stem, mut finder) = (stem_of(path), Finder::near(path));
    let subset = stem.rsplit('_').next().unwrap_or_default();
    let mut images = HashMap::new();
    for Image { id, file_name, width, height } in &set.images {
        let [width, height] = [width, height].map(|side| side.map_or(0.0, |side| side.0));
        let (file, units) = (finder.find_in(subset, file_name), Units::stated(width, height));
        draft.marks_of(&file, units);
        if images.insert(id, (file.clone(), units)).is_some_and(|(other, _)| other != file) {
            return Err(FileError::new(path, format!("two images have the id {:.40}", id.0)));
        }
    }
    for (position, annotation) in (1..).zip(&set.annotations) {
        let fault = |message| FileError::new(path, format!("annotation {position}: {message}"));
        let Some((file, units)) = images.get(&annotation.image_id) else {
            draft.warn(fault(format!("no image has the id {:.40}", annotation.image_id.0)));
            continue;
        };
        match annotation.mark(&classes).map_err(fault)? {
            Some(mark) => draft.marks_of(file, *units).push(mark),
            None => draft.warn(fault(format!("in {}, {EMPTY_BOX}", file.display()))),
        }
    }
    Ok(())
}

impl Annotation {
    fn mark(&self, classes: &Classes) -> Result<Option<Mark>, String> {
        let bounds = match self.bbox[..] {
            [] => None,
            [x, y, width, height] => sized(x.0, y.0, width.0, height.0),
            _ => return Err("a bbox is x, y, width and height".into()),
        };
        let Some(bounds) = bounds else { return Ok(None) };
        let is_set = |name, word: &Option<Word>| flag(name, word.as_ref().map_or("", |w| &w.0));
        let ignore = is_set("iscrowd", &self.iscrowd)? || is_set("ignore", &self.ignore)?;
        let keypoints: Vec<_> = self.keypoints.iter().flatten().map(|number| number.0).collect();
        let category = self
            .category_id
            .as_ref()
            .map(|id| classes.get(id).cloned().unwrap_or_else(|| (id.0.clone(), Rc::default())));
        let (class, names) = category.unzip();
        let landmarks = points(&keypoints, 3);
        let object = Object { ignore, class, landmarks, ..Object::new(bounds) };
        Ok(Some(Mark::with_landmarks(object, &names.unwrap_or_default())))
    }
}
