//! `kineo view`: shows a model, framed and lit, in a window or as a screenshot.

mod exhibit;
mod framing;
mod orbit;
mod viewer;

use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use glam::{Vec2, vec2};
use indicatif::ProgressBar;
use kineo_assets::{Format, Library, MeshAsset};
use kineo_core::{Asset, Launch, Mesh, Warnings};
use kineo_host::{Entry, Error, ErrorKind, Flags, Host, Pace, parse_size, play};

use self::exhibit::{Exhibit, Playback};
use self::viewer::Viewer;
use crate::subject::{AssetsFlag, PoseFlags};

#[derive(clap::Args)]
pub struct Arguments {
    /// A .gltf or .glb model, or one of its nodes as FILE#NAME
    file: PathBuf,
    #[command(flatten)]
    pose: PoseFlags,
    /// Where the camera starts: degrees to the right of the model's front, and above it
    #[arg(long, value_name = "YAW,PITCH", default_value = "30,20")]
    #[arg(value_parser = angles, allow_hyphen_values = true)]
    from: Vec2,
    /// The size of the window or the picture [default: 960x540]
    #[arg(long, value_name = "WxH", value_parser = parse_size)]
    size: Option<(u32, u32)>,
    /// Write the picture, and open no window
    #[arg(long, value_name = "FILE.png")]
    screenshot: Option<PathBuf>,
    #[command(flatten)]
    assets: AssetsFlag,
}

pub fn run(arguments: &Arguments) -> Result<ExitCode, String> {
    let (source, name) = arguments.assets.open()?.locate(&arguments.file)?;
    if Format::of(Format::split_node(&name).0) != Format::Model {
        let file = arguments.file.display();
        return Err(format!("{file}: it cannot be shown; give a .gltf or .glb model"));
    }
    let mut library = Library::new(source);
    let still = arguments.screenshot.is_some();
    let viewer = with_spinner(format!("loading {name}"), || {
        let mesh = load(&mut library, &name)?;
        viewer_of(&name, &mesh, arguments).map_err(|cause| format!("{name}: {cause}"))
    })?;

    let flags = Flags {
        headless: still,
        steps: still.then_some(0),
        screenshot: arguments.screenshot.clone(),
        ..Flags::default()
    };
    let pace = if still { Pace::Exact } else { Pace::Live };
    Host::start(Entry::of::<Viewer>(), &viewer.to_config()?, library, pace)
        .and_then(|host| play(host, &flags))
        .map_err(|error| in_our_flags(&error))?;
    Ok(ExitCode::SUCCESS)
}

/// It is drawn only if stderr is a terminal.
fn with_spinner<T>(message: String, work: impl FnOnce() -> T) -> T {
    let spinner = ProgressBar::new_spinner().with_message(message);
    if !spinner.is_hidden() {
        spinner.enable_steady_tick(Duration::from_millis(100));
    }
    let result = work();
    spinner.finish_and_clear();
    result
}

/// Flaws that the model survives are left for the host to warn of, when the Viewer loads it.
fn load(library: &mut Library, name: &str) -> Result<Arc<MeshAsset>, String> {
    let manifest = library.load("file", &[Asset::from(name)], &mut Warnings::default());
    library.mesh(Mesh::named(name)).cloned().ok_or_else(|| {
        let errors = manifest.iter().flat_map(|it| it.errors()).map(ToString::to_string);
        errors.collect::<Vec<_>>().join("\n")
    })
}

fn viewer_of(name: &str, mesh: &MeshAsset, arguments: &Arguments) -> Result<Viewer, String> {
    let chosen = arguments.pose.clip(&mesh.clips)?;
    let interactive = arguments.screenshot.is_none();
    let playback = Playback {
        clip: mesh.clips.iter().position(|clip| chosen.is_some_and(|it| it.id == clip.id)),
        time: arguments.pose.time.unwrap_or(0.0),
        paused: !interactive || arguments.pose.time.is_some(),
    };
    let size = arguments.size.unwrap_or(Launch::default().size());
    let orbit = framing::frame(mesh, playback, arguments.from, size)?;
    Ok(Viewer::new(Exhibit::of(name, mesh, playback), playback, orbit, size, interactive))
}

/// Without a display the host advises flags that games have and this command has not.
fn in_our_flags(error: &Error) -> String {
    let message = error.to_string();
    match message.rsplit_once("--headless") {
        Some((start, _)) if error.kind() == ErrorKind::Display => {
            format!("{start}--screenshot FILE.png")
        }
        _ => message,
    }
}

fn angles(text: &str) -> Result<Vec2, String> {
    let degrees = |text: &str| text.trim().parse().ok().filter(|angle: &f32| angle.is_finite());
    match text.split_once(',').and_then(|(yaw, pitch)| degrees(yaw).zip(degrees(pitch))) {
        Some((yaw, pitch)) if pitch.abs() <= 90.0 => Ok(vec2(yaw.to_radians(), pitch.to_radians())),
        _ => Err("expected degrees such as 30,20, the second from -90 to 90".into()),
    }
}
