//! Shows a running game's insides over its picture, with egui.
//!
//! `controls` and `tabs` are its two panels. Values are shown as an `outline`, the debug camera is
//! a `flight`, and the `painter` draws it all.

mod controls;
mod flight;
pub(super) mod outline;
pub(super) mod painter;
mod tabs;

use std::sync::Arc;
use std::time::{Duration, Instant};

use egui::{FontData, FontDefinitions, FontFamily, Order, Pos2, Rect};
use glam::{Vec2, vec2};
use kineo_core::{Camera, DebugView, Scene};
use kineo_render::Finished;
use winit::event::{ElementState, KeyEvent, MouseButton, WindowEvent};
use winit::keyboard::{KeyCode, PhysicalKey};
use winit::window::Window;

use self::painter::Painter;
use self::tabs::Tabs;
use super::session::{Mode, Session, Wish};
use crate::host::Host;

/// How long a line of news shows.
const FLASH: Duration = Duration::from_secs(3);

/// What the inspector changes in each Scene.
#[derive(Clone, Default, PartialEq)]
struct Retouches {
    camera: Option<Camera>,
    debug: Vec<DebugView>,
    /// The share of the window, from its top left, that the cameras are squeezed into.
    room: Option<Vec2>,
    is_blank: bool,
}

impl Retouches {
    fn apply(&self, scene: &mut Scene) {
        if self.is_blank {
            scene.nodes.clear();
        }
        scene.debug.extend(&self.debug);
        if let Some(camera) = self.camera {
            scene.lines.extend(flight::marker(&scene.camera));
            scene.camera = camera;
        }
        let cameras = [&mut scene.camera].into_iter().chain(&mut scene.extra_cameras);
        for (camera, room) in
            cameras.filter(|it| it.image().is_none()).filter_map(|it| Some((it, self.room?)))
        {
            let (corner, size) = camera.viewport();
            *camera = camera.with_viewport(corner * room, size * room);
        }
    }
}

pub struct Inspector {
    state: egui_winit::State,
    painter: Painter,
    is_open: bool,
    /// Whether anything of it shows, if only a message.
    is_seen: bool,
    /// Whether the right mouse button is down for the debug camera.
    is_steering: bool,
    pointer: Pos2,
    /// What the panels leave to the game.
    room: Rect,
    flash: Option<(String, Instant)>,
    tabs: Tabs,
    retouches: Retouches,
    keys: Vec<KeyCode>,
    wish: Option<Wish>,
}

/// A dark one, with our fonts.
pub fn context() -> egui::Context {
    let (context, mut fonts) = (egui::Context::default(), FontDefinitions::empty());
    let faces = [
        (FontFamily::Proportional, dejavu::sans::regular()),
        (FontFamily::Monospace, dejavu::sans_mono::regular()),
    ];
    for (family, face) in faces {
        fonts.font_data.insert(family.to_string(), Arc::new(FontData::from_static(face)));
        fonts.families.insert(family.clone(), vec![family.to_string()]);
    }
    context.set_fonts(fonts);
    context.set_theme(egui::Theme::Dark);
    context
}

impl Inspector {
    pub fn new(window: &Window) -> Inspector {
        let scale = Some(window.scale_factor() as f32);
        Inspector {
            state: egui_winit::State::new(
                context(),
                egui::ViewportId::ROOT,
                window,
                scale,
                None,
                None,
            ),
            painter: Painter::default(),
            is_open: false,
            is_seen: false,
            is_steering: false,
            pointer: Pos2::ZERO,
            room: Rect::EVERYTHING,
            flash: Some(("F12 opens the inspector".into(), Instant::now())),
            tabs: Tabs::default(),
            retouches: Retouches::default(),
            keys: Vec::new(),
            wish: None,
        }
    }

    pub fn is_open(&self) -> bool {
        self.is_open
    }

    pub fn flash(&mut self, line: String) {
        self.flash = Some((line, Instant::now()));
    }

    pub fn take_wish(&mut self) -> Option<Wish> {
        self.wish.take()
    }

    /// A release always reaches the game, which may have had the press.
    pub fn takes(&mut self, window: &Window, event: &WindowEvent) -> bool {
        // Its verdict goes by where the pointer was at the last frame, which may be long ago.
        let _ = self.state.on_window_event(window, event);
        if let WindowEvent::CursorMoved { position, .. } = event {
            let scale = self.state.egui_ctx().pixels_per_point();
            self.pointer = Pos2::new(position.x as f32, position.y as f32) / scale;
        }
        let layer = self.state.egui_ctx().layer_id_at(self.pointer);
        let is_on_notice = layer.is_some_and(|layer| layer.order != Order::Background);
        let is_wanted = self.is_seen && (is_on_notice || !self.room.contains(self.pointer));
        let flies = self.is_open && self.retouches.camera.is_some();
        match *event {
            WindowEvent::KeyboardInput {
                event: KeyEvent { physical_key: PhysicalKey::Code(key), state, repeat, .. },
                is_synthetic: false,
                ..
            } if state.is_pressed() => {
                if key == KeyCode::F12 {
                    self.is_open ^= !repeat;
                    return true;
                }
                let is_ours = self.is_open && controls::has_key(key);
                self.keys.extend(is_ours.then_some(key));
                // egui would keep any key while one of its buttons has the focus.
                is_ours || self.is_steering || self.state.egui_ctx().text_edit_focused()
            }
            WindowEvent::MouseInput { state, button, .. } => {
                if button == MouseButton::Right {
                    self.is_steering = flies && state.is_pressed() && !is_wanted;
                }
                state == ElementState::Pressed && (is_wanted || self.is_steering)
            }
            WindowEvent::MouseWheel { .. } => is_wanted || flies,
            _ => false,
        }
    }

    /// Lays out one frame's panels, and has the Scene retouched as they say.
    pub fn run(&mut self, host: &mut Host, session: &Session, window: &Window) {
        if self.painter.take_loss() {
            *self = Inspector { is_open: self.is_open, ..Inspector::new(window) };
        }
        let input = self.state.take_egui_input(window);
        let mut retouches = self.retouches.clone();
        retouches.is_blank = session.crash.as_ref().is_some_and(|crash| crash.is_undrawable);
        self.flash.take_if(|(_, since)| since.elapsed() > FLASH);
        let notices =
            controls::notices(session, self.flash.as_ref().map(|it| it.0.as_str()), self.is_open);
        // One more pass after it is closed lets egui hear of the releases of keys and buttons.
        let was_seen = std::mem::replace(&mut self.is_seen, self.is_open || !notices.is_empty());
        if was_seen || self.is_seen {
            let context = self.state.egui_ctx().clone();
            let mut output = context.run_ui(input, |ui| {
                if self.is_open {
                    let wish = controls::show(ui, host, session, &std::mem::take(&mut self.keys));
                    self.wish = wish.or(self.wish);
                    self.tabs.show(ui, host, &mut retouches);
                    if let Some(camera) = &mut retouches.camera {
                        flight::steer(camera, ui, self.is_steering);
                    }
                }
                self.room = ui.available_rect_before_wrap();
                // A game that is being played needs its picture where its pointer is.
                let room = self.room.max.to_vec2() / ui.ctx().content_rect().size();
                let is_fitted = self.is_open && session.mode != Mode::Live && room.min_elem() > 0.1;
                retouches.room = is_fitted.then_some(vec2(room.x, room.y));
                controls::show_notices(ui, &notices);
            });
            if self.is_open {
                self.state
                    .handle_platform_output(window, std::mem::take(&mut output.platform_output));
            }
            self.painter.take(&context, output);
        }
        if retouches != self.retouches {
            self.retouches = retouches.clone();
            host.simulation.filter = Some(Box::new(move |scene| retouches.apply(scene)));
            if session.mode == Mode::Paused {
                host.view_again();
            }
        }
    }

    pub fn draw(&mut self, picture: &Finished) {
        self.painter.draw(picture);
    }

    pub fn drop_gpu(&mut self) {
        self.painter.drop_gpu();
    }
}
