//! Feature pursuit in a table.
//!
//! Each round draws some rows and some columns. On half of those rows, every kind of feature makes
//! its best proposal; the one that diverges most on the other half wins. A kind with more freedom
//! to fit noise thus has no advantage.

use rand::{RngExt, seq::SliceRandom};

use super::measure::Measure;
use super::space::{Draft, Gathered, Space};
use crate::boost::{
    Binning, Classes, Fisher, Found, Gradient, Pursuit, Radial, Samples, standardise,
};
use crate::random::{Draw, Random, Seed};

/// The most dimensions in one feature.
const MAX_TERMS: usize = 64;
/// A term is dropped if this share of the divergence remains without it.
const KEPT_BY_PRUNING: f32 = 0.97;
/// Every column is drawn as if it had this share of the mean credit besides its own.
const EXPLORATION: f32 = 0.3;
/// The share of its credit that a column keeps from round to round.
const CREDIT_KEPT: f32 = 0.99;

#[derive(Clone, Copy)]
enum Kind {
    Alone,
    Fisher,
    Gradient,
    Radial,
}

/// One way to propose a feature.
struct Proposer {
    kind: Kind,
    /// It is given from this many columns to this many, evenly in the logarithm.
    columns: (f32, f32),
    /// Whether it then drops the terms that do not help.
    prunes: bool,
    /// The share of the rounds that it takes part in.
    attendance: f32,
    /// Multiplies its divergence. Distances generalise a little better than their divergence says.
    favour: f32,
}

const PROPOSERS: [Proposer; 5] = [
    Proposer {
        kind: Kind::Alone,
        columns: (4.0, 4.0),
        prunes: false,
        attendance: 1.0,
        favour: 1.0,
    },
    Proposer {
        kind: Kind::Fisher,
        columns: (1.5, 32.0),
        prunes: false,
        attendance: 1.0,
        favour: 1.0,
    },
    Proposer {
        kind: Kind::Gradient,
        columns: (3.0, 7.0),
        prunes: true,
        attendance: 0.3,
        favour: 1.0,
    },
    Proposer {
        kind: Kind::Radial,
        columns: (3.0, 7.0),
        prunes: true,
        attendance: 1.0,
        favour: 1.2,
    },
    Proposer {
        kind: Kind::Radial,
        columns: (6.0, 32.0),
        prunes: false,
        attendance: 1.0,
        favour: 1.2,
    },
];

/// A proposed feature, as the second half of the rows sees it.
struct Judged {
    measure: Measure,
    values: Vec<f32>,
    merit: f32,
}

pub(super) struct Search<'a> {
    space: &'a Space,
    /// The rows in each half of a round's draft.
    draft_size: usize,
    /// How much each column has lately helped, which is how likely it is to be drawn again.
    credit: Vec<f32>,
    random: Random,
}

impl Pursuit for Search<'_> {
    type Projection = Measure;

    fn pursue(&mut self, classes: &Classes) -> Found<Measure> {
        let halves = Draft::halves(classes, self.draft_size, &mut self.random);
        if self.credit.is_empty() {
            self.credit_columns_alone(&halves[0], classes.binning);
        }
        let entries =
            PROPOSERS.iter().filter_map(|proposer| self.enter(proposer, &halves, classes.binning));
        let projection =
            match entries.reduce(|best, next| if next.merit > best.merit { next } else { best }) {
                Some(winner) => self.reward(winner, &halves[1].classes(classes.binning)),
                None => self.space.ranks[0].clone(),
            };
        Found { values: self.space.values(&projection), projection }
    }
}

impl<'a> Search<'a> {
    pub(super) fn new(space: &'a Space, draft_size: usize, seed: Seed) -> Self {
        Self { space, draft_size, credit: Vec::new(), random: seed.stream() }
    }

    fn credit_columns_alone(&mut self, draft: &Draft, binning: Binning) {
        let alone = |dimension: usize| {
            let values =
                draft.gather(self.space, &[dimension]).values(&self.space.ranks[dimension]);
            draft.classes(binning).divergence(&values)
        };
        self.credit =
            self.space.columns.iter().map(|column| column.clone().map(alone).sum()).collect();
    }

    /// `None` if the proposer sits this round out, or the rows are too few to halve.
    fn enter(
        &mut self,
        proposer: &Proposer,
        [proposing, judging]: &[Draft; 2],
        binning: Binning,
    ) -> Option<Judged> {
        if proposing.rows.is_empty()
            || judging.rows.is_empty()
            || !self.random.chance(proposer.attendance)
        {
            return None;
        }
        let chosen = self.choose_dimensions(proposer.columns);
        let (gathered, classes) =
            (proposing.gather(self.space, &chosen), proposing.classes(binning));
        let mut measure = self.propose(proposer.kind, &gathered, &classes);
        if proposer.prunes {
            measure = prune(measure, &gathered, &classes);
        }
        let mut values = judging.gather(self.space, &measure.dimensions()).values(&measure);
        measure.standardise(&mut values);
        let merit = proposer.favour * judging.classes(binning).divergence(&values);
        Some(Judged { measure, values, merit })
    }

    /// The dimensions of some columns, sorted.
    fn choose_dimensions(&mut self, (least, most): (f32, f32)) -> Vec<usize> {
        let columns = self.credit.len() as f32;
        let count = self.random.factor(least.min(columns), most.min(columns) + 1.0).min(columns);
        let floor = EXPLORATION * self.credit.iter().sum::<f32>() / columns + 1e-9;
        let mut chances: Vec<f32> = self.credit.iter().map(|credit| credit + floor).collect();
        let mut chosen = Vec::new();
        for _ in 0..(count as usize).max(1) {
            let column = self.random.by_weight(&chances);
            chances[column] = 0.0;
            chosen.extend(self.space.columns[column].clone());
            if chosen.len() >= MAX_TERMS {
                break;
            }
        }
        chosen.shuffle(&mut self.random);
        chosen.truncate(MAX_TERMS);
        chosen.sort_unstable();
        chosen.dedup();
        chosen
    }

    fn propose(&mut self, kind: Kind, gathered: &Gathered, classes: &Classes) -> Measure {
        let samples = Samples { values: gathered.values.as_ref(), positive: classes.positive };
        let chosen = gathered.chosen;
        match kind {
            Kind::Fisher if chosen.len() > 1 => Measure::sum(
                chosen,
                &Fisher::new(&samples).ridge(0.4).pursue(classes).projection.weights,
            ),
            Kind::Gradient if chosen.len() > 1 => Measure::sum(
                chosen,
                &Gradient::new(&samples).steps(3).pursue(classes).projection.weights,
            ),
            Kind::Radial if chosen.len() > 1 => {
                let mut radial = Radial::new(&samples, 10, self.random.random());
                Measure::distance(chosen, &radial.pursue(classes).projection.centre)
            }
            _ => {
                let ranks = chosen.iter().map(|&dimension| &self.space.ranks[dimension]);
                let tried = ranks.map(|rank| (classes.divergence(&gathered.values(rank)), rank));
                tried.max_by(|a, b| a.0.total_cmp(&b.0)).expect("a column was chosen").1.clone()
            }
        }
    }

    /// Credits the winner's columns with its merit, less what shuffled values would have had.
    fn reward(
        &mut self,
        Judged { measure, mut values, merit }: Judged,
        judges: &Classes,
    ) -> Measure {
        values.shuffle(&mut self.random);
        // The best of several is luckier than one shuffle.
        let earned = (merit - 1.5 * judges.divergence(&values)).max(0.0);
        self.credit.iter_mut().for_each(|credit| *credit *= CREDIT_KEPT);
        let dimensions = measure.dimensions();
        for dimension in &dimensions {
            let column = self.space.columns.partition_point(|column| column.end <= *dimension);
            self.credit[column] += earned / dimensions.len() as f32;
        }
        measure
    }
}

/// Drops each term that `measure` does hardly worse without, down to two.
fn prune(mut measure: Measure, gathered: &Gathered, classes: &Classes) -> Measure {
    let divergence = |measure: &Measure| {
        let mut values = gathered.values(measure);
        standardise(&mut values);
        classes.divergence(&values)
    };
    let mut standing = divergence(&measure);
    for term in (0..measure.dimensions().len()).rev() {
        let Some(simpler) = measure.without(term) else { break };
        let reached = divergence(&simpler);
        if reached >= standing * KEPT_BY_PRUNING {
            (measure, standing) = (simpler, reached);
        }
    }
    measure
}
