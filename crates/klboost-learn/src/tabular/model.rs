//! A fitted model: its parts, its predictions and its file.

use klboost::{ModelError, ModelKind};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::encoding::Encoding;
use super::measure::{Measure, REACH};
use super::space::Space;
use super::{Column, TableError, Target, Values};
use crate::boost::{Classifier, Curve, Grid};

/// Rows are predicted this many at a time, so that their dimensions stay in the cache.
const BLOCK: usize = 1024;
const MAX_KNOTS: usize = 1024;

/// A classifier of the rows of a table.
#[derive(Clone, Debug, PartialEq)]
pub struct TableModel(pub(super) Parts);

/// What the file holds. It is only sound once it is in a [`TableModel`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Parts {
    target: String,
    classes: Vec<String>,
    inputs: Vec<Input>,
    /// One for each class, or for the second alone if there are two.
    pub scores: Vec<Score>,
}

/// A column that a model was fitted on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Input {
    pub(super) name: String,
    pub(super) encoding: Encoding,
}

impl Input {
    /// Its name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether it holds categories rather than numbers.
    pub fn is_categorical(&self) -> bool {
        matches!(self.encoding, Encoding::Categories(_))
    }

    /// The categories that the model has learnt about.
    pub fn categories(&self) -> impl Iterator<Item = &str> {
        let known = match &self.encoding {
            Encoding::Categories(known) => &known[..],
            Encoding::Numbers { .. } => &[],
        };
        known.iter().flatten().map(String::as_str)
    }

    /// Whether there was anything to learn from: not if its values all agreed, or hardly any did.
    pub fn is_informative(&self) -> bool {
        self.encoding.dimensions() > 0
    }
}

/// The log-odds of one class against the rest.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Score {
    bias: f32,
    pub features: Vec<Feature>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Feature {
    pub measure: Measure,
    /// The curve, in steps of `step`. Its mean over the training rows is in the bias.
    heights: Vec<i8>,
    step: f32,
    /// The curve's mean size over the training rows, in the same steps.
    size: u8,
}

impl Feature {
    /// Also returns the mean that was taken off the curve.
    fn new(measure: Measure, curve: &Curve, space: &Space) -> (Self, f32) {
        let evidence: Vec<f32> =
            space.survey(&measure).into_iter().map(|value| curve.at(value)).collect();
        let mean = evidence.iter().sum::<f32>() / evidence.len() as f32;
        let size =
            evidence.iter().map(|own| (own - mean).abs()).sum::<f32>() / evidence.len() as f32;
        let step =
            curve.heights.iter().fold(1e-9f32, |most, height| most.max((height - mean).abs()))
                / 127.0;
        let heights = curve.heights.iter().map(|height| ((height - mean) / step).round() as i8);
        (
            Self { measure, heights: heights.collect(), step, size: (size / step).round() as u8 },
            mean,
        )
    }

    pub(super) fn curve(&self) -> Curve {
        let heights = self.heights.iter().map(|&height| f32::from(height) * self.step).collect();
        Curve { grid: Grid::new(-REACH, REACH, self.heights.len()), heights }
    }

    pub(super) fn importance(&self) -> f32 {
        f32::from(self.size) * self.step
    }

    fn is_sound(&self, dimensions: usize) -> bool {
        (2..=MAX_KNOTS).contains(&self.heights.len())
            && (0.0..1e6).contains(&self.step)
            && self.measure.is_sound(dimensions)
    }
}

impl Score {
    /// `slope * classifier + intercept`, with one curve for each measure, the weightiest first.
    pub(super) fn new(
        classifier: Classifier<Measure>,
        slope: f32,
        intercept: f32,
        space: &Space,
    ) -> Self {
        let mut merged: Vec<(Measure, Curve)> = Vec::new();
        for feature in classifier.features {
            match merged.iter_mut().find(|(measure, _)| *measure == feature.projection) {
                Some((_, sum)) => sum
                    .heights
                    .iter_mut()
                    .zip(feature.curve.heights)
                    .for_each(|(sum, own)| *sum += own),
                None => merged.push((feature.projection, feature.curve)),
            }
        }
        let finish =
            |(measure, curve): (Measure, Curve)| Feature::new(measure, &curve.scaled(slope), space);
        let (mut features, means): (Vec<_>, Vec<f32>) = merged.into_iter().map(finish).unzip();
        features.retain(|feature| feature.heights.iter().any(|&height| height != 0));
        features.sort_by(|a, b| b.importance().total_cmp(&a.importance()));
        Self { bias: slope * classifier.bias + intercept + means.iter().sum::<f32>(), features }
    }

    fn of_rows(&self, dimensions: &[Vec<f32>], rows: usize) -> Vec<f32> {
        let mut scores = vec![self.bias; rows];
        for feature in &self.features {
            let (curve, values) =
                (feature.curve(), feature.measure.values(|index| &dimensions[index], 0..rows));
            scores.iter_mut().zip(values).for_each(|(score, value)| *score += curve.at(value));
        }
        scores
    }
}

/// Each class's probability, from the log-odds of those that are scored.
pub(super) fn probabilities(scores: impl Iterator<Item = f32>) -> Vec<f64> {
    let chance = |score: f32| 1.0 / (1.0 + f64::from(-score.clamp(-30.0, 30.0)).exp());
    let chances: Vec<f64> = scores.map(chance).collect();
    if let [second] = chances[..] {
        return vec![1.0 - second, second];
    }
    let total: f64 = chances.iter().sum();
    chances.iter().map(|chance| chance / total).collect()
}

impl TableModel {
    pub(super) fn new(target: &Target, inputs: Vec<Input>, scores: Vec<Score>) -> Self {
        Self(Parts {
            target: target.name.to_owned(),
            classes: target.classes.to_vec(),
            inputs,
            scores,
        })
    }

    /// The name of the column that it predicts.
    pub fn target(&self) -> &str {
        &self.0.target
    }

    /// The classes, in the order of their probabilities.
    pub fn classes(&self) -> &[String] {
        &self.0.classes
    }

    /// The columns that it needs, in order.
    pub fn inputs(&self) -> &[Input] {
        &self.0.inputs
    }

    /// The number of features, over all classes.
    pub fn feature_count(&self) -> usize {
        self.0.scores.iter().map(|score| score.features.len()).sum()
    }

    /// Each class's probability, row after row, from the values of each of [`Self::inputs`].
    ///
    /// A category that the model does not know counts as none of those that it does.
    ///
    /// # Errors
    /// If the columns are not of the model's number and kinds, or one is unsound.
    pub fn predict(&self, columns: &[Values]) -> Result<Vec<f64>, TableError> {
        if columns.len() != self.inputs().len() {
            return Err(TableError::ColumnCount(self.inputs().len()));
        }
        let (rows, mut encoders) = (columns[0].rows(), Vec::new());
        for (Input { name, encoding }, &values) in self.inputs().iter().zip(columns) {
            Column { name, values }.check(rows)?;
            let other_kind =
                || TableError::Column(name.clone(), "is not of the kind that was fitted");
            encoders.push(encoding.encoder(values).ok_or_else(other_kind)?);
        }
        let classes = self.classes().len();
        let mut chances = vec![0.0; rows * classes];
        chances.par_chunks_mut(BLOCK * classes).enumerate().for_each(|(block, chances)| {
            let rows = block * BLOCK..block * BLOCK + chances.len() / classes;
            let dimensions: Vec<_> =
                encoders.iter().flat_map(|encoder| encoder.encode(rows.clone())).collect();
            let scores: Vec<_> =
                self.0.scores.iter().map(|score| score.of_rows(&dimensions, rows.len())).collect();
            for (row, chances) in chances.chunks_mut(classes).enumerate() {
                chances.copy_from_slice(&probabilities(scores.iter().map(|class| class[row])));
            }
        });
        Ok(chances)
    }

    /// The place of the greatest of a row's probabilities, or of the first if they tie.
    pub fn likeliest(probabilities: &[f64]) -> usize {
        (0..probabilities.len())
            .min_by(|&a, &b| probabilities[b].total_cmp(&probabilities[a]))
            .unwrap_or(0)
    }

    /// The contents of the model's file.
    pub fn to_bytes(&self) -> Vec<u8> {
        ModelKind::Table.encode(&self.0)
    }

    /// Reads the contents of a model file.
    ///
    /// # Errors
    /// If the bytes are not a table model, were cut or altered, or come from a later release.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, ModelError> {
        let parts: Parts = ModelKind::Table.decode(bytes)?;
        parts.check().map_err(ModelError::Invalid)?;
        Ok(Self(parts))
    }
}

impl Parts {
    fn check(&self) -> Result<(), &'static str> {
        let classes = self.classes.len();
        let dimensions = self.inputs.iter().map(|input| input.encoding.dimensions()).sum();
        let is_sound = |score: &Score| {
            score.bias.is_finite()
                && score.features.iter().all(|feature| feature.is_sound(dimensions))
        };
        if classes < 2 || self.scores.len() != classes - usize::from(classes == 2) {
            Err("its scores do not match its classes")
        } else if self.inputs.is_empty()
            || !self.inputs.iter().all(|input| input.encoding.is_sound())
        {
            Err("it has no columns, or one has an impossible scale")
        } else if !self.scores.iter().all(is_sound) {
            Err("a feature is out of range")
        } else {
            Ok(())
        }
    }
}
