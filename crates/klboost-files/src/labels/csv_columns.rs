//! The header of a CSV label file: which column holds what.

use std::collections::HashMap;
use std::rc::Rc;

use csv::StringRecord;

use crate::csv_rows::{MAX_COLUMNS, plain_name};

pub(super) const REQUIRED: [&str; 5] = ["image", "x", "y", "width", "height"];
/// The header of TensorFlow's tutorials, which Roboflow exports too.
const CORNERS: [&str; 5] = ["filename", "xmin", "ymin", "xmax", "ymax"];

pub(super) struct Columns {
    /// Every column's name, in its plain spelling.
    pub names: Vec<String>,
    pub image: usize,
    /// The columns of x, y, width and height, or of the two corners.
    pub bounds: [usize; 4],
    pub has_corners: bool,
    /// Beside corners, `width` and `height` are the image's.
    pub image_size: Vec<usize>,
    pub ignore: Option<usize>,
    pub class: Option<usize>,
    pub landmarks_by: Option<usize>,
    pub landmark_names: Rc<[String]>,
    /// The columns of each landmark's x and y in turn.
    pub landmarks: Vec<usize>,
}

/// The required columns that `row` lacks to be the header.
pub(super) fn missing_from(row: &StringRecord) -> Vec<&'static str> {
    let names: Vec<_> = row.iter().take(MAX_COLUMNS).map(plain_name).collect();
    if lacking(CORNERS, &names).is_empty() { Vec::new() } else { lacking(REQUIRED, &names) }
}

fn lacking(header: [&'static str; 5], names: &[String]) -> Vec<&'static str> {
    header.into_iter().filter(|required| !names.iter().any(|name| name == required)).collect()
}

impl Columns {
    pub(super) fn new(header: &StringRecord) -> Result<Self, String> {
        if header.len() > MAX_COLUMNS {
            return Err(format!("more than the limit of {MAX_COLUMNS} columns"));
        }
        let names: Vec<_> = header.iter().map(plain_name).collect();
        let mut places: HashMap<&str, Vec<usize>> = HashMap::new();
        for (column, name) in names.iter().enumerate() {
            places.entry(name).or_default().push(column);
        }
        let optional = |name: &str| match places.get(name).map(Vec::as_slice) {
            None => Ok(None),
            Some(&[column]) => Ok(Some(column)),
            Some(_) => Err(format!("the column \"{name}\" appears more than once")),
        };
        let required = |name: &str| optional(name)?.ok_or(format!("no column \"{name}\""));

        let (mut landmark_names, mut landmarks) = (Vec::new(), Vec::new());
        for landmark in names.iter().filter_map(|name| name.strip_suffix("_x")) {
            if let Some(y) = optional(&format!("{landmark}_y"))? {
                landmark_names.push(landmark.to_owned());
                landmarks.extend([required(&format!("{landmark}_x"))?, y]);
            }
        }
        let has_corners = !lacking(REQUIRED, &names).is_empty();
        let [image, left, top, across, down] =
            if has_corners { CORNERS } else { REQUIRED }.map(required);
        let image_size = [optional("width")?, optional("height")?].into_iter().flatten();
        Ok(Self {
            image: image?,
            bounds: [left?, top?, across?, down?],
            has_corners,
            image_size: image_size.filter(|_| has_corners).collect(),
            ignore: optional("ignore")?,
            class: optional("class")?,
            landmarks_by: optional("landmarks_by")?,
            landmark_names: landmark_names.into(),
            landmarks,
            names,
        })
    }
}
