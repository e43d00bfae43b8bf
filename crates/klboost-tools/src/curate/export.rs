//! Writes the kept samples in a form that `train` or `fit` reads, whole or not at all.

use std::fs;
use std::path::Path;

use image::DynamicImage;
use klboost_files::{FileError, Header, Labels, Object, TableFile, folder_of, spreadsheet_text};
use klboost_files::{has_extension, write_picture, write_whole};

use crate::collection::{Collection, Content, Images};
use crate::detect::{ImageNames, in_real_folder};

pub(super) struct Export<'a> {
    path: &'a Path,
    samples: &'a Collection<'a>,
    form: Form<'a>,
}

enum Form<'a> {
    /// A folder with copies of the image files.
    Files(&'a Images),
    /// A folder with a PNG for each patch.
    Patches,
    Labels(&'a Images),
    /// An array or a table like the input.
    Rows,
}

impl<'a> Export<'a> {
    /// Checks that the export can be written, before the long work.
    pub fn plan(path: &'a Path, samples: &'a Collection<'a>) -> Result<Self, FileError> {
        let ends_in = |extension| has_extension(path, &[extension]);
        let is_file_name = ends_in("npy") || ends_in("csv");
        let refuse = |message: &str| Err(FileError::new(path, message));
        let form = match &samples.content {
            Content::Images(images) if images.origins[0].object.is_some() => match ends_in("csv") {
                true => Form::Labels(images),
                false => return refuse("labels are exported to a .csv file"),
            },
            Content::Images(_) if is_file_name => return refuse("images are exported to a folder"),
            Content::Images(images) => Form::Files(images),
            Content::Array(_) if ends_in("npy") => Form::Rows,
            Content::Array(array) if array.is_patches() && !is_file_name => Form::Patches,
            Content::Array(_) => {
                return refuse("an array is exported to .npy, or patches to a folder");
            }
            Content::Table(_) if ends_in("npy") => return refuse("a table is exported to CSV"),
            Content::Table(_) => Form::Rows,
        };
        if matches!(form, Form::Files(_) | Form::Patches) {
            let real = in_real_folder(path).zip(samples.input.path.canonicalize().ok());
            if real.is_some_and(|(export, input)| export.starts_with(input)) {
                return refuse("this is inside the input, which is never changed");
            } else if path.exists() && !path.read_dir().is_ok_and(|mut own| own.next().is_none()) {
                return refuse("this is not an empty folder; export to a new one");
            }
        }
        Ok(Self { path, samples, form })
    }

    /// `kept` must rise.
    pub fn write(&self, kept: &[usize]) -> Result<(), FileError> {
        let input = &self.samples.input.path;
        match self.form {
            Form::Files(images) => self.fill_folder(kept, |sample, folder| {
                let source = &images.labels.images[images.origins[sample].image].path;
                let copy = folder.join(source.strip_prefix(input).expect("it was found there"));
                let copied =
                    fs::create_dir_all(folder_of(&copy)).and_then(|()| fs::copy(source, copy));
                copied.map(drop).map_err(|error| FileError::new(source, error))
            }),
            Form::Patches => self.fill_folder(kept, |sample, folder| {
                let patch =
                    DynamicImage::from(self.samples.picture(sample).expect("it is a patch"));
                write_picture(&folder.join(format!("{sample:07}.png")), &patch.into_rgb8())
            }),
            Form::Labels(images) => {
                let labels = kept_labels(images, kept, self.samples.input.class.as_deref());
                write_whole(self.path, &to_csv(&labels, &ImageNames::beside(self.path)?))
            }
            Form::Rows => {
                write_whole(self.path, &TableFile::open(input, Header::Detect)?.subset(kept)?)
            }
        }
    }

    fn fill_folder(
        &self,
        kept: &[usize],
        write: impl Fn(usize, &Path) -> Result<(), FileError>,
    ) -> Result<(), FileError> {
        let blame = |error| FileError::new(self.path, error);
        let scratch = tempfile::Builder::new().prefix(".klboost-").tempdir_in(folder_of(self.path));
        let scratch = scratch.map_err(blame)?;
        // A temporary folder itself is private; one made in it has ordinary permissions.
        let draft = scratch.path().join("draft");
        kept.iter().try_for_each(|&sample| write(sample, &draft))?;
        fs::rename(draft, self.path).map_err(blame)
    }
}

/// An image stays unless all its samples were dropped. A dropped box in it is marked `ignore`, or
/// training would take it for background.
fn kept_labels(images: &Images, kept: &[usize], class: Option<&str>) -> Labels {
    let mut labelled = images.labels.images.clone();
    let mut stays = vec![true; labelled.len()];
    let dropped = images.origins.iter().map(|origin| (origin, false));
    for (origin, is_kept) in dropped.chain(kept.iter().map(|&own| (&images.origins[own], true))) {
        stays[origin.image] = is_kept;
        labelled[origin.image].objects[origin.object.expect("samples are boxes")].ignore = !is_kept;
    }
    let staying = labelled.into_iter().zip(stays).filter_map(|(own, stays)| stays.then_some(own));
    let landmark_names = images.labels.landmark_names.clone();
    let mut labels = Labels { images: staying.collect(), landmark_names, ..Labels::default() };
    // It fails only if no kept box names the class, and then there is none to choose.
    let _ = labels.keep_class(class);
    labels
}

fn to_csv(labels: &Labels, names: &ImageNames) -> Vec<u8> {
    let mut header =
        ["image", "x", "y", "width", "height", "ignore", "class"].map(String::from).to_vec();
    let landmarks = labels.landmark_names.iter();
    header.extend(
        landmarks
            .flat_map(|name| ["x", "y"].map(|axis| spreadsheet_text(&format!("{name}_{axis}")))),
    );
    header.extend((!labels.landmark_names.is_empty()).then(|| "landmarks_by".into()));
    let width = header.len();
    let mut writer = csv::Writer::from_writer(Vec::new());
    let mut write = |mut cells: Vec<String>| {
        cells.resize(width, String::new());
        writer.write_record(cells).expect("rows are equally long");
    };
    write(header);
    for image in &labels.images {
        let name = names.of(&image.path);
        image.objects.iter().for_each(|object| write(object_cells(&name, object)));
        if image.objects.is_empty() {
            write(vec![name]);
        }
    }
    writer.into_inner().expect("writing to memory cannot fail")
}

fn object_cells(image: &str, object: &Object) -> Vec<String> {
    let Object { bounds, ignore, class, landmarks, approximate_landmarks } = object;
    let mut cells = vec![image.to_owned()];
    cells.extend([bounds.x, bounds.y, bounds.width, bounds.height].map(|own| own.to_string()));
    cells.push(u8::from(*ignore).to_string());
    cells.push(spreadsheet_text(class.as_deref().unwrap_or_default()));
    if let Some(landmarks) = landmarks {
        cells.extend(landmarks.iter().flat_map(|point| [point.x.to_string(), point.y.to_string()]));
        cells.extend(approximate_landmarks.then(|| "model".into()));
    }
    cells
}
