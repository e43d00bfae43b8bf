//! Feature pursuit in a table.
//!
//! Each round draws some rows and some columns. On half of those rows, every kind of feature makes
//! its best proposal; the one that diverges most on the other half wins. A kind with more freedom
//! to fit noise thus has no advantage.

use std::ops::Range;

use faer::Mat;
use rand::{RngExt, seq::SliceRandom};
use rayon::prelude::*;

use super::encoding::surveyed;
use super::measure::Measure;
use crate::boost::{
    Binning, Classes, Fisher, Found, Gradient, Pursuit, ROWS_PER_JOB, Radial, Samples, standardise,
};
use crate::random::{Draw, Random, Seed};

/// The most dimensions in one feature.
const MAX_TERMS: usize = 64;
const ROWS_SURVEYED: usize = 2_000;

/// An encoded table.
pub(super) struct Space {
    pub rows: usize,
    /// Each dimension's value in each row.
    pub dimensions: Vec<Vec<f32>>,
    /// The dimensions of each column that has any.
    columns: Vec<Range<usize>>,
    /// One for each dimension.
    ranks: Vec<Measure>,
}

impl Space {
    /// Takes the dimensions of each column.
    pub(super) fn new(encoded: Vec<Vec<Vec<f32>>>, rows: usize, knots: usize) -> Self {
        let (mut dimensions, mut columns) = (Vec::new(), Vec::new());
        for column in encoded.into_iter().filter(|column| !column.is_empty()) {
            columns.push(dimensions.len()..dimensions.len() + column.len());
            dimensions.extend(column);
        }
        let rank =
            |(index, values): (usize, &Vec<f32>)| Measure::rank(index, &surveyed(values), knots);
        let ranks = dimensions.par_iter().enumerate().map(rank).collect();
        Self { rows, dimensions, columns, ranks }
    }

    /// The values in some evenly spaced rows, or in all if they are few.
    pub(super) fn survey(&self, measure: &Measure) -> Vec<f32> {
        let rows = (0..self.rows).step_by(self.rows.div_ceil(ROWS_SURVEYED)).collect();
        Draft { rows, ..Draft::default() }.gather(self, &measure.dimensions()).values(measure)
    }

    fn values(&self, measure: &Measure) -> Vec<f32> {
        let starts: Vec<usize> = (0..self.rows).step_by(ROWS_PER_JOB).collect();
        let part = |start: usize| {
            measure
                .values(|index| &self.dimensions[index], start..self.rows.min(start + ROWS_PER_JOB))
        };
        starts.into_par_iter().map(part).collect::<Vec<_>>().concat()
    }
}

/// Some of the rows, weighted so as to stand for all.
#[derive(Default)]
struct Draft {
    rows: Vec<usize>,
    positive: Vec<bool>,
    weights: Vec<f32>,
}

impl Draft {
    /// Two halves of about `size` rows each. Light rows are thinned, and the rest made heavier.
    fn halves(classes: &Classes, size: usize, random: &mut Random) -> [Self; 2] {
        let total: f64 = classes.weights.iter().map(|&weight| f64::from(weight)).sum();
        let enough = (total / (2 * size) as f64) as f32;
        let (mut halves, mut due) =
            ([Self::default(), Self::default()], random.between(0.0, enough));
        for (row, &weight) in classes.weights.iter().enumerate() {
            due -= weight.min(enough);
            if due < 0.0 {
                due += enough;
                let half = &mut halves[usize::from(random.random::<bool>())];
                half.rows.push(row);
                half.positive.push(classes.positive[row]);
                half.weights.push(weight.max(enough));
            }
        }
        halves
    }

    fn classes(&self, binning: Binning) -> Classes<'_> {
        Classes { positive: &self.positive, weights: &self.weights, binning }
    }

    /// These rows' values on the `chosen` dimensions, which are sorted.
    fn gather<'a>(&self, space: &Space, chosen: &'a [usize]) -> Gathered<'a> {
        let value = |row: usize, at: usize| space.dimensions[chosen[at]][self.rows[row]];
        Gathered { chosen, values: Mat::from_fn(self.rows.len(), chosen.len(), value) }
    }
}

struct Gathered<'a> {
    chosen: &'a [usize],
    values: Mat<f32>,
}

impl Gathered<'_> {
    /// Drops each term that `measure` does no worse without, down to two.
    fn prune(&self, mut measure: Measure, classes: &Classes) -> Measure {
        let divergence = |measure: &Measure| {
            let mut values = self.values(measure);
            standardise(&mut values);
            classes.divergence(&values)
        };
        let mut highest = divergence(&measure);
        for term in (0..measure.dimensions().len()).rev() {
            let Some(simpler) = measure.without(term) else { break };
            let reached = divergence(&simpler);
            if reached >= highest * 0.97 {
                (measure, highest) = (simpler, reached);
            }
        }
        measure
    }

    fn values(&self, measure: &Measure) -> Vec<f32> {
        let place =
            |index| self.chosen.binary_search(&index).expect("measures use what was chosen");
        measure.values(|index| self.values.col_as_slice(place(index)), 0..self.values.nrows())
    }
}

pub(super) struct Search<'a> {
    space: &'a Space,
    /// The rows in each half of a round's draft.
    draft_size: usize,
    /// How much each column has helped, which is how likely it is to be drawn again.
    credit: Vec<f32>,
    random: Random,
}

impl<'a> Search<'a> {
    pub(super) fn new(space: &'a Space, draft_size: usize, seed: Seed) -> Self {
        Self { space, draft_size, credit: Vec::new(), random: seed.stream() }
    }

    /// Credits each column with what it tells on its own.
    fn survey(&mut self, draft: &Draft, binning: Binning) {
        let alone = |dimension: usize| {
            let values =
                draft.gather(self.space, &[dimension]).values(&self.space.ranks[dimension]);
            draft.classes(binning).divergence(&values)
        };
        self.credit = self
            .space
            .columns
            .iter()
            .map(|column| column.clone().map(alone).sum::<f32>() + 1e-9)
            .collect();
    }

    /// The dimensions of `count` columns, sorted.
    fn choose(&mut self, count: usize) -> Vec<usize> {
        let mut chances: Vec<f32> = self.credit.iter().map(|credit| credit.powf(1.0)).collect();
        let floor = 0.2 * chances.iter().sum::<f32>() / chances.len() as f32;
        chances.iter_mut().for_each(|chance| *chance += floor);
        let mut chosen = Vec::new();
        for _ in 0..count.min(chances.len()) {
            let column = self.random.by_weight(&chances);
            chances[column] = 0.0;
            chosen.extend(self.space.columns[column].clone());
            if chosen.len() >= MAX_TERMS {
                break;
            }
        }
        while chosen.len() > MAX_TERMS {
            chosen.swap_remove(self.random.random_range(0..chosen.len()));
        }
        chosen.sort_unstable();
        chosen.dedup();
        chosen
    }

    fn some_columns(&mut self, least: f32) -> Vec<usize> {
        let most = (self.credit.len() as f32).min(32.0);
        let count = self.random.factor(least.min(most), most + 1.0);
        self.choose(count as usize)
    }

    fn propose(&mut self, kind: Kind, chosen: &Gathered, classes: &Classes) -> Measure {
        let samples = Samples { values: chosen.values.as_ref(), positive: classes.positive };
        match kind {
            Kind::Alone => {
                let ranks = chosen.chosen.iter().map(|&dimension| &self.space.ranks[dimension]);
                let judged = ranks.map(|rank| (classes.divergence(&chosen.values(rank)), rank));
                judged.max_by(|a, b| a.0.total_cmp(&b.0)).expect("a column was chosen").1.clone()
            }
            Kind::Fisher => {
                let found = Fisher::new(&samples).ridge(1.0).pursue(classes);
                Measure::sum(chosen.chosen, &found.projection.weights)
            }
            Kind::Gradient => {
                let found = Gradient::new(&samples).steps(3).pursue(classes);
                Measure::sum(chosen.chosen, &found.projection.weights)
            }
            Kind::Radial => {
                let found = Radial::new(&samples, 6, self.random.random()).pursue(classes);
                Measure::distance(chosen.chosen, &found.projection.centre)
            }
        }
    }

    fn reward(&mut self, winner: &Measure, divergence: f32) {
        let dimensions = winner.dimensions();
        self.credit.iter_mut().for_each(|credit| *credit = *credit * 0.99 + 1e-9);
        for dimension in &dimensions {
            let column = self.space.columns.partition_point(|column| column.end <= *dimension);
            self.credit[column] += divergence / dimensions.len() as f32;
        }
    }
}

#[derive(Clone, Copy)]
enum Kind {
    Alone,
    Fisher,
    Gradient,
    Radial,
}

impl Pursuit for Search<'_> {
    type Projection = Measure;

    fn pursue(&mut self, classes: &Classes) -> Found<Measure> {
        let [proposing, judging] = Draft::halves(classes, self.draft_size, &mut self.random);
        let binning = classes.binning;
        if self.credit.is_empty() {
            self.survey(&proposing, binning);
        }
        let mut best = (0.0, self.space.ranks[0].clone());
        let mut by_chance = 0.0;
        if !proposing.rows.is_empty() && !judging.rows.is_empty() {
            for (kind, prune, chance) in [
                (Kind::Alone, false, 1.0),
                (Kind::Fisher, false, 1.0),
                (Kind::Gradient, true, 0.3),
                (Kind::Radial, false, 1.0),
                (Kind::Radial, true, 1.0),
            ] {
                if !self.random.chance(chance) {
                    continue;
                }
                let chosen = match kind {
                    _ if prune => {
                        let count = self.random.random_range(2..8);
                        self.choose(count)
                    }
                    Kind::Alone => self.choose(4),
                    Kind::Fisher => self.some_columns(1.5),
                    _ => self.some_columns(4.0),
                };
                let gathered = proposing.gather(self.space, &chosen);
                let mut measure = self.propose(kind, &gathered, &proposing.classes(binning));
                if prune {
                    measure = gathered.prune(measure, &proposing.classes(binning));
                }
                let mut values = judging.gather(self.space, &chosen).values(&measure);
                measure.standardise(&mut values);
                let divergence = judging.classes(binning).divergence(&values);
                if divergence > best.0 {
                    best = (divergence, measure);
                    values.shuffle(&mut self.random);
                    by_chance = judging.classes(binning).divergence(&values);
                }
            }
        }
        let (divergence, projection) = best;
        self.reward(&projection, (divergence - 1.5 * by_chance).max(0.0));
        Found { values: self.space.values(&projection), projection }
    }
}
