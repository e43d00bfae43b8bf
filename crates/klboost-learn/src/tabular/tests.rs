//! Fits to tables whose true probabilities are known.

use klboost::ModelKind;
use rand::RngExt;

use super::*;
use crate::boost::sigmoid;
use crate::random::{Draw, Seed};

/// Columns of unit Gaussians, each row's chance of class 1, and classes drawn by that chance.
fn draw(
    rows: usize,
    width: usize,
    seed: u64,
    chance: impl Fn(&[f32]) -> f32,
) -> (Vec<Vec<f32>>, Vec<f32>, Vec<u32>) {
    let mut random = Seed(seed).stream();
    let values: Vec<f32> = (0..rows * width).map(|_| random.normal(1.0)).collect();
    let chances: Vec<f32> = values.chunks(width).map(chance).collect();
    let labels = chances.iter().map(|&chance| random.chance(chance).into()).collect();
    let column = |first| values.iter().copied().skip(first).step_by(width).collect();
    ((0..width).map(column).collect(), chances, labels)
}

fn values(columns: &[Vec<f32>]) -> Vec<Values<'_>> {
    columns.iter().map(|column| Values::Numbers(column)).collect()
}

fn fit(columns: &[Vec<f32>], labels: &[u32]) -> Result<TableModel, TableError> {
    let columns: Vec<_> =
        values(columns).into_iter().map(|values| Column { name: "x", values }).collect();
    let target = Target { name: "y", classes: &["no".into(), "yes".into()], labels };
    Ok(TableModel::fit(&columns, &target, &FitOptions::default())?.0)
}

/// The mean gap between the true probabilities and a model's, on fresh rows.
fn gap(width: usize, chance: fn(&[f32]) -> f32) -> f32 {
    let (columns, _, labels) = draw(3000, width, 1, chance);
    let (fresh, chances, _) = draw(2000, width, 2, chance);
    let predicted = fit(&columns, &labels).unwrap().predict(&values(&fresh)).unwrap();
    predicted.chunks(2).zip(chances).map(|(row, truth)| (row[1] as f32 - truth).abs()).sum::<f32>()
        / 2000.0
}

#[test]
fn probabilities_are_close_to_the_true_ones() {
    let gaps = [
        gap(4, |x| sigmoid(1.5 * (x[0] - x[1]) - 4.0)),
        gap(4, |x| sigmoid(3.0 - 2.0 * (x[0] * x[0] + x[1] * x[1]))),
        gap(12, |x| sigmoid(4.0 * x[3] * x[7])),
        gap(6, |_| 0.2),
    ];
    assert!(gaps.iter().zip([0.025, 0.05, 0.08, 0.02]).all(|(gap, most)| *gap < most), "{gaps:?}");
}

#[test]
fn being_missing_is_evidence() {
    let (mut columns, _, labels) = draw(400, 2, 1, |x| f32::from(x[0] > 1.0));
    columns[1]
        .iter_mut()
        .zip(&labels)
        .filter(|(_, label)| **label == 1)
        .for_each(|(value, _)| *value = f32::NAN);
    let model = fit(&columns[1..], &labels).unwrap();
    let predicted = model.predict(&[Values::Numbers(&[f32::NAN, 0.0])]).unwrap();
    assert!(predicted[1] > 0.9 && predicted[3] < 0.1, "{predicted:?}");
}

#[test]
fn a_curve_is_explained_in_its_column_s_units() {
    let (mut columns, _, labels) = draw(1500, 1, 1, |x| sigmoid(2.0 * x[0]));
    columns[0].iter_mut().for_each(|value| *value = 500.0 + 100.0 * *value);
    let features = fit(&columns, &labels).unwrap().explain();
    let curve = &features.iter().find(|feature| feature.form == Form::Column).unwrap().curve;
    let crossing = curve.iter().find(|(_, added)| *added > 0.0).unwrap().0;
    assert!((480.0..550.0).contains(&crossing), "{curve:?}");
}

#[test]
fn any_small_table_of_awkward_numbers_gives_a_sound_model() {
    const AWKWARD: [f32; 8] = [0.0, -0.0, 1.0, 1e-44, 1e-30, f32::MAX, f32::MIN, f32::NAN];
    let mut random = Seed(1).stream();
    for _ in 0..150 {
        let (rows, width) = (random.random_range(2..12), random.random_range(1..4));
        let mut column = |_| (0..rows).map(|_| AWKWARD[random.random_range(0..8)]).collect();
        let columns: Vec<Vec<f32>> = (0..width).map(&mut column).collect();
        let labels: Vec<u32> = (0..rows).map(|row| u32::from(row % 5 == 1)).collect();
        let model = fit(&columns, &labels).unwrap();
        assert_eq!(TableModel::from_bytes(&model.to_bytes()).as_ref(), Ok(&model), "{columns:?}");
        let predicted = model.predict(&vec![Values::Numbers(&AWKWARD); width]).unwrap();
        assert!(predicted.iter().all(|chance| (0.0..=1.0).contains(chance)), "{columns:?}");
    }
}

#[test]
fn an_altered_file_with_a_good_checksum_is_refused_or_runs() {
    let (columns, _, labels) = draw(100, 3, 1, |x| sigmoid(3.0 * x[0] * x[1]));
    let bytes = fit(&columns, &labels).unwrap().to_bytes();
    let mut random = Seed(2).stream();
    let mut refused = 0;
    for _ in 0..1000 {
        let mut content = bytes[12..bytes.len() - 4].to_vec();
        let place = random.random_range(0..content.len().min(400));
        content[place] = random.random();
        match TableModel::from_bytes(&ModelKind::Table.encode(&Raw(&content))) {
            Ok(model) => {
                drop((model.predict(&values(&columns)), model.explain(), model.importances()))
            }
            Err(_) => refused += 1,
        }
    }
    assert!((1..1000).contains(&refused));
}

/// Bytes that are encoded as themselves.
struct Raw<'a>(&'a [u8]);

impl serde::Serialize for Raw<'_> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        use serde::ser::SerializeTuple;
        let mut tuple = serializer.serialize_tuple(self.0.len())?;
        self.0.iter().try_for_each(|byte| tuple.serialize_element(byte))?;
        tuple.end()
    }
}

#[test]
fn unsound_tables_are_refused() {
    assert_eq!(fit(&[vec![1.0, 2.0]], &[1, 1]), Err(TableError::OneClass));
    assert_eq!(fit(&[], &[0, 1]), Err(TableError::NoColumns));
    assert_eq!(fit(&[vec![1.0, 2.0]], &[0, 2]), Err(TableError::UnknownLabel));
    assert!(matches!(fit(&[vec![1.0]], &[0, 1]), Err(TableError::Column(..))));
    assert!(matches!(fit(&[vec![1.0, f32::INFINITY]], &[0, 1]), Err(TableError::Column(..))));
}
