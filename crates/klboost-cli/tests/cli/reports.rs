//! `inspect`, and the pages that it and `eval` write.

use klboost::Model;
use klboost::cascade::Cascade;

use crate::scratch::Scratch;

const MARKUP: &str = "<script>\x1b[2J";

#[test]
fn a_model_is_described_with_its_pass_rates_and_its_text_stays_text() {
    let scratch = Scratch::with_blanks(&[]);
    let provenance = [("seed", "7"), ("step 2 keeps", "most objects"), ("step 2 passes", "few")];
    let provenance = provenance.map(|(name, value)| (name.into(), value.into())).to_vec();
    let cascade = Cascade { class: MARKUP.into(), provenance, ..Model::face().cascade().clone() };
    scratch.write("m.klb", Model::new(cascade.clone()).unwrap().to_bytes());

    let printed = scratch.run("inspect m.klb --report m.html", 0).stdout;
    assert!(
        printed.ends_with("  2     few     most objects\n\nProvenance\n  seed  7\n"),
        "{printed}"
    );
    assert!(printed.contains(r"<script>\u{1b}[2J"));
    let page = scratch.text("m.html");
    let pictures = cascade.steps.iter().map(|s| 2 * s.features.outputs() + s.channels[0].outputs());
    assert_eq!(page.matches("<img").count(), pictures.sum::<usize>());
    assert!(page.contains("&lt;script&gt;") && !page.contains("<script"));

    assert!(scratch.run("inspect m.klb --report m.klb", 2).stderr.contains("is an input"));
    assert!(scratch.run("inspect m.html", 2).stderr.contains("not a klboost model"));
}

#[test]
fn a_report_shows_each_miss_and_false_alarm() {
    let scratch = Scratch::with_astronaut();
    // The face is not labelled, and a corner without one is.
    scratch.write("l.csv", "image,x,y,width,height\nastronaut.png,-5,-5,30,40\n");
    scratch.run("eval l.csv --report l.html", 0);
    let page = scratch.text("l.html");
    let (misses, alarms) = page.split_once("Strongest false alarms").unwrap();
    assert_eq!((misses.matches("<svg").count(), misses.matches("<img").count()), (2, 1));
    assert!(misses.contains("30x40 at -5,-5") && misses.contains("0 of 1 (0.0%)"));
    assert!(alarms.contains("<img") && alarms.contains("astronaut.png"));

    for (report, reason) in [("l.csv", "is an input"), ("nowhere/l.html", "existing folder")] {
        assert!(scratch.run(&format!("eval l.csv --report {report}"), 2).stderr.contains(reason));
    }
}
