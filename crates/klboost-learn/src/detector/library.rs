//! The scenes' pixels, kept in memory as far as a budget goes.

use std::sync::{
    Arc, OnceLock,
    atomic::{AtomicUsize, Ordering},
};

use klboost::cascade::Pyramid;

use super::ImageSource;

const BUDGET_PIXELS: usize = 1 << 30;

pub struct Library<'a> {
    source: &'a dyn ImageSource,
    kept: Vec<OnceLock<Arc<Pyramid<'static>>>>,
    pixels_read: AtomicUsize,
}

impl<'a> Library<'a> {
    pub fn new(source: &'a dyn ImageSource, scenes: usize) -> Self {
        Self { source, kept: vec![OnceLock::new(); scenes], pixels_read: AtomicUsize::new(0) }
    }

    /// For an image that will be needed again.
    pub fn keep(&self, scene: usize) -> Option<Arc<Pyramid<'static>>> {
        if let Some(kept) = self.kept[scene].get() {
            return Some(kept.clone());
        }
        let pyramid = self.read(scene)?;
        let spend = |spent: usize| {
            Some(spent + pyramid.width() * pyramid.height()).filter(|&sum| sum < BUDGET_PIXELS)
        };
        if self.pixels_read.fetch_update(Ordering::Relaxed, Ordering::Relaxed, spend).is_ok() {
            self.kept[scene].get_or_init(|| pyramid.clone());
        }
        Some(pyramid)
    }

    /// For an image that is needed once.
    pub fn read(&self, scene: usize) -> Option<Arc<Pyramid<'static>>> {
        let mut pyramid = self.kept[scene].get().cloned();
        if pyramid.is_none() {
            self.source.read(scene, &mut |image| {
                pyramid = Some(Arc::new(Pyramid::new(image).into_owned()))
            });
        }
        pyramid
    }
}
