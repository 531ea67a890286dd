//! Folders and zips.

use std::fs;
use std::io::{Cursor, Write};
use std::path::Path;

use kineo_assets::{Library, Source};
use kineo_core::{Asset, AssetErrorKind};
use serde_json::json;
use zip::write::{SimpleFileOptions, ZipWriter};

use crate::builder::*;

pub fn zip(files: &[(String, Vec<u8>)]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        zip.start_file(name, SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

pub fn from_zip(bytes: &[u8]) -> Game {
    let mut game = Game::new();
    game.write("../assets.zip", bytes);
    game.library = Library::new(Source::open(&game.folder.path().join("assets.zip")).unwrap());
    game
}

/// The same files as a folder, a zip of its contents, and a zip of it made on Windows or a Mac.
fn each_kind_of_source() -> [Game; 3] {
    let model = Gltf::triangle().with("buffers/0/uri", json!("../Data/ship.bin"));
    let files = [
        ("models/ship.gltf".to_owned(), model.json.to_string().into_bytes()),
        ("Data/ship.bin".into(), model.binary),
        ("b.txt".into(), b"text".into()),
        (".hidden/c.txt".into(), Vec::new()),
        ("../secret.txt".into(), Vec::new()),
    ];
    let folder = Game::new();
    files.iter().for_each(|(name, bytes)| folder.write(name, bytes));
    let wrapped = files[..4]
        .iter()
        .map(|(name, bytes)| (format!("assets/{name}").replace('/', "\\"), bytes.clone()));
    let wrapped: Vec<_> = wrapped.chain([("__MACOSX/assets/._b.txt".into(), Vec::new())]).collect();
    [folder, from_zip(&zip(&files)), from_zip(&zip(&wrapped))]
}

#[test]
fn folders_and_zips_list_and_load_the_same_files() {
    for mut game in each_kind_of_source() {
        assert_eq!(game.library.source().names(), ["Data/ship.bin", "b.txt", "models/ship.gltf"]);
        game.load("pack", ["models/ship.gltf", "b.txt"]);
        assert_eq!(
            (game.mesh("models/ship.gltf").triangles(), game.manifest.text("b.txt")),
            (1, Some("text"))
        );
    }
}

fn zip_of(names: &[impl ToString]) -> Vec<u8> {
    zip(&Vec::from_iter(names.iter().map(|name| (name.to_string(), b"text".to_vec()))))
}

#[test]
fn what_a_mac_or_windows_adds_to_a_zip_hides_nothing_and_is_not_listed() {
    let litter = [".DS_Store", "._assets", "Thumbs.db", "Desktop.ini", "__MACOSX/assets/._a.txt"];
    for root in ["", "assets/", "Assets/", "assets\\", "./assets/", "My Game/assets/"] {
        let own = ["a.txt", "maps/e\u{301}.txt", "maps/._e\u{301}.txt", "maps/Thumbs.db", "Icon\r"];
        let names = own.map(|name| format!("{root}{name}"));
        let mut game = from_zip(&zip_of(&[names, litter.map(String::from)].concat()));
        assert_eq!(game.library.source().names(), ["a.txt", "maps/é.txt"], "{root}");
        game.load("pack", ["a.txt", "maps/é.txt"]);
        assert_eq!(game.warnings.all(), []);
    }
    let folder = Game::new();
    litter.iter().for_each(|name| folder.write(name, ""));
    assert_eq!(folder.library.source().names(), [""; 0]);
}

#[test]
fn one_folder_in_a_zip_may_be_the_assets_or_their_contents() {
    let mut game = Game::new();
    for (zip_name, listed) in [("art.zip", "a.txt"), ("other.zip", "art/a.txt")] {
        game.write(zip_name, zip_of(&["art/a.txt"]));
        let source = Source::open(&game.folder.path().join("assets").join(zip_name)).unwrap();
        assert_eq!(source.names(), [listed]);
        game.library = Library::new(source);
        game.load("pack", ["a.txt", "art/a.txt"]);
    }
    assert_eq!(game.warnings.all(), []);
    for names in [["assets/a.txt", "README.txt"], ["pong/assets/a.txt", "pong/pong.exe"]] {
        let mut game = from_zip(&zip_of(&names));
        game.load("pack", ["a.txt"]);
        assert_eq!(game.manifest.text("a.txt"), Some("text"));
    }
}

#[test]
fn names_that_a_zip_does_not_mark_as_utf_8_are_read_or_the_error_says_why_not() {
    let with_name = |raw: &[u8; 2]| {
        let mut bytes = zip_of(&["@@.txt"]);
        while let Some(at) = bytes.windows(6).position(|name| name == b"@@.txt") {
            bytes[at..at + 2].copy_from_slice(raw);
        }
        from_zip(&bytes)
    };
    // As macOS writes it, and as Windows does in Western Europe.
    for (raw, name) in [(b"\xc3\xa9", "é.txt"), (b"\x82\x81", "éü.txt")] {
        assert_eq!(with_name(raw).library.source().names(), [name]);
    }
    let mut japanese = with_name(b"\x8e\xca");
    japanese.load("pack", ["写.txt"]);
    assert_says(japanese.error("写.txt"), "zip it with UTF-8 names");
}

#[test]
fn a_wrong_letter_case_is_an_error_that_gives_the_right_name() {
    for mut game in each_kind_of_source() {
        game.load("pack", ["data/SHIP.bin"]);
        assert_eq!(game.error("data/SHIP.bin").kind(), AssetErrorKind::WrongCase);
        assert_says(
            game.error("data/SHIP.bin"),
            "is named \"Data/ship.bin\", and letter case matters",
        );
    }
}

#[test]
fn no_name_leaves_the_assets() {
    for mut game in each_kind_of_source() {
        let absolute = game.folder.path().join("secret.txt").display().to_string();
        let names = [
            "../secret.txt",
            "models/../../secret.txt",
            "..\\secret.txt",
            "../assets/b.txt",
            &absolute,
        ];
        game.load("pack", names);
        for name in names {
            assert_eq!(game.error(name).kind(), AssetErrorKind::OutsideAssets, "{name}");
        }
    }
}

#[test]
fn what_is_not_a_file_is_not_found() {
    for mut game in each_kind_of_source() {
        let names = ["", ".", "models", "b.txt/more", "nul\0.png"];
        game.load("pack", names);
        for name in names {
            assert_eq!(game.error(name).kind(), AssetErrorKind::NotFound, "{name}");
        }
    }
}

#[test]
fn a_loose_folder_follows_references_out_of_itself() {
    let [mut game, ..] = each_kind_of_source();
    game.library = Library::new(Source::loose(&game.folder.path().join("assets/models")));
    game.load("pack", ["ship.gltf"]);
    assert_eq!(game.mesh("ship.gltf").triangles(), 1);
    assert_eq!(Source::loose(&game.folder.path().join("assets")).names(), ["b.txt"]);
}

#[cfg(unix)]
#[test]
fn links_are_followed_only_within_the_folder_and_never_in_circles() {
    let [mut game, ..] = each_kind_of_source();
    for (link, to) in
        [("in.txt", "b.txt"), ("out.txt", "../secret.txt"), ("models/up", ".."), ("self", "self")]
    {
        std::os::unix::fs::symlink(to, game.folder.path().join("assets").join(link)).unwrap();
    }
    assert_eq!(
        game.library.source().names(),
        ["Data/ship.bin", "b.txt", "in.txt", "models/ship.gltf"]
    );
    game.load("pack", ["in.txt", "out.txt", "self"]);
    assert_eq!(game.manifest.text("in.txt"), Some("text"));
    assert_eq!(game.error("out.txt").kind(), AssetErrorKind::OutsideAssets);
    assert_eq!(game.error("self").kind(), AssetErrorKind::Unreadable);
}

#[test]
fn a_file_past_the_limit_is_refused_unread() {
    let mut game = Game::new();
    fs::File::create(game.folder.path().join("assets/huge.bin"))
        .unwrap()
        .set_len((2 << 30) + 1)
        .unwrap();
    game.load("pack", ["huge.bin"]);
    assert_eq!(game.error("huge.bin").kind(), AssetErrorKind::TooLarge);
    assert_says(game.error("huge.bin"), "2 GiB");
}

#[test]
fn a_zip_is_not_taken_at_its_word() {
    let sound = zip(&[("a.bin".into(), vec![7; 10_000])]);
    let directory = sound.windows(4).position(|bytes| bytes == b"PK\x01\x02").unwrap();
    let (checksum, size) = (directory + 16, directory + 24);
    for (field, value, message) in
        [(size, 0xf000_0000_u32, "2 GiB"), (size, 10, "cannot read"), (checksum, 0, "checksum")]
    {
        let mut bytes = sound.clone();
        bytes[field..field + 4].copy_from_slice(&value.to_le_bytes());
        let mut game = from_zip(&bytes);
        game.load("pack", [Asset::from("a.bin")]);
        assert_says(game.error("a.bin"), message);
    }
}

#[test]
fn what_is_no_folder_or_zip_cannot_be_opened() {
    let game = Game::with_file("a.zip", "PK but no more");
    assert_says(
        Source::open(&game.folder.path().join("assets/a.zip")).unwrap_err(),
        "a.zip: it is not a valid zip",
    );
    assert_says(Source::open(Path::new("no/such")).unwrap_err(), "no such folder or zip");
}
