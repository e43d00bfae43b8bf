//! Results on standard output; messages and the progress bar on standard error.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;

use indicatif::{ProgressBar, ProgressStyle};
use klboost_files::FileError;
use klboost_tools::{JobError, Progress};

/// Prints results. Unlike `print!`, it does not panic on a closed pipe or a full disk.
pub(crate) fn print(text: impl AsRef<[u8]>) -> Result<(), JobError> {
    let written = io::stdout().write_all(text.as_ref()).and_then(|()| io::stdout().flush());
    written.map_err(|error| JobError::Stopped(FileError::new(Path::new("standard output"), error)))
}

/// Prints a message. If that fails, there is nowhere left to say so.
pub(crate) fn tell(message: impl Display) {
    let _ = writeln!(io::stderr(), "{message}");
}

/// "1 image", "2 images".
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Prints warnings, for a job that has no images to count.
pub(crate) struct Warnings;

impl Progress for Warnings {
    fn warn(&mut self, warning: &FileError) {
        tell(format_args!("warning: {warning}"));
    }
}

/// A bar that counts images, shown only on a terminal and cleared when dropped.
pub(crate) struct ImageBar(ProgressBar);

impl ImageBar {
    pub(crate) fn new() -> Self {
        let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} images, {eta} left");
        Self(ProgressBar::no_length().with_style(style.expect("the template is well formed")))
    }

    /// Only the messages, for a stream whose length is not known.
    pub(crate) fn hidden() -> Self {
        Self(ProgressBar::hidden())
    }

    /// Prints a message above the bar.
    pub(crate) fn tell(&self, message: impl Display) {
        self.0.suspend(|| tell(message));
    }

    /// Standard output, for writing to while the bar is up.
    pub(crate) fn stdout(&self) -> impl Write + use<> {
        AboveBar(self.0.clone())
    }
}

impl Progress for ImageBar {
    fn begin(&mut self, count_images: &dyn Fn() -> usize) {
        if !self.0.is_hidden() {
            self.0.set_length(count_images() as u64);
        }
    }

    fn advance(&mut self) {
        self.0.inc(1);
    }

    fn failed(&mut self, error: &FileError) {
        self.tell(format_args!("error: {error}"));
    }

    fn warn(&mut self, warning: &FileError) {
        self.0.suspend(|| Warnings.warn(warning));
    }
}

struct AboveBar(ProgressBar);

impl Write for AboveBar {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.suspend(|| io::stdout().write_all(bytes)).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        io::stdout().flush()
    }
}
