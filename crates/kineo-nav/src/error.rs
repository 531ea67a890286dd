//! Why a polygon or a link is refused.

use std::fmt;

/// A polygon or a link that a navigation mesh cannot take. Displayed, it names it and the cause.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NavError(pub(crate) String);

impl fmt::Display for NavError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for NavError {}
