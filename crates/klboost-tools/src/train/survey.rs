//! Reads every image once before training: to leave out what cannot be used, to choose what to
//! hold back, and to say what there is.

use klboost::Image;
use klboost_files::{FileError, LabelledImage, Object, read_grey, read_reduced};
use klboost_learn::detector::{self, Dataset, ImageSource, Scene};

use super::hold_back::{Fingerprint, hold_back};
use super::inputs::{Input, Inputs, Role};
use crate::progress::warn_of_turns;
use crate::workers::in_order;
use crate::{JobError, Progress};

/// What a training set holds, without what could not be used.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Survey {
    /// What the objects are called.
    pub class: String,
    /// All images, the held-back ones too.
    pub images: usize,
    /// Those that have no object.
    pub empty_images: usize,
    /// All objects, the held-back ones too.
    pub objects: usize,
    /// Those that have landmarks.
    pub objects_with_landmarks: usize,
    /// Boxes that are neither object nor background.
    pub ignored: usize,
    /// The narrowest, the median and the widest box's width.
    pub widths: [f32; 3],
    /// Images that are not trained on.
    pub held_back_images: usize,
    /// The objects in them.
    pub held_back_objects: usize,
    /// Whether they come from labels for validation, rather than from a share of the rest.
    pub own_validation: bool,
    /// Images of the set's test split, which are not used at all.
    pub test_images: usize,
    /// Images and folders that could not be used.
    pub failures: usize,
}

pub(super) struct TrainingSet {
    pub dataset: Dataset,
    /// One for each scene.
    pub images: Vec<LabelledImage>,
    pub fingerprints: Vec<Fingerprint>,
    pub survey: Survey,
}

impl TrainingSet {
    pub fn survey(
        inputs: Inputs,
        seed: u64,
        threads: usize,
        progress: &mut dyn Progress,
    ) -> Result<Self, JobError> {
        let Inputs { class, landmark_names, images: listed, test_images, mut failures } = inputs;
        let labelled = listed.iter().filter(|input| !input.labelled.objects.is_empty()).count();
        let (mut scenes, mut images, mut fingerprints) = (Vec::new(), Vec::new(), Vec::new());
        let mut turned = Vec::new();
        progress.begin(&|| listed.len());
        in_order(listed.into_iter(), threads, examine, |outcome| {
            match outcome {
                Ok(Examined { labelled, scene, fingerprint, is_turned }) => {
                    if is_turned && !labelled.objects.is_empty() {
                        turned.push(labelled.path.clone());
                    }
                    images.push(labelled);
                    scenes.push(scene);
                    fingerprints.push(fingerprint);
                }
                Err(error) => {
                    failures += 1;
                    progress.failed(&error);
                }
            }
            progress.advance();
            Ok(())
        })?;
        warn_of_turns(&turned, progress);
        if images.iter().all(|image| image.objects.is_empty()) {
            return Err(JobError::WrongCall(match labelled {
                0 => "the labels have no boxes, so there is nothing to learn".to_owned(),
                _ => format!("no image with boxes could be used; the labels name {labelled}"),
            }));
        }
        let own_validation =
            scenes.iter().any(|scene| scene.held_back && !scene.objects.is_empty());
        complete_validation(&mut scenes, &fingerprints, seed);
        let has_landmarks = scenes
            .iter()
            .flat_map(|scene| &scene.objects)
            .any(|object| !object.landmarks.is_empty());
        let landmark_names = if has_landmarks { landmark_names } else { Vec::new() };
        let dataset = Dataset { class: class.unwrap_or("object".into()), landmark_names, scenes };
        let survey = Survey { own_validation, test_images, failures, ..count(&dataset) };
        Ok(Self { dataset, images, fingerprints, survey })
    }
}

impl ImageSource for TrainingSet {
    fn read(&self, scene: usize, use_image: &mut dyn FnMut(&Image)) {
        // The survey has read it, so it fails only if it has gone since.
        if let Ok(image) = read_grey(&self.images[scene].path) {
            use_image(&image.view());
        }
    }
}

/// Thresholds need both objects and background. What the validation lacks is held back of the rest.
fn complete_validation(scenes: &mut [Scene], fingerprints: &[Fingerprint], seed: u64) {
    let needs: [fn(&Scene) -> bool; 2] =
        [|scene| !scene.objects.is_empty(), |scene| scene.complete];
    let is_unmet = |need: &fn(&Scene) -> bool| !scenes.iter().any(|s| s.held_back && need(s));
    let unmet: Vec<_> = needs.into_iter().filter(is_unmet).collect();
    let mut shared_out = scenes.to_vec();
    hold_back(&mut shared_out, fingerprints, seed);
    for (scene, chosen) in scenes.iter_mut().zip(shared_out) {
        scene.held_back |= chosen.held_back && unmet.iter().any(|need| need(&chosen));
    }
}

struct Examined {
    labelled: LabelledImage,
    scene: Scene,
    fingerprint: Fingerprint,
    is_turned: bool,
}

fn examine(Input { labelled, role, validates }: Input) -> Result<Examined, FileError> {
    let image = read_reduced(&labelled.path, |_, _| 1)?;
    let size = (image.full_width, image.full_height);
    labelled.check_fit(size.0, size.1)?;
    let (ignored, objects): (Vec<_>, Vec<_>) =
        labelled.objects.iter().partition(|object| object.ignore);
    let to_learn = |object: &Object| detector::Object {
        bounds: object.bounds,
        landmarks: object.landmarks.clone().unwrap_or_default(),
        approximate_landmarks: object.approximate_landmarks,
    };
    let scene = Scene {
        size,
        objects: objects.into_iter().map(to_learn).collect(),
        ignored: ignored.iter().map(|object| object.bounds).collect(),
        complete: role != Role::Positives,
        held_back: validates,
    };
    let fingerprint = Fingerprint::of(&labelled.path, &image.grey.view());
    Ok(Examined { labelled, scene, fingerprint, is_turned: image.turned() })
}

fn count(Dataset { class, scenes, .. }: &Dataset) -> Survey {
    let objects = || scenes.iter().flat_map(|scene| &scene.objects);
    let held_back = || scenes.iter().filter(|scene| scene.held_back);
    let mut widths: Vec<f32> = objects().map(|object| object.bounds.width).collect();
    widths.sort_by(f32::total_cmp);
    let ranks = [0, widths.len() / 2, widths.len().saturating_sub(1)];
    Survey {
        class: class.clone(),
        images: scenes.len(),
        empty_images: scenes.iter().filter(|scene| scene.objects.is_empty()).count(),
        objects: widths.len(),
        objects_with_landmarks: objects().filter(|object| !object.landmarks.is_empty()).count(),
        ignored: scenes.iter().map(|scene| scene.ignored.len()).sum(),
        widths: ranks.map(|rank| widths.get(rank).copied().unwrap_or_default()),
        held_back_images: held_back().count(),
        held_back_objects: held_back().map(|scene| scene.objects.len()).sum(),
        ..Survey::default()
    }
}
