//! The `inspect` job: what a model is made of, and how it was made.

mod features;
mod table;

use std::path::PathBuf;

use klboost::cascade::{Cascade, Layer, Step};
use klboost::{Model, ModelKind};
use klboost_files::read_model_with;
use klboost_learn::tabular::TableModel;

use crate::report::Page;
use crate::{JobError, check_output};

/// Describes a model.
#[derive(Clone, Debug, Default)]
pub struct InspectJob {
    /// The model file. By default, the embedded face model.
    pub model: Option<PathBuf>,
    /// An HTML page to write, which also shows the features and their tables.
    pub report: Option<PathBuf>,
}

/// One part of a model's description. Its text is the model's own, and is not escaped.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Section {
    /// What it is about.
    pub title: &'static str,
    /// The columns' names. Without any, each row is a name and a value.
    pub header: &'static [&'static str],
    /// The cells.
    pub rows: Vec<Vec<String>>,
}

impl Section {
    fn of_facts(
        title: &'static str,
        facts: impl IntoIterator<Item = (impl ToString, String)>,
    ) -> Self {
        let rows = facts.into_iter().map(|(name, value)| vec![name.to_string(), value]);
        Self { title, header: &[], rows: rows.collect() }
    }
}

enum AnyModel {
    Detector(Model),
    Table(TableModel),
}

impl InspectJob {
    /// Reads the model, writes the report if one is wanted, and returns the description.
    ///
    /// # Errors
    /// If the model cannot be read, or the report cannot be written.
    pub fn run(&self) -> Result<Vec<Section>, JobError> {
        let decode = |bytes: &[u8]| match ModelKind::of(bytes) {
            Some(ModelKind::Table) => TableModel::from_bytes(bytes).map(AnyModel::Table),
            _ => Model::from_bytes(bytes).map(AnyModel::Detector),
        };
        match self.model.as_deref().map(|path| read_model_with(path, decode)).transpose()? {
            Some(AnyModel::Table(model)) => self.run_on_table(&model),
            Some(AnyModel::Detector(model)) => self.run_on_detector(&model),
            None => self.run_on_detector(&Model::face()),
        }
    }

    fn run_on_detector(&self, model: &Model) -> Result<Vec<Section>, JobError> {
        let cascade = model.cascade();
        let [pass_rates, provenance] = history(cascade);
        let mut sections = vec![overview(model), steps(cascade), pass_rates, provenance];
        sections.retain(|section| !section.rows.is_empty());
        if let Some(path) = &self.report {
            check_output(path, &self.model)?;
            let mut page = page_of(&format!("A detector of \"{}\"", model.class()), &sections);
            features::add_pictures(cascade, &mut page);
            page.write(path)?;
        }
        Ok(sections)
    }

    fn run_on_table(&self, model: &TableModel) -> Result<Vec<Section>, JobError> {
        let sections = table::sections(model);
        if let Some(path) = &self.report {
            check_output(path, &self.model)?;
            table::page(model, &sections).write(path)?;
        }
        Ok(sections)
    }
}

fn page_of(title: &str, sections: &[Section]) -> Page {
    let mut page = Page::new(title);
    for Section { title, header, rows } in sections {
        match header {
            [] => page.heading(title).facts(rows.iter().map(|row| (&row[0], &row[1]))),
            _ => page.heading(title).table(header, rows),
        };
    }
    page
}

fn overview(model: &Model) -> Section {
    let cascade = model.cascade();
    let names = &cascade.landmark_names;
    let facts = [
        ("finds", cascade.class.clone()),
        ("from a width of", format!("{} px", cascade.min_size)),
        ("box height", format!("{:.2} widths", cascade.aspect)),
        ("landmarks", if names.is_empty() { "none".into() } else { names.join(", ") }),
        ("default --min-score", cascade.min_score.to_string()),
        ("scale step", format!("{:.2}", cascade.sizes_per_octave.recip().exp2())),
        ("file size", format!("{} KB", model.to_bytes().len().div_ceil(1000))),
    ];
    Section::of_facts("Model", facts)
}

fn steps(cascade: &Cascade) -> Section {
    let row = |(number, step): (usize, &Step)| {
        let outputs: Vec<_> =
            step.channels.iter().map(|layer| layer.outputs().to_string()).collect();
        let layers = step.channels.iter().chain([&step.features]).chain(&step.regression);
        let rectangles = step.stage.as_ref().map_or(0, |stage| stage.rectangles.len());
        let weights = layers.map(|Layer { weights, .. }| weights.len()).sum::<usize>() + rectangles;
        let is_open = step.threshold == f32::NEG_INFINITY;
        vec![
            number.to_string(),
            format!("{}x{}", step.view.width, step.view.height),
            if outputs.is_empty() { "pixels".into() } else { outputs.join(", ") },
            step.features.outputs().to_string(),
            step.bins().to_string(),
            weights.to_string(),
            if is_open { "none".into() } else { format!("{:.3}", step.threshold) },
            if step.regression.is_some() { "yes" } else { "no" }.into(),
        ]
    };
    Section {
        title: "Steps",
        header: &[
            "step",
            "patch",
            "channels",
            "features",
            "bins",
            "weights",
            "threshold",
            "aligns",
        ],
        rows: (1..).zip(&cascade.steps).map(row).collect(),
    }
}

/// The steps' pass rates, and the rest of the provenance that they are stored in.
fn history(cascade: &Cascade) -> [Section; 2] {
    let mut rest = cascade.provenance.clone();
    let rates = (1..=cascade.steps.len()).filter_map(|number| {
        let [passes, keeps] = ["passes", "keeps"].map(|verb| {
            let name = format!("step {number} {verb}");
            rest.extract_if(.., |(own, _)| *own == name).next().map(|(_, value)| value)
        });
        let is_known = passes.is_some() || keeps.is_some();
        is_known.then(|| {
            vec![number.to_string(), passes.unwrap_or_default(), keeps.unwrap_or_default()]
        })
    });
    let header = &["step", "passes", "keeps"];
    [
        Section { title: "Pass rates", header, rows: rates.collect() },
        Section::of_facts("Provenance", rest),
    ]
}
