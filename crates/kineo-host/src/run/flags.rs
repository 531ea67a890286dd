//! The command line that every game has.

use std::path::PathBuf;

use clap::builder::{PathBufValueParser, TypedValueParser};
use clap::{ArgGroup, Parser};
use kineo_core::game::launch::{check_server, parse_size};

/// A game made with kineo.
#[derive(Clone, Debug, Default, Parser)]
#[command(name = "game", group(ArgGroup::new("end").args(["steps", "input", "replay", "explore"]).multiple(true)))]
pub struct Flags {
    /// Run without a window or devices, as fast as possible; needs --steps, --input or --replay
    #[arg(long, requires = "end")]
    pub headless: bool,
    /// Stop after this many steps
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    pub steps: Option<u64>,
    /// The game's seed [default: random in a window, 0 headless]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    pub seed: Option<u64>,
    /// The size of the window or the picture, such as 1280x720
    #[arg(long, value_name = "WxH", value_parser = parse_size)]
    pub size: Option<(u32, u32)>,
    /// The assets folder or zip [default: assets/ beside the program or its Cargo.toml]
    #[arg(long, value_name = "DIR")]
    pub assets: Option<PathBuf>,
    /// The folder for saves [default: the player's; with --headless, --input or --replay, only memory]
    #[arg(long, value_name = "DIR")]
    pub saves: Option<PathBuf>,
    /// Play the keys, mouse and pads from a script
    #[arg(long, value_name = "FILE")]
    pub input: Option<PathBuf>,
    /// Record the run, to be played back with --replay
    #[arg(long, value_name = "FILE")]
    pub record: Option<PathBuf>,
    /// Play a recorded run back, and check that the game plays it alike
    #[arg(long, value_name = "FILE", conflicts_with_all = ["seed", "saves", "input", "server", "sync_test", "args"])]
    pub replay: Option<PathBuf>,
    /// Write the last Scene's picture
    #[arg(long, value_name = "FILE.png", value_parser = PathBufValueParser::new().try_map(png))]
    pub screenshot: Option<PathBuf>,
    /// Write the sound of a headless run
    #[arg(long, value_name = "FILE.wav", requires = "headless", value_parser = PathBufValueParser::new().try_map(wav))]
    pub mix: Option<PathBuf>,
    /// Write the last Model
    #[arg(long, value_name = "FILE.json")]
    pub dump_model: Option<PathBuf>,
    /// Bake the light of the last Scene's Shareds, Draws without an id, and Lights
    #[cfg(all(feature = "3d", not(target_family = "wasm")))]
    #[arg(long, value_name = "FILE.light", conflicts_with = "explore", value_parser = PathBufValueParser::new().try_map(light))]
    pub bake: Option<PathBuf>,
    /// The distance between the light probes of --bake [default: about 1, by the size of the level]
    #[cfg(all(feature = "3d", not(target_family = "wasm")))]
    #[arg(long, value_name = "UNITS", requires = "bake", value_parser = kineo_bake::parse_spacing)]
    pub bake_spacing: Option<f32>,
    /// The server for online play, such as ws://127.0.0.1:3536 [default: the game's]
    #[arg(long, value_name = "URL", value_parser = server)]
    pub server: Option<String>,
    /// Play alone, and check at every step that the Match would survive a rollback
    #[arg(long)]
    pub sync_test: bool,
    /// Play by itself for this many steps, and write a script for each bug that it finds
    #[arg(long, value_name = "STEPS", allow_negative_numbers = true, hide = cfg!(target_family = "wasm"))]
    #[arg(conflicts_with_all = ["steps", "record", "replay", "screenshot", "mix", "dump_model", "server", "stats"])]
    pub explore: Option<u64>,
    /// The folder for the scripts of --explore [default: the temporary folder]
    #[cfg(not(target_family = "wasm"))]
    #[arg(long, value_name = "DIR", requires = "explore")]
    pub findings: Option<PathBuf>,
    /// Print timings and counts at exit
    #[arg(long)]
    pub stats: bool,
    /// The game's own arguments
    #[arg(last = true)]
    pub args: Vec<String>,
}

fn server(url: &str) -> Result<String, String> {
    check_server(url).map(|()| url.into())
}

fn png(path: PathBuf) -> Result<PathBuf, &'static str> {
    named_as(path, "png").ok_or("the picture is a PNG; end its name with .png")
}

/// The name of a file for baked light.
#[cfg(all(feature = "3d", not(target_family = "wasm")))]
pub fn light(path: PathBuf) -> Result<PathBuf, &'static str> {
    named_as(path, "light").ok_or("a game knows baked light by its name; end that with .light")
}

fn wav(path: PathBuf) -> Result<PathBuf, &'static str> {
    named_as(path, "wav").ok_or("the mix is a WAV file; end its name with .wav")
}

/// Refuses a name that promises another format. One with no extension may be a pipe.
fn named_as(path: PathBuf, format: &str) -> Option<PathBuf> {
    path.extension().is_none_or(|extension| extension.eq_ignore_ascii_case(format)).then_some(path)
}
