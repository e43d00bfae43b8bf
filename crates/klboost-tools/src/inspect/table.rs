//! A table model in words and in pictures.

use klboost_learn::tabular::{Explanation, Form, TableModel};

use super::{Section, page_of};
use crate::report::{Axis, Bars, Page, Plot};

const FEATURES_LISTED: usize = 15;
const TERMS_LISTED: usize = 4;
/// A browser slows down with more.
const FEATURES_DRAWN: usize = 1_000;

pub(super) fn sections(model: &TableModel) -> Vec<Section> {
    let facts = [
        ("predicts", model.target().to_owned()),
        ("classes", model.classes().join(", ")),
        ("features", model.feature_count().to_string()),
        ("file size", format!("{} KB", model.to_bytes().len().div_ceil(1000))),
    ];
    let mut columns: Vec<_> = model.inputs().iter().zip(model.importances()).collect();
    columns.sort_by(|a, b| b.1.total_cmp(&a.1));
    let columns = columns.into_iter().map(|(input, share)| {
        let kind = if input.is_categorical() { "categories" } else { "numbers" };
        vec![input.name().to_owned(), kind.into(), format!("{:.1}%", 100.0 * share)]
    });
    let features = by_importance(model).into_iter().take(FEATURES_LISTED).map(|feature| {
        let class = model.classes()[feature.class].clone();
        vec![class, format!("{:.3}", feature.importance), in_words(&feature)]
    });
    vec![
        Section::of_facts("Model", facts),
        Section {
            title: "Columns",
            header: &["column", "holds", "importance"],
            rows: columns.collect(),
        },
        Section {
            title: "Chief features",
            header: &["class", "mean effect", "curve of"],
            rows: features.collect(),
        },
    ]
}

pub(super) fn page(model: &TableModel, sections: &[Section]) -> Page {
    let mut page = page_of(&format!("A classifier of {}", model.target()), sections);
    let mut features = by_importance(model);
    features.truncate(FEATURES_DRAWN);
    page.heading("Curves").text(format!(
        "A class's log-odds are a constant plus all of its curves. {} of the {} are drawn, the \
         weightiest of each kind first. Each has a mean of zero over the training rows.",
        features.len(),
        model.feature_count()
    ));
    for (form, heading, note) in [
        (Form::Column, "Single columns", "In the column's own units. For a category, 1 means yes."),
        (
            Form::Sum,
            "Weighted sums",
            "Columns are first brought to a like size. Bars show their weights.",
        ),
        (
            Form::Distance,
            "Distances",
            "From the centre below each curve, with columns brought to a like size.",
        ),
    ] {
        let of_form: Vec<_> = features.iter().filter(|feature| feature.form == form).collect();
        if !of_form.is_empty() {
            page.heading(heading).text(note);
            page.plots_with_bars(of_form.into_iter().map(|feature| draw(model, feature)));
        }
    }
    page
}

fn by_importance(model: &TableModel) -> Vec<Explanation> {
    let mut features = model.explain();
    features.sort_by(|a, b| b.importance.total_cmp(&a.importance));
    features
}

fn in_words(feature: &Explanation) -> String {
    let listed = |separator: &str, term: fn(&(String, f32)) -> String| {
        let more = (feature.terms.len() > TERMS_LISTED)
            .then(|| format!("... ({} in all)", feature.terms.len()));
        feature
            .terms
            .iter()
            .take(TERMS_LISTED)
            .map(term)
            .chain(more)
            .collect::<Vec<_>>()
            .join(separator)
    };
    match feature.form {
        Form::Column => listed("", |(name, _)| name.clone()),
        Form::Sum => listed("  ", |(name, weight)| format!("{weight:+.2} [{name}]")),
        Form::Distance => format!(
            "distance from {}",
            listed(", ", |(name, at)| format!("[{name}] {}", rounded(*at)))
        ),
    }
}

fn draw(model: &TableModel, feature: &Explanation) -> (Plot, Bars) {
    let terms = feature.terms.iter();
    let (measure, bars) = match feature.form {
        Form::Column => (in_words(feature), Vec::new()),
        Form::Sum => (
            "weighted sum".into(),
            terms.map(|(name, weight)| (name.clone(), format!("{weight:+.2}"), *weight)).collect(),
        ),
        Form::Distance => {
            ("distance".into(), terms.map(|(name, at)| (name.clone(), rounded(*at), 0.0)).collect())
        }
    };
    let effect = Axis::linear(&format!("log-odds of {}", model.classes()[feature.class]));
    let plot = Plot::new(Axis::linear(&measure), effect)
        .title(&format!("mean effect {:.3}", feature.importance))
        .line("", feature.curve.iter().map(|&(at, added)| (at.into(), added.into())));
    (plot, bars)
}

/// To three significant digits.
fn rounded(value: f32) -> String {
    format!("{value:.2e}").parse().unwrap_or(value).to_string()
}
