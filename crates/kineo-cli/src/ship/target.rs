//! The platforms that a game is built for, and how cargo is run for each.

use std::env;
use std::process::Command;

use cargo_config2::{Config, TargetConfig};

use super::trim::{self, Trim};
use crate::cargo::{Built, Game, rustc_print};

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Target {
    /// The system that this command runs on
    Native,
    /// A page for any browser with WebGPU
    Web,
    /// Windows: x86-64 from another system, and on Windows this computer's processor
    Windows,
}

const MINGW: &str = "x86_64-w64-mingw32-gcc";

impl Target {
    /// `Native` as the others see it.
    pub fn resolved(self) -> Target {
        if self == Target::Native && cfg!(windows) { Target::Windows } else { self }
    }

    pub fn tuple(self) -> Result<String, String> {
        match self {
            Target::Web => Ok("wasm32-unknown-unknown".into()),
            Target::Windows if !cfg!(windows) => Ok("x86_64-pc-windows-gnu".into()),
            _ => rustc_print("host-tuple"),
        }
    }

    /// As a shipped folder's name ends.
    pub fn label(self) -> String {
        match self {
            Target::Web => "web".into(),
            Target::Windows if !cfg!(windows) => "windows-x86_64".into(),
            _ => format!("{}-{}", env::consts::OS, env::consts::ARCH),
        }
    }

    pub fn default_profile(self) -> &'static str {
        if self == Target::Web { trim::WEB_PROFILE } else { trim::DESKTOP_PROFILE }
    }

    fn rustflags(self) -> Vec<String> {
        let own: &[&str] = match self {
            // Every browser with WebGPU has these vector instructions. The stack is as on Linux.
            Target::Web => &["-Ctarget-feature=+simd128", "-Clink-arg=-zstack-size=8388608"],
            Target::Windows => &["-Ctarget-feature=+crt-static"],
            Target::Native => &[],
        };
        // A panic's place would otherwise tell players the builder's user name.
        let home = env::home_dir().map(|home| format!("--remap-path-prefix={}=~", home.display()));
        own.iter().map(|flag| flag.to_string()).chain(home).collect()
    }

    /// Builds the game's executable. A failure gives the compiler's errors, or what is missing.
    pub fn build(self, game: &Game, profile: &str, trim: Trim) -> Result<Built, String> {
        let tuple = self.tuple()?;
        let config = Config::load_with_cwd(game.package.folder());
        let TargetConfig { linker, rustflags, .. } =
            config.and_then(|config| config.target(&tuple)).map_err(|error| error.to_string())?;
        if self == Target::Windows && !cfg!(windows) && linker.is_none() && !is_installed(MINGW) {
            return Err(format!(
                "{MINGW} is missing. On Debian and Ubuntu, run: sudo apt install \
                 gcc-mingw-w64-x86-64. Fedora calls it mingw64-gcc, Arch mingw-w64-gcc, and \
                 Homebrew mingw-w64"
            ));
        }
        let Trim { mut flags, mut variables } = trim;
        // A trial with the dev profile reuses what `cargo run` has built.
        if self != Target::Native || profile != "dev" {
            let all = [rustflags.unwrap_or_default().flags, self.rustflags()].concat();
            variables.push(("CARGO_ENCODED_RUSTFLAGS", all.join("\x1f").into()));
            flags.push(format!("--target={tuple}"));
        }
        let mut flags = Vec::from_iter(flags.iter().map(String::as_str));
        flags.extend(["--profile", profile, "--bin", &game.program]);
        // A web build loses its names later, as its bindings are found by them.
        if self != Target::Web {
            flags.extend(["--", "-C", "strip=symbols"]);
        }
        game.build(&flags, &variables, false).map_err(|errors| {
            match errors.contains("target may not be installed") {
                true => format!("Rust's {tuple} target is missing. Run: rustup target add {tuple}"),
                false => errors,
            }
        })
    }
}

fn is_installed(program: &str) -> bool {
    Command::new(program).arg("--version").output().is_ok()
}
