//! Guesses which file a name that names none was meant for.

use kineo_core::AssetErrorKind;
use kineo_core::asset::BUILT_IN;
use kineo_core::id::hash_name;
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

/// The name that hashes to `id`, and the one of `files` that it is a slip for. A hash cannot be read
/// back, so the usual slips are tried on each file's name.
pub(crate) fn unhash<'a>(
    id: u64,
    files: impl Iterator<Item = &'a String> + Clone,
) -> Option<(String, &'a str)> {
    let among = |most: usize, slips: fn(&str) -> Vec<String>| {
        files.clone().take(most).find_map(|file| {
            Some((slips(file).into_iter().find(|slip| hash_name(slip) == id)?, file.as_str()))
        })
    };
    // The limits keep a warning to some tens of milliseconds.
    among(10_000, wrong_forms).or_else(|| among(200, typos))
}

fn wrong_forms(file: &str) -> Vec<String> {
    let bare = file.rsplit_once('.').map_or(file, |(bare, _)| bare);
    let last = file.rsplit('/').next().unwrap_or(file);
    let endings =
        ["png", "jpg", "glb", "gltf", "wav", "ogg", "mp3", "ttf"].map(|it| format!("{bare}.{it}"));
    let folders = ["assets/", "./", "/"].map(|it| format!("{it}{file}"));
    let parts = [bare, last, stem(file)].map(String::from);
    [&endings[..], &folders, &parts, &[file.to_lowercase(), file.replace('/', "\\")]].concat()
}

/// With one letter left out, added, changed, or swapped with the next.
fn typos(file: &str) -> Vec<String> {
    let mut all = Vec::new();
    for (at, own) in file.char_indices() {
        let (before, rest, after) = (&file[..at], &file[at..], &file[at + own.len_utf8()..]);
        all.push([before, after].concat());
        let mut later = after.chars();
        all.extend(later.next().map(|next| format!("{before}{next}{own}{}", later.as_str())));
        for letter in ('a'..='z').chain('0'..='9').chain(['_', '-', own.to_ascii_uppercase()]) {
            all.extend([rest, after].map(|end| format!("{before}{letter}{end}")));
        }
    }
    all
}

fn stem(path: &str) -> &str {
    let last = path.rsplit(['/', '\\']).next().unwrap_or(path);
    last.rsplit_once('.').map_or(last, |(stem, _)| stem)
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_name_behind_an_id_is_found_if_it_is_a_usual_slip() {
        let files = ["Héro.png", "sounds/music.ogg"].map(String::from);
        let guess = |name| super::unhash(super::hash_name(name), files.iter());
        for slip in [
            "music.ogg",
            "sounds/musik.ogg",
            "sounds/muisc.ogg",
            "sounds/music.wav",
            "sounds/music",
        ] {
            assert_eq!(guess(slip), Some((slip.into(), "sounds/music.ogg")));
        }
        assert_eq!((guess("héro.png").unwrap().1, guess("boom.wav")), ("Héro.png", None));
    }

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
