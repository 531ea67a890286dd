//! Keeps what was worked out from a shared value for as long as that lives.

use std::sync::{Arc, Weak};

use foldhash::HashMap;

/// Values found by their originals' addresses. A `Weak` keeps each address from being used again.
pub struct Derived<Original, Value>(HashMap<usize, (Weak<Original>, Value)>);

impl<Original, Value> Default for Derived<Original, Value> {
    fn default() -> Self {
        Derived(HashMap::default())
    }
}

impl<Original, Value> Derived<Original, Value> {
    /// That of this very allocation, if it has been made.
    pub fn find(&self, original: &Arc<Original>) -> Option<&Value> {
        self.0.get(&Arc::as_ptr(original).addr()).map(|(_, value)| value)
    }

    /// The same, made now if need be.
    pub fn get(&mut self, original: &Arc<Original>, make: impl FnOnce() -> Value) -> &mut Value {
        let entry = self.0.entry(Arc::as_ptr(original).addr());
        &mut entry.or_insert_with(|| (Arc::downgrade(original), make())).1
    }

    /// All of them, in any order.
    pub fn values(&self) -> impl ExactSizeIterator<Item = &Value> {
        self.0.values().map(|(_, value)| value)
    }

    /// All of them, to change.
    pub fn values_mut(&mut self) -> impl Iterator<Item = &mut Value> {
        self.0.values_mut().map(|(_, value)| value)
    }

    /// Whether it has one for the original at this address.
    pub fn has_address(&self, address: usize) -> bool {
        self.0.contains_key(&address)
    }

    /// Drops those whose originals are gone.
    pub fn sweep(&mut self) {
        self.retain(|_| true);
    }

    /// Drops those, and the ones that fail a test.
    pub fn retain(&mut self, mut test: impl FnMut(&Value) -> bool) {
        self.0.retain(|_, (original, value)| original.strong_count() > 0 && test(value));
    }
}
