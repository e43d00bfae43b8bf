//! The scenes' pixels, kept in memory as far as a budget goes.

use std::sync::{
    Arc, OnceLock,
    atomic::{AtomicUsize, Ordering},
};

use klboost::cascade::Pyramid;

use super::ImageSource;

const BUDGET_BYTES: usize = 3 << 29;

pub struct Library<'a> {
    source: &'a dyn ImageSource,
    kept: Vec<OnceLock<Arc<Pyramid<'static>>>>,
    finest_spacing: f32,
    bytes_kept: AtomicUsize,
}

impl<'a> Library<'a> {
    /// Detail finer than `finest_spacing` pixels is never asked for, and is not kept.
    pub fn new(source: &'a dyn ImageSource, scenes: usize, finest_spacing: f32) -> Self {
        Self {
            source,
            kept: vec![OnceLock::new(); scenes],
            finest_spacing,
            bytes_kept: AtomicUsize::new(0),
        }
    }

    /// For an image that will be needed again.
    pub fn keep(&self, scene: usize) -> Option<Arc<Pyramid<'static>>> {
        if let Some(kept) = self.kept[scene].get() {
            return Some(kept.clone());
        }
        let pyramid = self.read(scene)?;
        let spend = |spent: usize| Some(spent + pyramid.bytes()).filter(|&sum| sum < BUDGET_BYTES);
        if self.bytes_kept.fetch_update(Ordering::Relaxed, Ordering::Relaxed, spend).is_ok() {
            self.kept[scene].get_or_init(|| pyramid.clone());
        }
        Some(pyramid)
    }

    /// For an image that is needed once.
    pub fn read(&self, scene: usize) -> Option<Arc<Pyramid<'static>>> {
        let mut pyramid = self.kept[scene].get().cloned();
        if pyramid.is_none() {
            self.source.read(scene, &mut |image| {
                pyramid = Some(Arc::new(Pyramid::new(image).into_owned(self.finest_spacing)))
            });
        }
        pyramid
    }
}
