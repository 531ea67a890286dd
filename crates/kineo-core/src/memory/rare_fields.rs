//! Fields that few Nodes set, which are kept out of line so that a Node stays small.

/// Changes them. They are `None` whenever they would hold their defaults, which keeps equality
/// plain.
pub(crate) fn edit<T: Default + PartialEq>(held: &mut Option<Box<T>>, change: impl FnOnce(&mut T)) {
    edit_in_spare(held, || None, change);
}

/// As [`edit`]. If they need a box, it takes that of `spare` before it allocates one.
#[inline]
pub(crate) fn edit_in_spare<T: Default + PartialEq>(
    held: &mut Option<Box<T>>,
    spare: fn() -> Option<Box<T>>,
    change: impl FnOnce(&mut T),
) {
    let reused = || {
        let mut rare = spare()?;
        *rare = T::default();
        Some(rare)
    };
    let mut rare = held.take().or_else(reused).unwrap_or_default();
    change(&mut rare);
    *held = (*rare != T::default()).then_some(rare);
}
