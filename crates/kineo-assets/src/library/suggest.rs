//! Guesses which file a name that names none was meant for.

use std::sync::OnceLock;

use foldhash::HashMap;
use kineo_core::AssetErrorKind;
use kineo_core::asset::BUILT_IN;
use kineo_core::asset::suggest::nearest;
use kineo_core::memory::sort::CompactSort;
use kineo_core::scene::id::hash_name;

use crate::fault::Fault;
use crate::source::spelling::composed;

/// How many files on each side of a name, in each of two orders, it is compared with.
const NEIGHBOURS: usize = 64;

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

/// A Source's files, indexed so that a guess takes about as long however many there are.
pub(crate) struct Listed {
    /// Sorted.
    files: Vec<String>,
    /// This and the other indexes hold places in `files`.
    by_id: HashMap<u64, usize>,
    by_stem: OnceLock<HashMap<String, Vec<usize>>>,
    /// Sorted from the last letter to the first.
    by_ending: OnceLock<Vec<usize>>,
    /// The ids of the wrong forms and of the typos of their names, sorted.
    by_slip: [OnceLock<Vec<(u64, u32)>>; 2],
}

impl Listed {
    /// `files` are sorted.
    pub fn new(files: Vec<String>) -> Listed {
        let by_id = files.iter().enumerate().map(|(at, file)| (hash_name(file), at)).collect();
        let (by_stem, by_ending, by_slip) = Default::default();
        Listed { files, by_id, by_stem, by_ending, by_slip }
    }

    pub fn is_empty(&self) -> bool {
        self.files.is_empty()
    }

    pub fn name(&self, id: u64) -> Option<&str> {
        self.by_id.get(&id).map(|&at| self.files[at].as_str())
    }

    /// The file that `name` lacks only the extension or the right folder of, or is nearest.
    pub fn guess(&self, name: &str) -> Option<&str> {
        let by_stem = self.by_stem.get_or_init(|| {
            let mut by_stem = HashMap::<String, Vec<_>>::default();
            for (at, file) in self.files.iter().enumerate() {
                by_stem.entry(stem(file).into()).or_default().push(at);
            }
            by_stem
        });
        let file = |at: usize| Some(self.files[at].as_str()).filter(|file| *file != name);
        let same = by_stem.get(stem(name)).and_then(|same| same.iter().find_map(|&at| file(at)));
        same.or_else(|| nearest(name, self.neighbours(name).filter_map(file)))
    }

    /// The files that share the longest start with `name`, and the longest ending. A slip leaves
    /// one of the two as it was meant.
    fn neighbours(&self, name: &str) -> impl Iterator<Item = usize> {
        let ending = |at: usize| self.files[at].bytes().rev();
        let by_ending = self.by_ending.get_or_init(|| {
            let mut places = Vec::from_iter(0..self.files.len());
            places.compact_sort_by(|&a, &b| ending(a).cmp(ending(b)));
            places
        });
        let around =
            |at: usize| at.saturating_sub(NEIGHBOURS)..self.files.len().min(at + NEIGHBOURS);
        let starts = around(self.files.partition_point(|file| file.as_str() < name));
        let endings = around(by_ending.partition_point(|&at| ending(at).lt(name.bytes().rev())));
        starts.chain(by_ending[endings].iter().copied())
    }

    /// The name that hashes to `id`, and the file that it is a slip for. A hash cannot be read
    /// back, so the usual slips are made of each file's name.
    pub fn unhash(&self, id: u64) -> Option<(String, &str)> {
        let among = |kind: usize, most: usize, slips: fn(&str) -> Vec<String>| {
            let ids = self.by_slip[kind].get_or_init(|| {
                let mut ids = Vec::new();
                for (at, file) in (0..).zip(&self.files).take(most) {
                    ids.extend(slips(file).iter().map(|slip| (hash_name(slip), at)));
                }
                ids.sort_unstable();
                ids
            });
            let first = ids.get(ids.partition_point(|it| it.0 < id)).filter(|it| it.0 == id)?;
            let file = self.files[first.1 as usize].as_str();
            Some((slips(file).into_iter().find(|slip| hash_name(slip) == id)?, file))
        };
        // The limits keep the first warning to some tens of milliseconds, and a few megabytes.
        among(0, 10_000, wrong_forms).or_else(|| among(1, 200, typos))
    }
}

fn wrong_forms(file: &str) -> Vec<String> {
    let bare = file.rsplit_once('.').map_or(file, |(bare, _)| bare);
    let last = file.rsplit('/').next().unwrap_or(file);
    let endings =
        ["png", "jpg", "glb", "gltf", "wav", "ogg", "mp3", "ttf"].map(|it| format!("{bare}.{it}"));
    let folders = ["assets/", "./", "/"].map(|it| format!("{it}{file}"));
    let parts = [bare, last, stem(file)].map(String::from);
    let forms = [file.to_lowercase(), file.replace('/', "\\"), composed(file).into()];
    [&endings[..], &folders, &parts, &forms].concat()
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
        let files = super::Listed::new(["Héro.png", "sounds/music.ogg"].map(String::from).into());
        let guess = |name| files.unhash(super::hash_name(name));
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
        let files = super::Listed::new(files.into());
        let guess = |name| files.guess(name);
        assert_eq!(guess("props/swrod.glb"), Some("props/sword.glb"));
        assert_eq!(guess("island"), Some("island.glb"));
        assert_eq!(guess("assets/sky.hdr"), Some("sky.hdr"));
        assert_eq!((guess("shield.glb"), guess("island.glb")), (None, None));
    }

    #[test]
    fn a_slip_anywhere_in_a_name_is_guessed_among_thousands() {
        let mut files = Vec::from_iter((0..5000).map(|at| format!("props/crate_{at}.glb")));
        files.push("props/lantern.glb".into());
        files.sort();
        let files = super::Listed::new(files);
        for slip in super::typos("props/lantern.glb").iter().step_by(7) {
            let expected = Some("props/lantern.glb").filter(|file| file != slip);
            assert_eq!(files.guess(slip), expected, "{slip}");
        }
        assert_eq!(files.guess("props/carte_4321.glb"), Some("props/crate_4321.glb"));
    }
}
