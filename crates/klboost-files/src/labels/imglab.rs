//! The XML of dlib's imglab. A box's parts are its landmarks.

use std::collections::BTreeMap;
use std::path::Path;

use klboost::Point;

use super::Object;
use super::draft::{Draft, Mark};
use super::finder::Finder;
use super::placement::Units;
use super::values::sized;
use super::xml::{Element, XmlFile};
use crate::FileError;
use crate::csv_rows::plain_name;

pub(super) fn parse(text: &str, path: &Path, draft: &mut Draft) -> Result<(), FileError> {
    let (xml, mut finder) = (XmlFile::parse(text, path)?, Finder::near(path));
    for image in xml.root().all("images").flat_map(|images| images.all("image")) {
        let marks = image.all("box").filter_map(|element| mark(element, draft).transpose());
        let marks: Vec<_> = marks.collect::<Result<_, _>>()?;
        // dlib takes no notice of EXIF.
        let units = Units::Stored(Some(image.size()).filter(|size| size.0 > 0.0 && size.1 > 0.0));
        draft.marks_of(&finder.find(image.required("file")?), units).extend(marks);
    }
    Ok(())
}

fn mark(element: Element, draft: &mut Draft) -> Result<Option<Mark>, FileError> {
    let [x, y, width, height] = element.numbers(["left", "top", "width", "height"])?;
    let Some(bounds) = element.filled(sized(x, y, width, height), draft) else { return Ok(None) };
    let mut parts = BTreeMap::new();
    for part in element.all("part") {
        // A part is a pixel, and ours is that pixel's centre.
        let [x, y] = part.numbers(["x", "y"])?.map(|index| index + 0.5);
        parts.insert(plain_name(part.required("name")?), Point { x, y });
    }
    let object = Object {
        ignore: element.flag("ignore")? || element.flag("difficult")?,
        class: element.optional("label").map(str::to_owned),
        landmarks: Some(parts.values().copied().collect()),
        ..Object::new(bounds)
    };
    Ok(Some(Mark::with_landmarks(object, &parts.into_keys().collect())))
}
