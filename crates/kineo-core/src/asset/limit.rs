//! The limits on files, which all their readers share.

/// The most bytes that a file may have, or unpack to.
pub const MAX_BYTES: u64 = 2 << 30;

/// [`MAX_BYTES`], as messages name it.
pub const BYTES_LIMIT: &str = "the limit of 2 GiB";

/// How deep JSON and XML may nest.
pub const MAX_NESTING: usize = 1024;
