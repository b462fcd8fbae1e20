//! Work on several cores.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use once_cell::sync::Lazy;

const THREAD_LIMIT: usize = 4;

/// How many threads are worth running at once. Asking the system reads several files.
pub fn cores() -> usize {
    static CORES: Lazy<usize> =
        Lazy::new(|| std::thread::available_parallelism().map_or(1, usize::from).min(THREAD_LIMIT));
    *CORES
}

/// Runs `work` on as many threads as there are jobs and cores, and joins what they return.
pub fn run<T: Send>(jobs: usize, work: impl Fn() -> Vec<T> + Sync) -> Vec<T> {
    run_beside(jobs, &work, &work)
}

/// The same, where this thread has its own way to do the work.
pub fn run_beside<T: Send>(
    jobs: usize,
    here: impl FnOnce() -> Vec<T>,
    work: impl Fn() -> Vec<T> + Sync,
) -> Vec<T> {
    let others = if jobs < 2 { 0 } else { jobs.min(cores()) - 1 };
    std::thread::scope(|scope| {
        // Where a thread cannot be started, this one does all the work.
        let spawn = |_| std::thread::Builder::new().spawn_scoped(scope, &work).ok();
        let threads: Vec<_> = (0..others).filter_map(spawn).collect();
        let mut results = here();
        for thread in threads {
            results.extend(thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        }
        results
    })
}

/// `work` for each item, in their order. A thread is started for each `items_per_thread`.
pub fn map<I: Sync, T: Send>(
    items: &[I],
    items_per_thread: usize,
    work: impl Fn(&I) -> T + Sync,
) -> Vec<T> {
    let next = AtomicUsize::new(0);
    let mut results = run(items.len() / items_per_thread, || {
        let indices = std::iter::repeat_with(|| next.fetch_add(1, Relaxed));
        indices.map_while(|index| Some((index, work(items.get(index)?)))).collect()
    });
    results.sort_unstable_by_key(|(index, _)| *index);
    results.into_iter().map(|(_, result)| result).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn results_keep_the_order_of_their_items() {
        let items: Vec<usize> = (0..1000).collect();
        assert_eq!(super::map(&items, 1, |item| *item), items);
    }
}
