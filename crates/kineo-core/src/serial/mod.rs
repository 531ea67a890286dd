//! Any serde value as bytes or as a hash, and the register of types that stored values name.

pub mod digest;
pub mod encoding;
pub(crate) mod nesting;
pub mod register;
