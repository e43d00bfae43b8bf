//! From a table to a model: encode, cross-validate, boost on all rows, calibrate.

use rayon::prelude::*;

use super::encoding::Encoding;
use super::folds::{add_features, deal, grow};
use super::measure::REACH;
use super::model::{Input, Score, probabilities};
use super::search::Search;
use super::space::Space;
use super::{Column, TableError, TableModel, Target, Values};
use crate::boost::{Binning, Booster, Coefficients, Reweighting, Rules};
use crate::random::Seed;

/// The most values in an encoded table: 4 GiB.
const MAX_CELLS: usize = 1 << 30;
/// The commonest categories of each column share about this many values between them.
const CELLS_FOR_CATEGORIES: usize = 1 << 28;

/// The choices in a fit. All else follows from the table's size, or from validation.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct FitOptions {
    /// The most features for each class. Fewer make a model that is smaller and easier to read.
    /// By default it grows with the rows, from 400 to 1,000.
    pub max_features: Option<usize>,
    /// Seeds the draws of rows and columns.
    pub seed: u64,
}

/// How well rows were predicted while they were held out. They also chose where to stop, and the
/// calibration, so the figures are a little kind.
#[derive(Clone, Debug, PartialEq)]
pub struct Validation {
    /// The number of such rows.
    pub rows: usize,
    /// The share whose likeliest class was the true one.
    pub accuracy: f64,
    /// The mean of minus the logarithm of the true class's probability.
    pub log_loss: f64,
}

/// What follows from the number of rows.
struct Plan {
    rules: Rules,
    draft_size: usize,
    /// The rows are dealt into this many folds, of which `folds_tried` are held out in turn.
    folds: usize,
    folds_tried: usize,
    /// Whether the model is boosted again on all rows, or is the first fold's.
    refit: bool,
}

impl Plan {
    fn for_rows(rows: usize) -> Self {
        let (bins, rate, draft_size, folds, folds_tried) = match rows {
            ..2_000 => (11, 0.09, 400, 5, 5),
            2_000..20_000 => (25, 0.2, 500, 5, 2),
            20_000..100_000 => (33, 0.4, 2_000, 5, 1),
            100_000.. => (49, 0.6, 6_000, 20, 1),
        };
        let binning = Binning { bins, reach: Some(REACH), smoothing: 1, floor: 2e-4, prior: 0.7 };
        let rules = Rules {
            binning,
            coefficients: Coefficients::Fixed(rate),
            reweighting: Reweighting::Logistic,
        };
        Self { rules, draft_size, folds, folds_tried, refit: folds < 10 }
    }
}

impl TableModel {
    /// Learns to predict `target` from `columns`, on the current `rayon` pool.
    ///
    /// # Errors
    /// If there are no columns, fewer than two classes or too many, or a column is unsound.
    pub fn fit(
        columns: &[Column],
        target: &Target,
        options: &FitOptions,
    ) -> Result<(Self, Validation), TableError> {
        Self::fit_watched(columns, target, options, &|| ())
    }

    /// As [`TableModel::fit`], calling `on_feature` before each feature that it seeks.
    ///
    /// # Errors
    /// As [`TableModel::fit`].
    pub fn fit_watched(
        columns: &[Column],
        target: &Target,
        options: &FitOptions,
        on_feature: &(dyn Fn() + Sync),
    ) -> Result<(Self, Validation), TableError> {
        let rows = target.labels.len();
        target.check()?;
        columns.iter().try_for_each(|column| column.check(rows))?;
        let (plan, seed) = (Plan::for_rows(rows), Seed(options.seed));
        let inputs = choose_encodings(columns, rows)?;
        let encode = |(input, column): (&Input, &Column)| {
            input.encoding.encoder(column.values).expect("it was made for them").encode(0..rows)
        };
        let space = Space::new(
            inputs.par_iter().zip(columns).map(encode).collect(),
            rows,
            plan.rules.binning.bins,
        );
        let mut folds = deal(target.labels, plan.folds, seed.named("folds"));
        folds.truncate(plan.folds_tried);

        // Of two classes, the first is whatever the second is not.
        let scored = usize::from(target.classes.len() == 2)..target.classes.len();
        let max_features = if space.dimensions.is_empty() {
            0
        } else {
            options.max_features.unwrap_or((rows / 5).clamp(400, 1_000))
        };
        let learn = |class: usize| {
            let positive: Vec<bool> =
                target.labels.iter().map(|&label| label as usize == class).collect();
            learn_class(
                &space,
                &positive,
                &folds,
                &plan,
                max_features,
                seed.child(class),
                on_feature,
            )
        };
        let (scores, held_out): (Vec<_>, Vec<_>) = scored.into_par_iter().map(learn).unzip();
        let truth: Vec<u32> = folds.iter().flatten().map(|&row| target.labels[row]).collect();
        Ok((Self::new(target, inputs, scores), Validation::of(&held_out, &truth)))
    }
}

fn choose_encodings(columns: &[Column], rows: usize) -> Result<Vec<Input>, TableError> {
    if columns.is_empty() {
        return Err(TableError::NoColumns);
    }
    let categorical = columns.iter().filter(|column| !matches!(column.values, Values::Numbers(_)));
    let max_categories = (CELLS_FOR_CATEGORIES / rows / categorical.count().max(1)).clamp(8, 256);
    let input = |column: &Column| Input {
        name: column.name.to_owned(),
        encoding: Encoding::of(column.values, max_categories),
    };
    let inputs: Vec<Input> = columns.par_iter().map(input).collect();
    let dimensions: usize = inputs.iter().map(|input| input.encoding.dimensions()).sum();
    if dimensions > MAX_CELLS / rows { Err(TableError::TooLarge(MAX_CELLS)) } else { Ok(inputs) }
}

/// One class against the rest, and its log-odds on the held-out rows.
fn learn_class(
    space: &Space,
    positive: &[bool],
    folds: &[Vec<usize>],
    plan: &Plan,
    max_features: usize,
    seed: Seed,
    on_feature: &(dyn Fn() + Sync),
) -> (Score, Vec<f32>) {
    let booster = |index: usize, held_out: &[usize]| {
        let search = Search::new(space, plan.draft_size, seed.child(index));
        Booster::with(search, positive, plan.rules).holding_out(held_out)
    };
    let mut boosters: Vec<_> =
        folds.iter().enumerate().map(|(index, fold)| booster(index, fold)).collect();
    let stop = grow(&mut boosters, folds, positive, max_features, on_feature);
    let mut last = boosters.swap_remove(0);
    if plan.refit {
        last = booster(folds.len(), &[]);
        add_features(&mut last, stop.features, on_feature);
    }
    let mut classifier = last.classifier();
    classifier.features.truncate(stop.features);
    (Score::new(classifier, stop.slope, stop.intercept, space), stop.scores)
}

impl Validation {
    /// `scores` has the log-odds of each row for each scored class.
    fn of(scores: &[Vec<f32>], truth: &[u32]) -> Self {
        let (mut right, mut loss) = (0, 0.0);
        for (row, &label) in truth.iter().enumerate() {
            let chances = probabilities(scores.iter().map(|class| class[row]));
            right += usize::from(TableModel::likeliest(&chances) == label as usize);
            loss -= chances[label as usize].ln();
        }
        let rows = truth.len();
        Self { rows, accuracy: right as f64 / rows as f64, log_loss: loss / rows as f64 }
    }
}
