//! Writes the drawings and crops, none over an input or over another.

use std::collections::HashSet;
use std::fs;
use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use image::RgbImage;
use klboost::{Detection, Model};
use klboost_files::{FileError, read_colour, write_picture};

use super::picture_names::{PictureName, real_folder};
use super::{DetectJob, paint};

pub(super) struct Pictures {
    draw: Option<PathBuf>,
    crop: Option<PathBuf>,
    align: bool,
    /// Hashes of the paths written. If drawings and crops share a folder, their names can meet.
    written: Mutex<HashSet<u64>>,
    hasher: RandomState,
}

impl Pictures {
    /// Makes the job's folders for pictures, which must not hold any of `roots`.
    pub(super) fn new(job: &DetectJob, roots: &[PathBuf]) -> Result<Self, FileError> {
        let prepared = |folder: &Option<PathBuf>| folder.as_deref().map(|f| prepare(f, roots));
        Ok(Self {
            draw: prepared(&job.draw).transpose()?,
            crop: prepared(&job.crop).transpose()?,
            align: job.align,
            written: Mutex::default(),
            hasher: RandomState::new(),
        })
    }

    pub(super) fn are_wanted(&self) -> bool {
        self.draw.is_some() || self.crop.is_some()
    }

    /// The canonical paths of the folders that pictures go to.
    pub(super) fn folders(&self) -> Vec<PathBuf> {
        self.draw.iter().chain(&self.crop).cloned().collect()
    }

    pub(super) fn write(
        &self,
        image: &Path,
        name: &PictureName,
        detections: &[Detection],
        model: &Model,
    ) -> Result<(), FileError> {
        if self.draw.is_none() && detections.is_empty() {
            return Ok(());
        }
        let mut photo = read_colour(image)?;
        if let Some(folder) = &self.crop {
            for (number, detection) in (1..).zip(detections) {
                let crop = match self.align {
                    true => paint::upright_crop(&photo, detection, model.cascade().aspect),
                    false => paint::crop(&photo, &detection.bounds),
                };
                self.save(&folder.join(name.crop(number)), &crop)?;
            }
        }
        if let Some(folder) = &self.draw {
            detections.iter().for_each(|detection| paint::outline(&mut photo, detection));
            self.save(&folder.join(name.drawing()), &photo)?;
        }
        Ok(())
    }

    fn save(&self, path: &Path, picture: &RgbImage) -> Result<(), FileError> {
        let key = self.hasher.hash_one(path.to_string_lossy().to_lowercase());
        if !self.written.lock().expect("no holder panics").insert(key) {
            let message = "a drawing and a crop share this name; give them separate folders";
            return Err(FileError::new(path, message));
        }
        write_picture(path, picture)
    }
}

fn prepare(folder: &Path, roots: &[PathBuf]) -> Result<PathBuf, FileError> {
    let real = fs::create_dir_all(folder)
        .and_then(|()| folder.canonicalize())
        .map_err(|error| FileError::new(folder, error))?;
    if roots.iter().filter_map(|root| real_folder(root)).any(|input| input.starts_with(&real)) {
        return Err(FileError::new(
            folder,
            "this holds inputs; give pictures a folder of their own",
        ));
    }
    Ok(real)
}
