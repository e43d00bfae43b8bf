//! Runs a new model as a user would: to measure it on the held-back images, and to find objects
//! that the labels lack.

use std::path::PathBuf;

use klboost::{Detection, Detector, Model, Options};
use klboost_files::{LabelledImage, Object};
use rayon::prelude::*;

use super::survey::TrainingSet;
use crate::search::read_for;
use crate::{JobError, Scores, Tally};

/// The most training images searched for unlabelled objects.
const MOST_SEARCHED: usize = 10_000;
const MOST_SUSPECTS: usize = 10;
/// A detection that overlaps no labelled box by more than this is not just a poor fit.
const APART: f32 = 0.1;

/// How a new model does.
#[derive(Clone, Debug)]
pub struct Review {
    /// On the held-back images. Only those with every object marked give false alarms.
    pub held_back: Scores,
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
        let scenes = set.dataset.scenes.par_iter().zip(&set.images).enumerate();
        let wanted = scenes.filter(|(index, (scene, _))| {
            scene.held_back || (scene.complete && *index < MOST_SEARCHED)
        });
        let searched: Vec<_> = wanted
            .filter_map(|(_, (scene, labelled))| {
                Some((scene, labelled, read_for(&detector, &labelled.path).ok()?.detect(&detector)))
            })
            .collect();

        let mut tally =
            Tally::new(model.min_score(), model.landmark_names(), &set.dataset.landmark_names);
        let mut suspects = Vec::new();
        for (scene, LabelledImage { path, objects }, mut detections) in searched {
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
                tally.add(objects, &detections);
            }
        }
        suspects.sort_by(|a, b| b.detection.score.total_cmp(&a.detection.score));
        suspects.truncate(MOST_SUSPECTS);
        Ok(Self { held_back: tally.scores(), suspects })
    }
}

fn touches(object: &Object, found: &Detection) -> bool {
    let within =
        object.ignore && object.bounds.intersection(&found.bounds) > found.bounds.area() / 2.0;
    within || object.bounds.iou(&found.bounds) > APART
}

/// Where the unmarked parts say nothing, a detection there is no false alarm.
fn keep_hits(objects: &[Object], detections: &mut Vec<Detection>) {
    detections.retain(|found| objects.iter().any(|object| object.bounds.iou(&found.bounds) >= 0.5));
}
