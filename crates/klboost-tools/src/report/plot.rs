//! Line and scatter plots, as SVG.

use std::error::Error;
use std::ops::Range;

use plotters::coord::ranged1d::{DefaultFormatting, KeyPointHint};
use plotters::coord::types::RangedCoordf64;
use plotters::prelude::*;

use super::{Thumbnail, each_in, element, escape};

const SIZE: (u32, u32) = (560, 380);
/// From Okabe and Ito's palette for colour-blind readers; all show on white and on black.
const COLOURS: [RGBColor; 6] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(86, 180, 233),
];

/// One direction of a [`Plot`].
#[derive(Clone, Debug)]
pub struct Axis {
    label: String,
    logarithmic: bool,
    range: Option<Range<f64>>,
}

impl Axis {
    /// An evenly divided axis that spans the data.
    pub fn linear(label: &str) -> Self {
        Self { label: klboost_files::printable(label), logarithmic: false, range: None }
    }

    /// An axis of powers of ten that spans the data. Values of 0 or less are left out.
    pub fn logarithmic(label: &str) -> Self {
        Self { logarithmic: true, ..Self::linear(label) }
    }

    /// Spans `low` to `high` instead of the data.
    pub fn range(self, low: f64, high: f64) -> Self {
        Self { range: Some(self.place(low)..self.place(high)), ..self }
    }

    /// Where a value lies along the axis; not finite if it has no place there.
    fn place(&self, value: f64) -> f64 {
        if self.logarithmic { value.log10() } else { value }
    }

    fn scale(&self, places: impl Iterator<Item = f64> + Clone) -> Scale {
        let usable = |range: &Range<f64>| (range.end - range.start).is_normal();
        let range = self.range.clone().filter(usable).unwrap_or_else(|| {
            let low = places.clone().reduce(f64::min).unwrap_or(0.0);
            let high = places.reduce(f64::max).unwrap_or(0.0);
            if self.logarithmic {
                return low.floor()..high.ceil().max(low.floor() + 1.0);
            }
            // A lone value gets room around it too.
            let spread = high - low;
            let margin =
                if spread > 1e-9 * high.abs() { 0.03 * spread } else { high.abs().max(1.0) };
            low - margin..high + margin
        });
        Scale { places: range.into(), logarithmic: self.logarithmic }
    }

    fn tick(&self, place: f64) -> String {
        // Single precision hides the rounding error of the ticks' steps.
        let value = if self.logarithmic { 10_f64.powf(place) } else { place } as f32 + 0.0;
        let is_short = value == 0.0 || (1e-4..1e7).contains(&value.abs());
        if is_short { value.to_string() } else { format!("{value:e}") }
    }
}

/// Lets both kinds of axis be one type: linear in their places, with ticks to suit.
struct Scale {
    places: RangedCoordf64,
    logarithmic: bool,
}

impl Ranged for Scale {
    type FormatOption = DefaultFormatting;
    type ValueType = f64;

    fn map(&self, place: &f64, pixels: (i32, i32)) -> i32 {
        self.places.map(place, pixels)
    }

    fn key_points<Hint: KeyPointHint>(&self, hint: Hint) -> Vec<f64> {
        let mut ticks = self.places.key_points(hint);
        ticks.retain(|place| !self.logarithmic || (place - place.round()).abs() < 1e-6);
        ticks
    }

    fn range(&self) -> Range<f64> {
        self.places.range()
    }
}

#[derive(Clone, Debug)]
struct Series {
    name: String,
    places: Vec<(f64, f64)>,
    joined: bool,
}

/// Named lines and clouds of points on two axes. Points that are not finite are left out.
#[derive(Clone, Debug)]
pub struct Plot {
    title: Option<String>,
    x: Axis,
    y: Axis,
    series: Vec<Series>,
    pictures: Vec<((f64, f64), Thumbnail)>,
}

impl Plot {
    /// An empty plot.
    pub fn new(x: Axis, y: Axis) -> Self {
        Self { title: None, x, y, series: Vec::new(), pictures: Vec::new() }
    }

    /// Puts a title above it.
    pub fn title(self, title: &str) -> Self {
        Self { title: Some(title.to_owned()), ..self }
    }

    /// Adds a line, in the next colour. An empty name stays out of the legend.
    pub fn line(self, name: &str, points: impl IntoIterator<Item = (f64, f64)>) -> Self {
        self.add(name, points, true)
    }

    /// Adds dots, in the next colour. An empty name stays out of the legend.
    pub fn points(self, name: &str, points: impl IntoIterator<Item = (f64, f64)>) -> Self {
        self.add(name, points, false)
    }

    /// Shows a picture centred on one of the points.
    pub fn picture(mut self, (x, y): (f64, f64), picture: Thumbnail) -> Self {
        self.pictures.push(((self.x.place(x), self.y.place(y)), picture));
        self
    }

    fn add(
        mut self,
        name: &str,
        points: impl IntoIterator<Item = (f64, f64)>,
        joined: bool,
    ) -> Self {
        let places = points.into_iter().map(|(x, y)| (self.x.place(x), self.y.place(y)));
        let places = places.filter(|&(x, y)| (x as f32).is_finite() && (y as f32).is_finite());
        self.series.push(Series { name: name.to_owned(), places: places.collect(), joined });
        self
    }

    pub(super) fn to_html(&self) -> String {
        let mut svg = String::new();
        let pictures = self.draw(&mut svg).expect("drawing into a string cannot fail");
        let svg = svg.replace("</svg>", &(pictures + "</svg>"));
        let entry = |(series, RGBColor(red, green, blue)): (&Series, &RGBColor)| {
            let (mark, name) = (if series.joined { '━' } else { '●' }, escape(&series.name));
            format!("<span><b style=\"color:rgb({red},{green},{blue})\">{mark}</b> {name}</span>")
        };
        let named = self.coloured().filter(|(series, _)| !series.name.is_empty());
        let legend = element("figcaption", &named.map(entry).collect::<String>());
        element("figure", &(element("div", &each_in("b", &self.title)) + &svg + &legend))
    }

    fn coloured(&self) -> impl Iterator<Item = (&Series, &RGBColor)> {
        self.series.iter().zip(COLOURS.iter().cycle())
    }

    /// Draws all but the pictures, and returns their elements.
    fn draw(&self, svg: &mut String) -> Result<String, Box<dyn Error>> {
        let area = SVGBackend::with_string(svg, SIZE).into_drawing_area();
        let places = self.series.iter().flat_map(|series| &series.places);
        let x = self.x.scale(places.clone().map(|place| place.0));
        let y = self.y.scale(places.map(|place| place.1));
        let mut chart = ChartBuilder::on(&area)
            .margin(20)
            .margin_bottom(0)
            .margin_left(0)
            .x_label_area_size(44)
            .y_label_area_size(68)
            .build_cartesian_2d(x, y)?;
        chart
            .configure_mesh()
            .max_light_lines(0)
            .bold_line_style(BLACK.mix(0.12))
            .label_style(("sans-serif", 16))
            .x_desc(&self.x.label)
            .y_desc(&self.y.label)
            .x_label_formatter(&|&place| self.x.tick(place))
            .y_label_formatter(&|&place| self.y.tick(place))
            .draw()?;
        for (Series { places, joined, .. }, colour) in self.coloured() {
            if *joined {
                chart.draw_series([PathElement::new(places.clone(), colour.stroke_width(2))])?;
            } else {
                let radius = if places.len() > 10 { 2 } else { 5 };
                let dot = |&place| Circle::new(place, radius, colour.mix(0.8).filled());
                chart.draw_series(places.iter().map(dot))?;
            }
        }
        area.present()?;
        let image = |(place, Thumbnail { url, width, height, .. }): &((f64, f64), Thumbnail)| {
            let (x, y) = chart.backend_coord(place);
            let (x, y) = (x - *width as i32 / 2, y - *height as i32 / 2);
            format!(r#"<image x="{x}" y="{y}" width="{width}" height="{height}" href="{url}"/>"#)
        };
        Ok(self.pictures.iter().map(image).collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn points_without_a_place_are_left_out_and_ticks_are_round() {
        let points = [(0.1, 0.003), (0.4, 20.0), (0.2, 0.0), (f64::NAN, 1.0)];
        let html =
            Plot::new(Axis::linear("x"), Axis::logarithmic("y")).points("", points).to_html();
        assert_eq!(html.matches("<circle").count(), 2);
        for tick in ["0.3", "0.001", "0.1", "100"] {
            assert!(html.lines().any(|line| line == tick), "no tick {tick} in {html}");
        }
    }

    #[test]
    fn no_points_or_one_still_make_a_plot() {
        let empty = Plot::new(Axis::logarithmic("x"), Axis::linear("y").range(1.0, 1.0));
        assert!(empty.clone().line("", []).to_html().contains("</svg>"));
        assert_eq!(empty.points("", [(1.0, 1e30)]).to_html().matches("<circle").count(), 1);
    }
}
