//! Shares work out among the threads, if there are several.

use bevy_ecs::batching::BatchingStrategy;
use bevy_tasks::{ComputeTaskPool, ParallelSliceMut};

/// Some actors take far longer than others, so with one batch each a thread would stand idle.
const BATCHES_PER_THREAD: usize = 8;
/// Less work than this is not worth waking a thread for: of items, and of the rows of a query, most
/// of which are passed over.
const MIN_ITEMS: usize = 16;
const MIN_ROWS: usize = 256;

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
