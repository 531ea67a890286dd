//! x

pub(crate) mod events;
pub(crate) mod pads;
pub(crate) mod script;
