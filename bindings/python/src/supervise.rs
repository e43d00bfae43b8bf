//! Long work on a thread of its own, while the caller's thread passes on its news and watches for
//! Ctrl-C, which Python hears only there.
//!
//! Work is stopped by unwinding from its next report, so every job that reports can be stopped.

use std::panic::resume_unwind;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::time::Duration;
use std::{fmt::Display, num::NonZeroUsize, ops::ControlFlow, thread};

use klboost_files::FileError;
use klboost_isomap::Samples;
use klboost_tools::{Progress, TrainingProgress, own_pool, thread_count};
use pyo3::{exceptions::PyUserWarning, prelude::*};

use crate::errors::{job_error, value_error};

const SIGNAL_INTERVAL: Duration = Duration::from_millis(50);
/// From `warnings.warn`, past the package's own function, to its caller.
const CALLER: usize = 2;

enum News {
    Warning(String),
    Step(String, f32),
    Exception(PyErr),
}

/// The work's end of the line.
pub struct Reporter<'a> {
    news: Sender<News>,
    is_unwanted: &'a AtomicBool,
}

impl Reporter<'_> {
    /// Goes no further if the caller has had an exception.
    pub fn stop_if_unwanted(&self) {
        if self.is_unwanted.load(Ordering::Relaxed) {
            resume_unwind(Box::new(()));
        }
    }

    /// Goes no further, and raises `exception` in the caller.
    pub fn give_up(&self, exception: PyErr) -> ! {
        self.send(News::Exception(exception));
        resume_unwind(Box::new(()))
    }

    fn send(&self, news: News) {
        self.stop_if_unwanted();
        self.news.send(news).expect("the caller listens until the work ends");
    }
}

impl Progress for Reporter<'_> {
    fn advance(&mut self) {
        self.stop_if_unwanted();
    }

    fn failed(&mut self, error: &FileError) {
        self.send(News::Warning(format!("left out {error}")));
    }

    fn warn(&mut self, warning: &FileError) {
        self.send(News::Warning(warning.to_string()));
    }
}

impl TrainingProgress for Reporter<'_> {
    fn training(&mut self, step: &str, done: f32) -> ControlFlow<()> {
        self.send(News::Step(step.to_owned(), done));
        ControlFlow::Continue(())
    }
}

/// Samples whose every read is a chance to stop.
pub struct Stoppable<'a>(pub &'a dyn Samples, pub &'a Reporter<'a>);

impl Samples for Stoppable<'_> {
    fn count(&self) -> usize {
        self.0.count()
    }

    fn width(&self) -> usize {
        self.0.width()
    }

    fn read(&self, index: usize, row: &mut [f32]) {
        self.1.stop_if_unwanted();
        self.0.read(index, row);
    }
}

/// Runs `work` without the GIL. After an exception, it returns once the work has stopped.
pub fn supervise<T: Send>(
    py: Python,
    on_step: Option<&Py<PyAny>>,
    work: impl FnOnce(&mut Reporter) -> PyResult<T> + Send,
) -> PyResult<T> {
    let is_unwanted = &AtomicBool::new(false);
    py.detach(|| {
        let (news, heard) = mpsc::channel();
        thread::scope(|scope| {
            let worker = scope.spawn(move || work(&mut Reporter { news, is_unwanted }));
            let listened = std::iter::repeat_with(|| heard.recv_timeout(SIGNAL_INTERVAL))
                .take_while(|news| !matches!(news, Err(RecvTimeoutError::Disconnected)))
                .try_for_each(|news| Python::attach(|py| pass_on(py, news.ok(), on_step)));
            is_unwanted.store(true, Ordering::Relaxed);
            let outcome = worker.join();
            listened.and_then(|()| outcome.unwrap_or_else(|panic| resume_unwind(panic)))
        })
    })
}

/// As [`supervise`], on a pool that ends with the call: a standing one would hang after a fork.
pub fn supervise_pool<T: Send, E: Display + Send>(
    py: Python,
    threads: Option<NonZeroUsize>,
    work: impl FnOnce(&Reporter) -> Result<T, E> + Send,
) -> PyResult<T> {
    supervise(py, None, |reporter| {
        let pool = own_pool(thread_count(threads)).map_err(job_error)?;
        pool.install(|| work(reporter)).map_err(value_error)
    })
}

fn pass_on(py: Python, news: Option<News>, on_step: Option<&Py<PyAny>>) -> PyResult<()> {
    match (news, on_step) {
        (Some(News::Warning(message)), _) => {
            let category = py.get_type::<PyUserWarning>();
            py.import("warnings")?.call_method1("warn", (message, category, CALLER))?;
        }
        (Some(News::Step(step, done)), Some(on_step)) => drop(on_step.call1(py, (step, done))?),
        (Some(News::Exception(exception)), _) => return Err(exception),
        _ => {}
    }
    py.check_signals()
}
