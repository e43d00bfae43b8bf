use klboost::{
    Image, Model, PixelFormat,
    cascade::{Calibration, Cascade, Lighting, Pyramid, Scanner},
};
use rand::prelude::*;

use super::*;
use crate::random::Seed;

fn small_network() -> Network {
    let architecture = Architecture {
        view: View { width: 20, height: 16, object_size: 12.0, lighting: Lighting::Local },
        channels: vec![
            Field { width: 4, height: 4, stride: 2, outputs: 16 },
            Field { width: 3, height: 3, stride: 2, outputs: 32 },
        ],
        features: 16,
        regression_outputs: 5,
    };
    let mut network = Network::new(&architecture, &mut Seed(1).stream());
    network
        .tables
        .iter_mut()
        .for_each(|Table(knots)| *knots = knots.map(|knot| knot + knot * knot));
    network
}

#[test]
fn gradients_match_finite_differences() {
    let (network, mut random) = (small_network(), Seed(2).stream());
    let patches: Vec<u8> = (0..SHARD * 20 * 16).map(|_| random.random_range(0..128)).collect();
    let target = |index| Target { positive: index % 2 == 0, outputs: vec![(0.1, 0.5); 5] };
    let targets: Vec<_> = (0..SHARD).map(target).collect();
    let run = |network: &Network| {
        let mut pass = network.new_pass();
        network.forward(&patches, &mut pass);
        (network.backward(&targets, &mut pass), pass.gradient)
    };
    // Along a gradient, the loss rises by the gradient's length.
    let check = |gradient: &[f32], values: &dyn Fn(&mut Network) -> &mut [f32]| {
        let length = gradient.iter().map(|slope| slope * slope).sum::<f32>().sqrt();
        let [below, above] = [-0.002, 0.002].map(|step| {
            let mut moved = network.clone();
            values(&mut moved).iter_mut().zip(gradient).for_each(|(v, g)| *v += step * g / length);
            run(&moved).0
        });
        assert!(((above - below) / 0.004 / length - 1.0).abs() < 0.02, "{below} {above} {length}");
    };
    let gradient = run(&network).1;
    for (depth, layer) in gradient.layers.iter().enumerate() {
        check(&layer.weights, &|network| &mut network.layers[depth].parameters.weights);
        check(&layer.biases, &|network| &mut network.layers[depth].parameters.biases);
    }
    check(&gradient.tables[3].0, &|network| &mut network.tables[3].0);
}

#[test]
fn the_integer_scanner_scores_windows_as_the_network_does() {
    let (network, mut random) = (small_network(), Seed(3).stream());
    let view = network.architecture.view;
    let pixels: Vec<u8> = (0..48 * 32).map(|_| random.random()).collect();
    let pyramid = Pyramid::new(&Image::new(&pixels, 48, 32, PixelFormat::Grey).unwrap());
    let scan = |passes: &[Pass]| {
        let cascade = Cascade {
            class: String::new(),
            landmark_names: Vec::new(),
            aspect: 1.0,
            min_size: 24.0,
            sizes_per_octave: 1.0,
            merging: klboost::cascade::Merging::Strongest,
            steps: vec![network.quantise(passes)],
            calibration: Calibration { slope: 1.0, offset: 0.0 },
            min_score: 0.0,
            provenance: Vec::new(),
            clips_boxes: false,
        };
        Scanner::new(Model::new(cascade).unwrap()).sieve(&pyramid, &(24.0..=24.0))
    };
    let score = |windows: &[klboost::cascade::Candidate]| {
        let (mut cut, mut patches, mut pass) =
            (Vec::new(), vec![0; SHARD * 320], network.new_pass());
        for (candidate, patch) in windows.iter().zip(patches.chunks_exact_mut(320)) {
            view.cut(&pyramid, &candidate.window, &mut cut);
            view.correct(&cut, patch);
        }
        network.forward(&patches, &mut pass);
        pass
    };
    let found = scan(&[score(&scan(&[]))]);
    assert_eq!(found.len(), SHARD);
    let expected = score(&found).scores;
    assert!(expected[0] - expected[SHARD - 1] > 0.25, "the scores must differ to test anything");
    for (candidate, expected) in found.iter().zip(expected) {
        assert!((candidate.score - expected).abs() < 0.05, "{} {expected}", candidate.score);
    }
}
