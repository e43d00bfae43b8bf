//! Redraws one of the paper's figures: `toy-figure 2|3|4 FILE.html`.

use std::error::Error;
use std::f32::consts::PI;

use klboost_experiments::{Points, adaboost, binning, klboost};
use klboost_learn::boost::{Classes, Classifier, Curve, Linear, Reweighting, Rules};
use klboost_tools::report::{Axis, Page, Plot};

/// Pictures of the plane run from minus this to this.
const REACH: f32 = 3.0;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let (page, path) = match &arguments[..] {
        [figure, path] if figure == "2" => (triangle(), path),
        [figure, path] if figure == "3" => (spirals(), path),
        [figure, path] if figure == "4" => (sequential_search(), path),
        _ => return Err("usage: toy-figure 2|3|4 FILE.html".into()),
    };
    Ok(page.write(path.as_ref())?)
}

fn triangle() -> Page {
    let points = Points::triangle(600, 1);
    let mut page = Page::new("Figure 2: KLBoosting on a triangle");
    for (count, classifier) in (1..).zip(klboost(&points, Rules::of_paper(binning()), 3, 1)) {
        let (newest, errors) = (&classifier.features[count - 1], points.errors(&classifier));
        let summary =
            format!("Feature {count}: KL {:.2}, {errors} of 600 wrong", newest.divergence);
        println!("{summary}");
        let evidence = Plot::new(
            Axis::linear("projection"),
            Axis::linear("log-ratio of the weighted histograms"),
        );
        let picture = plane(&points)
            .points("boundary", boundary(&classifier))
            .line("feature", arrow(&newest.projection));
        page.heading(summary).plots([picture, evidence.line("", knots(&newest.curve))]);
    }
    page
}

fn spirals() -> Page {
    let (training, test) = (Points::spirals(800, 1), Points::spirals(2000, 101));
    let repaired = Rules::of_paper(binning());
    let printed = Rules { reweighting: Reweighting::Published, ..repaired };
    let learners = [
        ("KLBoosting", klboost(&training, repaired, 32, 1)),
        ("AdaBoost", adaboost(&training, 32)),
        ("equation 8 as printed", klboost(&training, printed, 32, 1)),
    ];
    let errors = [("training", &training), ("test", &test)].map(|(part, points)| {
        let mut plot =
            Plot::new(Axis::linear("features"), Axis::linear(&format!("{part} errors, %")));
        for (name, stages) in &learners {
            let counts: Vec<usize> = stages.iter().map(|stage| points.errors(stage)).collect();
            println!("{name}, errors in {} {part} points: {counts:?}", points.places.len());
            let percent = |count: usize| 100.0 * count as f64 / points.places.len() as f64;
            plot = plot.line(name, (1..).map(f64::from).zip(counts.into_iter().map(percent)));
        }
        plot
    });
    let mut page = Page::new("Figure 3: KLBoosting and AdaBoost on spirals");
    let boundaries = learners[..2].iter().map(|(name, stages)| {
        plane(&training)
            .title(&format!("{name}, 32 features"))
            .points("boundary", boundary(&stages[31]))
    });
    page.plots(boundaries).plots(errors);
    page
}

/// Equation 10 in the plane: the best 4 of 8 directions, their weighted sum, and a search along each.
fn sequential_search() -> Page {
    let points = Points::triangle(600, 1);
    let classes = Classes { positive: &points.positive, weights: &[1.0; 600], binning: binning() };
    let linear = |weights: [f32; 2]| Linear { weights: weights.into(), offset: 0.0 };
    let divergence = |direction: &[f32; 2]| classes.divergence(&points.along(&linear(*direction)));
    let moved = |from: [f32; 2], along: &[f32; 2], step: f32| {
        [0, 1].map(|axis| from[axis] + step * along[axis])
    };

    let mut bank: Vec<[f32; 2]> =
        (0..8u8).map(|index| (PI * f32::from(index) / 8.0).sin_cos().into()).collect();
    bank.sort_by(|a, b| divergence(b).total_cmp(&divergence(a)));
    bank.truncate(4);
    let total: f32 = bank.iter().map(divergence).sum();
    let start = bank.iter().fold([0.0; 2], |sum, own| moved(sum, own, divergence(own) / total));
    let found = bank.iter().fold(start, |from, along| {
        let trials = (-100..=100i8).map(|step| moved(from, along, f32::from(step) / 100.0));
        trials.max_by(|a, b| divergence(a).total_cmp(&divergence(b))).expect("there are steps")
    });
    let ascended =
        &klboost(&points, Rules::of_paper(binning()), 1, 1)[0].features[0].projection.weights;

    let panels = [
        ("Best 4 of 8 directions", bank),
        ("Their sum, weighted by KL", vec![start]),
        ("After a search along each", vec![found]),
        ("Stochastic ascent", vec![[ascended[0], ascended[1]]]),
    ];
    let mut page = Page::new("Figure 4: KL Analysis on the triangle");
    page.plots(panels.map(|(name, directions)| {
        let [x, y] = directions[0];
        let degrees = y.atan2(x).to_degrees().rem_euclid(180.0);
        let title = format!("{name}: KL {:.2} at {degrees:.0}°", divergence(&[x, y]));
        println!("{title}");
        directions
            .into_iter()
            .fold(plane(&points).title(&title), |plot, own| plot.line("", arrow(&linear(own))))
    }));
    page
}

fn plane(points: &Points) -> Plot {
    let of_class =
        |first| points.places.iter().skip(first).step_by(2).map(|&[x, y]| (x.into(), y.into()));
    let axis = |name| Axis::linear(name).range((-REACH).into(), REACH.into());
    Plot::new(axis("x"), axis("y")).points("positive", of_class(0)).points("negative", of_class(1))
}

/// The places of a fine grid where the class changes.
fn boundary(classifier: &Classifier) -> Vec<(f64, f64)> {
    const STEP: f32 = 2.0 * REACH / 200.0;
    let steps = || (0..200u8).map(|index| f32::from(index) * STEP - REACH);
    let class = |x: f32, y: f32| classifier.score(&[x, y]) > 0.0;
    let changes = |&(x, y): &(f32, f32)| {
        class(x, y) != class(x + STEP, y) || class(x, y) != class(x, y + STEP)
    };
    steps()
        .flat_map(|x| steps().map(move |y| (x, y)))
        .filter(changes)
        .map(|(x, y)| (x.into(), y.into()))
        .collect()
}

fn arrow(Linear { weights, .. }: &Linear) -> [(f64, f64); 2] {
    let reach = REACH / weights[0].hypot(weights[1]);
    [(0.0, 0.0), ((weights[0] * reach).into(), (weights[1] * reach).into())]
}

fn knots(curve: &Curve) -> impl Iterator<Item = (f64, f64)> {
    curve
        .heights
        .iter()
        .enumerate()
        .map(|(knot, &height)| (curve.grid.place(knot).into(), height.into()))
}
