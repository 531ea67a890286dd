//! All that the host needs of the system.

pub mod native;
