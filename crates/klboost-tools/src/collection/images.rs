//! Samples from image files: each whole image of a folder, or each box of a label file, as a small
//! grey patch.

use std::path::{Path, PathBuf};

use image::GrayImage;
use image::imageops::{self, FilterType};
use klboost::cascade::Pyramid;
use klboost_files::{
    FileError, LabelledImage, Labels, Object, Split, find_images, read_grey, read_reduced,
};
use klboost_isomap::Samples;

use super::alignment::Alignment;
use crate::detect::ImageNames;
use crate::workers::in_order;
use crate::{Input, JobError, Progress};

/// The side of the patch that a whole image is squeezed into, as in the paper's 3.3.
const SIDE: u32 = 20;
/// An image is first shrunk quickly, but to no less than this.
const ROUGH_SIDE: u32 = 8 * SIDE;

/// Where a sample comes from.
#[derive(Clone, Copy)]
pub(crate) struct Origin {
    /// The place in [`Labels::images`].
    pub image: usize,
    /// The place among that image's objects, or `None` for the whole image.
    pub object: Option<usize>,
}

pub(crate) struct Images {
    /// The input, with all its classes. A folder's images have no objects.
    pub labels: Labels,
    pub origins: Vec<Origin>,
    pub failures: usize,
    /// What could not be read, each with the number of samples before it.
    unread: Vec<(usize, Origin)>,
    patch: (usize, usize),
    pixels: Vec<u8>,
}

impl Images {
    pub(super) fn of_folder(
        folder: &Path,
        threads: usize,
        progress: &mut dyn Progress,
    ) -> Result<Self, JobError> {
        let (found, failed): (Vec<_>, Vec<_>) = find_images(folder, &[]).partition(Result::is_ok);
        failed.iter().filter_map(|own| own.as_ref().err()).for_each(|error| progress.failed(error));
        let unlabelled = |path: PathBuf| LabelledImage { path, objects: Vec::new() };
        let images: Vec<_> = found.into_iter().flatten().map(unlabelled).collect();
        let wanted: Vec<_> =
            (0..images.len()).map(|image| Origin { image, object: None }).collect();
        let labels = Labels { images, ..Labels::default() };
        let patch = (SIDE as usize, SIDE as usize);
        let read =
            Self::read(labels, &wanted, patch, threads, progress, |own, _| squeeze(&own.path))?;
        Ok(Self { failures: read.failures + failed.len(), ..read })
    }

    pub(super) fn of_labels(
        mut labels: Labels,
        input: &Input,
        threads: usize,
        progress: &mut dyn Progress,
    ) -> Result<Self, JobError> {
        labels.warnings.iter().for_each(|warning| progress.warn(warning));
        labels.failures_in(Split::Training).for_each(|failure| progress.failed(failure));
        let aside = labels.validation.len() + labels.test.len();
        if aside > 0 {
            let message = format!("the {aside} images for validation and testing are left out");
            progress.warn(&FileError::new(&input.path, message));
        }
        // Boxes keep their numbers whichever class is chosen.
        let all = labels.images.clone();
        labels.keep_class(input.class.as_deref())?;
        let chosen = std::mem::replace(&mut labels.images, all);
        let (mut wanted, mut objects) = (Vec::new(), Vec::new());
        for (image, (all, chosen)) in labels.images.iter().zip(&chosen).enumerate() {
            let mut chosen = chosen.objects.iter().peekable();
            for (number, object) in all.objects.iter().enumerate() {
                if chosen.next_if_eq(&object).is_some() && !object.ignore {
                    wanted.push(Origin { image, object: Some(number) });
                    objects.push(object);
                }
            }
        }
        let alignment = Alignment::of(&objects);
        Self::read(labels, &wanted, alignment.patch, threads, progress, |image, origins| {
            let objects = origins.iter().flat_map(|own| own.object).map(|own| &image.objects[own]);
            cut(image, objects, &alignment)
        })
    }

    /// `patches` gives the pixels of all that is wanted of one image.
    fn read(
        labels: Labels,
        wanted: &[Origin],
        patch: (usize, usize),
        threads: usize,
        progress: &mut dyn Progress,
        patches: impl Fn(&LabelledImage, &[Origin]) -> Result<Vec<u8>, FileError> + Sync,
    ) -> Result<Self, JobError> {
        let (mut origins, mut unread, mut pixels, mut failures) =
            (vec![], vec![], vec![], labels.failures_in(Split::Training).count());
        let by_image = || wanted.chunk_by(|a, b| a.image == b.image);
        progress.begin(&|| by_image().count());
        in_order(
            by_image(),
            threads,
            |own| (own, patches(&labels.images[own[0].image], own)),
            |(own, outcome)| {
                match outcome {
                    Ok(patches) => {
                        origins.extend(own);
                        pixels.extend(patches);
                    }
                    Err(error) => {
                        unread.extend(own.iter().map(|&origin| (origins.len(), origin)));
                        failures += 1;
                        progress.failed(&error);
                    }
                }
                progress.advance();
                Ok(())
            },
        )?;
        Ok(Self { labels, origins, failures, unread, patch, pixels })
    }

    pub(super) fn name(&self, sample: usize, names: &ImageNames) -> String {
        self.name_of(self.origins[sample], names)
    }

    /// The names of what could not be read, each with the number of samples before it.
    pub(super) fn unread(&self, names: &ImageNames) -> Vec<(usize, String)> {
        self.unread.iter().map(|&(before, origin)| (before, self.name_of(origin, names))).collect()
    }

    pub(super) fn picture(&self, sample: usize) -> GrayImage {
        let (width, height) = self.patch;
        GrayImage::from_raw(width as u32, height as u32, self.pixels_of(sample).to_vec())
            .expect("a patch has these dimensions")
    }

    fn name_of(&self, Origin { image, object }: Origin, names: &ImageNames) -> String {
        let number = object.filter(|_| !self.labels.crops).map(|object| format!("#{}", object + 1));
        names.of(&self.labels.images[image].path) + &number.unwrap_or_default()
    }

    fn pixels_of(&self, sample: usize) -> &[u8] {
        &self.pixels[sample * self.width()..][..self.width()]
    }
}

impl Samples for Images {
    fn count(&self) -> usize {
        self.origins.len()
    }

    fn width(&self) -> usize {
        self.patch.0 * self.patch.1
    }

    fn read(&self, index: usize, row: &mut [f32]) {
        row.iter_mut().zip(self.pixels_of(index)).for_each(|(value, &pixel)| *value = pixel.into());
    }
}

fn squeeze(path: &Path) -> Result<Vec<u8>, FileError> {
    let reduction =
        |width: u32, height: u32| 1 << (width.min(height) / ROUGH_SIDE).clamp(1, 8).ilog2();
    let grey = read_reduced(path, reduction)?.grey;
    let (width, height) = (grey.width(), grey.height());
    let mut image =
        GrayImage::from_raw(width, height, grey.into_pixels()).expect("the sizes agree");
    if width.min(height) > 2 * ROUGH_SIDE {
        image = imageops::thumbnail(&image, ROUGH_SIDE, ROUGH_SIDE);
    }
    Ok(imageops::resize(&image, SIDE, SIDE, FilterType::Triangle).into_raw())
}

fn cut<'a>(
    labelled: &LabelledImage,
    objects: impl Iterator<Item = &'a Object>,
    alignment: &Alignment,
) -> Result<Vec<u8>, FileError> {
    let image = read_grey(&labelled.path)?;
    labelled.check_fit(image.width(), image.height())?;
    let (pyramid, (width, height)) = (Pyramid::new(&image.view()), alignment.patch);
    let patch = |object| {
        let mut patch = vec![0; width * height];
        pyramid.cut(&alignment.frame(object), width, &mut patch);
        patch
    };
    Ok(objects.flat_map(patch).collect())
}
