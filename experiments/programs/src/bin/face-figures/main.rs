//! The numbers behind the KLBoosting paper's figures on faces, as JSON. `face_figures.py` draws
//! them.

mod pursuits;
mod windows;

use std::{env, error::Error, path::Path};

use klboost::Model;
use klboost_files::read_model;
use klboost_learn::detector::classic::score;
use serde_json::{Value, json};

type Outcome<T> = Result<T, Box<dyn Error>>;

const USAGE: &str = "usage: face-figures pursuits FACES.csv BACKGROUNDS
       face-figures features MODEL
       face-figures false-alarms MODEL BACKGROUNDS";

fn main() -> Outcome<()> {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let numbers = match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["pursuits", faces, backgrounds] => {
            pursuits::compare(faces.as_ref(), backgrounds.as_ref())?
        }
        ["features", model] => features(&classical(model)?),
        ["false-alarms", model, photos] => false_alarms(&classical(model)?, photos.as_ref())?,
        _ => return Err(USAGE.into()),
    };
    println!("{numbers}");
    Ok(())
}

fn classical(path: &str) -> Outcome<Model> {
    let model = read_model(path.as_ref())?;
    match model.cascade().stages() {
        [] => Err("the model must be trained with --method klboost-2003 or adaboost".into()),
        _ => Ok(model),
    }
}

/// Figure 9: for each stage, each feature's weights, row by row.
fn features(model: &Model) -> Value {
    let stages = model.cascade().stages().iter().map(|stage| {
        let (flat, view) = (stage.flat_features(), stage.view);
        let rows =
            |weights: &[i8]| json!(Vec::from_iter(weights.chunks(view.width).take(view.height)));
        Value::from_iter(flat.weights.chunks(flat.width).map(rows))
    });
    stages.collect()
}

/// Figure 10: after each stage, the features so far and the share of random windows that is left.
fn false_alarms(model: &Model, photos: &Path) -> Outcome<Value> {
    let stages = model.cascade().stages();
    let (mut passed, mut total) = (vec![0; stages.len()], 0);
    for (seed, photo) in (0..).zip(windows::photos(photos)?.iter().step_by(8)) {
        let mut left = windows::random(photo, &stages[0].view, 3000, seed)?;
        total += left.count();
        for (stage, passed) in stages.iter().zip(&mut passed) {
            let scores = score(stage, &left);
            let Some(kept) = left.filter(|index| scores[index] >= stage.threshold) else { break };
            (*passed, left) = (*passed + kept.count(), kept);
        }
    }
    let mut features = 0;
    let points = stages.iter().zip(passed).map(|(stage, passed)| {
        features += stage.features.outputs();
        json!([features, passed as f64 / total as f64])
    });
    Ok(points.collect())
}
