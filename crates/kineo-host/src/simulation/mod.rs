//! x

pub(crate) mod commands;
pub(crate) mod history;
pub(crate) mod program;
pub(crate) mod rewind;
