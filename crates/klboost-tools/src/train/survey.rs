//! Reads every image once before training: to leave out what cannot be used, to choose what to
//! hold back, and to say what there is.

use klboost::{Image, Rect};
use klboost_files::{FileError, LabelledImage, Object, read_grey};
use klboost_learn::detector::{self, Dataset, ImageSource, Scene};

use super::hold_back::{Fingerprint, hold_back};
use super::inputs::{Inputs, Role};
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
        let Inputs { class, landmark_names, images: listed, mut failures } = inputs;
        let (mut scenes, mut images, mut fingerprints) = (Vec::new(), Vec::new(), Vec::new());
        progress.begin(&|| listed.len());
        in_order(
            listed.into_iter(),
            threads,
            |(image, role)| examine(image, role),
            |outcome| {
                match outcome {
                    Ok((image, scene, fingerprint)) => {
                        images.push(image);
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
            },
        )?;
        if !scenes.iter().any(|scene| scene.held_back) {
            hold_back(&mut scenes, &fingerprints, seed);
        }
        let has_landmarks = scenes
            .iter()
            .flat_map(|scene| &scene.objects)
            .any(|object| !object.landmarks.is_empty());
        let landmark_names = if has_landmarks { landmark_names } else { Vec::new() };
        let dataset = Dataset { class: class.unwrap_or("object".into()), landmark_names, scenes };
        let survey = Survey { failures, ..count(&dataset) };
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

fn examine(
    mut labelled: LabelledImage,
    role: Role,
) -> Result<(LabelledImage, Scene, Fingerprint), FileError> {
    let image = read_grey(&labelled.path)?;
    let size = (image.width(), image.height());
    labelled.check_fit(size.0, size.1)?;
    if role == Role::Crop {
        let bounds = Rect { x: 0.0, y: 0.0, width: size.0 as f32, height: size.1 as f32 };
        labelled.objects = vec![Object {
            bounds,
            ignore: false,
            class: None,
            landmarks: None,
            approximate_landmarks: false,
        }];
    }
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
        complete: matches!(role, Role::Complete | Role::Validation),
        held_back: role == Role::Validation,
    };
    let fingerprint = Fingerprint::of(&labelled.path, &image.view());
    Ok((labelled, scene, fingerprint))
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
        failures: 0,
    }
}
