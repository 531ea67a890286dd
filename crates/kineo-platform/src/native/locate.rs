//! The folders in which a running game's assets may be.

use std::path::{Path, PathBuf};
use std::{env, fs};

use toml::de::{DeTable, DeValue};

/// The executable's folder, the `package` that cargo says it is running, and the package that the
/// executable was built from, in that order.
pub fn asset_homes() -> Vec<PathBuf> {
    let package = env::var_os("CARGO_MANIFEST_DIR").map(PathBuf::from);
    homes(env::current_exe().ok().as_deref(), package)
}

fn homes(executable: Option<&Path>, package: Option<PathBuf>) -> Vec<PathBuf> {
    let beside = executable.and_then(Path::parent);
    let mut homes = Vec::from_iter(beside.map(Path::to_owned));
    for home in [package, executable.and_then(builder)].into_iter().flatten() {
        if !homes.contains(&home) {
            homes.push(home);
        }
    }
    homes
}

/// The package that built an executable which is still in cargo's target folder.
fn builder(executable: &Path) -> Option<PathBuf> {
    // Cargo tags its target folder, which by default is in the workspace.
    let target = executable.ancestors().find(|folder| folder.join("CACHEDIR.TAG").is_file());
    let workspace = target.and_then(package_of);
    let sources = fs::read_to_string(executable.with_extension("d")).unwrap_or_default();
    let sources = dependencies(&sources).into_iter();
    let sources: Vec<PathBuf> =
        sources.map(|it| workspace.clone().unwrap_or_default().join(it)).collect();
    let name = executable.file_stem()?.to_str()?;
    crate_root(&sources, name).filter(|root| root.is_absolute()).and_then(package_of).or(workspace)
}

/// The source file that the program `name` starts in.
///
/// Cargo's list for a binary or an example is sorted, and has the files of all the local packages
/// that it uses. The compiler's list, beside a test, has the one crate's files with the root first.
fn crate_root<'a>(sources: &'a [PathBuf], name: &str) -> Option<&'a Path> {
    let conventions = ["bin", "examples"]
        .into_iter()
        .flat_map(|folder| [format!("{folder}/{name}.rs"), format!("{folder}/{name}/main.rs")]);
    let conventional = (conventions.chain(["src/main.rs".into()]))
        .find_map(|ending| sources.iter().find(|source| source.ends_with(&ending)));
    let declared = || {
        sources.iter().find(|source| {
            let manifest =
                package_of(source).and_then(|it| fs::read_to_string(it.join("Cargo.toml")).ok());
            manifest.is_some_and(|text| declares(&text, name))
        })
    };
    conventional.or_else(declared).or(sources.first()).map(PathBuf::as_path)
}

/// Whether a Cargo.toml gives this name to its package, or to a target such as a `[[bin]]`.
fn declares(manifest: &str, name: &str) -> bool {
    let Ok(manifest) = DeTable::parse(manifest) else { return false };
    let is_named =
        |table: &DeValue| table.get("name").and_then(|it| it.get_ref().as_str()) == Some(name);
    manifest.get_ref().values().any(|section| match section.get_ref() {
        DeValue::Array(targets) => targets.iter().any(|target| is_named(target.get_ref())),
        section => is_named(section),
    })
}

fn package_of(path: &Path) -> Option<PathBuf> {
    path.ancestors().find(|folder| folder.join("Cargo.toml").is_file()).map(Path::to_owned)
}

/// The files after the colon of a makefile's first rule, in which `\ ` is a space in a name.
pub fn dependencies(makefile: &str) -> Vec<String> {
    let rule = makefile.lines().next().and_then(|line| line.split_once(": "));
    let files = rule.map_or("", |(_, files)| files).replace("\\ ", "\0");
    files.split_whitespace().map(|file| file.replace('\0', " ")).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The last home of `executable` in a workspace with two packages, given the `sources` in its
    /// dependency file, where `~` stands for the workspace.
    fn found(executable: &str, sources: Option<&str>) -> String {
        let root = tempfile::tempdir().unwrap();
        let root = root.path().join("my games");
        let write = |path: &str, text: &str| {
            fs::create_dir_all(root.join(path).parent().unwrap()).unwrap();
            fs::write(root.join(path), text).unwrap();
        };
        write("Cargo.toml", "[workspace]");
        write("target/CACHEDIR.TAG", "");
        write("engine/Cargo.toml", "[package]\nname = \"engine\"");
        write("pong/Cargo.toml", "[package]\nname = \"pong\"\n[[bin]]\nname = \"odd\"");
        if let Some(sources) = sources {
            let rule = format!("~/{executable}: {sources}\n");
            let escaped = root.to_str().unwrap().replace(' ', "\\ ");
            write(&format!("{executable}.d"), &rule.replace('~', &escaped));
        }
        let home = homes(Some(&root.join(executable)), None).pop().unwrap();
        home.strip_prefix(&root).unwrap().to_str().unwrap().into()
    }

    #[test]
    fn an_executable_in_the_target_folder_finds_the_package_that_built_it() {
        let with_engine = |own: &str| format!("~/engine/src/lib.rs ~/pong/{own}");
        assert_eq!(found("target/debug/play", Some(&with_engine("src/main.rs"))), "pong");
        assert_eq!(found("target/debug/examples/a", Some(&with_engine("examples/a.rs"))), "pong");
        assert_eq!(found("target/debug/odd", Some(&with_engine("start.rs"))), "pong");
        assert_eq!(found("target/debug/deps/all-12ab", Some("pong/tests/all.rs")), "pong");
    }

    #[test]
    fn a_name_is_declared_in_any_of_tomls_spellings_but_not_inside_a_string() {
        assert!(declares("[package]\nname\t= 'odd'", "odd"));
        assert!(declares("bin = [{ name = \"even\" }, { name = \"odd\" }]", "odd"));
        assert!(!declares("[package]\ndescription = '''\nname = \"odd\"\n'''", "odd"));
        assert!(!declares("[package", "odd"));
    }

    #[test]
    fn without_a_dependency_file_the_workspace_is_taken() {
        assert_eq!(found("target/release/pong", None), "");
    }

    #[test]
    fn a_shipped_game_looks_only_beside_itself() {
        let root = tempfile::tempdir().unwrap();
        assert_eq!(homes(Some(&root.path().join("pong")), None), [root.path()]);
    }
}
