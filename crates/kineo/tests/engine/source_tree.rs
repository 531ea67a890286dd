//! The repository's folders of source stay small enough to read at a glance.

use std::fs;
use std::path::{Path, PathBuf};

const MOST_FILES: usize = 20;

/// Each folder, from this one down, that has Rust or WGSL and too many files, with their number.
/// Hidden folders and cargo's output are left out.
fn crowded(folder: &Path) -> Vec<(PathBuf, usize)> {
    let (mut files, mut has_source, mut found) = (0, false, Vec::new());
    for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
        let (path, name) = (entry.path(), entry.file_name());
        if name.to_string_lossy().starts_with('.') {
            continue;
        }
        if !entry.file_type().unwrap().is_dir() {
            files += 1;
            has_source |= path.extension().is_some_and(|it| it == "rs" || it == "wgsl");
        } else if name != "target" && !path.join("CACHEDIR.TAG").exists() {
            found.extend(crowded(&path));
        }
    }
    if has_source && files > MOST_FILES {
        found.push((folder.to_owned(), files));
    }
    found
}

#[test]
fn no_folder_of_source_has_more_than_20_files() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).unwrap();
    assert_eq!(crowded(root), [], "split each of these into folders by subject");
}

#[test]
fn only_a_folder_of_source_past_the_limit_counts_as_crowded() {
    let root = tempfile::tempdir().unwrap();
    for (folder, extension, count) in
        [("a", "rs", 20), ("a/b", "wgsl", 21), ("art", "png", 30), ("target", "rs", 30)]
    {
        let folder = root.path().join(folder);
        fs::create_dir_all(&folder).unwrap();
        (0..count).for_each(|n| fs::write(folder.join(format!("{n}.{extension}")), "").unwrap());
    }
    assert_eq!(crowded(root.path()), [(root.path().join("a/b"), 21)]);
}
