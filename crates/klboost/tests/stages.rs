//! Classical cascades: the scanner against the format's formula, written out plainly.

use klboost::{
    Detector, Image, InstructionSet, Model, ModelError, Options, PixelFormat, Point,
    cascade::{
        Calibration, Cascade, Layer, Lighting, Merging, Pyramid, Rectangle, Scanner, Stage, Step,
        View,
    },
};
use rand::prelude::*;
use rand_xoshiro::Xoshiro256PlusPlus;

/// Odd sides put the windows on whole pixels, and make an area that is no multiple of 16.
const VIEW: View = View { width: 7, height: 9, object_size: 7.0, lighting: Lighting::Contrast };
const AREA: usize = VIEW.width * VIEW.height;

fn stage(weights: Vec<i8>, stage: Stage, tables: Vec<i16>, threshold: f32) -> Step {
    let (View { width, height, .. }, count) = (VIEW, stage.offsets.len());
    let (biases, scales) = (vec![0; count], vec![0.5; count]);
    Step {
        view: VIEW,
        channels: Vec::new(),
        features: Layer { width, height, stride: 1, channels: 1, weights, biases, scales },
        tables,
        regression: None,
        threshold,
        second_look: None,
        max_overlap: 1.0,
        stage: Some(stage),
    }
}

fn cascade(steps: Vec<Step>) -> Cascade {
    Cascade {
        class: "spot".into(),
        landmark_names: Vec::new(),
        aspect: 1.0,
        min_size: 7.0,
        sizes_per_octave: 1.11f32.log2().recip(),
        steps,
        merging: Merging::Mean { agreement: 1.0 },
        calibration: Calibration { slope: 1.0, offset: 0.0 },
        min_score: 0.0,
        provenance: Vec::new(),
        clips_boxes: false,
    }
}

/// A Haar stump that passes a middle much brighter than the whole.
fn spot_stage() -> Step {
    let whole = Rectangle { feature: 0, x: 0, y: 0, width: 7, height: 9, weight: -1 };
    let middle = Rectangle { x: 2, y: 3, width: 3, height: 3, weight: 7, ..whole };
    let parts = Stage { offsets: vec![-25.0], rectangles: vec![whole, middle] };
    stage(Vec::new(), parts, vec![-1024, 1024], 0.0)
}

fn random_stage(features: usize, bins: usize, random: &mut impl Rng) -> Step {
    let weights = (0..features * AREA).map(|_| random.random_range(-9..=9)).collect();
    let rectangles = vec![Rectangle { feature: 1, x: 1, y: 2, width: 6, height: 3, weight: -2 }];
    let offsets = (0..features).map(|_| random.random_range(0.0..bins as f32)).collect();
    let tables = (0..features * bins).map(|_| random.random_range(-999..999)).collect();
    stage(weights, Stage { offsets, rectangles }, tables, -0.5)
}

fn plain_score(step: &Step, cut: &[u8]) -> f32 {
    let mean = |power| cut.iter().map(|&p| u32::from(p).pow(power)).sum::<u32>() as f32 / 63.0;
    let gain = (mean(2) - mean(1) * mean(1) + 16.0).sqrt().recip();
    let Stage { offsets, rectangles } = step.stage.as_ref().unwrap();
    let entry = |feature: usize| {
        let product = |at: usize, weight: i8| i32::from(weight) * i32::from(cut[at] / 2);
        let dense = (0..AREA).map(|at| product(at, step.features.weights[feature * AREA + at]));
        let parts = rectangles.iter().filter(|part| part.feature == feature);
        let painted = parts.flat_map(|part| part.pixels(7).map(|at| product(at, part.weight)));
        let output = (dense.chain(painted).sum::<i32>() as f32 * 0.5).trunc();
        let bin = ((output * gain + offsets[feature]) as usize).min(step.bins() - 1);
        f32::from(step.tables[feature * step.bins() + bin]) / 1024.0
    };
    (0..offsets.len()).map(entry).sum()
}

#[test]
fn every_window_is_scored_by_the_formula() {
    let random = &mut Xoshiro256PlusPlus::seed_from_u64(1);
    let steps = vec![random_stage(3, 300, random), random_stage(37, 41, random)];
    let model = Model::from_bytes(&Model::new(cascade(steps.clone())).unwrap().to_bytes()).unwrap();
    let pixels: Vec<u8> = (0..130 * 70).map(|_| random.random()).collect();
    let image = Image::new(&pixels, 130, 70, PixelFormat::Grey).unwrap();

    let centres = (0..70i32).flat_map(|y| (0..130i32).map(move |x| (x, y)));
    let pixel = |x: i32, y: i32| pixels[(y.clamp(0, 69) * 130 + x.clamp(0, 129)) as usize];
    let cut = |(x, y)| (0..63).map(move |at| pixel(x + at % 7 - 3, y + at / 7 - 4));
    let cuts: Vec<u8> = centres.flat_map(cut).collect();
    let passes = |cut| steps.iter().all(|step| plain_score(step, cut) >= step.threshold);
    let mean = |cut| f32::midpoint(plain_score(&steps[0], cut), plain_score(&steps[1], cut));
    let expected: Vec<_> = cuts.chunks(AREA).map(|cut| passes(cut).then(|| mean(cut))).collect();
    assert!((900..8000).contains(&expected.iter().flatten().count()), "some must fail, some pass");

    let (scanner, mut scanned) = (Scanner::new(model.clone()), vec![None; expected.len()]);
    for found in scanner.sieve(&Pyramid::new(&image), &(7.0..=7.0)) {
        let Point { x, y } = found.pose.centre;
        scanned[y as usize * 130 + x as usize] = Some(found.score);
    }
    assert_eq!(scanned, expected);
    assert_eq!(scanner.score_cuts(&cuts), expected);

    let detect = |instruction_set| {
        let options = Options { instruction_set, ..Options::default() };
        Detector::new(model.clone(), &options).unwrap().detect(&image)
    };
    assert!(InstructionSet::available().into_iter().all(|set| detect(Some(set)) == detect(None)));
}

#[test]
fn the_windows_on_a_spot_merge_at_its_centre() {
    let on_spot = |at: usize| (30..40).contains(&(at % 90)) && (20..30).contains(&(at / 90));
    let pixels: Vec<u8> = (0..90 * 80).map(|at| if on_spot(at) { 200 } else { 60 }).collect();
    let image = Image::new(&pixels, 90, 80, PixelFormat::Grey).unwrap();
    let model = Model::new(cascade(vec![spot_stage()])).unwrap();
    let found = Detector::new(model, &Options::default()).unwrap().detect(&image);
    let [spot] = &found[..] else { panic!("{found:?}") };
    let Point { x, y } = spot.bounds.centre();
    assert!((x - 35.0).hypot(y - 25.0) < 1.5, "{spot:?}");
    assert!(spot.score > 0.95, "one window alone would have 0.73: {spot:?}");
}

#[test]
fn stages_that_do_not_fit_are_refused() {
    let faults: [fn(&mut Step); 7] = [
        |step| step.stage = None,
        |step| step.view.object_size = 8.0,
        |step| step.features.weights.push(1),
        |step| step.stage.as_mut().unwrap().offsets[0] = f32::NAN,
        |step| step.stage.as_mut().unwrap().rectangles[1].x = 5,
        |step| step.stage.as_mut().unwrap().rectangles[1].feature = 1,
        |step| step.stage.as_mut().unwrap().rectangles[1].weight = 127,
    ];
    for fault in faults {
        let mut steps = vec![spot_stage(); 2];
        fault(&mut steps[1]);
        assert!(matches!(Model::new(cascade(steps)), Err(ModelError::Invalid(_))));
    }
}
