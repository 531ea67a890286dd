//! The manual is whole: its links lead somewhere, and its code is among the doctests.

use std::fs;
use std::path::{Path, PathBuf};

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

/// Each page's path from the root, and its text.
fn pages() -> Vec<(String, String)> {
    let in_folder = |folder: &'static str| {
        let entries = fs::read_dir(root().join(folder)).unwrap();
        entries.map(move |entry| format!("{folder}{}", entry.unwrap().file_name().display()))
    };
    let names = in_folder("").chain(in_folder("docs/")).filter(|name| name.ends_with(".md"));
    names.map(|name| (name.clone(), fs::read_to_string(root().join(name)).unwrap())).collect()
}

fn anchor(heading: &str) -> String {
    let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
    words.chars().filter(|it| it.is_alphanumeric() || "-_".contains(*it)).collect()
}

#[test]
fn each_link_leads_to_a_file_and_a_heading_that_exist() {
    for (name, text) in pages() {
        let prose = text.split("```").step_by(2).collect::<String>();
        for link in prose.split("](").skip(1).map(|rest| rest.split(')').next().unwrap()) {
            if link.contains("://") {
                continue;
            }
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let page = root().join(&name);
            let path = if file.is_empty() { page } else { page.with_file_name(file) };
            assert!(path.exists(), "{name}: {link}");
            let has_heading =
                |text: String| text.lines().any(|it| it.starts_with('#') && anchor(it) == heading);
            assert!(
                heading.is_empty() || has_heading(fs::read_to_string(path).unwrap()),
                "{name}: {link}"
            );
        }
    }
}

#[test]
fn each_page_is_listed_in_the_readme_and_has_its_code_run() {
    let read = |name| fs::read_to_string(root().join(name)).unwrap();
    let (readme, doctests) = (read("README.md"), read("crates/kineo/src/manual.rs"));
    for (name, text) in pages() {
        assert!(name == "README.md" || readme.contains(&format!("]({name})")), "{name}");
        assert!(!text.contains("```rust") || doctests.contains(&format!("\"{name}\"")), "{name}");
    }
}
