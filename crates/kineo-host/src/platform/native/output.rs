//! Writes outputs as files.

use std::fs::{self, File};
use std::io::{self, BufReader, Read, Write};
use std::path::{Path, PathBuf};

use kineo_assets::Format;
use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::error::Error;
use crate::platform::output::{Kind, fault};
use crate::replay::format::MAGIC;

impl Kind {
    fn name(self) -> &'static str {
        match self {
            Kind::Picture => "a PNG picture",
            Kind::Mix => "a WAV file",
            Kind::Replay => "a replay",
            Kind::Dump => "a dumped Model",
            Kind::Scene => "a scene file",
            Kind::Light => "baked light",
            Kind::Script => "a script of the play tester's",
        }
    }

    /// Whether the file at `path` is of this kind, or has nothing in it to lose.
    fn may_replace(self, path: &Path) -> io::Result<bool> {
        let mut start = Vec::new();
        File::open(path)?.take(12).read_to_end(&mut start)?;
        let format = Format::of(&path.to_string_lossy());
        Ok(match self {
            _ if start.is_empty() => true,
            Kind::Picture => start.starts_with(b"\x89PNG"),
            Kind::Mix => start.starts_with(b"RIFF") && start.ends_with(b"WAVE"),
            Kind::Replay => start.starts_with(MAGIC),
            Kind::Light => start.starts_with(kineo_assets::formats::baked_light::MAGIC),
            Kind::Script => start.starts_with(crate::explore::MARK.as_bytes()),
            Kind::Dump => format == Format::Data && is_plain_json(path)?,
            Kind::Scene => format == Format::Scene || is_scene_in_json(path),
        })
    }
}

/// Whether it is JSON, and no scene file or file of Tiled's.
fn is_plain_json(path: &Path) -> io::Result<bool> {
    #[derive(Deserialize)]
    struct Marks {
        #[serde(rename = "typeID", alias = "tiledversion")]
        _mark: IgnoredAny,
    }
    let mut file = BufReader::new(File::open(path)?);
    let is_object = io::BufRead::fill_buf(&mut file)?.trim_ascii_start().starts_with(b"{");
    Ok(serde_json::from_reader::<_, IgnoredAny>(file).is_ok()
        && !(is_object
            && serde_json::from_reader::<_, Marks>(BufReader::new(File::open(path)?)).is_ok()))
}

fn is_scene_in_json(path: &Path) -> bool {
    let bytes = kineo_assets::read_file(path).unwrap_or_default();
    kineo_assets::formats::text::decode(&bytes)
        .is_ok_and(|text| text.trim_start().starts_with('{') && text.contains("\"typeID\""))
}

/// Whether two paths lead to one file, through whatever links, or would once it is made. Pipes and
/// devices hold nothing, and may be shared.
pub fn is_same(a: &Path, b: &Path) -> bool {
    match (a.exists(), b.exists()) {
        (true, true) => {
            a.is_file() && b.is_file() && same_file::is_same_file(a, b).unwrap_or(false)
        }
        (false, false) => resolved(a) == resolved(b),
        _ => false,
    }
}

/// Fails if `path` is one of the files that the run has `read`.
pub fn check_unread(path: &Path, read: &[PathBuf]) -> Result<(), Error> {
    match read.iter().find(|input| path.exists() && is_same(path, input)) {
        Some(input) => Err(fault(
            path,
            format_args!(
                "it would replace {}, which this run reads; choose another name",
                input.display()
            ),
        )),
        None => Ok(()),
    }
}

/// Fails if `path` is a file in a game's `assets` folder, which another run may read. The folder
/// that a game is run from, or one above it, holds the outputs of earlier runs too.
pub(crate) fn check_no_asset(path: &Path, assets: &Path) -> Result<(), Error> {
    let assets = resolved(assets);
    let holds = |path: &Path| resolved(path).starts_with(&assets);
    if path.is_file() && holds(path) && !holds(Path::new(".")) {
        return Err(fault(
            path,
            "it is one of the game's assets; choose another name, or delete it",
        ));
    }
    Ok(())
}

/// Finds the usual slips before a run, rather than after it.
pub(crate) fn check(path: &Path, kind: Kind) -> Result<(), Error> {
    match path.parent() {
        _ if path.is_dir() => Err(fault(path, "it is a folder")),
        Some(folder) if folder != "" && !folder.is_dir() => {
            Err(fault(path, format_args!("there is no folder {}", folder.display())))
        }
        // A pipe or a device is written in place.
        _ if path.exists() && !path.is_file() => Ok(()),
        _ => prepare(&resolved(path), kind).map(drop).map_err(|error| fault(path, error)),
    }
}

/// Writes to a temporary name beside `path`, and renames.
pub fn write(path: &Path, kind: Kind, bytes: &[u8]) -> Result<(), Error> {
    replace(path, kind, bytes).map_err(|error| fault(path, error))
}

/// Makes a folder for outputs, and those above it.
pub(crate) fn make_folder(path: &Path) -> Result<(), Error> {
    fs::create_dir_all(path).map_err(|error| fault(path, error))
}

/// Makes an empty file with a new name in the temporary folder, which only this user may read.
pub(crate) fn reserve_temporary(prefix: &str, suffix: &str) -> Result<PathBuf, Error> {
    let file = tempfile::Builder::new().prefix(prefix).suffix(suffix).tempfile();
    file.and_then(|file| Ok(file.keep()?.1)).map_err(|error| fault(&std::env::temp_dir(), error))
}

/// The file that a link leads to, or else `path` in its folder's real place.
fn resolved(path: &Path) -> PathBuf {
    let in_folder = || {
        let path = std::path::absolute(path).ok()?;
        Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?))
    };
    path.canonicalize().ok().or_else(in_folder).unwrap_or_else(|| path.into())
}

/// The temporary file that is to take the place of `path`, if it may. It is from the start no
/// more open to others than the file that it replaces.
fn prepare(path: &Path, kind: Kind) -> io::Result<tempfile::NamedTempFile> {
    let old = path.metadata().ok().map(|old| old.permissions());
    if old.as_ref().is_some_and(fs::Permissions::readonly) {
        return Err(io::Error::other("it is read-only"));
    }
    if old.is_some() && !kind.may_replace(path)? {
        let kind = kind.name();
        let cause = format!("it exists and is not {kind}; choose another name, or delete it");
        return Err(io::Error::other(cause));
    }
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    if old.is_none() && kind != Kind::Replay {
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
    }
    let file = builder.prefix(".kineo-").suffix(".tmp").tempfile_in(path.with_file_name("."))?;
    // Some file systems, such as FAT, have no permissions to set.
    old.into_iter().for_each(|old| drop(file.as_file().set_permissions(old)));
    Ok(file)
}

fn replace(path: &Path, kind: Kind, bytes: &[u8]) -> io::Result<()> {
    // Renaming would put a file in the place of a pipe or a device, or of a link to the real file.
    if path.metadata().is_ok_and(|metadata| !metadata.is_file()) {
        return fs::write(path, bytes);
    }
    let path = resolved(path);
    let mut file = prepare(&path, kind)?;
    file.as_file_mut().write_all(bytes)?;
    file.as_file().sync_all()?;
    file.persist(&path).map(drop).map_err(|failure| failure.error)
}

#[cfg(test)]
mod tests {
    use super::*;

    const KINDS: [Kind; 5] = [Kind::Picture, Kind::Mix, Kind::Replay, Kind::Dump, Kind::Scene];

    #[test]
    fn an_output_replaces_only_a_file_of_its_own_kind_or_an_empty_one() {
        let folder = tempfile::tempdir().unwrap();
        let files: [(&str, &[u8], &[Kind]); 12] = [
            ("a", b"\x89PNG\r\n\x1a\n....", &[Kind::Picture]),
            ("a", b"RIFF....WAVEfmt ", &[Kind::Mix]),
            ("a", b"RIFF....WEBPVP8 ", &[]),
            ("a", b"kineorep\x01\0\0\0", &[Kind::Replay]),
            ("a", b"kineosav\x01\0\0\0", &[]),
            ("a.json", b"{\"x\": [1]}\n", &[Kind::Dump]),
            ("a.json", b"[1]\n", &[Kind::Dump]),
            ("a.json", b"{\"typeID\": \"kineo.Entity\"}", &[Kind::Scene]),
            ("a.json", b"{\"tiledversion\": \"1.11\"}", &[]),
            ("a.gltf", b"{\"asset\": {}}", &[]),
            ("a.rs", b"fn main() { \"typeID\"; }", &[]),
            ("a.png", b"", &KINDS),
        ];
        for (name, old, replaced_by) in files {
            for kind in KINDS {
                let (path, may) = (folder.path().join(name), replaced_by.contains(&kind));
                fs::write(&path, old).unwrap();
                let outcomes = [check(&path, kind), write(&path, kind, b"new")];
                assert_eq!(outcomes.map(|it| it.is_ok()), [may; 2], "{kind:?} over {old:?}");
                assert_eq!(fs::read(&path).unwrap(), if may { b"new" } else { old });
            }
        }
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 5);
    }

    #[cfg(unix)]
    #[test]
    fn a_file_is_known_by_any_path_to_it() {
        let folder = tempfile::tempdir().unwrap();
        let at = |name: &str| folder.path().join(name);
        fs::create_dir(at("sub")).unwrap();
        ["file", "twin"].iter().for_each(|name| fs::write(at(name), "x").unwrap());
        fs::hard_link(at("file"), at("hard")).unwrap();
        std::os::unix::fs::symlink("file", at("soft")).unwrap();
        std::os::unix::fs::symlink(".", at("here")).unwrap();
        for name in ["file", "hard", "soft", "sub/../file", "here/file"] {
            assert!(check_unread(&at(name), &[at("twin"), at("file")]).is_err(), "{name}");
        }
        assert!(check_unread(&at("twin"), &[at("file"), at("missing")]).is_ok());
        assert!(
            is_same(&at("new"), &at("here/sub/../new")) && !is_same(&at("new"), &at("sub/new"))
        );
    }

    #[cfg(unix)]
    #[test]
    fn a_new_replay_is_private_and_a_replaced_file_keeps_its_mode() {
        use std::os::unix::fs::PermissionsExt;
        let folder = tempfile::tempdir().unwrap();
        let mode_after = |name: &str, kind, before: Option<u32>| {
            let path = folder.path().join(name);
            if let Some(mode) = before {
                File::create(&path)
                    .unwrap()
                    .set_permissions(PermissionsExt::from_mode(mode))
                    .unwrap();
            }
            write(&path, kind, b"1")
                .ok()
                .map(|()| path.metadata().unwrap().permissions().mode() & 0o777)
        };
        let usual = File::create(folder.path().join("usual")).unwrap().metadata().unwrap();
        assert_eq!(mode_after("a", Kind::Replay, None), Some(0o600));
        assert_eq!(mode_after("b", Kind::Picture, None), Some(usual.permissions().mode() & 0o777));
        assert_eq!(mode_after("c", Kind::Dump, Some(0o600)), Some(0o600));
        assert_eq!(mode_after("d", Kind::Replay, Some(0o664)), Some(0o664));
        assert_eq!(mode_after("e", Kind::Dump, Some(0o444)), None);
    }
}
