//! The `.vec` files of `opencv_createsamples`: grey crops of one size. `cars.vec#7` names one.
//!
//! The header holds the number of samples and the pixels in each as 32-bit numbers, and four spare
//! bytes. A sample is a spare byte and its pixels as 16-bit numbers. The width is not stored.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use image::GrayImage;
use image::metadata::Orientation;

use super::decode::Decoded;
use super::{Layout, has_extension};
use crate::{Cause, FileError};

const HEADER_BYTES: u64 = 12;
const MAX_AREA: u64 = 1 << 20;
/// The most that one side of a sample is taken to exceed the other by.
const MAX_ASPECT: usize = 16;
/// About how many pixels are looked at to find the width.
const INSPECTED_PIXELS: u64 = 1 << 15;

/// The name of each sample in a file, and their width and height.
pub(crate) fn vec_samples(path: &Path) -> Result<(Vec<PathBuf>, (u32, u32)), FileError> {
    let file = VecFile::open(path).map_err(|cause| FileError::new(path, cause))?;
    let size = file.size().map_err(|cause| FileError::new(path, cause))?;
    let name = |index| {
        let mut name = path.as_os_str().to_owned();
        name.push(format!("#{index}"));
        name.into()
    };
    Ok(((0..file.count).map(name).collect(), size))
}

/// The file and the index that `path` names, if it names a sample.
pub(super) fn sample_named(path: &Path) -> Option<(PathBuf, u64)> {
    let (extension, index) = path.extension()?.to_str()?.split_once('#')?;
    let file = path.with_extension(extension);
    (has_extension(&file, &["vec"]) && !path.exists()).then_some((file, index.parse().ok()?))
}

pub(super) fn decode(path: &Path, index: u64) -> Result<Decoded, Cause> {
    let file = VecFile::open(path)?;
    if index >= file.count {
        return Err(format!("the file has only {} samples", file.count).into());
    }
    let (width, height) = file.size()?;
    let grey =
        GrayImage::from_raw(width, height, file.pixels(index)?).expect("they divide the area");
    let layout = Layout::new((width, height), Orientation::NoTransforms)?;
    Ok(Decoded { pixels: grey.into(), layout, reduction: 1 })
}

struct VecFile {
    file: File,
    count: u64,
    area: u64,
}

impl VecFile {
    fn open(path: &Path) -> Result<Self, Cause> {
        let mut file = File::open(path)?;
        let mut header = [[0; 4]; 2];
        let damaged = "not a whole .vec file: its length does not agree with its header";
        file.read_exact(header.as_flattened_mut()).or(Err(damaged))?;
        let [count, area] = header.map(|field| u64::from(u32::from_le_bytes(field)));
        let is_whole = (1..=MAX_AREA).contains(&area)
            && count > 0
            && file.metadata()?.len() == HEADER_BYTES + count * (1 + 2 * area);
        if is_whole { Ok(Self { file, count, area }) } else { Err(damaged.into()) }
    }

    fn pixels(&self, index: u64) -> Result<Vec<u8>, Cause> {
        let (mut file, mut values) = (&self.file, vec![[0; 2]; self.area as usize]);
        file.seek(SeekFrom::Start(HEADER_BYTES + index * (1 + 2 * self.area) + 1))?;
        file.read_exact(values.as_flattened_mut())?;
        Ok(values.into_iter().map(|value| i16::from_le_bytes(value).clamp(0, 255) as u8).collect())
    }

    fn size(&self) -> Result<(u32, u32), Cause> {
        let inspected = 0..self.count.min(INSPECTED_PIXELS.div_ceil(self.area));
        let samples = inspected.map(|index| self.pixels(index)).collect::<Result<Vec<_>, _>>()?;
        let width = width_of(&samples.concat(), self.area as usize).ok_or(
            "a .vec file does not store its samples' width, and these pixels do not show it; \
             use the images that it was made from",
        )?;
        Ok((width as u32, (self.area as usize / width) as u32))
    }
}

/// A pixel is like the one below it, and more so than like that one's neighbours. The width is
/// the distance between pixels at which both hold best.
fn width_of(pixels: &[u8], area: usize) -> Option<usize> {
    let difference = |distance: usize| {
        let pairs = pixels.iter().zip(&pixels[distance..]);
        let sum: u32 = pairs.map(|(a, b)| u32::from(a.abs_diff(*b))).sum();
        f64::from(sum) / (pixels.len() - distance) as f64
    };
    let plausible = (area / MAX_ASPECT).isqrt().max(2)..=(area * MAX_ASPECT).isqrt().min(area / 3);
    let widths = plausible.filter(|&width| area.is_multiple_of(width));
    let dips = widths
        .map(|width| (width, difference(width)))
        .filter(|&(width, own)| own < difference(width - 1).min(difference(width + 1)));
    dips.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(width, _)| width)
}
