//! Figure 7: the first feature of faces against other windows, by each pursuit. It is found on one
//! part of the images, and its divergence is also measured on another.

use std::path::{Path, PathBuf};

use klboost::Image;
use klboost::cascade::{Lighting, View};
use klboost_files::{LabelledImage, Labels, read_grey};
use klboost_learn::boost::{Classes, Fisher, Gradient, Projection, Pursuit, Samples, Stochastic};
use klboost_learn::detector::classic::{BINNING, Kla, Trainer};
use klboost_learn::detector::{Dataset, ImageSource, Object, Scene, TrainingOptions};
use serde_json::{Value, json};

use crate::{Outcome, windows};

const VIEW: View = View { width: 20, height: 20, object_size: 20.0, lighting: Lighting::Contrast };
const AREA: usize = VIEW.width * VIEW.height;
const OF_EACH_CLASS: usize = 8000;
const CHAIN_STEPS: usize = 2000;

pub fn compare(faces: &Path, backgrounds: &Path) -> Outcome<Value> {
    let (labels, photos) = (Labels::read(faces)?, windows::photos(backgrounds)?);
    let [training, unseen] = [0, 1].map(|part| -> Outcome<Vec<f32>> {
        Ok([face_samples(&labels, part)?, other_samples(&photos, part)?].concat())
    });
    let (training, unseen) = (training?, unseen?);
    let positive = [[true; OF_EACH_CLASS], [false; OF_EACH_CLASS]].concat();
    let weights = vec![1.0; positive.len()];
    let classes = Classes { positive: &positive, weights: &weights, binning: BINNING };

    let samples = Samples::new(&training, &positive)?;
    let mut kla = Kla::new(&training, (VIEW.width, VIEW.height), 0);
    let pursuits = [
        ("best wavelet", kla.best_wavelet(&classes)),
        ("MCMC", Stochastic::new(&samples, CHAIN_STEPS, 0).pursue(&classes)),
        ("KL Analysis", kla.pursue(&classes)),
        ("gradient", Gradient::new(&samples).pursue(&classes)),
        ("Fisher", Fisher::new(&samples).pursue(&classes)),
    ];
    let describe = pursuits.iter().map(|(name, found)| {
        let values: Vec<_> = unseen.chunks(AREA).map(|row| found.projection.project(row)).collect();
        let histograms = classes.histograms(&values);
        json!({
            "name": name,
            "weights": Vec::from_iter(found.projection.weights.chunks(VIEW.width)),
            "divergence": classes.divergence(&found.values),
            "unseen_divergence": histograms.divergence(),
            "faces": histograms.of_class(true).heights,
            "others": histograms.of_class(false).heights,
        })
    });
    Ok(describe.collect())
}

struct Files<'a>(Vec<&'a LabelledImage>);

impl ImageSource for Files<'_> {
    fn read(&self, scene: usize, use_image: &mut dyn FnMut(&Image)) {
        if let Ok(image) = read_grey(&self.0[scene].path) {
            use_image(&image.view());
        }
    }
}

/// The trainer's own positives, of every sixth image.
fn face_samples(labels: &Labels, part: usize) -> Outcome<Vec<f32>> {
    let files = Files(labels.images.iter().skip(part).step_by(6).collect());
    let scene = |image: &&LabelledImage| {
        let faces = image.objects.iter().filter(|face| !face.ignore).map(|face| Object {
            bounds: face.bounds,
            landmarks: face.landmarks.clone().unwrap_or_default(),
            ..Object::default()
        });
        Scene { objects: faces.collect(), ..Scene::default() }
    };
    let (landmark_names, scenes) =
        (labels.landmark_names.clone(), files.0.iter().map(scene).collect());
    let dataset = Dataset { class: "face".into(), landmark_names, scenes };
    let patches = Trainer::new(&dataset, &files, &TrainingOptions::default())?.positives();
    let samples = patches.standardised();
    Ok(samples.get(..OF_EACH_CLASS * AREA).ok_or("there are too few faces")?.to_vec())
}

fn other_samples(photos: &[PathBuf], part: usize) -> Outcome<Vec<f32>> {
    let photos: Vec<_> = photos.iter().skip(part).step_by(12).collect();
    let (each, mut samples) = (OF_EACH_CLASS.div_ceil(photos.len().max(1)), Vec::new());
    for (seed, photo) in (0..).zip(photos) {
        samples.extend(windows::random(photo, &VIEW, each, seed)?.standardised());
    }
    Ok(samples.get(..OF_EACH_CLASS * AREA).ok_or("there are too few backgrounds")?.to_vec())
}
