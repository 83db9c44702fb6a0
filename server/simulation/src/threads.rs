//! Shares work out among the threads, if there are several.

use std::sync::atomic::{AtomicBool, Ordering};

use bevy_ecs::batching::BatchingStrategy;
use bevy_tasks::{ComputeTaskPool, ParallelSliceMut, TaskPoolBuilder};

/// Some actors take far longer than others, so with one batch each a thread would stand idle.
const BATCHES_PER_THREAD: usize = 8;
/// Less work than this is not worth waking a thread for: of items, and of the rows of a query, most
/// of which are passed over.
const MIN_ITEMS: usize = 16;
const MIN_ROWS: usize = 256;

/// The first call in a process counts.
pub fn start(count: usize) {
    // The thread that shares work out takes its own part, so one of the pool's stands down. Otherwise
    // it would take a core from another in the middle of a batch. A smaller pool would not do, since
    // Bevy does not use a pool of one.
    let is_spare = AtomicBool::new(count > 1);
    let stand_down = move || {
        if is_spare.swap(false, Ordering::Relaxed) {
            std::iter::repeat_with(std::thread::park).for_each(drop);
        }
    };
    let pool = TaskPoolBuilder::new().num_threads(count).on_thread_spawn(stand_down);
    ComputeTaskPool::get_or_init(|| pool.build());
}

/// For a query's `par_iter_mut`.
pub fn batches() -> BatchingStrategy {
    BatchingStrategy::new().batches_per_thread(BATCHES_PER_THREAD).min_batch_size(MIN_ROWS)
}

/// The results are in the items' order.
pub fn in_batches<T: Send + Sync, R: Send + 'static>(
    mut items: &mut [T],
    work: impl Fn(&mut [T]) -> R + Send + Sync,
) -> Vec<R> {
    let pool = ComputeTaskPool::get();
    if pool.thread_num() <= 1 || items.len() <= MIN_ITEMS {
        return vec![work(items)];
    }
    let size = items.len().div_ceil(pool.thread_num() * BATCHES_PER_THREAD).max(MIN_ITEMS);
    items.par_chunk_map_mut(pool, size, |_, batch| work(batch))
}
