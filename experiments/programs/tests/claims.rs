//! The claims of the paper's section 2.6, on several draws of each problem.

use klboost_experiments::{Points, adaboost, binning, klboost};
use klboost_learn::boost::Rules;

#[test]
fn three_features_separate_the_triangle() {
    for seed in 1..=5 {
        let points = Points::triangle(600, seed);
        let stages = klboost(&points, Rules::of_paper(binning()), 3, seed);
        let errors: Vec<usize> = stages.iter().map(|stage| points.errors(stage)).collect();
        assert!(errors[0] > 0 && errors[2] == 0, "seed {seed}: {errors:?}");
    }
}

#[test]
fn the_spirals_are_learnt_by_8_features_and_mastered_by_30_ahead_of_adaboost() {
    for seed in 1..=3 {
        let (training, test) = (Points::spirals(800, seed), Points::spirals(2000, 100 + seed));
        let stages = klboost(&training, Rules::of_paper(binning()), 30, seed);
        let [ours, theirs] = [&stages, &adaboost(&training, 30)]
            .map(|stages| stages.iter().map(|stage| test.errors(stage)).collect::<Vec<_>>());
        let story = format!("seed {seed}: {ours:?} against {theirs:?}");
        assert_eq!(training.errors(&stages[7]), 0, "{story}");
        assert!(ours.contains(&0) && ours[29] <= 4, "{story}");
        assert!(ours[7] < theirs[7] && ours[29] < theirs[29], "{story}");
    }
}
