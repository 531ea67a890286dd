//! Offers outputs as downloads. They replace nothing, so there is nothing to check.

use std::path::{Path, PathBuf};

use super::page;
use crate::error::Error;
use crate::platform::output::Kind;

/// No download is a file that the run reads.
pub fn is_same(_: &Path, _: &Path) -> bool {
    false
}

/// It never fails.
pub fn check_unread(_: &Path, _: &[PathBuf]) -> Result<(), Error> {
    Ok(())
}

pub(crate) fn check_no_asset(_: &Path, _: &Path) -> Result<(), Error> {
    Ok(())
}

pub(crate) fn check(_: &Path, _: Kind) -> Result<(), Error> {
    Ok(())
}

/// Offers a download, in the place of any of that name.
pub fn write(path: &Path, _: Kind, bytes: &[u8]) -> Result<(), Error> {
    page::offer(&path.to_string_lossy(), bytes);
    Ok(())
}

pub(crate) fn reserve_temporary(prefix: &str, suffix: &str) -> Result<PathBuf, Error> {
    Ok(format!("{prefix}{:08x}{suffix}", page::random()).into())
}
