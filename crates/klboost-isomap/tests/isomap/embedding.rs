use klboost_isomap::{EmbeddingOptions, Error, Isomap, Landmarks, Matrix, Samples};

use crate::shapes::{blob, distance, matrix, on_threads, swiss_roll};

fn fit(samples: &Matrix, dimensions: usize) -> Isomap {
    Isomap::fit(samples, &EmbeddingOptions { dimensions: Some(dimensions), ..Default::default() })
        .unwrap()
}

fn correlation(coordinates: &Matrix, axis: usize, truth: &[f32]) -> f32 {
    let centred = |values: Vec<f32>| {
        let mean = values.iter().sum::<f32>() / values.len() as f32;
        values.into_iter().map(|value| value - mean).collect::<Vec<_>>()
    };
    let dot = |a: &[f32], b: &[f32]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f32>();
    let found = centred(coordinates.rows().map(|row| row[axis]).collect());
    let truth = centred(truth.to_vec());
    (dot(&found, &truth) / (dot(&found, &found) * dot(&truth, &truth)).sqrt()).abs()
}

#[test]
fn the_swiss_roll_unrolls_and_so_do_new_points() {
    let ((roll, truth), (new, new_truth)) = (swiss_roll(2000, 1), swiss_roll(300, 2));
    for landmarks in [Landmarks::All, Landmarks::Count(60)] {
        let options = EmbeddingOptions { landmarks, neighbours: 8, ..Default::default() };
        let isomap = Isomap::fit(&roll, &options).unwrap();
        assert_eq!((isomap.elbow(), isomap.coordinates().width()), (2, 2));
        assert!(isomap.residual_variance()[1] < 0.003);
        let placed = isomap.transform(&new).unwrap();
        for (axis, least) in [(0, 0.999), (1, 0.97)] {
            assert!(correlation(isomap.coordinates(), axis, &truth[axis]) > least);
            assert!(correlation(&placed, axis, &new_truth[axis]) > least);
        }
    }
}

#[test]
fn a_complete_graph_keeps_every_distance() {
    let samples = matrix(&blob(250, &[5.0; 4], 1.0, 3));
    let options = EmbeddingOptions { neighbours: 249, dimensions: Some(6), ..Default::default() };
    let isomap = Isomap::fit(&samples, &options).unwrap();
    for (own, placed) in samples.rows().zip(isomap.coordinates().rows()) {
        let embedded = distance(placed, isomap.coordinates().row(0));
        assert!((embedded - distance(own, samples.row(0))).abs() < 1e-3);
        assert_eq!(placed[4..], [0.0, 0.0]);
    }
}

#[test]
fn transforming_the_fitted_samples_gives_their_coordinates() {
    let (roll, _) = swiss_roll(500, 4);
    let isomap = fit(&roll, 3);
    let again = isomap.transform(&roll).unwrap();
    assert!(distance(again.values(), isomap.coordinates().values()) < 0.01);
}

#[test]
fn copies_do_not_tear_the_graph() {
    let (roll, truth) = swiss_roll(1000, 5);
    let isomap = fit(&Matrix::new(roll.values().repeat(8), 3).unwrap(), 2);
    assert_eq!(isomap.parts(), 1);
    assert!(correlation(isomap.coordinates(), 0, &truth[0].repeat(8)) > 0.99);
}

#[test]
fn separate_clusters_are_joined_at_their_distance() {
    let samples =
        matrix(&[blob(60, &[0.0; 3], 1.0, 6), blob(40, &[100.0, 0.0, 0.0], 1.0, 7)].concat());
    let isomap = fit(&samples, 1);
    assert_eq!(isomap.parts(), 2);
    let gap = distance(isomap.coordinates().row(0), isomap.coordinates().row(99));
    assert!((95.0..110.0).contains(&gap), "{gap}");
}

#[test]
fn tiny_and_constant_sets_are_embedded() {
    assert_eq!(fit(&matrix(&[vec![3.0, 4.0]]), 2).coordinates().values(), [0.0, 0.0]);
    let pair = fit(&matrix(&[vec![0.0, 0.0], vec![3.0, 4.0]]), 1);
    assert!(pair.coordinates().values().iter().all(|value| (value.abs() - 2.5).abs() < 1e-6));
    let constant = fit(&matrix(&vec![vec![1.0; 5]; 300]), 2);
    assert_eq!((constant.coordinates().values(), constant.elbow()), (&[0.0; 600][..], 1));
}

#[test]
fn threads_change_nothing() {
    let samples = matrix(&blob(4500, &[0.0; 5], 1.0, 8));
    let [one, three] = [1, 3].map(|threads| on_threads(threads, || fit(&samples, 4)));
    assert_eq!(one.coordinates(), three.coordinates());
}

#[test]
fn unusable_samples_are_refused() {
    let refusal = |values, width| {
        Isomap::fit(&Matrix::new(values, width).unwrap(), &EmbeddingOptions::default()).unwrap_err()
    };
    assert_eq!(refusal(vec![], 2), Error::Empty);
    assert_eq!(refusal(vec![0.0, 1.0, 2.0, f32::NAN], 2), Error::NotFinite(1));
    assert_eq!(refusal(vec![1e30, 1.0], 1), Error::NotFinite(0));
    let narrow = fit(&matrix(&[vec![0.0, 1.0]]), 1).transform(&matrix(&[vec![0.0]]));
    assert_eq!(narrow, Err(Error::Width { given: 1, fitted: 2 }));
}
