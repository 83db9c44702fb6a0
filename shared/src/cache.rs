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

/// Runs `work` on each item in turn, and `prepare` on it a few items earlier.
#[inline(always)]
pub fn pipeline<T>(items: &mut [T], prepare: impl Fn(&T), mut work: impl FnMut(&mut T)) {
    items.iter().take(LEAD).for_each(&prepare);
    for index in 0..items.len() {
        items.get(index + LEAD).into_iter().for_each(&prepare);
        work(&mut items[index]);
    }
}
