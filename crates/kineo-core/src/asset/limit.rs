//! The limits on files, which all their readers share.

/// Whether addresses have 32 bits, as in a browser. All memory is then 4 GiB at most.
const IS_NARROW: bool = usize::BITS == 32;

/// The most bytes that a file may have, or unpack to.
pub const MAX_BYTES: u64 = if IS_NARROW { 512 << 20 } else { 2 << 30 };

/// [`MAX_BYTES`], as messages name it.
pub const BYTES_LIMIT: &str = if IS_NARROW { "the limit of 512 MiB" } else { "the limit of 2 GiB" };

/// How deep JSON and XML may nest.
pub const MAX_NESTING: usize = 1024;
