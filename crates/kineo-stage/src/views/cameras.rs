//! Makes a view of each camera: interpolated, checked, and fitted to what it draws to.

use std::f32::consts::PI;

use glam::{Vec3, vec2};
use kineo_core::scene::camera;
use kineo_core::scene::id::hash_name;
use kineo_core::scene2d::camera::Framing;
use kineo_core::{Bounds, Camera, Pose, Scene};

use crate::extract::validation::Checker;
use crate::frame::{CameraView, Target};
use crate::interpolate::lerp;
use crate::views::lens::{Lens, reach_from};

fn of_scene(scene: &Scene) -> impl Iterator<Item = &Camera> {
    [&scene.camera].into_iter().chain(&scene.extra_cameras)
}

fn is_placed(camera: &Camera) -> bool {
    camera.eye().is_finite() && camera.target().is_finite() && camera.up().is_finite()
}

/// The Scene's cameras at one moment, then those that Custom nodes carry under their Poses.
pub fn all<'a>(
    previous: &'a Scene,
    current: &'a Scene,
    alpha: f32,
    carried: impl Iterator<Item = (Pose, Camera)> + 'a,
) -> impl Iterator<Item = Camera> + 'a {
    let mut partners = of_scene(previous);
    let own = of_scene(current)
        .map(move |camera| between(partners.next().unwrap_or(camera), camera, alpha));
    own.chain(carried.map(|(pose, local)| camera::placed(&between(&local, &local, 1.0), pose)))
}

/// The layers that overlays draw, and other cameras so leave out.
pub fn overlaid_layers(scene: &Scene, carried: impl Iterator<Item = (Pose, Camera)>) -> u32 {
    let all = of_scene(scene).copied().chain(carried.map(|(_, camera)| camera));
    all.filter(Camera::is_overlay).fold(0, |layers, camera| layers | camera.mask())
}

/// A camera at one moment, with all that is unusable in it replaced.
fn between(previous: &Camera, current: &Camera, alpha: f32) -> Camera {
    let (from, to) = match (is_placed(previous), is_placed(current)) {
        (true, true) if !current.cut() => (previous, current),
        (_, true) => (current, current),
        (true, false) => (previous, previous),
        (false, false) => (&Camera::default(), &Camera::default()),
    };
    let lens =
        if lens_fault(current).is_some() { camera::with_default_lens(current) } else { *current };
    let lens = camera::framing(current).map(Framing::or_default).map_or(lens, |now| {
        let before = camera::framing(from).filter(Framing::is_sound).unwrap_or(now).zoom;
        let zoom = lerp(Vec3::splat(before), Vec3::splat(now.zoom), alpha).x;
        camera::framed(&lens, Framing { zoom, ..now })
    });
    camera::moved(&lens, lerp(from.eye(), to.eye(), alpha), lerp(from.target(), to.target(), alpha))
        .with_up(lerp(from.up(), to.up(), alpha))
}

fn lens_fault(camera: &Camera) -> Option<&'static str> {
    let positive = |value: f32| value.is_finite() && value > 1e-9;
    match camera.orthographic() {
        Some(height) if !positive(height) => Some("its orthographic height must be above 0"),
        Some(_) if !camera.near().is_finite() => Some("its near plane must be finite"),
        None if !(positive(camera.fov_y()) && camera.fov_y() < PI) => {
            Some("its fov_y must be between 0 and π; it is in radians")
        }
        None if !positive(camera.near()) => Some("its near plane must be above 0"),
        _ if camera.far().is_some_and(|far| !positive(far - camera.near())) => {
            Some("its far plane must be finite and beyond the near one")
        }
        _ => None,
    }
}

/// Warns of all that has to be replaced in the cameras of a Scene and of its Custom nodes.
pub fn check<'a>(
    scene: &'a Scene,
    carried: impl Iterator<Item = &'a Camera>,
    checker: &mut Checker,
) {
    for (index, camera) in (0..).zip(of_scene(scene).chain(carried)) {
        let name = || if index == 0 { "the camera".into() } else { format!("camera {index}") };
        let mut warn = |code, fault: &str| {
            checker.warnings.warn(code, hash_name(fault) ^ index, || format!("{} {fault}", name()))
        };
        if !is_placed(camera) {
            warn(
                "not-finite",
                "has NaN or an infinity in its eye, target, up or 2D center, so others are used; look for a division by zero",
            );
        } else if camera.eye() == camera.target() {
            warn(
                "camera-target",
                "has its target at its eye, so it looks along −z; move them apart",
            );
        } else if !camera::orientation(camera).1 {
            warn(
                "camera-up",
                "has an up that is zero or along its view, so an axis is used; set one with Camera::with_up",
            );
        }
        if let Some(fault) = lens_fault(camera) {
            warn("camera-lens", &format!("has the default lens instead of its own: {fault}"));
        }
        if camera::framing(camera).is_some_and(|framing| !framing.is_sound()) {
            warn(
                "camera-lens",
                "has the default zoom and view size: its own must be finite and above 0",
            );
        }
        if pixels(camera, (1 << 14, 1 << 14)).is_none() {
            warn(
                "empty-viewport",
                "draws nothing: its viewport is empty, NaN or outside the picture; give it fractions from 0 to 1",
            );
        }
        if camera.viewport().1.max_element() > 2.0 {
            warn(
                "camera-viewport",
                "has a viewport far larger than the picture, so it is cut to fit; give it fractions from 0 to 1, not pixels",
            );
        }
        match camera.image().map(|image| (image, checker.library.image(image))) {
            Some((_, Some(texture))) if !texture.levels.is_empty() => {
                warn(
                    "camera-image",
                    &format!("cannot draw to {}; make its image with Asset::target", texture.name),
                );
            }
            Some((image, None)) => checker.unknown("unknown-image", image.into(), name),
            _ => {}
        }
    }
}

/// The pixels of a camera's viewport in a picture: left, top, width and height.
fn pixels(camera: &Camera, (width, height): (u32, u32)) -> Option<[u32; 4]> {
    let (corner, size) = camera::viewport_pixels(camera, vec2(width as f32, height as f32))?;
    Some([corner.x, corner.y, size.x, size.y].map(|pixels| pixels as u32))
}

/// Points a view through a camera. `content` gives the box around all that is drawn: an
/// orthographic camera needs a far plane, and gets one behind everything.
pub fn aim(
    view: &mut CameraView,
    camera: Camera,
    window: (u32, u32),
    display_scale: f32,
    checker: &Checker,
    content: impl FnOnce() -> Option<Bounds>,
) {
    let image = camera.image().and_then(|image| checker.library.image(image));
    let ((width, height), scale) = image.map_or((window, display_scale), |image| (image.size, 1.0));
    let framing = camera::framing(&camera);
    let (camera, fit) = camera::fitted(&camera, vec2(width as f32, height as f32), scale);
    view.framing = framing.zip(fit);
    view.target = match camera
        .image()
        .map(|image| checker.library.image(image).filter(|texture| texture.levels.is_empty()))
    {
        None => pixels(&camera, window).map(|pixels| Target { image: None, pixels }),
        Some(Some(image)) => {
            pixels(&camera, image.size).map(|pixels| Target { image: Some(image.clone()), pixels })
        }
        Some(None) => None,
    };
    let (width, height) = view.target.as_ref().map_or((1, 1), Target::size);
    let orthographic = camera.orthographic().is_some();
    let far = match camera.far() {
        Some(far) => far,
        None if orthographic => {
            reach_from(camera.eye(), content()).max(camera.near() + 1.0).max(1.0) * 1.01
        }
        None => f32::INFINITY,
    };
    let (pose, half) = (
        camera::orientation(&camera).0,
        camera::half_extent(&camera, width as f32 / height as f32),
    );
    view.lens = Lens { pose, half, orthographic, near: camera.near(), far };
    view.camera = camera;
}
