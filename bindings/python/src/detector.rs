//! Models, and detection in pixels and files.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use klboost::{Detection, Image, Options, PixelFormat, Rect};
use klboost_files::{FileError, ReducedImage, decode_reduced, read_model, read_reduced};
use numpy::{PyReadonlyArray3, PyUntypedArrayMethods};
use pyo3::prelude::*;

use crate::errors::{file_error, value_error};

/// In the order of the fields of Python's `Detection`.
type Found = (f32, f32, f32, f32, f64, f32, Vec<(f32, f32)>, (u32, u32, u32, u32));
/// With the image's width, height and EXIF orientation.
type Findings = (Vec<Found>, u32, u32, u8);

const UPRIGHT: u8 = 1;

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Search {
    min_size: Option<String>,
    max_size: Option<String>,
    min_score: Option<f32>,
    quarter_turns: bool,
    threads: Option<NonZeroUsize>,
}

impl Search {
    pub fn options(self) -> PyResult<Options> {
        let Self { min_size, max_size, min_score, quarter_turns, threads } = self;
        let size = |size: Option<String>| size.map(|s| s.parse().map_err(value_error)).transpose();
        let (min_size, max_size) = (size(min_size)?, size(max_size)?);
        Ok(Options { min_size, max_size, min_score, quarter_turns, threads, ..Options::default() })
    }
}

#[pyclass(frozen)]
pub struct Model(klboost::Model);

#[pymethods]
impl Model {
    #[staticmethod]
    fn face() -> Self {
        Self(klboost::Model::face())
    }

    #[staticmethod]
    fn read(path: PathBuf) -> PyResult<Self> {
        read_model(&path).map(Self).map_err(file_error)
    }

    #[staticmethod]
    fn from_bytes(bytes: &[u8]) -> PyResult<Self> {
        klboost::Model::from_bytes(bytes).map(Self).map_err(value_error)
    }

    fn to_bytes(&self) -> Vec<u8> {
        self.0.to_bytes()
    }

    fn class_name(&self) -> &str {
        self.0.class()
    }

    fn landmark_names(&self) -> &[String] {
        self.0.landmark_names()
    }
}

#[pyclass(frozen)]
pub struct Detector(klboost::Detector);

#[pymethods]
impl Detector {
    #[new]
    fn new(model: &Model, search: Search) -> PyResult<Self> {
        klboost::Detector::new(model.0.clone(), &search.options()?).map(Self).map_err(value_error)
    }

    fn in_pixels(&self, py: Python, array: PyReadonlyArray3<u8>, bgr: bool) -> PyResult<Findings> {
        let side = |axis: usize| u32::try_from(array.shape()[axis]);
        let (height, width) = (side(0)?, side(1)?);
        let format = match (side(2)?, bgr) {
            (1, _) => PixelFormat::Grey,
            (3, false) => PixelFormat::Rgb,
            (3, true) => PixelFormat::Bgr,
            (4, false) => PixelFormat::Rgba,
            (4, true) => PixelFormat::Bgra,
            (other, _) => {
                return Err(value_error(format!(
                    "the last axis has {other} channels, not 1, 3 or 4"
                )));
            }
        };
        let image = Image::new(array.as_slice()?, width, height, format).map_err(value_error)?;
        Ok(findings(&py.detach(|| self.0.detect(&image)), width, height, UPRIGHT))
    }

    fn in_file(&self, py: Python, path: PathBuf) -> PyResult<Findings> {
        py.detach(|| self.search(read_reduced(&path, |w, h| self.0.allowed_reduction(w, h))))
    }

    fn in_bytes(&self, py: Python, bytes: &[u8]) -> PyResult<Findings> {
        let name = Path::new("<bytes>");
        py.detach(|| {
            self.search(decode_reduced(bytes, name, |w, h| self.0.allowed_reduction(w, h)))
        })
    }
}

impl Detector {
    fn search(&self, image: Result<ReducedImage, FileError>) -> PyResult<Findings> {
        let image = image.map_err(file_error)?;
        Ok(findings(&image.detect(&self.0), image.full_width, image.full_height, image.orientation))
    }
}

fn findings(detections: &[Detection], image_width: u32, image_height: u32, turn: u8) -> Findings {
    let found = |Detection { bounds, score, angle, landmarks }: &Detection| {
        let Rect { x, y, width, height } = *bounds;
        let points = landmarks.iter().map(|point| (point.x, point.y)).collect();
        let clipped = bounds.clipped(image_width, image_height).into();
        (x, y, width, height, *score, *angle, points, clipped)
    };
    (detections.iter().map(found).collect(), image_width, image_height, turn)
}
