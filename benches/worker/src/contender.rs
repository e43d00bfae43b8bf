//! The two Rust detectors, their settings, and what is timed of each.

use std::time::Duration;

use cpu_time::ThreadTime;
use klboost::{Detection, Detector, Image, Model, Options, PixelFormat, Rect};
use klboost_files::{read_model, read_reduced};

use crate::{
    Result,
    protocol::{Request, Run},
};

pub enum Contender {
    Klboost(Detector),
    Rustface(Box<dyn rustface::Detector>),
}

impl Contender {
    pub fn klboost(instruction_set: &str, min_size: &str, model: Option<&str>) -> Result<Self> {
        let model = match model {
            Some(path) => read_model(path.as_ref())?,
            None => Model::face(),
        };
        let options = Options {
            instruction_set: Some(instruction_set.parse()?),
            min_size: (min_size != "default").then(|| min_size.parse()).transpose()?,
            min_score: Some(0.0),
            ..Options::default()
        };
        Ok(Self::Klboost(Detector::new(model, &options)?))
    }

    pub fn rustface(weights: &str) -> Result<Self> {
        let mut detector =
            rustface::create_detector(weights).map_err(|error| format!("{weights}: {error}"))?;
        // The steps that its README uses. The threshold only filters the output.
        detector.set_pyramid_scale_factor(0.8);
        detector.set_slide_window_step(4, 4);
        detector.set_score_thresh(f64::MIN_POSITIVE);
        Ok(Self::Rustface(detector))
    }

    pub fn run(&mut self, request: &Request) -> Result<Run> {
        let start = ThreadTime::now();
        let mut decoding = Duration::ZERO;
        let faces = match (self, request) {
            (Self::Klboost(detector), Request::Pixels { grey, width, height }) => {
                let image = Image::new(grey, *width, *height, PixelFormat::Grey)?;
                detector.detect(&image).iter().map(klboost_face).collect()
            }
            (Self::Klboost(detector), Request::File(path)) => {
                let image =
                    read_reduced(path, |width, height| detector.allowed_reduction(width, height))?;
                decoding = start.elapsed();
                image.detect(detector).iter().map(klboost_face).collect()
            }
            (Self::Rustface(detector), Request::Pixels { grey, width, height }) => {
                let image = rustface::ImageData::new(grey, *width, *height);
                detector.detect(&image).iter().map(rustface_face).collect()
            }
            (Self::Rustface(_), Request::File(_)) => return Err("rustface reads no files".into()),
        };
        Ok(Run { time: start.elapsed(), decoding, faces })
    }
}

fn klboost_face(detection: &Detection) -> (Rect, f64) {
    (detection.bounds, detection.score)
}

fn rustface_face(face: &rustface::FaceInfo) -> (Rect, f64) {
    let found = face.bbox();
    let (width, height) = (found.width() as f32, found.height() as f32);
    (Rect { x: found.x() as f32, y: found.y() as f32, width, height }, face.score())
}
