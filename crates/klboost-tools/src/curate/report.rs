//! The page that `curate --report` writes.

use klboost_isomap::{Samples, ThinningOptions, Verdict};

use super::Outcome;
use super::findings::{MAX_AXES, Map, groups_of_copies, loneliest};
use crate::JobError;
use crate::detect::ImageNames;
use crate::report::{Axis, Page, Plot, Thumbnail, Tile};

/// The most entries in a list; the verdicts file has them all.
const MAX_ENTRIES: usize = 24;
const MAX_IN_GROUP: usize = 6;
const STRETCHES: usize = 11;
/// The map's thumbnails: their size, and how many fit across and down.
const MAP_SIDE: u32 = 26;
const MAP_CELLS: [usize; 2] = [14, 9];
const TILE_SIDE: u32 = 72;

struct Report<'a> {
    outcome: &'a Outcome<'a>,
    map: Map,
    names: ImageNames,
}

/// Samples that are shown together, and what is said of them.
type Entry = (Vec<usize>, String);

pub(super) fn page(outcome: &Outcome, options: &ThinningOptions) -> Result<Page, JobError> {
    let (samples, input) = (outcome.samples, &outcome.samples.input.path);
    let map = Map::new(samples, &outcome.ranking, options).map_err(|error| samples.blame(error))?;
    let report = Report { outcome, map, names: ImageNames::beside(input)? };
    let mut page = Page::new(format_args!("Curation of {}", input.display()));
    report.totals(&mut page);
    report.embedding(&mut page);
    report.copies(&mut page);
    report.outliers(&mut page);
    report.axes(&mut page);
    report.thin_regions(&mut page);
    Ok(page)
}

impl Report<'_> {
    fn totals(&self, page: &mut Page) {
        let (summary, count) = (self.outcome.summary(), self.outcome.samples.count());
        let share = |part: usize| format!("{part} ({:.1}%)", 100.0 * part as f64 / count as f64);
        let facts = [
            ("Samples", format!("{count}, of {} values each", self.outcome.samples.width())),
            ("Kept", share(summary.kept)),
            (
                "Redundant",
                format!("{}, of which {} are copies", share(summary.redundant), summary.copies),
            ),
            ("Outliers", share(summary.outliers)),
        ];
        let failures = (summary.failures > 0).then(|| ("Unreadable", summary.failures.to_string()));
        page.facts(facts.into_iter().chain(failures));
    }

    fn embedding(&self, page: &mut Page) {
        let isomap = &self.map.isomap;
        page.heading("The embedding").text(format_args!(
            "ISOMAP of {} samples, without copies and outliers. The residual variance is what an \
             embedding leaves unexplained of the geodesic distances; it levels off at dimension {}.",
            self.map.members.len(),
            isomap.elbow()
        ));
        let curve: Vec<_> =
            (1..).map(f64::from).zip(isomap.residual_variance().iter().copied()).collect();
        let residual = Plot::new(Axis::linear("dimensions"), Axis::linear("residual variance"))
            .title("Residual variance")
            .line("", curve.clone())
            .points("elbow", [curve[isomap.elbow() - 1]]);
        let pictured = [[0, 1], [0, 2]].into_iter().filter(|_| self.outcome.samples.is_pictures());
        let pictures = pictured.map(|axes| self.in_thumbnails(axes));
        page.plots(pictures.chain([self.in_dots(), residual]));
    }

    fn in_dots(&self) -> Plot {
        let dots = |verdict| {
            let own = self
                .map
                .places()
                .filter(move |own| self.outcome.decisions[own.0].verdict == verdict);
            own.map(|(_, place)| on(place, [0, 1]))
        };
        let plot = blank_map([0, 1]).title("What was kept");
        plot.points("redundant", dots(Verdict::Redundant)).points("kept", dots(Verdict::Keep))
    }

    fn in_thumbnails(&self, axes: [usize; 2]) -> Plot {
        let shown = self.map.spread_out(axes, MAP_CELLS);
        let mut plot = blank_map(axes).title(&format!("Axes {} and {}", axes[0] + 1, axes[1] + 1));
        for &(sample, place) in &shown {
            if let Some(picture) = self.thumbnail(sample, MAP_SIDE) {
                plot = plot.picture(on(place, axes), picture);
            }
        }
        plot.points("", shown.iter().map(|(_, place)| on(place, axes)))
    }

    fn copies(&self, page: &mut Page) {
        let groups = groups_of_copies(&self.outcome.ranking);
        let entry = |group: &Vec<usize>| {
            (group.iter().copied().take(MAX_IN_GROUP).collect(), format!("{} alike", group.len()))
        };
        page.heading("Exact and near copies");
        self.list(
            page,
            "Groups, the largest first; the first of each is kept longest.",
            groups.iter().map(entry),
        );
    }

    fn outliers(&self, page: &mut Page) {
        let decisions = &self.outcome.decisions;
        let mut outliers = self.outcome.with(Verdict::Outlier);
        outliers.sort_by(|&a, &b| decisions[b].distance.total_cmp(&decisions[a].distance));
        let entry = |&sample: &usize| {
            self.pair(sample, decisions[sample].nearest_kept, decisions[sample].distance)
        };
        page.heading("Outliers");
        let about = "Cut off from the rest, so check that they belong. Each is beside its nearest kept sample.";
        self.list(page, about, outliers.iter().map(entry));
    }

    fn axes(&self, page: &mut Page) {
        page.heading("Where to collect more: along the main axes").text(
            "The more variance an axis has, the more examples it takes to cover it evenly. Each \
             row runs along one axis in equal steps, with the share of the samples at each step: \
             collect more like those with small shares.",
        );
        let variances = self.map.isomap.variances();
        let shown = variances.iter().take(self.map.isomap.elbow().min(MAX_AXES));
        for (axis, variance) in shown.enumerate().filter(|(_, variance)| **variance > 0.0) {
            let share = 100.0 * variance / variances.iter().sum::<f64>();
            page.text(format_args!(
                "Axis {}: {share:.0}% of the variance of the first {MAX_AXES}",
                axis + 1
            ));
            let stretches = self.map.stretches(axis, STRETCHES);
            let shares = stretches.iter().map(|own| format!("{:.1}%", 100.0 * own.share));
            let examples = stretches.iter().map(|own| own.example);
            if self.outcome.samples.is_pictures() {
                let tile = |(example, share): (Option<usize>, _)| {
                    Some(self.tile(&[example?], vec![share]))
                };
                page.gallery(examples.zip(shares).filter_map(tile));
            } else {
                let names = examples.map(|own| own.map(|own| self.name(own)).unwrap_or_default());
                let row =
                    |title: &str, cells: Vec<String>| [vec![title.to_owned()], cells].concat();
                page.table(
                    &[],
                    [row("share", shares.collect()), row("such as row", names.collect())],
                );
            }
        }
    }

    fn thin_regions(&self, page: &mut Page) {
        let encounters = loneliest(&self.outcome.ranking);
        let Some(usual) = encounters.get(encounters.len() / 2) else { return };
        page.heading("Where to collect more: thin regions").text(format_args!(
            "These samples belong with the rest but have little company: each is beside the first \
             neighbour that thinning weighed it against. The usual distance is {}.",
            self.distance(usual.distance)
        ));
        let thinnest = encounters.iter().take(MAX_ENTRIES.min(encounters.len() / 2));
        self.show(page, thinnest.map(|own| self.pair(own.sample, own.heir, own.distance)));
    }

    fn list(&self, page: &mut Page, about: &str, entries: impl ExactSizeIterator<Item = Entry>) {
        match entries.len() {
            0 => page.text("None."),
            1..=MAX_ENTRIES => page.text(about),
            count => page.text(format_args!("{about} These are {MAX_ENTRIES} of {count}.")),
        };
        self.show(page, entries.take(MAX_ENTRIES));
    }

    fn show(&self, page: &mut Page, entries: impl Iterator<Item = Entry>) {
        if self.outcome.samples.is_pictures() {
            page.gallery(entries.map(|(own, note)| self.tile(&own, vec![self.name(own[0]), note])));
        } else {
            let rows =
                |own: Vec<usize>| Vec::from_iter(own.iter().map(|&own| self.name(own))).join(", ");
            page.table(&[], entries.map(|(own, note)| [format!("rows {}", rows(own)), note]));
        }
    }

    fn pair(&self, sample: usize, other: usize, distance: f32) -> Entry {
        (vec![sample, other], format!("{} apart", self.distance(distance)))
    }

    /// In the input's metric, to three digits.
    fn distance(&self, straight: f32) -> f32 {
        let distance = self.outcome.samples.input.metric.of_straight(straight);
        format!("{distance:.2e}").parse().unwrap_or(distance)
    }

    fn tile(&self, samples: &[usize], caption: Vec<String>) -> Tile {
        let pictures = samples.iter().filter_map(|&sample| self.thumbnail(sample, TILE_SIDE));
        Tile { pictures: pictures.collect(), caption }
    }

    fn thumbnail(&self, sample: usize, side: u32) -> Option<Thumbnail> {
        let picture = self.outcome.samples.picture(sample)?;
        let is_small = picture.width().max(picture.height()) <= TILE_SIDE;
        Some(if is_small {
            Thumbnail::pixels(picture, side)
        } else {
            Thumbnail::photo(picture, side)
        })
    }

    fn name(&self, sample: usize) -> String {
        self.outcome.samples.name(sample, &self.names)
    }
}

fn blank_map(axes: [usize; 2]) -> Plot {
    let [x, y] = axes.map(|axis| Axis::linear(&format!("axis {}", axis + 1)));
    Plot::new(x, y)
}

fn on(place: &[f32], [x, y]: [usize; 2]) -> (f64, f64) {
    (place[x].into(), place[y].into())
}
