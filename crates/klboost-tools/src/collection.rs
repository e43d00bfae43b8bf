//! The samples that `curate` and `isomap` work on, whatever kind of file they come from.

mod alignment;
mod array;
mod images;
mod table;

use std::path::{Path, PathBuf};

use image::GrayImage;
use klboost_files::{
    FileError, Header, Labels, TableFile, find_images, has_extension, write_whole,
};
use klboost_isomap::{Matrix, Samples};
use klboost_learn::curation::equalise;

use crate::detect::ImageNames;
use crate::{JobError, Progress, check_output};
use array::Array;
pub(crate) use images::Images;

/// A graph of wider samples would take gigabytes.
const MAX_WIDTH: usize = 16_384;

/// Where samples come from, and how they are compared.
#[derive(Clone, Debug, Default)]
pub struct Input {
    /// A folder of images, a label file, an `.npy` array or a CSV table.
    pub path: PathBuf,
    /// The class to take, if labels have several.
    pub class: Option<String>,
    /// How distance is measured.
    pub metric: Metric,
    /// Whether the histograms of images and patches are equalised. Vectors never are.
    pub equalise: bool,
    /// Whether each column of a CSV table is divided by its standard deviation.
    pub standardise: bool,
}

/// How the distance between two samples is measured.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Metric {
    /// The straight distance.
    #[default]
    Euclidean,
    /// One less the cosine of the angle between them.
    Cosine,
}

impl Metric {
    /// From a distance in this metric to the straight one between rows, which for the cosine have
    /// length 1.
    pub(crate) fn to_straight(self, distance: f32) -> f32 {
        if self == Self::Cosine { (2.0 * distance).sqrt() } else { distance }
    }

    pub(crate) fn of_straight(self, distance: f32) -> f32 {
        if self == Self::Cosine { distance * distance / 2.0 } else { distance }
    }
}

pub(crate) enum Content {
    Images(Images),
    Array(Array),
    Table(Matrix),
}

pub(crate) struct Collection<'a> {
    pub input: &'a Input,
    pub content: Content,
}

impl<'a> Collection<'a> {
    /// Reads the input, having checked that none of `outputs` would replace a part of it.
    pub fn read(
        input: &'a Input,
        outputs: &[&Path],
        threads: usize,
        progress: &mut dyn Progress,
    ) -> Result<Self, JobError> {
        let path = input.path.as_path();
        for output in outputs {
            check_output(output, [path])?;
            if !klboost_files::folder_of(output).is_dir() {
                return Err(FileError::new(output, "there is no such folder").into());
            }
        }
        let content = if has_extension(path, &["npy"]) {
            Content::Array(Array::open(path)?)
        } else if let Some(labels) = labels_in(path, progress)? {
            outputs.iter().try_for_each(|output| check_output(output, &labels.sources))?;
            Content::Images(Images::of_labels(labels, input, threads, progress)?)
        } else if path.is_dir() {
            Content::Images(Images::of_folder(path, threads, progress)?)
        } else {
            Content::Table(table::read(path, input.standardise, progress)?)
        };
        if input.standardise && !matches!(content, Content::Table(_)) {
            return Err(JobError::WrongCall("--standardise is for CSV tables".into()));
        }
        let collection = Self { input, content };
        if collection.count() == 0 {
            Err(FileError::new(path, "there are no samples in it").into())
        } else if collection.width() > MAX_WIDTH {
            let message = format!("a sample has more than the limit of {MAX_WIDTH} values");
            Err(FileError::new(path, message).into())
        } else {
            Ok(collection)
        }
    }

    /// The library's refusal, as the job's.
    pub fn blame(&self, error: klboost_isomap::Error) -> JobError {
        match error {
            klboost_isomap::Error::NotFinite(_) => {
                FileError::new(&self.input.path, error.to_string()).into()
            }
            _ => JobError::WrongCall(error.to_string()),
        }
    }

    /// The number of images and folders that could not be read.
    pub fn failures(&self) -> usize {
        self.images().map_or(0, |images| images.failures)
    }

    pub fn name(&self, sample: usize, names: &ImageNames) -> String {
        self.images().map_or_else(|| sample.to_string(), |images| images.name(sample, names))
    }

    /// The sample as it was read, if it is an image or a patch.
    pub fn picture(&self, sample: usize) -> Option<GrayImage> {
        match &self.content {
            Content::Images(images) => Some(images.picture(sample)),
            Content::Array(array) => array.picture(sample),
            Content::Table(_) => None,
        }
    }

    /// Writes CSV with a row for every input: its name, then `cells(sample, names)` under `columns`.
    /// Those are blank for an input that could not be read.
    pub fn write_rows(
        &self,
        output: &Path,
        columns: &[impl AsRef<str>],
        cells: impl Fn(usize, &ImageNames) -> Vec<String>,
    ) -> Result<(), JobError> {
        let names = ImageNames::beside(output)?;
        let mut writer = csv::Writer::from_writer(Vec::new());
        let mut write = |name: String, cells: Vec<String>| {
            writer.write_record([name].into_iter().chain(cells)).expect("rows are equally long");
        };
        write("sample".into(), columns.iter().map(|name| name.as_ref().to_owned()).collect());
        let mut unread = self.images().into_iter().flat_map(|own| own.unread(&names)).peekable();
        for sample in 0..=self.count() {
            while let Some((_, name)) = unread.next_if(|(before, _)| *before == sample) {
                write(name, vec![String::new(); columns.len()]);
            }
            if sample < self.count() {
                write(self.name(sample, &names), cells(sample, &names));
            }
        }
        let bytes = writer.into_inner().expect("writing to memory cannot fail");
        write_whole(output, &bytes).map_err(JobError::Stopped)
    }

    fn images(&self) -> Option<&Images> {
        if let Content::Images(images) = &self.content { Some(images) } else { None }
    }

    fn rows(&self) -> &dyn Samples {
        match &self.content {
            Content::Images(images) => images,
            Content::Array(array) => array,
            Content::Table(table) => table,
        }
    }

    pub fn is_pictures(&self) -> bool {
        matches!(&self.content, Content::Array(array) if array.is_patches())
            || self.images().is_some()
    }
}

impl Samples for Collection<'_> {
    fn count(&self) -> usize {
        self.rows().count()
    }

    fn width(&self) -> usize {
        self.rows().width()
    }

    fn read(&self, index: usize, row: &mut [f32]) {
        self.rows().read(index, row);
        if self.input.equalise && self.is_pictures() {
            equalise(row);
        }
        if self.input.metric == Metric::Cosine {
            scale_to_unit_length(row);
        }
    }
}

/// A row of zeros has no direction, and stays as it is.
fn scale_to_unit_length(row: &mut [f32]) {
    // Separate sums let the loop be vectorised.
    let mut sums = [0.0_f64; 8];
    for run in row.chunks(sums.len()) {
        sums.iter_mut().zip(run).for_each(|(sum, &value)| *sum += f64::from(value).powi(2));
    }
    let length = sums.iter().sum::<f64>().sqrt() as f32;
    if length > 0.0 {
        row.iter_mut().for_each(|value| *value /= length);
    }
}

/// The labels at `path`, or `None` if it is a table of numbers or a folder of plain images.
fn labels_in(path: &Path, progress: &mut dyn Progress) -> Result<Option<Labels>, FileError> {
    let has_boxes = |labels: &Labels| labels.images.iter().any(|image| !image.objects.is_empty());
    let is_table = || {
        let names_boxes = |table: TableFile| table.find("image").and(table.find("x")).is_ok();
        has_extension(path, &["csv", "tsv", "data"])
            && !TableFile::open(path, Header::Detect).is_ok_and(names_boxes)
    };
    match Labels::read(path) {
        Ok(labels) if path.is_dir() && (labels.crops || !has_boxes(&labels)) => Ok(None),
        Ok(labels) => Ok(Some(labels)),
        // Photos often have captions or metadata beside them, which look like broken labels.
        Err(error) if path.is_dir() && find_images(path, &[]).next().is_some() => {
            let message =
                format!("whole images are compared, as no labels could be read ({error})");
            progress.warn(&FileError::new(path, message));
            Ok(None)
        }
        Err(_) if is_table() => Ok(None),
        Err(error) => Err(error),
    }
}
