//! Fields that few Nodes set, which are kept out of line so that a Node stays small.

/// Changes them. They are `None` whenever they would hold their defaults, which keeps equality
/// plain.
pub(crate) fn edit<T: Default + PartialEq>(held: &mut Option<Box<T>>, change: impl FnOnce(&mut T)) {
    let mut rare = held.take().unwrap_or_default();
    change(&mut rare);
    *held = (*rare != T::default()).then_some(rare);
}
