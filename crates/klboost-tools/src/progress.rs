//! How a job keeps its caller informed.

use std::path::PathBuf;

use klboost_files::FileError;

/// Hears from a running job, on the caller's thread and in the order of the inputs.
pub trait Progress {
    /// The job begins. `count_images` may have to walk every folder, so call it only if needed.
    fn begin(&mut self, _count_images: &dyn Fn() -> usize) {}

    /// One more image is dealt with, whether or not it failed.
    fn advance(&mut self) {}

    /// An input could not be used. The job goes on without it.
    fn failed(&mut self, _error: &FileError) {}

    /// Something in an input was left out or deserves a look.
    fn warn(&mut self, _warning: &FileError) {}
}

/// A [`Progress`] that takes no notice.
#[derive(Clone, Copy, Debug)]
pub struct Silent;

impl Progress for Silent {}

/// Most labels do not say whether their tool heeded EXIF, so the user hears what was assumed.
pub(crate) fn warn_of_turns(turned: &[PathBuf], progress: &mut dyn Progress) {
    if let Some(first) = turned.first() {
        let message = format!(
            "it has an EXIF turn, and its boxes apply after that ({} in all)",
            turned.len()
        );
        progress.warn(&FileError::new(first, message));
    }
}
