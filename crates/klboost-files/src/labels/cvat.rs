//! CVAT's own XML, version 1.1: shapes by image, or tracks through a video's frames.

use std::collections::BTreeSet;
use std::path::Path;

use klboost::cascade::Pose;
use klboost::{Point, Rect};

use super::draft::{Draft, Mark};
use super::finder::Finder;
use super::placement::Units;
use super::values::{around, between, flag, number, points, sized};
use super::xml::{Element, XmlFile};
use super::{Object, Split};
use crate::FileError;

/// The shapes that outline an object.
const OUTLINES: [&str; 4] = ["box", "polygon", "ellipse", "mask"];

pub(super) fn parse(text: &str, path: &Path, draft: &mut Draft) -> Result<(), FileError> {
    let (xml, mut finder) = (XmlFile::parse(text, path)?, Finder::near(path));
    let root = xml.root();
    // A task is often called "Test" without being the test split of anything.
    let subsets: BTreeSet<_> = root.children().filter_map(|item| item.optional("subset")).collect();
    let whole_file = draft.split;
    let split_of =
        |subset| Split::named(subset).filter(|_| subsets.len() > 1).unwrap_or(whole_file);

    for image in root.all("image") {
        let marks = image.children().filter_map(|shape| mark(shape, shape, draft).transpose());
        let marks: Vec<_> = marks.collect::<Result<_, _>>()?;
        let (subset, (width, height)) =
            (image.optional("subset").unwrap_or("default"), image.size());
        let file = finder.find_in(subset, image.required("name")?);
        draft.split = split_of(subset);
        draft.marks_of(&file, Units::stated(width, height)).extend(marks);
    }

    let (width, height) = root.find("original_size").map_or((0.0, 0.0), Element::size);
    for track in root.all("track") {
        let subset = track.optional("subset").unwrap_or("default");
        draft.split = split_of(subset);
        for shape in track.children().filter(|shape| shape.value("outside") != "1") {
            let Some(mark) = mark(shape, track, draft)? else { continue };
            let frame = shape.required("frame")?;
            let names = ["PNG", "png", "jpg"].map(|kind| format!("frame_{frame:0>6}.{kind}"));
            let file = finder.first_of(subset, &names);
            let file = file.unwrap_or_else(|| finder.expected(subset, &names[0]));
            draft.marks_of(&file, Units::stated(width, height)).push(mark);
        }
    }
    Ok(())
}

/// `labelled` is the element that has the label: the shape itself, or its track.
fn mark(shape: Element, labelled: Element, draft: &mut Draft) -> Result<Option<Mark>, FileError> {
    if !OUTLINES.contains(&shape.name()) {
        if !matches!(shape.name(), "tag" | "attribute") {
            draft.warn(shape.fault(format!("<{}> is no outline, and is left out", shape.name())));
        }
        return Ok(None);
    }
    let ignore = shape.all("attribute").any(|attribute| {
        let name = attribute.value("name").to_lowercase();
        matches!(name.as_str(), "ignore" | "difficult" | "is_crowd")
            && flag(&name, attribute.text()) == Ok(true)
    });
    let class = labelled.optional("label").map(str::to_owned);
    let bounds = shape.filled(bounds(shape)?, draft);
    Ok(bounds.map(|bounds| Object { ignore, class, ..Object::new(bounds) }.into()))
}

fn bounds(shape: Element) -> Result<Option<Rect>, FileError> {
    let angle = number("rotation", shape.value("rotation")).unwrap_or(0.0).to_radians();
    Ok(match shape.name() {
        "box" => {
            let [left, top, right, bottom] = shape.numbers(["xtl", "ytl", "xbr", "ybr"])?;
            between(left, top, right, bottom).and_then(|bounds| around_turned(bounds, angle))
        }
        "ellipse" => {
            let [x, y, across, down] = shape.numbers(["cx", "cy", "rx", "ry"])?;
            let bounds = Pose { centre: Point { x, y }, size: 2.0, angle }.bounds(across, down);
            sized(bounds.x, bounds.y, bounds.width, bounds.height)
        }
        "mask" => {
            let [x, y, width, height] = shape.numbers(["left", "top", "width", "height"])?;
            sized(x, y, width, height)
        }
        _ => {
            let numbers = shape.required("points")?.split([';', ',']).map(|n| number("a point", n));
            let numbers: Vec<_> = numbers.collect::<Result<_, _>>().map_err(|m| shape.fault(m))?;
            points(&numbers, 2).and_then(|points| around(&points))
        }
    })
}

/// The upright box around one that is turned about its centre.
fn around_turned(bounds: Rect, angle: f32) -> Option<Rect> {
    if angle == 0.0 {
        return Some(bounds);
    }
    let frame = Pose { centre: bounds.centre(), size: 0.5, angle };
    let corner = |(x, y)| frame.to_image(Point { x: x * bounds.width, y: y * bounds.height });
    around(&[(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)].map(corner))
}
