//! The measures, against answers worked out on paper or by brute force.

use klboost::{Detection, Point, Rect};
use klboost_files::Object;
use klboost_tools::{CurvePoint, Tally};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn square(x: f32) -> Rect {
    Rect { x, y: 0.0, width: 30.0, height: 30.0 }
}

fn object(x: f32) -> Object {
    let bounds = square(x);
    Object { bounds, ignore: false, class: None, landmarks: None, approximate_landmarks: false }
}

fn detection(x: f32, score: f64) -> Detection {
    Detection { bounds: square(x), score, angle: 0.0, landmarks: Vec::new() }
}

#[test]
fn second_hits_and_loose_boxes_are_false_alarms_and_ignored_ones_are_nothing() {
    let ignored = Object { ignore: true, ..object(300.0) };
    let mut tally = Tally::new(0.5, &[], &[]);
    // A shift of 10 leaves an IoU of exactly a half.
    let found = [(0.0, 0.9), (1.0, 0.8), (310.0, 0.7), (110.0, 0.6), (211.0, 0.4)];
    let objects = [object(0.0), object(100.0), object(200.0), ignored];
    tally.add(&objects, &found.map(|(x, score)| detection(x, score)));
    let scores = tally.scores();
    assert_eq!((scores.objects, scores.curve.len()), (3, 4));
    assert_eq!(scores.at_threshold(), CurvePoint { min_score: 0.6, found: 2, false_alarms: 1 });
    assert_eq!(scores.best_within(0).unwrap().found, 1);
    assert_eq!(scores.best_within(9).unwrap().min_score, 0.6);
    assert!((scores.average_precision() - (1.0 + 2.0 / 3.0) / 3.0).abs() < 1e-12);
}

#[test]
fn equal_scores_stand_or_fall_together() {
    let mut tally = Tally::new(0.5, &[], &[]);
    tally.add(&[object(0.0)], &[detection(0.0, 0.9)]);
    tally.add(&[], &[detection(0.0, 0.9)]);
    assert_eq!(tally.scores().best_within(0), None);
}

#[test]
fn landmarks_are_compared_by_name_in_eye_distances() {
    let points = |xs: &[f32]| xs.iter().map(|&x| Point { x, y: 10.0 }).collect();
    let detected = ["right_eye", "chin", "left_eye"].map(String::from);
    let mut tally = Tally::new(0.5, &detected, &["left_eye", "right_eye"].map(String::from));
    let face = [Object { landmarks: Some(points(&[5.0, 25.0])), ..object(0.0) }];
    for (right, left, score) in
        [(26.0, 4.0, 0.9), (25.0, 9.0, 0.9), (13.0, 17.0, 0.9), (0.0, 0.0, 0.1)]
    {
        let landmarks = points(&[right, 99.0, left]);
        tally.add(&face, &[Detection { landmarks, ..detection(0.0, score) }]);
    }
    let accuracy = tally.scores().landmarks.unwrap();
    assert_eq!((accuracy.objects, accuracy.eyes_within_a_tenth), (3, Some(1)));
    assert!((accuracy.median_error - 0.1).abs() < 1e-6);
    assert!((accuracy.mean_error - (0.05 + 0.1 + 0.6) / 3.0).abs() < 1e-6);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn average_precision_follows_its_definition(
        outcomes in prop::collection::vec((any::<bool>(), 0..10_u8), 0..30),
    ) {
        let mut tally = Tally::new(0.5, &[], &[]);
        for &(is_hit, score) in &outcomes {
            let x = if is_hit { 0.0 } else { 100.0 };
            tally.add(&[object(0.0)], &[detection(x, f64::from(score) / 10.0)]);
        }
        let precision_from = |least: u8| {
            let kept: Vec<_> = outcomes.iter().filter(|(_, score)| *score >= least).collect();
            kept.iter().filter(|(is_hit, _)| *is_hit).count() as f64 / kept.len() as f64
        };
        let hits = outcomes.iter().filter(|(is_hit, _)| *is_hit);
        let best = hits.map(|&(_, score)| (0..=score).map(precision_from).fold(0.0, f64::max));
        let expected = best.sum::<f64>() / outcomes.len().max(1) as f64;
        prop_assert!((tally.scores().average_precision() - expected).abs() < 1e-12);
    }
}
