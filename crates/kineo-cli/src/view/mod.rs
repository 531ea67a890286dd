//! `kineo view`: shows a model, a map, a sprite, an image or a scene file, in a window or as a screenshot.

mod exhibit;
mod framing;
mod image;
mod map;
mod orbit;
mod pan;
mod scene;
mod sprite;
mod start;
mod viewer;

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use glam::{Vec2, vec2};
use indicatif::ProgressBar;
use kineo_assets::{Format, Library, MeshAsset};
use kineo_core::asset::split_node;
use kineo_core::game::launch::parse_size;
use kineo_core::game::program::Entry;
use kineo_core::{Asset, Game, Launch, Mesh, Warnings};
use kineo_host::{Error, ErrorKind, Flags, Host, Pace, play};

use self::exhibit::{Exhibit, Playback};
use self::image::ImageViewer;
use self::map::MapViewer;
use self::scene::SceneViewer;
use self::sprite::SpriteViewer;
use self::viewer::Viewer;
use crate::subject::{AssetsFlag, PoseFlags};

const FROM: Vec2 = vec2(30_f32.to_radians(), 20_f32.to_radians());

#[derive(clap::Args)]
pub struct Arguments {
    /// A glTF, FBX or OBJ model, one of its nodes as FILE#NAME, a Tiled map or world, an LDtk
    /// project, an Aseprite file or sheet, one of its layers as FILE#NAME, or a scene file
    file: PathBuf,
    /// Show only this level or world of an LDtk project, or this map of a Tiled world
    #[arg(long, value_name = "NAME")]
    level: Option<String>,
    #[command(flatten)]
    pose: PoseFlags,
    /// Where the camera starts: degrees to the right of the model's front, and above it
    /// [default: 30,20, or a scene file's own cameras]
    #[arg(long, value_name = "YAW,PITCH")]
    #[arg(value_parser = angles, allow_hyphen_values = true)]
    from: Option<Vec2>,
    /// The size of the window or the picture [default: 960x540; for a picture of a map or a sprite,
    /// its own size]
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
    let mut library = Library::new(source);
    // Flaws that the file survives are left for the host to warn of, when a viewer loads it.
    let load = || library.load("file", &[Asset::from(&name)], &mut Warnings::default());
    let manifest = with_spinner(format!("loading {name}"), load).unwrap_or_default();
    if let Some(mesh) = library.mesh(Mesh::named(&name)) {
        let viewer =
            viewer_of(&name, mesh, arguments).map_err(|cause| format!("{name}: {cause}"))?;
        return show(&viewer, library, arguments, 0);
    }
    if let Some(art) = manifest.aseprite(&name) {
        let size = arguments.size.unwrap_or(Launch::default().size());
        let viewer = SpriteViewer::new(&name, art, &arguments.pose, size)?;
        let Some(path) = &arguments.screenshot else { return show(&viewer, library, arguments, 0) };
        manifest.error(&name).map_or(Ok(()), |error| Err(error.to_string()))?;
        return viewer.screenshot(&library, arguments.size, path).map(|()| ExitCode::SUCCESS);
    }
    if let Some(texture) =
        library.image(kineo_core::Image::named(&name)).filter(|_| manifest.image(&name).is_some())
    {
        let (own, is_still) = (texture.size, arguments.screenshot.is_some());
        let faces = if texture.cube_faces().is_some() {
            Some(arguments.from.unwrap_or_default())
        } else {
            None
        };
        let size = arguments.size.or((is_still && faces.is_none()).then(|| map::fitted(own)));
        let viewer = ImageViewer::new(
            &name,
            own,
            faces,
            size.unwrap_or(Launch::default().size()),
            !is_still,
        );
        return show(&viewer, library, arguments, 0);
    }
    let maps = map::chosen(&manifest, &name, arguments.level.as_deref())?;
    if !maps.is_empty() {
        let still = arguments.screenshot.as_ref().map(|_| arguments.pose.time.unwrap_or(0.0));
        let size = arguments.size.or(still.map(|_| map::whole_size(&maps)));
        let viewer = MapViewer::new(&name, size.unwrap_or(Launch::default().size()), still);
        return show(&viewer.with_level(arguments.level.clone()), library, arguments, 1);
    }
    if library.is_scene(&name) {
        let from = (arguments.from.unwrap_or(FROM), arguments.from.is_some());
        let size = arguments.size.unwrap_or(Launch::default().size());
        let viewer =
            SceneViewer::new(&name, &manifest, from, size, arguments.screenshot.is_none())?;
        return show(&viewer, library, arguments, 0);
    }
    if let Some(format) = library.foreign(&name).filter(|_| manifest.bytes(&name).is_some()) {
        return Err(format!("{}: {format}", arguments.file.display()));
    }
    let format = Format::of(split_node(&name).0);
    let may_show = matches!(format, Format::Scene | Format::Model | Format::TiledMap)
        || matches!(format, Format::TiledWorld | Format::Ldtk | Format::Aseprite | Format::Image)
        || name.ends_with(".json");
    Err(match manifest.errors().next().filter(|_| may_show) {
        Some(error) => error.to_string(),
        None => {
            let file = arguments.file.display();
            format!(
                "{file}: it cannot be shown; give a glTF, FBX or OBJ model, a Tiled map or world, an \
                 LDtk project, an Aseprite file, an image or a scene file"
            )
        }
    })
}

/// Runs a viewer. A screenshot is taken after `steps`.
fn show<G: Game>(
    viewer: &G,
    library: Library,
    arguments: &Arguments,
    steps: u64,
) -> Result<ExitCode, String> {
    let still = arguments.screenshot.is_some();
    let flags = Flags {
        headless: still,
        steps: still.then_some(steps),
        screenshot: arguments.screenshot.clone(),
        ..Flags::default()
    };
    let pace = if still { Pace::Exact } else { Pace::Live };
    Host::start(Entry::of::<G>(), &start::to_config(viewer)?, library, pace)
        .and_then(|mut host| play(&mut host, &flags))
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

fn viewer_of(name: &str, mesh: &MeshAsset, arguments: &Arguments) -> Result<Viewer, String> {
    let chosen = arguments.pose.clip(&mesh.clips)?;
    let interactive = arguments.screenshot.is_none();
    let playback = Playback {
        clip: mesh.clips.iter().position(|clip| chosen.is_some_and(|it| it.id == clip.id)),
        time: arguments.pose.time.unwrap_or(0.0),
        paused: !interactive || arguments.pose.time.is_some(),
    };
    let size = arguments.size.unwrap_or(Launch::default().size());
    let orbit = framing::frame(mesh, playback, arguments.from.unwrap_or(FROM), size)?;
    Ok(Viewer::new(Exhibit::of(name, mesh), playback, orbit, size, interactive))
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
