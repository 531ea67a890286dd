//! Names the field that makes a value unfit for use.

/// The first of these fields, each with whether it is finite, that is not.
pub fn first_broken<const N: usize>(fields: [(&'static str, bool); N]) -> Option<&'static str> {
    fields.into_iter().find(|(_, finite)| !finite).map(|(name, _)| name)
}
