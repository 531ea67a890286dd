//! The loop, and what it stores.

pub(crate) mod after_load;
pub(crate) mod calls;
pub(crate) mod exploring;
pub(crate) mod first_program;
pub(crate) mod formats;
pub(crate) mod limits;
pub(crate) mod replays;
pub(crate) mod rewinding;
pub(crate) mod saves;
pub(crate) mod settings;
pub(crate) mod steady;
