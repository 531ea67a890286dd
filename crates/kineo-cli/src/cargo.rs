//! Asks cargo about the game in this folder, and has it build that.

use std::collections::BTreeSet;
use std::env;
use std::ffi::OsString;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, ExitStatus, Stdio};

use serde::Deserialize;

/// A package, as `cargo metadata` describes it.
#[derive(Deserialize)]
pub struct Package {
    pub id: String,
    pub name: String,
    pub version: String,
    pub manifest_path: PathBuf,
    pub license: Option<String>,
    pub repository: Option<String>,
    pub authors: Vec<String>,
    /// Its registry or repository; `None` for one on this machine.
    pub source: Option<String>,
    pub metadata: serde_json::Value,
    targets: Vec<Target>,
    dependencies: Vec<Named>,
    default_run: Option<String>,
}

#[derive(Deserialize)]
struct Named {
    name: String,
}

#[derive(Deserialize)]
struct Target {
    name: String,
    kind: Vec<String>,
    src_path: PathBuf,
}

impl Target {
    fn is(&self, kinds: &[&str]) -> bool {
        self.kind.iter().any(|kind| kinds.contains(&kind.as_str()))
    }
}

impl Package {
    pub fn depends_on(&self, name: &str) -> bool {
        self.dependencies.iter().any(|it| it.name == name)
    }

    /// Whether the first source file of each of its targets is.
    pub fn is_in_its_folder(&self) -> bool {
        let is_inside = |rest: &Path| !rest.components().any(|it| it.as_os_str() == "..");
        self.targets.iter().all(|it| it.src_path.strip_prefix(self.folder()).is_ok_and(is_inside))
    }

    pub fn folder(&self) -> &Path {
        self.manifest_path.parent().unwrap_or(&self.manifest_path)
    }
}

#[derive(Deserialize)]
struct Metadata {
    packages: Vec<Package>,
    target_directory: PathBuf,
}

/// Runs `cargo` or `rustc`: the one that cargo says it uses, if it has started this command.
fn tool(name: &str) -> Command {
    Command::new(env::var_os(name.to_uppercase()).unwrap_or_else(|| name.into()))
}

fn unstarted(command: &Command, error: io::Error) -> String {
    format!(
        "{} cannot be started: {error}. Install Rust with rustup",
        command.get_program().display()
    )
}

fn output_of(command: &mut Command) -> Result<String, String> {
    let output = command.output().map_err(|error| unstarted(command, error))?;
    let text = |bytes| String::from_utf8_lossy(bytes).trim().to_owned();
    match output.status.success() {
        true => Ok(text(&output.stdout)),
        false => Err(text(&output.stderr).trim_start_matches("error: ").into()),
    }
}

/// That of a game that has ended.
pub fn exit_code(status: ExitStatus) -> Result<ExitCode, String> {
    let code = status.code().ok_or_else(|| format!("the game ended with {status}"))?;
    Ok(ExitCode::from(u8::try_from(code).unwrap_or(1)))
}

/// One of the things that `rustc --print` knows.
pub fn rustc_print(what: &str) -> Result<String, String> {
    output_of(tool("rustc").args(["--print", what]))
}

fn metadata(flags: &[&str]) -> Result<Metadata, String> {
    let json = output_of(tool("cargo").args(["metadata", "--format-version", "1"]).args(flags))?;
    serde_json::from_str(&json).map_err(|error| format!("cargo's metadata cannot be read: {error}"))
}

/// Every package that a build for this target may use.
pub fn all_packages(target: &str) -> Result<Vec<Package>, String> {
    Ok(metadata(&["--filter-platform", target])?.packages)
}

/// The game whose folder this is, or is in.
pub struct Game {
    pub package: Package,
    /// The name of its executable.
    pub program: String,
    pub has_library: bool,
    pub target_folder: PathBuf,
}

/// What a build has made.
#[derive(Default)]
pub struct Built {
    /// The executable or the library that was asked for.
    pub file: PathBuf,
    /// The `kineo` crate that is in it, and that crate's features.
    pub engine: (PathBuf, Vec<String>),
    /// The `kineo-api` crate that is in that.
    pub api: PathBuf,
    /// The ids of all the packages that went into it, and of the macros that they use.
    pub packages: BTreeSet<String>,
}

#[derive(Deserialize)]
#[serde(tag = "reason", rename_all = "kebab-case")]
enum Message {
    CompilerMessage { message: Diagnostic },
    CompilerArtifact(Artifact),
}

#[derive(Deserialize)]
pub struct Diagnostic {
    level: String,
    rendered: String,
}

impl Diagnostic {
    /// Prints it, and adds it to `errors` if it is one.
    pub fn tell(self, errors: &mut String) {
        let _ = io::stderr().write_all(self.rendered.as_bytes());
        errors.extend((self.level == "error").then_some(self.rendered));
    }
}

#[derive(Deserialize)]
struct Artifact {
    package_id: String,
    target: Target,
    features: Vec<String>,
    filenames: Vec<PathBuf>,
    executable: Option<PathBuf>,
}

impl Game {
    /// `program` chooses among several executables.
    pub fn here(program: Option<&str>) -> Result<Game, String> {
        let here = env::current_dir().map_err(|error| format!("this folder is gone: {error}"))?;
        let Some(home) = here.ancestors().find(|folder| folder.join("Cargo.toml").is_file()) else {
            let here = here.display();
            return Err(format!(
                "there is no Cargo.toml in {here} or above it; `kineo new` makes a game"
            ));
        };
        let fault = |cause: &str| format!("{}: {cause}", home.join("Cargo.toml").display());
        let Metadata { packages, target_directory } = metadata(&["--no-deps"])?;
        let is_home =
            |package: &Package| package.folder().canonicalize().ok() == home.canonicalize().ok();
        let package = packages.into_iter().find(is_home);
        let package =
            package.ok_or_else(|| fault("it is a workspace; run this in one game's folder"))?;
        if !package.depends_on("kineo") {
            return Err(fault("it does not depend on kineo"));
        }
        let programs: Vec<_> =
            package.targets.iter().filter(|target| target.is(&["bin"])).collect();
        let program = match (program.or(package.default_run.as_deref()), &programs[..]) {
            (Some(name), _) if programs.iter().any(|it| it.name == name) => name.into(),
            (Some(name), _) => return Err(fault(&format!("it has no executable named {name}"))),
            (None, [Target { name, .. }]) => name.clone(),
            (None, []) => return Err(fault("it has no executable; add a src/main.rs")),
            (None, _) => {
                return Err(fault("it has several executables; name one as `default-run`"));
            }
        };
        let has_library =
            package.targets.iter().any(|target| target.is(&["lib", "rlib", "cdylib"]));
        Ok(Game { package, program, has_library, target_folder: target_directory })
    }

    /// Runs `cargo rustc` with these flags and variables, and passes on what the compiler says. `is_quiet` leaves
    /// out cargo's progress. A failure gives the errors.
    pub fn build(
        &self,
        flags: &[&str],
        variables: &[(&str, OsString)],
        is_quiet: bool,
    ) -> Result<Built, String> {
        let mut command = tool("cargo");
        command.args(["rustc", "--message-format", "json"]).args(is_quiet.then_some("--quiet"));
        command.envs(variables.iter().cloned());
        command.args(flags).current_dir(self.package.folder()).stdin(Stdio::null());
        command.stdout(Stdio::piped()).stderr(if is_quiet {
            Stdio::piped()
        } else {
            Stdio::inherit()
        });
        let mut cargo = command.spawn().map_err(|error| unstarted(&command, error))?;
        let stderr = cargo.stderr.take();
        let said = std::thread::spawn(|| {
            let mut text = String::new();
            stderr.map(|mut stderr| stderr.read_to_string(&mut text));
            text
        });
        let (mut built, mut errors) = (Built::default(), String::new());
        for line in cargo
            .stdout
            .take()
            .into_iter()
            .flat_map(|it| BufReader::new(it).lines().map_while(Result::ok))
        {
            match serde_json::from_str(&line) {
                Ok(Message::CompilerMessage { message }) => message.tell(&mut errors),
                Ok(Message::CompilerArtifact(artifact)) => built.add(artifact, &self.package),
                Err(_) => {}
            }
        }
        let said = said.join().unwrap_or_default();
        let _ = io::stderr().write_all(said.as_bytes());
        match cargo.wait() {
            Ok(status) if status.success() => Ok(built),
            _ => Err(if errors.is_empty() { said } else { errors }.trim_end().into()),
        }
    }
}

impl Built {
    fn add(&mut self, artifact: Artifact, game: &Package) {
        let Artifact { package_id, target, features, filenames, executable } = artifact;
        let is_library =
            |file: &&PathBuf| file.extension().is_some_and(|it| it == env::consts::DLL_EXTENSION);
        if package_id == game.id {
            let file = executable.as_ref().or(filenames.iter().find(is_library));
            self.file = file.unwrap_or(&self.file).clone();
        } else if target.name == "kineo" {
            self.engine = (filenames.into_iter().next().unwrap_or_default(), features);
        } else if target.name == "kineo_api" {
            self.api = filenames.into_iter().next().unwrap_or_default();
        }
        self.packages.insert(package_id);
    }
}
