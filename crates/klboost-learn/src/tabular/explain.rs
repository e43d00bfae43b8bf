//! A model's features in the table's own terms, for a person to read.

use super::encoding::{Encoding, Scale};
use super::measure::{CENTRE_STEP, Measure, rank_among};
use super::model::Feature;
use super::{Input, TableModel};

/// What a feature measures.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// One column's value, or whether it is missing or has one category.
    Column,
    /// A weighted sum of standardised columns.
    Sum,
    /// The distance from a centre, over standardised columns.
    Distance,
}

/// One feature of a [`TableModel`].
#[derive(Clone, Debug, PartialEq)]
pub struct Explanation {
    /// The place of the class whose log-odds it adds to.
    pub class: usize,
    /// What it measures.
    pub form: Form,
    /// What it reads, such as `age` or `job = clerk`. A sum gives each a weight, the largest being
    /// 1 in size; a distance gives the centre, in the column's own units.
    pub terms: Vec<(String, f32)>,
    /// Values of the measure and the log-odds added there. A column's are in its own units.
    pub curve: Vec<(f32, f32)>,
    /// The mean size of what it added, over the training rows.
    pub importance: f32,
}

struct Dimension {
    input: usize,
    name: String,
    scale: Option<Scale>,
}

impl Dimension {
    fn in_own_units(&self, value: f32) -> f32 {
        self.scale.map_or(value, |scale| scale.undo(value))
    }
}

fn dimensions_of((input, Input { name, encoding }): (usize, &Input)) -> Vec<Dimension> {
    let mark = |category: &Option<String>| {
        let name =
            category.as_ref().map_or(format!("{name} is missing"), |is| format!("{name} = {is}"));
        Dimension { input, name, scale: None }
    };
    match *encoding {
        Encoding::Categories(ref known) => known.iter().map(mark).collect(),
        Encoding::Numbers { scale, marks_missing } => {
            let number = scale.map(|_| Dimension { input, name: name.clone(), scale });
            number.into_iter().chain(marks_missing.then(|| mark(&None))).collect()
        }
    }
}

impl TableModel {
    /// Every feature, class by class, the most important first.
    pub fn explain(&self) -> Vec<Explanation> {
        let dimensions = self.dimensions();
        let first_scored = self.classes().len() - self.0.scores.len();
        let of_classes = (first_scored..).zip(&self.0.scores);
        let features = of_classes
            .flat_map(|(class, score)| score.features.iter().map(move |feature| (class, feature)));
        features.map(|(class, feature)| explain(class, feature, &dimensions)).collect()
    }

    /// Each input's share of the features' importance. A sum's is divided by the squares of its
    /// weights, and a distance's equally.
    pub fn importances(&self) -> Vec<f32> {
        let dimensions = self.dimensions();
        let mut shares = vec![0.0; self.inputs().len()];
        for feature in self.0.scores.iter().flat_map(|score| &score.features) {
            let read = feature.measure.dimensions();
            let parts = match &feature.measure {
                Measure::Blend { radial: false, terms, .. } => {
                    terms.iter().map(|term| f32::from(term.1).powi(2)).collect()
                }
                _ => vec![1.0; read.len()],
            };
            let whole = parts.iter().sum::<f32>().max(1.0);
            for (dimension, part) in read.into_iter().zip(parts) {
                shares[dimensions[dimension].input] += feature.importance() * part / whole;
            }
        }
        let total = shares.iter().sum::<f32>().max(f32::MIN_POSITIVE);
        shares.iter().map(|share| share / total).collect()
    }

    fn dimensions(&self) -> Vec<Dimension> {
        self.inputs().iter().enumerate().flat_map(dimensions_of).collect()
    }
}

fn explain(class: usize, feature: &Feature, dimensions: &[Dimension]) -> Explanation {
    let curve = feature.curve();
    let (form, terms, curve) = match &feature.measure {
        Measure::Rank { dimension, quantiles } => {
            let dimension = &dimensions[*dimension as usize];
            let point = |&value: &f32| {
                (dimension.in_own_units(value), curve.at(rank_among(quantiles, value)))
            };
            (
                Form::Column,
                vec![(dimension.name.clone(), 1.0)],
                quantiles.iter().map(point).collect(),
            )
        }
        &Measure::Blend { radial, ref terms, gain, offset } => {
            let unit = if radial { 1.0 } else { 127.0 };
            let term = |&(dimension, term): &(u32, i8)| {
                let (dimension, term) = (&dimensions[dimension as usize], f32::from(term));
                (
                    dimension.name.clone(),
                    if radial { dimension.in_own_units(term * CENTRE_STEP) } else { term / unit },
                )
            };
            // No distance is below zero.
            let least = if radial { offset } else { f32::MIN };
            let places = (0..curve.grid.knots()).map(|knot| curve.grid.place(knot).max(least));
            let mut points: Vec<_> =
                places.map(|place| ((place - offset) / gain / unit, curve.at(place))).collect();
            points.dedup();
            (
                if radial { Form::Distance } else { Form::Sum },
                terms.iter().map(term).collect(),
                points,
            )
        }
    };
    Explanation { class, form, terms, curve, importance: feature.importance() }
}
