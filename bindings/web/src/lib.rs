//! The detector as a WebAssembly module. `instance.ts` is the other half.
//!
//! An instance of the module holds one detector, so JavaScript's collector frees both together.
//! For each call the caller writes bytes where [`input`] says, and gets back the address of a reply
//! in JSON that is [`reply_length`] bytes long: `{"Ok": value}` or `{"Err": message}`.
#![expect(unsafe_code, reason = "exports need `no_mangle`; this module is linked with no other")]

use std::{cell::RefCell, collections::BTreeMap, error::Error};

use klboost::{Detection, Detector, Image, Model, Options, PixelFormat, Rect};
use serde::{Deserialize, Serialize};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

thread_local! {
    static INPUT: RefCell<Vec<u8>> = RefCell::default();
    static REPLY: RefCell<Vec<u8>> = RefCell::default();
    static DETECTOR: RefCell<Option<Detector>> = RefCell::default();
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct Search {
    min_size: Option<String>,
    max_size: Option<String>,
    min_score: Option<f32>,
    quarter_turns: Option<bool>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct ModelFacts {
    class_name: String,
    landmark_names: Vec<String>,
    min_score: f32,
    min_size: f32,
}

#[derive(Serialize)]
struct Found {
    x: f32,
    y: f32,
    width: f32,
    height: f32,
    score: f64,
    angle: f32,
    landmarks: BTreeMap<String, [f32; 2]>,
}

/// Makes room for the next call's bytes.
#[unsafe(no_mangle)]
pub extern "C" fn input(length: usize) -> *mut u8 {
    INPUT.with_borrow_mut(|input| {
        input.resize(length, 0);
        input.as_mut_ptr()
    })
}

/// The bytes in the last reply.
#[unsafe(no_mangle)]
pub extern "C" fn reply_length() -> usize {
    REPLY.with_borrow(Vec::len)
}

/// Reads a model file, and replies with facts about it.
#[unsafe(no_mangle)]
pub extern "C" fn load() -> *const u8 {
    answer(|bytes| {
        let model = Model::from_bytes(bytes)?;
        DETECTOR.set(Some(Detector::new(model.clone(), &Options::default())?));
        Ok(ModelFacts {
            class_name: model.class().to_owned(),
            landmark_names: model.landmark_names().to_vec(),
            min_score: model.min_score(),
            min_size: model.min_size(),
        })
    })
}

/// Reads the options for later searches, in JSON.
#[unsafe(no_mangle)]
pub extern "C" fn configure() -> *const u8 {
    answer(|json| {
        let search: Search = serde_json::from_slice(json)?;
        let options = Options {
            min_size: search.min_size.as_deref().map(str::parse).transpose()?,
            max_size: search.max_size.as_deref().map(str::parse).transpose()?,
            min_score: search.min_score,
            quarter_turns: search.quarter_turns.unwrap_or_default(),
            ..Options::default()
        };
        DETECTOR.set(Some(Detector::new(detector()?.model().clone(), &options)?));
        Ok(())
    })
}

/// Reads RGBA or grey pixels, and replies with the detections.
#[unsafe(no_mangle)]
pub extern "C" fn detect(width: u32, height: u32, is_grey: u32) -> *const u8 {
    answer(|pixels| {
        let format = if is_grey == 0 { PixelFormat::Rgba } else { PixelFormat::Grey };
        let detector = detector()?;
        let found = detector.detect(&Image::new(pixels, width, height, format)?);
        let names = detector.model().landmark_names();
        Ok(found.iter().map(|detection| named(detection, names)).collect::<Vec<_>>())
    })
}

fn detector() -> Result<Detector> {
    Ok(DETECTOR.with_borrow(Option::clone).ok_or("no model is loaded")?)
}

fn named(detection: &Detection, names: &[String]) -> Found {
    let Detection { bounds: Rect { x, y, width, height }, score, angle, .. } = *detection;
    let points = detection.landmarks.iter().map(|point| [point.x, point.y]);
    let landmarks = names.iter().cloned().zip(points).collect();
    Found { x, y, width, height, score, angle, landmarks }
}

fn answer<T: Serialize>(call: impl FnOnce(&[u8]) -> Result<T>) -> *const u8 {
    let outcome = INPUT.with_borrow(|input| call(input)).map_err(|error| error.to_string());
    REPLY.set(serde_json::to_vec(&outcome).expect("every key is text"));
    REPLY.with_borrow(|reply| reply.as_ptr())
}
