//! Runs a game in a window, paced by the clock.

mod devices;
mod gamepads;
mod slots;
pub mod tools;
mod x11;

use std::sync::Arc;
use std::time::{Duration, Instant};

use glam::{Vec2, vec2};
use kineo_core::Cursor;
use kineo_render::{Finished, Screen};
use winit::application::ApplicationHandler;
use winit::dpi::{LogicalSize, PhysicalSize};
use winit::event::{DeviceEvent, DeviceId, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::window::{CursorGrabMode, Fullscreen, Window, WindowId};

use self::gamepads::Gamepads;
use self::tools::{Due, Tools};
use self::x11::X11;
use crate::clock::Clock;
use crate::crash;
use crate::error::{Error, ErrorKind};
use crate::events::{Event, Events};
use crate::flags::Flags;
use crate::host::Host;
use crate::script::Script;
use crate::showing::Settings;
use crate::timings::Phase;

/// How often the game is stepped while the window shows nothing.
const IDLE: Duration = Duration::from_millis(10);

fn no_display(cause: &str) -> Error {
    Error::new(
        ErrorKind::Display,
        format!(
            "no window can be opened: {cause}. To run without one, use --headless with --steps, --input or --replay"
        ),
    )
}

/// winit panics if it cannot load its keyboard library, and its other errors name its own source
/// files, so the usual causes are looked for first.
#[cfg(all(unix, not(target_vendor = "apple"), not(target_os = "android")))]
fn check_display() -> Result<(), Error> {
    let set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    let wayland = set("WAYLAND_DISPLAY") || set("WAYLAND_SOCKET");
    if !wayland && !set("DISPLAY") {
        return Err(no_display("there is no display (neither DISPLAY nor WAYLAND_DISPLAY is set)"));
    }
    if xkbcommon_dl::xkbcommon_option().is_none()
        || (!wayland && xkbcommon_dl::x11::xkbcommon_x11_option().is_none())
    {
        return Err(no_display(
            "libxkbcommon is missing; install it (libxkbcommon-x11-0 on Debian and Ubuntu)",
        ));
    }
    Ok(())
}

#[cfg(not(all(unix, not(target_vendor = "apple"), not(target_os = "android"))))]
fn check_display() -> Result<(), Error> {
    Ok(())
}

/// Drops the place in winit's source that its errors start with.
fn cause_of(error: impl ToString) -> String {
    let text = error.to_string();
    let cause = text.strip_prefix("os error at ").and_then(|rest| rest.split_once(": "));
    cause.map_or(text.as_str(), |(_, cause)| cause).to_owned()
}

/// Opens the window, and runs until the game quits, the window closes or `--steps` have run.
pub fn play(host: &mut Host, flags: &Flags, script: Script) -> Result<(), Error> {
    check_display()?;
    let event_loop = EventLoop::new().map_err(|error| {
        let libraries = "libxcursor1, libxi6 and libx11-xcb1 on Debian and Ubuntu";
        no_display(&format!(
            "{}; check that the display runs, and that its libraries are installed ({libraries})",
            cause_of(error)
        ))
    })?;
    let mut app = App {
        tools: tools::start(host),
        clock: Clock::new(host.launch.step_hz()),
        events: Events::new(Vec2::ONE),
        host,
        flags,
        script,
        open: None,
        pads: None,
        last_tick: Instant::now(),
        fault: None,
    };
    let ran = event_loop.run_app(&mut app);
    app.fault.map_or(Ok(()), Err)?;
    ran.map_err(|error| {
        Error::new(ErrorKind::Display, format!("the display was lost: {}", cause_of(error)))
    })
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
    last_tick: Instant,
    fault: Option<Error>,
}

/// The window, and what it was last told.
struct Open {
    screen: Screen,
    window: Arc<Window>,
    /// Kept from the window's events: winit panics if it is asked after the window is gone.
    pixels: PhysicalSize<u32>,
    settings: Settings,
    cursor: Option<Cursor>,
    focused: bool,
    /// Whether the last frame could not be shown.
    hidden: bool,
    x11: Option<X11>,
}

fn logical((width, height): (u32, u32)) -> LogicalSize<u32> {
    LogicalSize::new(width, height)
}

fn fullscreen(on: bool) -> Option<Fullscreen> {
    on.then_some(Fullscreen::Borderless(None))
}

impl Open {
    /// Changes what the Scene has changed, and leaves the rest as the player has it.
    fn follow(&mut self, settings: Settings, cursor: Cursor) {
        let before = std::mem::replace(&mut self.settings, settings);
        if settings.fullscreen != before.fullscreen {
            self.window.set_fullscreen(fullscreen(settings.fullscreen));
        }
        if settings.size != before.size {
            // Where the size changes at once, no event may follow.
            self.pixels =
                self.window.request_inner_size(logical(settings.size)).unwrap_or(self.pixels);
        }
        let cursor = if self.focused { cursor } else { Cursor::Free };
        if self.cursor != Some(cursor) {
            self.window.set_cursor_visible(cursor == Cursor::Free);
            // Each system has only one of the two ways to hold the pointer.
            let grab = |mode| self.window.set_cursor_grab(mode).is_ok();
            let done = match cursor {
                Cursor::Locked => grab(CursorGrabMode::Locked) || grab(CursorGrabMode::Confined),
                _ => grab(CursorGrabMode::None),
            };
            // A window that is not on the screen yet cannot hold it, so that is tried again.
            self.cursor = (done || cursor != Cursor::Locked).then_some(cursor);
        }
    }

    fn size(&self) -> Event {
        let size = self.pixels.to_logical::<f32>(self.window.scale_factor());
        Event::Size(vec2(size.width, size.height))
    }
}

impl App<'_> {
    fn open(&mut self, event_loop: &ActiveEventLoop) -> Result<(), Error> {
        let settings = self.host.settings(self.flags.size);
        let attributes = Window::default_attributes()
            .with_title(self.host.launch.title().replace('\0', " "))
            .with_inner_size(logical(settings.size))
            .with_fullscreen(fullscreen(settings.fullscreen));
        let window = Arc::new(
            event_loop.create_window(attributes).map_err(|error| no_display(&cause_of(error)))?,
        );
        let screen = Screen::new(window.clone()).map_err(Error::gpu)?;
        let (pixels, x11) = (window.inner_size(), X11::of(&window));
        let open = Open {
            screen,
            window,
            pixels,
            settings,
            cursor: None,
            focused: true,
            hidden: false,
            x11,
        };
        self.events = Events::new(vec2(settings.size.0 as f32, settings.size.1 as f32));
        self.events.software_rendering = open.screen.is_software();
        self.events.push(open.size());
        self.open = Some(open);
        self.pads = Gamepads::open(&mut self.events, &mut self.host.warnings);
        self.last_tick = Instant::now();
        Ok(())
    }

    fn steps_left(&self) -> u64 {
        if self.host.is_over() {
            0
        } else {
            self.flags.steps.map_or(u64::MAX, |steps| steps.saturating_sub(self.host.steps))
        }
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
        if self.host.playback.is_none() && self.tools.as_ref().is_none_or(|it| it.is_live()) {
            self.events.push(Event::Close);
            self.host.run_steps(1, &mut self.events, &mut self.script);
        }
        Ok(())
    }

    /// Runs the steps that are due, and draws once.
    fn frame(&mut self) -> Result<(), Error> {
        let _span = Phase::Frame.span();
        if let Some(open) = &self.open {
            self.events.display_scale = open.window.scale_factor() as f32;
        }
        let now = Instant::now();
        let due = self.clock.tick(now - std::mem::replace(&mut self.last_tick, now));
        if let Some(pads) = &mut self.pads {
            pads.poll(&mut self.events);
        }
        if let Some(open) = &self.open {
            self.host.widgets.set_scale(open.window.scale_factor() as f32);
        }
        let (steps, mut alpha) = (self.steps_left().min(due.into()) as u32, self.clock.alpha());
        let Some(open) = &mut self.open else { return Ok(()) };
        let (events, script) = (&mut self.events, &mut self.script);
        let mut cursor = None;
        match &mut self.tools {
            Some(tools) => {
                alpha = tools.run(self.host, &open.window, Due { steps, alpha, events, script });
                cursor = tools.has_pointer().then_some(Cursor::Free);
            }
            None => self.host.run_steps(steps, events, script),
        }

        let rumbles = self.host.take_rumbles();
        match &mut self.pads {
            Some(pads) if open.focused => rumbles.into_iter().for_each(|it| pads.rumble(it)),
            Some(pads) => pads.stop_rumbling(),
            None => {}
        }
        let settings = self.host.settings(self.flags.size);
        let before = open.pixels;
        open.follow(settings, cursor.unwrap_or(self.host.stage.scene().cursor));
        if open.pixels != before {
            self.events.push(open.size());
        }
        let size: (u32, u32) = open.pixels.into();
        let draw_over = |picture: Finished| {
            if let Some(tools) = &mut self.tools {
                tools.draw(picture);
            }
        };
        let drawn =
            self.host.show(alpha, size, open.window.scale_factor() as f32, |picture, warnings| {
                open.screen.draw(picture, size, settings.vsync, warnings, draw_over)
            });
        self.host.print_warnings();
        open.hidden = drawn?.is_none();
        self.host.timings.add(Phase::Frame, now.elapsed());
        Ok(())
    }

    fn end_if_done(&mut self, event_loop: &ActiveEventLoop, result: Result<(), Error>) {
        self.fault = self.fault.take().or(result.err());
        let is_dismissed = self.tools.as_ref().is_some_and(|tools| tools.is_dismissed());
        if self.fault.is_some() || self.steps_left() == 0 || is_dismissed {
            event_loop.exit();
        }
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
        let Some(open) = self.open.as_mut().filter(|_| !event_loop.exiting()) else { return };
        if self.tools.as_mut().is_some_and(|tools| tools.takes(&open.window, &event)) {
            return;
        }
        match event {
            WindowEvent::RedrawRequested => {
                let drawn = self.guarded(App::frame);
                self.end_if_done(event_loop, drawn);
            }
            WindowEvent::CloseRequested | WindowEvent::Destroyed => {
                let closed = self.guarded(App::close);
                self.end_if_done(event_loop, closed);
                event_loop.exit();
            }
            WindowEvent::Resized(size) => {
                open.pixels = size;
                self.events.push(open.size());
            }
            WindowEvent::ScaleFactorChanged { .. } => self.events.push(open.size()),
            WindowEvent::Focused(focused) => {
                open.focused = focused;
                self.events.push(Event::Focus(focused));
            }
            WindowEvent::Occluded(false) => open.x11.iter().for_each(X11::take_focus_if_unmanaged),
            WindowEvent::MouseWheel { .. } if !open.x11.as_ref().is_none_or(X11::admits_wheel) => {}
            event => {
                if let Some(order) =
                    devices::order(&event).filter(|_| self.host.widgets.are_there())
                {
                    self.events.push(order);
                }
                devices::report(event, open.window.scale_factor(), &mut self.events);
            }
        }
    }

    fn device_event(&mut self, _: &ActiveEventLoop, _: DeviceId, event: DeviceEvent) {
        let Some(open) = &mut self.open else { return };
        let grabbed = open.cursor == Some(Cursor::Locked);
        if open.x11.as_mut().is_none_or(|x11| x11.admits(&event, grabbed))
            && open.focused
            && !self.tools.as_ref().is_some_and(|tools| tools.has_pointer())
            && let DeviceEvent::MouseMotion { delta: (x, y) } = event
        {
            self.events.push(Event::Motion(vec2(x as f32, y as f32)));
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        let Some(open) = self.open.as_ref().filter(|_| !event_loop.exiting()) else { return };
        if !open.hidden {
            open.window.request_redraw();
            return event_loop.set_control_flow(ControlFlow::Poll);
        }
        // With no display to wait for, the loop would spin; and the game goes on.
        if self.last_tick.elapsed() >= IDLE {
            let drawn = self.guarded(App::frame);
            self.end_if_done(event_loop, drawn);
        }
        event_loop.set_control_flow(ControlFlow::WaitUntil(self.last_tick + IDLE));
    }

    /// The surface has to go before the display's connection does.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        (self.open, self.pads) = (None, None);
    }
}
