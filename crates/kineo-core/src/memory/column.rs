//! One field of many values, as a list that ends at the last one which is not the usual.
//!
//! So a field that no value sets takes no memory, and equal columns are equal lists.

/// Notes the field of the value at `at`, which comes after all that have been noted.
#[inline(always)]
pub(crate) fn note<T: Copy + PartialEq>(column: &mut Vec<T>, at: usize, value: T, usual: T) {
    if value != usual {
        if column.len() != at {
            column.resize(at, usual);
        }
        column.push(value);
    }
}

/// The field of the value at `at`.
#[inline(always)]
pub fn read<T: Copy>(column: &[T], at: usize, usual: T) -> T {
    column.get(at).copied().unwrap_or(usual)
}
