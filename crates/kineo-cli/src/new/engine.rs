//! Which kineo a new game depends on.

use std::fs;
use std::path::{Path, PathBuf};

use toml::de::DeTable;

#[derive(Debug, PartialEq)]
pub enum Engine {
    /// The folder of the `kineo` crate.
    Path(PathBuf),
    Git {
        url: String,
        revision: Option<String>,
    },
    /// This command's version, from the registry.
    Published,
}

impl Engine {
    /// The one that this command was built from.
    pub fn own() -> Engine {
        // `cargo install` notes where each program came from, beside the folder that it is in.
        let executable = std::env::current_exe().unwrap_or_default();
        let notes = executable.ancestors().nth(2).map(|root| root.join(".crates.toml"));
        let installed = notes.and_then(|notes| Engine::installed(&fs::read_to_string(notes).ok()?));
        let beside = || Engine::at(&Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name("kineo"));
        installed.or_else(beside).unwrap_or(Engine::Published)
    }

    fn installed(notes: &str) -> Option<Engine> {
        let notes = DeTable::parse(notes).ok()?.into_inner();
        // Each key is a package's id: `NAME VERSION (SOURCE)`.
        let mut ids = notes.get("v1")?.get_ref().as_table()?.keys().map(|id| id.get_ref());
        let id = ids.find(|id| id.starts_with("kineo-cli "))?;
        let (url, revision) = id.split_once("(git+")?.1.strip_suffix(')')?.rsplit_once('#')?;
        let url = url.split_once('?').map_or(url, |(url, _branch)| url);
        Some(Engine::Git { url: url.into(), revision: Some(revision.into()) })
    }

    /// The one of `--engine`: a checkout, its `crates/kineo`, or a URL with an optional `#REVISION`.
    pub fn named(text: &str) -> Result<Engine, String> {
        let short_ssh = text.strip_prefix("git@").and_then(|rest| rest.split_once(':'));
        let url = short_ssh.map_or(text.into(), |(host, path)| format!("ssh://git@{host}/{path}"));
        if url.contains("://") {
            let (url, revision) =
                url.split_once('#').map_or((&*url, None), |it| (it.0, Some(it.1.into())));
            return Ok(Engine::Git { url: url.into(), revision });
        }
        Engine::at(&Path::new(text).join("crates/kineo"))
            .or_else(|| Engine::at(text.as_ref()))
            .ok_or_else(|| {
                format!("--engine {text}: it is neither a git URL nor a folder with kineo's source")
            })
    }

    fn at(folder: &Path) -> Option<Engine> {
        let manifest = fs::read_to_string(folder.join("Cargo.toml")).ok()?;
        let manifest = DeTable::parse(&manifest).ok()?.into_inner();
        let name = manifest.get("package")?.get_ref().get("name")?;
        name.get_ref().as_str().filter(|name| *name == "kineo")?;
        // Windows spells a canonical path in a way that cargo does not take.
        let whole = if cfg!(windows) { std::path::absolute(folder) } else { folder.canonicalize() };
        whole.ok().map(Engine::Path)
    }

    /// What follows `kineo = ` in a Cargo.toml.
    pub fn dependency(&self) -> String {
        // A JSON string is a TOML string too.
        let quoted = |text: &str| serde_json::Value::from(text).to_string();
        match self {
            Engine::Path(folder) => format!("{{ path = {} }}", quoted(&folder.to_string_lossy())),
            Engine::Git { url, revision: None } => format!("{{ git = {} }}", quoted(url)),
            Engine::Git { url, revision: Some(it) } => {
                format!("{{ git = {}, rev = {} }}", quoted(url), quoted(it))
            }
            Engine::Published => quoted(env!("CARGO_PKG_VERSION")),
        }
    }

    /// The Cargo.lock that came with it, or else with this command's source if that is still there,
    /// so that the game starts with the versions that kineo is tested with.
    pub fn lock_file(&self) -> Option<Vec<u8>> {
        let own = Path::new(env!("CARGO_MANIFEST_DIR"));
        let folder = match self {
            Engine::Path(folder) => folder,
            _ => own,
        };
        // A package has its own, and a checkout one for the workspace.
        ["Cargo.lock", "../../Cargo.lock"].iter().find_map(|name| fs::read(folder.join(name)).ok())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_command_installed_from_git_makes_games_that_depend_on_that_commit() {
        let notes =
            "[v1]\n\"kineo-cli 0.1.0 (git+file:///src/kineo?branch=main#ab12)\" = [\"kineo\"]";
        let dependency = Engine::installed(notes).unwrap().dependency();
        assert_eq!(dependency, r#"{ git = "file:///src/kineo", rev = "ab12" }"#);
        let notes = "[v1]\n\"kineo-cli 0.1.0 (path+file:///src)\" = [\"kineo\"]";
        assert_eq!(Engine::installed(notes), None);
    }

    #[test]
    fn the_engine_is_known_by_its_package_name_however_that_is_written() {
        let folder = tempfile::tempdir().unwrap();
        for (manifest, is_engine) in [
            ("[package]\nname='kineo' # The engine.", true),
            ("[package]\nname = \"kineo-cli\"\n[[bin]]\nname = \"kineo\"", false),
        ] {
            fs::write(folder.path().join("Cargo.toml"), manifest).unwrap();
            assert_eq!(Engine::at(folder.path()).is_some(), is_engine, "{manifest}");
        }
    }

    #[test]
    fn a_short_ssh_address_becomes_a_url() {
        let dependency = Engine::named("git@example.org:a/kineo.git").unwrap().dependency();
        assert_eq!(dependency, r#"{ git = "ssh://git@example.org/a/kineo.git" }"#);
    }
}
