//! Runs a new model as a user would: to measure it on the held-back images, and to find objects
//! that the labels lack.

use std::path::PathBuf;

use klboost::cascade::Pyramid;
use klboost::{Detection, Detector, Model, Options};
use klboost_files::{LabelledImage, Object};
use klboost_learn::detector::ImageSource;
use rayon::prelude::*;

use super::survey::TrainingSet;
use super::tones::{Tone, ToneGroup, extremes};
use crate::{JobError, Scores, Tally};

/// The most training images searched for unlabelled objects.
const MOST_SEARCHED: usize = 10_000;
const MOST_SUSPECTS: usize = 10;
/// A detection that overlaps no labelled box by more than this is not just a poor fit.
const APART: f32 = 0.1;
/// The least overlap of a detection with an object that it has found, as in `eval`.
const HIT: f32 = 0.5;

/// How a new model does.
#[derive(Clone, Debug)]
pub struct Review {
    /// On the held-back images. Only those with every object marked give false alarms.
    pub held_back: Scores,
    /// The same recall for the darkest, lightest and flattest tenth, where there are enough.
    pub by_tone: Vec<ToneGroup>,
    /// The strongest detections where nothing is labelled, best first.
    pub suspects: Vec<Suspect>,
}

/// A false alarm so strong that it may be an unlabelled object.
#[derive(Clone, Debug)]
pub struct Suspect {
    /// The image file.
    pub image: PathBuf,
    /// Where, and how sure the model is.
    pub detection: Detection,
}

impl Review {
    /// Runs on the current `rayon` pool.
    pub(super) fn of(model: &Model, set: &TrainingSet) -> Result<Self, JobError> {
        let detector =
            Detector::new(model.clone(), &Options { min_score: Some(0.0), ..Options::default() })?;
        // A classical cascade would take as long to search them as it took to train.
        let most_searched = if model.cascade().stages().is_empty() { MOST_SEARCHED } else { 0 };
        let scenes = set.dataset.scenes.par_iter().zip(&set.images).enumerate();
        let wanted = scenes.filter(|(index, (scene, _))| {
            scene.held_back || (scene.complete && *index < most_searched)
        });
        let searched: Vec<_> = wanted
            .map(|(index, (scene, labelled))| {
                let (mut detections, mut tones) = (Vec::new(), Vec::new());
                set.read(index, &mut |image| {
                    detections = detector.detect(image);
                    if scene.held_back {
                        let pyramid = Pyramid::new(image);
                        tones.extend(
                            scene
                                .objects
                                .iter()
                                .map(|object| (Tone::of(&pyramid, &object.bounds), object.bounds)),
                        );
                    }
                });
                (scene, labelled, detections, tones)
            })
            .collect();

        let mut tally =
            Tally::new(model.min_score(), model.landmark_names(), &set.dataset.landmark_names);
        let (mut suspects, mut found_by_tone) = (Vec::new(), Vec::new());
        for (scene, LabelledImage { path, objects }, mut detections, tones) in searched {
            if scene.complete {
                // Training has pushed their scores down, so those a little under the threshold count.
                let strong = detections
                    .iter()
                    .filter(|found| found.score >= f64::from(model.min_score()) / 2.0);
                let stray =
                    strong.filter(|found| !objects.iter().any(|object| touches(object, found)));
                suspects.extend(
                    stray.map(|found| Suspect { image: path.clone(), detection: found.clone() }),
                );
            } else {
                keep_hits(objects, &mut detections);
            }
            if scene.held_back {
                tally.add(&with_exact_landmarks(objects), &detections);
                let reported =
                    || detections.iter().filter(|found| found.score >= model.min_score().into());
                let is_found = |bounds| reported().any(|found| found.bounds.iou(&bounds) >= HIT);
                found_by_tone
                    .extend(tones.into_iter().map(|(tone, bounds)| (tone, is_found(bounds))));
            }
        }
        suspects.sort_by(|a, b| b.detection.score.total_cmp(&a.detection.score));
        suspects.truncate(MOST_SUSPECTS);
        Ok(Self { held_back: tally.scores(), by_tone: extremes(found_by_tone), suspects })
    }
}

/// Landmarks are not measured against another model's guesses.
fn with_exact_landmarks(objects: &[Object]) -> Vec<Object> {
    let exact =
        |object: &Object| object.landmarks.clone().filter(|_| !object.approximate_landmarks);
    objects.iter().map(|object| Object { landmarks: exact(object), ..object.clone() }).collect()
}

fn touches(object: &Object, found: &Detection) -> bool {
    let within =
        object.ignore && object.bounds.intersection(&found.bounds) > found.bounds.area() / 2.0;
    within || object.bounds.iou(&found.bounds) > APART
}

/// Where the unmarked parts say nothing, a detection there is no false alarm.
fn keep_hits(objects: &[Object], detections: &mut Vec<Detection>) {
    detections.retain(|found| objects.iter().any(|object| object.bounds.iou(&found.bounds) >= HIT));
}
