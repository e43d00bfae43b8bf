//! The text of the records: a table, CSV or JSON lines.

use std::collections::BTreeMap;
use std::path::Path;

use klboost::{Detection, Rect};
use klboost_files::{FileError, printable, spreadsheet_text};
use serde::Serialize;

use super::Findings;

/// How records are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// Aligned columns, for reading.
    Table,
    /// A row an object, which can be read back as labels.
    Csv,
    /// A JSON object an image, one a line.
    JsonLines,
}

impl Format {
    /// The format that a file's extension suggests.
    pub fn of_file(path: &Path) -> Self {
        match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("jsonl" | "ndjson" | "json") => Self::JsonLines,
            Some("txt") => Self::Table,
            _ => Self::Csv,
        }
    }
}

const MEASURES: [&str; 6] = ["x", "y", "width", "height", "score", "angle"];

/// A format and a model's landmarks. All the text that it makes is whole lines.
pub(super) struct Layout {
    pub format: Format,
    pub landmark_names: Vec<String>,
}

/// Where in a video an image lies.
#[derive(Serialize)]
pub(super) struct Frame {
    pub frame: usize,
    /// In seconds.
    pub time: Option<f64>,
}

#[derive(Default, Serialize)]
struct JsonImage<'a> {
    image: &'a str,
    #[serde(flatten)]
    frame: Option<Frame>,
    image_width: Option<u32>,
    image_height: Option<u32>,
    detections: Vec<JsonDetection<'a>>,
    error: Option<String>,
}

#[derive(Serialize)]
struct JsonDetection<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    id: Option<u64>,
    x: f32,
    y: f32,
    width: f32,
    height: f32,
    score: f64,
    angle: f32,
    landmarks: BTreeMap<&'a str, [f32; 2]>,
}

impl Layout {
    pub(super) fn header(&self) -> String {
        match self.format {
            Format::Table => table_row(MEASURES.map(String::from), "image"),
            Format::Csv => {
                let pair =
                    |name| ["x", "y"].map(|axis| spreadsheet_text(&format!("{name}_{axis}")));
                let landmarks = self.landmark_names.iter().flat_map(pair);
                csv_row("image", MEASURES.map(String::from).into_iter().chain(landmarks))
            }
            Format::JsonLines => String::new(),
        }
    }

    pub(super) fn record(&self, image: &str, findings: &Findings) -> String {
        let detections = findings.detections.iter();
        match (self.format, findings.detections.is_empty()) {
            (Format::Table, true) => table_row(MEASURES.map(|_| "-".into()), image),
            (Format::Table, false) => {
                detections.map(|d| table_row(table_cells(d), image)).collect()
            }
            (Format::Csv, true) => {
                csv_row(image, vec![String::new(); MEASURES.len() + 2 * self.landmark_names.len()])
            }
            (Format::Csv, false) => detections.map(|d| csv_row(image, csv_cells(d))).collect(),
            (Format::JsonLines, _) => json_line(&self.json_image(image, findings, &[])),
        }
    }

    /// A video's record, always in JSON. `ids` has one for each detection, or none.
    pub(super) fn frame(&self, frame: Frame, findings: &Findings, ids: &[u64]) -> String {
        json_line(&JsonImage { frame: Some(frame), ..self.json_image("-", findings, ids) })
    }

    /// In CSV a failed image has no row: a blank box would label it as background.
    pub(super) fn failure(&self, image: &str, error: &FileError) -> String {
        if self.format != Format::JsonLines {
            return String::new();
        }
        let error = Some(error.cause.to_string());
        json_line(&JsonImage { image, error, ..JsonImage::default() })
    }

    fn json_image<'a>(&'a self, image: &'a str, findings: &Findings, ids: &[u64]) -> JsonImage<'a> {
        let json =
            |(index, detection)| self.json_detection(detection, ids.get::<usize>(index).copied());
        JsonImage {
            image,
            image_width: Some(findings.width),
            image_height: Some(findings.height),
            detections: findings.detections.iter().enumerate().map(json).collect(),
            ..JsonImage::default()
        }
    }

    fn json_detection(&self, detection: &Detection, id: Option<u64>) -> JsonDetection<'_> {
        let Rect { x, y, width, height } = detection.bounds;
        let [x, y, width, height, angle] = [x, y, width, height, detection.angle].map(tenths);
        let points = detection.landmarks.iter().map(|point| [point.x, point.y].map(tenths));
        let landmarks = self.landmark_names.iter().map(String::as_str).zip(points).collect();
        JsonDetection { id, x, y, width, height, score: detection.score, angle, landmarks }
    }
}

/// Adding zero turns -0 into 0.
fn tenths(value: f32) -> f32 {
    (value * 10.0).round() / 10.0 + 0.0
}

fn table_cells(detection: &Detection) -> [String; 6] {
    let Detection { bounds, score, angle, .. } = *detection;
    let whole = |value: f32| (value.round() + 0.0).to_string();
    // Four digits of the distance from 0 or 1, where the scores crowd.
    let decimals = (3.0 - score.min(1.0 - score).log10().floor()).clamp(4.0, 16.0) as usize;
    let [x, y, width, height] = [bounds.x, bounds.y, bounds.width, bounds.height].map(whole);
    [x, y, width, height, format!("{score:.decimals$}"), whole(angle)]
}

fn table_row([x, y, width, height, score, angle]: [String; 6], image: &str) -> String {
    let image = printable(image);
    format!("{x:>6} {y:>6} {width:>6} {height:>6}  {score:<12} {angle:>5}  {image}\n")
}

fn csv_cells(detection: &Detection) -> impl Iterator<Item = String> {
    let Detection { bounds, score, angle, landmarks } = detection;
    let cell = |value: f32| tenths(value).to_string();
    [bounds.x, bounds.y, bounds.width, bounds.height]
        .map(cell)
        .into_iter()
        .chain([score.to_string(), cell(*angle)])
        .chain(landmarks.iter().flat_map(|point| [point.x, point.y]).map(cell))
}

fn csv_row(image: &str, cells: impl IntoIterator<Item = String>) -> String {
    // Some spreadsheets also split at these, and would take what follows for a formula.
    let quoting = match image.contains([';', '\t']) {
        true => csv::QuoteStyle::NonNumeric,
        false => csv::QuoteStyle::Necessary,
    };
    let mut row = csv::WriterBuilder::new().quote_style(quoting).from_writer(Vec::new());
    row.write_record([image.to_owned()].into_iter().chain(cells)).expect("memory takes any row");
    String::from_utf8(row.into_inner().expect("memory takes any row")).expect("the cells are text")
}

fn json_line(image: &JsonImage) -> String {
    serde_json::to_string(image).expect("every key is text") + "\n"
}

#[cfg(test)]
mod tests {
    use klboost::Point;

    use super::*;

    fn text(format: Format, image: &str, scores: &[f64]) -> String {
        let detection = |&score| Detection {
            bounds: Rect { x: -0.04, y: 2.26, width: 30.0, height: 40.5 },
            score,
            angle: -7.0,
            landmarks: vec![Point { x: 10.0, y: 12.34 }],
        };
        let detections = scores.iter().map(detection).collect();
        let layout = Layout { format, landmark_names: vec!["eye".into()] };
        layout.header() + &layout.record(image, &Findings { width: 64, height: 48, detections })
    }

    #[test]
    fn csv_has_a_row_an_object_or_one_blank_row() {
        let header = "image,x,y,width,height,score,angle,eye_x,eye_y\n";
        let row = "\"a,b.jpg\",0,2.3,30,40.5,0.999999999,-7,10,12.3\n";
        assert_eq!(text(Format::Csv, "a,b.jpg", &[0.999999999]), format!("{header}{row}"));
        assert_eq!(text(Format::Csv, "a.jpg", &[]), format!("{header}a.jpg,,,,,,,,\n"));
        assert!(text(Format::Csv, "a;=b.jpg", &[0.5]).contains("\n\"a;=b.jpg\",0,"));
    }

    #[test]
    fn json_has_a_line_an_image() {
        let expected = concat!(
            r#"{"image":"a.jpg","image_width":64,"image_height":48,"detections":[{"x":0.0,"y":2.3,"#,
            r#""width":30.0,"height":40.5,"score":0.5,"angle":-7.0,"landmarks":{"eye":[10.0,12.3]}}],"#,
            "\"error\":null}\n",
        );
        assert_eq!(text(Format::JsonLines, "a.jpg", &[0.5]), expected);
    }

    #[test]
    fn the_table_tells_high_scores_apart() {
        let table = text(Format::Table, "a.jpg", &[0.9999951234, 0.99999, 0.61234, 0.00012341]);
        let scores: Vec<_> =
            table.lines().filter_map(|row| row.split_whitespace().nth(4)).collect();
        assert_eq!(scores, ["score", "0.999995123", "0.999990000", "0.6123", "0.0001234"]);
    }
}
