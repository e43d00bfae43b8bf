//! Trains a small cascade on patches and scores other patches, for `experiments/curation`.
//!
//! ```text
//! patch-cascade adaboost|klboost SEED NEGATIVES_A_STAGE POSITIVES.npy NEGATIVES.npy TESTS.npy FEATURES...
//! ```
//!
//! There is a stage for each number of features. It learns from a draw of the negatives that pass
//! the stages before it. The tests' scores go to standard output as little-endian doubles.

use std::error::Error;
use std::io::{self, Write};

use klboost_files::{Header, Matrix};
use klboost_learn::detector::classic::{Goal, Learner, Patches, learn_stage, score};

/// The share of the positives that each stage keeps.
const KEPT: f32 = 0.99;
/// More than any stage's score, so that a patch that gets further ranks higher.
const STAGE_BONUS: f64 = 1e6;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [learner, seed, a_stage, positives, negatives, tests, stages @ ..] = &arguments[..] else {
        return Err("too few arguments: see the top of patch-cascade.rs".into());
    };
    let learner = match learner.as_str() {
        "adaboost" => Learner::AdaBoost,
        "klboost" => Learner::KlBoost,
        _ => return Err("the learners are adaboost and klboost".into()),
    };
    let (seed, a_stage): (u64, usize) = (seed.parse()?, a_stage.parse()?);
    let (positives, tests) = (read(positives)?, read(tests)?);
    let (mut negatives, mut scores) = (Some(read(negatives)?), vec![0.0; tests.count()]);
    let (mut standing, mut tests) = (Vec::from_iter(0..tests.count()), Some(tests));

    for (number, features) in (0_u32..).zip(stages) {
        let (Some(pool), Some(untried)) = (&negatives, &tests) else { break };
        let stride = pool.count().div_ceil(a_stage);
        let drawn = pool.filter(|index| index % stride == 0).ok_or("no negatives")?;
        let goal = Goal { kept: KEPT, ..Goal::features(features.parse()?) };
        let stage = learn_stage(learner, &positives, &drawn, goal, seed << 8 | u64::from(number));

        let (of_pool, of_tests) = (score(&stage, pool), score(&stage, untried));
        for (&test, &score) in standing.iter().zip(&of_tests) {
            scores[test] = f64::from(number) * STAGE_BONUS + f64::from(score);
        }
        negatives = pool.filter(|index| of_pool[index] >= stage.threshold);
        tests = untried.filter(|index| of_tests[index] >= stage.threshold);
        let mut passes = of_tests.iter().map(|&score| score >= stage.threshold);
        standing.retain(|_| passes.next() == Some(true));
    }
    let bytes: Vec<u8> = scores.into_iter().flat_map(f64::to_le_bytes).collect();
    Ok(io::stdout().write_all(&bytes)?)
}

fn read(path: &str) -> Result<Patches, Box<dyn Error>> {
    let array = Matrix::open(path.as_ref(), Header::Detect)?;
    let &[count, height, width] = array.shape() else {
        return Err("not a stack of patches".into());
    };
    let (mut row, mut pixels) = (vec![0.0; array.columns()], Vec::new());
    for index in 0..count {
        array.copy_row(index, &mut row);
        pixels.extend(row.iter().map(|&value| value as u8));
    }
    Ok(Patches::new(width, height, pixels).ok_or("the patches are too large or too small")?)
}
