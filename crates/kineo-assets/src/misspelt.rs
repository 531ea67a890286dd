//! Guesses what a name that names nothing was meant to be.

/// The one of `names` that is nearest to `name`, if it is only a slip of the fingers away.
pub(crate) fn nearest<'a>(name: &str, names: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let most = (name.len() / 3).min(2);
    let near = names.filter(|other| other.len().abs_diff(name.len()) <= most);
    let slips = near.map(|other| (strsim::osa_distance(name, other), other));
    slips.filter(|(slips, _)| *slips <= most).min().map(|(_, other)| other)
}

/// The one of `files` that `name` lacks only the extension or the right folder of, or is nearest.
pub(crate) fn file<'a>(
    name: &str,
    files: impl Iterator<Item = &'a String> + Clone,
) -> Option<&'a str> {
    let files = files.map(String::as_str).filter(|file| *file != name);
    let same = files.clone().find(|file| stem(file) == stem(name));
    same.or_else(|| nearest(name, files))
}

fn stem(path: &str) -> &str {
    let last = path.rsplit(['/', '\\']).next().unwrap_or(path);
    last.rsplit_once('.').map_or(last, |(stem, _)| stem)
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_slip_a_missing_extension_and_a_wrong_folder_are_guessed_and_no_more() {
        let files = ["island.glb", "props/sword.glb", "sky.hdr"].map(String::from);
        let guess = |name| super::file(name, files.iter());
        assert_eq!(guess("props/swrod.glb"), Some("props/sword.glb"));
        assert_eq!(guess("island"), Some("island.glb"));
        assert_eq!(guess("assets/sky.hdr"), Some("sky.hdr"));
        assert_eq!((guess("shield.glb"), guess("island.glb")), (None, None));
    }
}
