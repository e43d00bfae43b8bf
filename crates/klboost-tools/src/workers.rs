//! Works on a stream of items in parallel, and hands on the results in order.

use std::collections::VecDeque;
use std::num::NonZeroUsize;
use std::sync::mpsc;
use std::thread;

use crate::JobError;

/// More threads than any machine has cores would only exhaust its memory.
const MAX_THREADS: usize = 1024;
/// How far work may run ahead of the oldest unfinished item, so that a slow one idles no thread.
const QUEUED_PER_THREAD: usize = 16;

/// The number of threads for a job: as asked, or one a core.
pub fn thread_count(asked: Option<NonZeroUsize>) -> usize {
    asked.or_else(|| thread::available_parallelism().ok()).map_or(1, usize::from).min(MAX_THREADS)
}

/// A pool for one job. Rayon's global pool would hang in a process that has forked.
///
/// # Errors
/// If the system will not start so many threads.
pub fn own_pool(threads: usize) -> Result<rayon::ThreadPool, JobError> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
    pool.map_err(|error| JobError::WrongCall(format!("cannot start {threads} threads: {error}")))
}

/// Calls `work` on `threads` threads and `deliver` on this one, until `deliver` fails.
pub(crate) fn in_order<Item: Send, Outcome: Send>(
    items: impl Iterator<Item = Item>,
    threads: usize,
    work: impl Fn(Item) -> Outcome + Sync,
    deliver: impl FnMut(Outcome) -> Result<(), JobError>,
) -> Result<(), JobError> {
    if threads == 1 {
        return items.map(work).try_for_each(deliver);
    }
    own_pool(threads)?.in_place_scope_fifo(|scope| {
        let work = &work;
        let mut started = items.fuse().map(|item| {
            let (sender, receiver) = mpsc::sync_channel(1);
            // Sending fails only if delivery has stopped, and then nobody wants the outcome.
            scope.spawn_fifo(move |_| drop(sender.send(work(item))));
            receiver
        });
        let mut queue: VecDeque<_> = started.by_ref().take(threads * QUEUED_PER_THREAD).collect();
        // A worker that panicked sends nothing; the scope then passes the panic on.
        let outcomes = std::iter::from_fn(|| {
            queue.extend(started.next());
            queue.pop_front()?.recv().ok()
        });
        { outcomes }.try_for_each(deliver)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_endless_stream_comes_in_order_until_delivery_fails() {
        for threads in [1, 3] {
            let mut squares = Vec::new();
            let deliver = |square| {
                squares.push(square);
                if squares.len() < 500 { Ok(()) } else { Err(JobError::WrongCall("full".into())) }
            };
            assert!(in_order(0_u64.., threads, |n| n * n, deliver).is_err());
            assert_eq!(squares, (0..500).map(|n| n * n).collect::<Vec<_>>());
        }
    }
}
