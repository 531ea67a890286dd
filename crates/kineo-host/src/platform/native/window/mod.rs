//! Runs a game in a window, paced by the clock.

mod clipboard;
mod cursor;
mod devices;
mod display;
mod icon;
mod layout;
mod pacing;
mod pane;
#[cfg_attr(not(feature = "screen-reader"), path = "no_screen_reader.rs")]
mod screen_reader;
pub mod tools;
mod x11;

/// The parts of a window that the editor has too.
#[cfg(feature = "dev")]
pub mod desktop {
    pub use super::clipboard::Desktop as Clipboard;
    pub use super::display::{connect, no_window};
    pub use super::x11::{X11, is_server_lost};
    pub use crate::platform::native::process::random_seed;
    pub use crate::platform::native::signals::{is_asked_to_end, listen as listen_for_signals};
}

use std::time::Instant;

use glam::{Vec2, vec2};
use kineo_core::{Cursor, Id};
use kineo_render::{Finished, Screen};
use winit::application::ApplicationHandler;
use winit::event::{DeviceEvent, DeviceId, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow};
use winit::window::WindowId;

use self::pacing::{Next, Pacing};
use self::pane::Pane;
use self::tools::{Due, Tools};
use self::x11::X11;
use crate::error::{Error, ErrorKind};
use crate::frame_clock::Clock;
use crate::host::Host;
use crate::input::events::{Event, Events};
use crate::input::script::Script;
use crate::platform::native::gamepads::Gamepads;
use crate::platform::native::signals;
use crate::run::flags::Flags;
use crate::run::{self, crash, results};
use crate::timings::Phase;

/// Opens the window; runs until the game quits, the window closes, a signal comes or `--steps` have
/// run; and concludes the run.
pub fn play(host: &mut Host, flags: &Flags, script: Script) -> Result<(), Error> {
    let event_loop = display::connect()?;
    let mut app = App {
        tools: tools::start(host),
        clock: Clock::new(host.launch.step_hz()),
        events: Events::new(Vec2::ONE),
        host,
        flags,
        script,
        open: None,
        pads: None,
        pacing: Pacing::new(Instant::now()),
        field: None,
        fault: None,
        concluded: None,
    };
    let ran = crash::catch(|| event_loop.run_app(&mut app).map_err(|_| display::lost()));
    // winit may panic at a server that has gone, and so never tell of the loop's end.
    let ran = if x11::is_server_lost() { Err(display::lost()) } else { ran };
    match app.concluded.take() {
        Some(concluded) => concluded.and(ran),
        None => {
            app.fault = app.fault.take().or(ran.err());
            app.conclude()
        }
    }
}

struct App<'a> {
    tools: Option<Box<dyn Tools>>,
    host: &'a mut Host,
    flags: &'a Flags,
    script: Script,
    clock: Clock,
    events: Events,
    open: Option<Open>,
    pads: Option<Gamepads>,
    pacing: Pacing,
    /// The text field that the input method is on for.
    field: Option<Id>,
    fault: Option<Error>,
    concluded: Option<Result<(), Error>>,
}

struct Open {
    screen: Screen,
    pane: Pane,
    x11: Option<X11>,
}

impl App<'_> {
    fn open(&mut self, event_loop: &ActiveEventLoop) -> Result<(), Error> {
        let settings = self.host.present().settings(self.flags.size);
        let icon =
            icon::of(self.host.simulation.library.source(), &mut self.host.diagnostics.warnings);
        let pane = Pane::open(event_loop, self.host.launch.title(), icon, settings)?;
        let mut screen = Screen::new(pane.window.clone());
        screen.open().map_err(Error::gpu)?;
        self.events = Events::new(vec2(settings.size.0 as f32, settings.size.1 as f32));
        self.events.software_rendering = screen.is_software();
        self.events.push(pane.size());
        self.events.language = sys_locale::get_locale().map(Into::into);
        layout::report(&mut self.events);
        self.host.clipboard.system = Some(Box::new(clipboard::Desktop::default()));
        self.open = Some(Open { screen, x11: X11::of(&pane.window), pane });
        self.pads = Gamepads::open(&mut self.events, &mut self.host.diagnostics.warnings);
        self.pacing = Pacing::new(Instant::now());
        Ok(())
    }

    fn steps_left(&self) -> u64 {
        run::steps_left(self.host, self.flags)
    }

    /// Has a panic in `work` come back as an error, so that the window can be closed in order, or
    /// the tools can pause the game.
    fn guarded(&mut self, work: fn(&mut Self) -> Result<(), Error>) -> Result<(), Error> {
        match (crash::catch(|| work(self)), &mut self.tools) {
            (Err(panic), Some(tools)) if panic.kind() == ErrorKind::Panic => {
                tools.recover(self.host, &panic);
                Ok(())
            }
            (result, _) => result,
        }
    }

    fn close(&mut self) -> Result<(), Error> {
        if self.tools.as_ref().is_none_or(|tools| tools.may_close(self.host)) {
            self.host.close(&mut self.events, &mut self.script);
        }
        Ok(())
    }

    /// Runs the steps that are due, and has the pads and the window follow. Gives the alpha to draw
    /// at.
    fn step(&mut self) -> f32 {
        let due = self.clock.tick(self.pacing.tick(Instant::now()));
        let (steps, mut alpha) = (self.steps_left().min(due.into()) as u32, self.clock.alpha());
        let Some(Open { pane, .. }) = &mut self.open else { return alpha };
        self.events.display_scale = pane.window.scale_factor() as f32;
        self.host.widgets.set_scale(self.events.display_scale);
        if let Some(pads) = &mut self.pads {
            pads.poll(&mut self.events);
        }
        let (events, script) = (&mut self.events, &mut self.script);
        let mut cursor = None;
        match &mut self.tools {
            Some(tools) => {
                alpha = tools.run(self.host, &pane.window, Due { steps, alpha, events, script });
                cursor = tools.has_pointer().then_some(Cursor::Free);
            }
            None => self.host.run_steps(steps, events, script),
        }

        let rumbles = std::mem::take(&mut self.host.effects.rumbles);
        match &mut self.pads {
            Some(pads) if pane.focused => rumbles.into_iter().for_each(|it| pads.rumble(it)),
            Some(pads) => pads.stop_rumbling(),
            None => {}
        }
        let before = pane.pixels;
        pane.follow(self.host.present().settings(self.flags.size));
        if pane.pixels != before {
            self.events.push(pane.size());
        }
        pane.set_cursor(cursor.unwrap_or(self.host.simulation.scene().cursor));
        let Host { widgets, simulation, diagnostics, .. } = self.host;
        let (library, warnings) = (&simulation.library, &mut diagnostics.warnings);
        let field = widgets.focus().filter(|_| widgets.is_typing());
        if std::mem::replace(&mut self.field, field) != field {
            let size = self.events.size();
            self.events.push(Event::Composing(String::new()));
            pane.set_field(field.and_then(|id| widgets.corners(id, size, library, warnings)));
        }
        alpha
    }

    fn steps_alone(&mut self) -> Result<(), Error> {
        self.step();
        self.host.diagnostics.print_warnings();
        Ok(())
    }

    /// Runs the steps that are due, and draws once.
    fn frame(&mut self) -> Result<(), Error> {
        let (_span, began) = (Phase::Frame.span(), Instant::now());
        let (alpha, vsync) = (self.step(), self.host.present().settings(None).vsync);
        let Some(Open { screen, pane, .. }) = &mut self.open else { return Ok(()) };
        let draw_over = |picture: Finished| {
            if let Some(tools) = &mut self.tools {
                tools.draw(picture);
            }
            if vsync {
                // Wayland then holds back a hidden window's redraws, rather than block in one.
                pane.window.pre_present_notify();
            }
        };
        let size: (u32, u32) = pane.pixels.into();
        let drawn = self.host.present().show(
            alpha,
            size,
            self.events.display_scale,
            |picture, warnings| screen.draw(picture, size, vsync, warnings, draw_over),
        );
        pane.screen_reader.follow(&mut self.host.widgets);
        if let Some(tools) = self.tools.as_mut().filter(|_| !screen.has_gpu()) {
            tools.drop_gpu();
        }
        self.host.diagnostics.print_warnings();
        self.pacing.note_picture(Instant::now(), drawn?.is_some());
        self.host.diagnostics.timings.add(Phase::Frame, began.elapsed());
        Ok(())
    }

    /// Whether the game, the system or the tools have ended the run.
    fn is_done(&self) -> bool {
        self.steps_left() == 0
            || signals::is_asked_to_end()
            || x11::is_server_lost()
            || self.tools.as_ref().is_some_and(|tools| tools.is_dismissed())
    }

    fn end_if_done(&mut self, event_loop: &ActiveEventLoop, result: Result<(), Error>) {
        self.fault = self.fault.take().or(result.err());
        if self.fault.is_some() || self.is_done() {
            event_loop.exit();
        }
    }

    fn run(&mut self, event_loop: &ActiveEventLoop, work: fn(&mut Self) -> Result<(), Error>) {
        let result = self.guarded(work);
        self.end_if_done(event_loop, result);
    }

    /// However the window goes, the game has its closing step, unless it ended the run or panicked.
    fn conclude(&mut self) -> Result<(), Error> {
        let mut played = self.fault.take().map_or(Ok(()), Err);
        let has_panicked = played.as_ref().is_err_and(|fault| fault.kind() == ErrorKind::Panic);
        if self.open.is_some() && !has_panicked && self.steps_left() > 0 {
            played = played.and(self.guarded(App::close));
        }
        // The surface has to go before the display's connection does.
        (self.open, self.pads) = (None, None);
        results::conclude(self.host, self.flags, played)
    }

    /// Asks for the next frame if the display is to pace it, and tells whether the window shows.
    fn ask_for_redraw(&self) -> bool {
        let Some(Open { pane, .. }) = &self.open else { return false };
        let is_in_sight = pane.is_in_sight();
        if self.pacing.wants_redraw(is_in_sight) {
            pane.window.request_redraw();
        }
        is_in_sight
    }
}

impl ApplicationHandler for App<'_> {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if self.open.is_none() {
            let opened = self.open(event_loop);
            self.end_if_done(event_loop, opened);
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let open = self.open.as_mut().filter(|_| !event_loop.exiting());
        let Some(Open { pane, x11, .. }) = open else { return };
        if self.tools.as_mut().is_some_and(|tools| tools.takes(&pane.window, &event)) {
            return;
        }
        pane.hear(&event).into_iter().for_each(|news| self.events.push(news));
        match event {
            WindowEvent::RedrawRequested if pane.is_in_sight() => {
                self.run(event_loop, App::frame);
                // While a window is dragged, Windows runs a loop of its own that never waits.
                if cfg!(windows) {
                    self.ask_for_redraw();
                }
            }
            WindowEvent::CloseRequested | WindowEvent::Destroyed => event_loop.exit(),
            // The player may have changed the layout meanwhile.
            WindowEvent::Focused(true) => layout::report(&mut self.events),
            WindowEvent::Occluded(false) => x11.iter().for_each(X11::take_focus_if_unmanaged),
            WindowEvent::MouseWheel { .. } if !x11.as_ref().is_none_or(X11::admits_wheel) => {}
            WindowEvent::Ime(_) if !pane.composes => {}
            event => {
                if let Some(order) =
                    devices::order(&event).filter(|_| self.host.widgets.has_menus())
                {
                    self.events.push(order);
                }
                devices::report(event, pane.window.scale_factor(), &mut self.events);
            }
        }
    }

    fn device_event(&mut self, _: &ActiveEventLoop, _: DeviceId, event: DeviceEvent) {
        let Some(Open { pane, x11, .. }) = &mut self.open else { return };
        if x11.as_mut().is_none_or(|x11| x11.admits(&event, pane.holds_pointer()))
            && pane.focused
            && !self.tools.as_ref().is_some_and(|tools| tools.has_pointer())
            && let DeviceEvent::MouseMotion { delta: (x, y) } = event
        {
            self.events.push(Event::Motion(vec2(x as f32, y as f32)));
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        if event_loop.exiting() {
            return;
        }
        match self.pacing.next(Instant::now(), self.ask_for_redraw()) {
            Next::Wait(until) => return event_loop.set_control_flow(ControlFlow::WaitUntil(until)),
            Next::Steps => self.run(event_loop, App::steps_alone),
            Next::StepsAndPicture => self.run(event_loop, App::frame),
        }
        // Once round, for the events that came meanwhile.
        event_loop.set_control_flow(ControlFlow::Poll);
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        // On macOS, Cmd+Q and logging out end the process as soon as this returns.
        self.concluded = Some(self.conclude());
    }
}
