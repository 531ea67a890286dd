//! Prefetches memory into the cache.
//!
//! A large Scene does not fit any cache. The processor predicts only plain sweeps, and those only
//! to the end of a page, so without these hints most of a walk through it goes in waiting.

const LINE: usize = 64;

/// How many bytes ahead of itself a sweep asks: about as many as it gets through in one wait.
const LEAD: usize = 3072;

/// Asks for all of a value.
#[inline(always)]
pub fn fetch<T: ?Sized>(value: &T) {
    let (start, size) = (std::ptr::from_ref(value).cast::<u8>(), size_of_val(value));
    (0..size.div_ceil(LINE)).for_each(|at| fetch_line(start.wrapping_add(at * LINE)));
    fetch_line(start.wrapping_add(size.saturating_sub(1)));
}

/// Asks for what a sweep that has reached `value` will soon come to. That may lie past the end of
/// its list, where the allocator has mostly put the next one.
#[inline(always)]
pub fn fetch_ahead<T>(value: &T) {
    fetch_ahead_of(std::ptr::from_ref(value));
}

/// Appends to a list, and asks ahead for the memory that it is about to fill.
#[inline(always)]
pub fn extend<T>(list: &mut Vec<T>, items: impl Iterator<Item = T>) {
    list.reserve(items.size_hint().0);
    let mut place = list.as_ptr_range().end;
    #[allow(clippy::manual_inspect, reason = "`inspect` hides the length from `extend`")]
    list.extend(items.map(move |item| {
        fetch_ahead_of(place);
        place = place.wrapping_add(1);
        item
    }));
}

#[inline(always)]
fn fetch_ahead_of<T>(place: *const T) {
    let start = place.cast::<u8>().wrapping_add(LEAD);
    (0..size_of::<T>().div_ceil(LINE)).for_each(|at| fetch_line(start.wrapping_add(at * LINE)));
}

#[inline(always)]
#[allow(unsafe_code, reason = "Rust has no safe prefetch, and a plain read waits for its answer")]
fn fetch_line(address: *const u8) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: Every x86-64 has SSE, and a prefetch neither faults nor reads, whatever its address.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(address.cast());
    }
    #[cfg(target_arch = "aarch64")]
    // SAFETY: A prefetch neither faults nor changes anything, whatever its address.
    unsafe {
        std::arch::asm!("prfm pldl1keep, [{}]", in(reg) address, options(nostack, readonly, preserves_flags));
    }
    _ = address;
}
