//! Guesses which file a name that names none was meant for.

use kineo_core::AssetErrorKind;
use kineo_core::asset::BUILT_IN;
use kineo_core::misspelt::nearest;

use crate::fault::Fault;

/// The fault of loading a name that starts with `kineo:`.
pub(crate) fn built_in(name: &str) -> Fault {
    let kept = "names that start with kineo: are kept for built-ins";
    match nearest(&name.to_lowercase(), BUILT_IN.into_iter()) {
        Some(meant) if meant == name => {
            Fault::unsupported(format!("{kept}, which need no loading"))
        }
        Some(meant) => {
            Fault::new(AssetErrorKind::NotFound, format!("it is not built in; is it {meant:?}?"))
        }
        None => Fault::unsupported(format!("{kept}, which are {}", BUILT_IN.join(", "))),
    }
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
