//! Guesses what a name that names nothing was meant to be.

/// The one of `names` that is nearest to `name`, if it is only a slip of the fingers away.
pub fn nearest<'a>(name: &str, names: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let most = (name.len() / 3).min(2);
    let near = names.filter(|other| other.len().abs_diff(name.len()) <= most);
    let slips = near.map(|other| (strsim::osa_distance(name, other), other));
    slips.filter(|(slips, _)| *slips <= most).min().map(|(_, other)| other)
}
