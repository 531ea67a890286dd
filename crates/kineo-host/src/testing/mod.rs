//! What games are tested with.

#[cfg(not(target_family = "wasm"))]
mod explorer;
mod harness;
#[cfg(feature = "net")]
mod network;
mod stored;

use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use kineo_assets::Library;
use kineo_core::game::launch::check_msaa;
use kineo_core::scene2d::sprite::lettering::with_ruler;
use kineo_core::{Asset, Launch, Manifest, Scene, Warnings};
use kineo_render::Offscreen;
use kineo_stage::Stage;
use kineo_ui::{Painter, Ruler, Shot, Widgets};

#[cfg(not(target_family = "wasm"))]
pub use self::explorer::Explorer;
pub use self::harness::Harness;
#[cfg(feature = "net")]
pub use self::network::Network;
use crate::error::Error;
#[cfg(not(target_family = "wasm"))]
pub use crate::explore::report::{Exploration, Finding, FindingKind};
pub use crate::present::mix::Mix;
pub use crate::present::picture::Picture;
pub use crate::present::stats::Stats;

/// What `loaded` would be given for these of the game's own assets.
pub fn manifest(assets: impl IntoIterator<Item = impl Into<Asset>>) -> Result<Manifest, Error> {
    let assets: Vec<Asset> = assets.into_iter().map(Into::into).collect();
    let mut library = Library::new(crate::run::assets(None)?);
    Ok(library.load("", &assets, &mut Warnings::default()).unwrap_or_default())
}

/// What `step` would get after this Scene: the answers to its Queries, and its Colliders. Only the
/// built-in meshes and font are known. It needs no GPU.
pub fn answer(scene: &Scene) -> kineo_core::QueryResults {
    // Making the built-in meshes would be nearly all of each call.
    static BUILT_IN: LazyLock<Library> = LazyLock::new(Library::default);
    let results = kineo_collide::Collisions::default().answer(scene.clone().into(), &BUILT_IN);
    with_ruler(results, Arc::new(Ruler::new(&BUILT_IN)))
}

/// Draws one Scene, with the default Launch and only the built-in meshes and font. It needs a
/// GPU, for which a software one such as lavapipe will do.
pub fn render(scene: &Scene, width: u32, height: u32) -> Result<Picture, Error> {
    // Opening a GPU and compiling its shaders would be nearly all of each call.
    static SHARED: Mutex<Option<(Offscreen, Library, Painter, Widgets)>> = Mutex::new(None);
    let mut shared = SHARED.lock().unwrap_or_else(PoisonError::into_inner);
    let (offscreen, library, painter, widgets) = match &mut *shared {
        Some(shared) => shared,
        none => none.insert((
            Offscreen::new().map_err(Error::gpu)?,
            Library::default(),
            Painter::default(),
            Widgets::default(),
        )),
    };
    let (launch, size, warnings) = (Launch::default(), (width, height), &mut Warnings::default());
    let msaa = scene.window.msaa().filter(|it| check_msaa(*it).is_ok()).unwrap_or(launch.msaa());
    let mut stage = Stage::new(&launch, scene.clone());
    let canvas = painter.paint(widgets, Shot::of(scene, size, 1.0), library, warnings);
    let frame = stage.frame(1.0, size, library, warnings);
    offscreen
        .draw(
            kineo_render::Picture { frame, canvas, library, msaa, pass_times: None },
            size,
            warnings,
        )
        .map_err(Error::gpu)?;
    Ok(Picture { size, pixels: offscreen.read().map_err(Error::gpu)? })
}
