//! Asks for memory ahead of its use. A tick touches more than the cache holds, and a loop that
//! waits for each miss in turn spends most of its time waiting.

const LINE: usize = 64;
/// How many items ahead of its work a loop asks.
pub const LEAD: usize = 8;

/// Starts to fetch a value or a slice, and returns at once.
#[inline(always)]
pub fn warm<T: ?Sized>(value: &T) {
    let (start, size) = (std::ptr::from_ref(value).cast::<u8>(), size_of_val(value));
    let fetch = |offset| branches::prefetch_read_data::<u8, 0>(start.wrapping_add(offset));
    (0..size).step_by(LINE).for_each(fetch);
    if size > align_of_val(value) {
        fetch(size - 1);
    }
}

/// The same for the first two lines of a slice. It has no loop, whose end would be mispredicted.
#[inline(always)]
pub fn warm_start<T>(slice: &[T]) {
    for offset in [0, LINE] {
        branches::prefetch_read_data::<u8, 0>(slice.as_ptr().cast::<u8>().wrapping_add(offset));
    }
}

/// Holds items back until it has a few, so that the memory that they need is fetched side by side.
/// `prepare` then runs on them all before `work` runs on any. The last are done when it is dropped.
pub struct Conveyor<T, P: Fn(&T), W: FnMut(T)> {
    items: Vec<T>,
    prepare: P,
    work: W,
}

impl<T, P: Fn(&T), W: FnMut(T)> Conveyor<T, P, W> {
    const LENGTH: usize = 32;

    pub fn new(prepare: P, work: W) -> Self {
        Conveyor { items: Vec::with_capacity(Self::LENGTH), prepare, work }
    }

    #[inline(always)]
    pub fn push(&mut self, item: T) {
        self.items.push(item);
        if self.items.len() == Self::LENGTH {
            self.flush();
        }
    }

    #[inline(never)]
    fn flush(&mut self) {
        self.items.iter().for_each(&self.prepare);
        self.items.drain(..).for_each(&mut self.work);
    }
}

impl<T, P: Fn(&T), W: FnMut(T)> Drop for Conveyor<T, P, W> {
    fn drop(&mut self) {
        self.flush();
    }
}
