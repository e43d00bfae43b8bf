//! Sharing one image's work. The threads end with the call, so a process may fork at any other
//! time: a standing pool would hang in the child.

use std::{
    panic::resume_unwind,
    sync::atomic::{AtomicUsize, Ordering},
    thread,
};

/// The results of all jobs, in the jobs' order.
pub fn flat_map<Job: Sync, Item: Send>(
    threads: usize,
    jobs: &[Job],
    work: impl Fn(&Job) -> Vec<Item> + Sync,
) -> Vec<Item> {
    if threads.min(jobs.len()) <= 1 || !cfg!(feature = "threads") {
        return jobs.iter().flat_map(work).collect();
    }
    let next = AtomicUsize::new(0);
    let take_jobs = || {
        let take = || {
            let index = next.fetch_add(1, Ordering::Relaxed);
            Some((index, work(jobs.get(index)?)))
        };
        std::iter::from_fn(take).collect::<Vec<_>>()
    };
    let mut done = thread::scope(|scope| {
        // If the system has no thread to give, the others take more jobs.
        let spawn = |_| thread::Builder::new().spawn_scoped(scope, take_jobs).ok();
        let workers: Vec<_> = (1..threads.min(jobs.len())).filter_map(spawn).collect();
        let mut done = take_jobs();
        for worker in workers {
            done.extend(worker.join().unwrap_or_else(|panic| resume_unwind(panic)));
        }
        done
    });
    done.sort_by_key(|&(index, _)| index);
    done.into_iter().flat_map(|(_, items)| items).collect()
}
