//! Runs a game in a page, a frame at a time.

use std::mem;
use std::time::Duration;

use glam::{Vec2, vec2};
use kineo_core::game::program::Entry;
use kineo_core::{Command, Config, Cursor, Input};
use kineo_platform::clock;
use kineo_render::Screen;
use wasm_bindgen::prelude::wasm_bindgen;

use super::assistance::{Announcer, Clipboard};
use super::{devices, downloads, page};
use crate::error::{Error, ErrorKind};
use crate::frame_clock::Clock;
use crate::host::{Host, Start};
use crate::input::events::{Event, Events};
use crate::input::pad_slots::Slots;
use crate::input::script::Script;
use crate::run::flags::Flags;
use crate::run::{self, crash, headless, results};
use crate::timings::Phase;

/// After this much of a frame's time on Preloads, no further asset is begun.
const PRELOADING: Duration = Duration::from_millis(4);

/// What the page is to show after a frame.
#[wasm_bindgen]
#[derive(Clone, Copy, PartialEq)]
pub enum Status {
    /// It waits for a download, or for its first GPU.
    Loading,
    Playing,
    /// It waits for a lost GPU.
    Recovering,
    /// Its steps or its replay have run out, and the last picture stays.
    Finished,
    Quit,
    /// The page has been told why.
    Failed,
}

pub struct App {
    entry: Entry,
    flags: Flags,
    /// For the replay of a panic in `init`.
    config: Config,
    /// `None` when headless.
    screen: Option<Screen>,
    /// Until the Packs of `init` have arrived.
    start: Option<Start>,
    play: Option<Play>,
    /// How the run has ended, once it has.
    ending: Option<Status>,
}

struct Play {
    host: Host,
    script: Script,
    events: Events,
    pads: Slots<u32>,
    clock: Clock,
    announcer: Announcer,
    /// When the last frame began, unless the game has stood still since.
    last_frame: Option<Duration>,
}

impl App {
    pub fn new(entry: Entry, flags: Flags) -> Result<App, Error> {
        let start = run::prepare(entry, &flags, downloads::assets())?;
        let (config, screen) = (start.config.clone(), (!flags.headless).then(page::canvas));
        let screen = screen.map(Screen::new);
        Ok(App { entry, flags, config, screen, start: Some(start), play: None, ending: None })
    }

    pub fn frame(&mut self, pixels: (u32, u32), scale: f32) -> Status {
        self.try_frame(pixels, scale).unwrap_or_else(|error| self.conclude(Err(error)))
    }

    fn try_frame(&mut self, pixels: (u32, u32), scale: f32) -> Result<Status, Error> {
        self.start_if_ready()?;
        let Some(play) = &mut self.play else { return Ok(self.ending.unwrap_or(Status::Loading)) };
        let Some(screen) = &mut self.screen else {
            let inputs = (&mut play.events, &mut play.script);
            return Ok(match headless::play(&mut play.host, &self.flags, inputs, || false) {
                headless::Ending::NotYet => Status::Playing,
                _ => self.conclude(Ok(())),
            });
        };
        let began = clock::now();
        play.events.push(Event::Size(vec2(pixels.0 as f32, pixels.1 as f32) / scale));
        play.events.display_scale = scale;
        play.host.widgets.set_scale(scale);
        // While nothing can be shown, the player cannot play.
        let due = play.due(began, screen.has_gpu());
        play.step(due, &self.flags);

        let is_over = run::steps_left(&play.host, &self.flags) == 0;
        let is_waiting = play.host.waiting.is_some();
        let alpha = if is_over || is_waiting { 1.0 } else { play.clock.alpha() };
        play.host.present().show(alpha, pixels, scale, |picture, warnings| {
            screen.draw(picture, pixels, true, warnings, |_| {})
        })?;
        play.announcer.follow(&play.host.widgets);
        play.host.diagnostics.print_warnings();
        if let Some(ending) = self.ending {
            return Ok(ending);
        }
        play.host.diagnostics.timings.add(Phase::Frame, clock::now() - began);
        let until = clock::now() + PRELOADING;
        while play.host.simulation.library.advance_preloads() && clock::now() < until {}
        Ok(match () {
            () if is_over => self.conclude(Ok(())),
            () if is_waiting => Status::Loading,
            () if !screen.has_gpu() => Status::Recovering,
            () => Status::Playing,
        })
    }

    fn start_if_ready(&mut self) -> Result<(), Error> {
        let Some(start) = &mut self.start else { return Ok(()) };
        let is_open = self.screen.as_mut().map(Screen::open).transpose().map_err(Error::gpu)?;
        let begun = start.begun.take().map_or_else(|| start.begin(), Ok)?;
        let (launch, _) = start.begun.insert(begun);
        page::set_title(launch.title());
        // Without a window, no step may depend on when a file arrives.
        let has_files = is_open.is_some() || downloads::request_all();
        let is_ready = has_files && start.try_loads() && is_open != Some(false);
        let Some(start) = self.start.take_if(|_| is_ready) else { return Ok(()) };

        let mut host = run::start(start, &self.flags)?;
        let (script, mut events) = (run::set_up(&mut host, &self.flags)?, Events::new(Vec2::ONE));
        events.software_rendering = self.screen.as_ref().is_some_and(Screen::is_software);
        events.uses_touch = page::prefers_touch();
        events.language = Some(page::language().into());
        match self.flags.headless {
            true => events = headless::events(&host, &self.flags),
            false => host.clipboard.system = Some(Box::new(Clipboard)),
        }
        let (pads, clock) = (Slots::default(), Clock::new(host.launch.step_hz()));
        self.play = Some(Play {
            host,
            script,
            events,
            pads,
            clock,
            announcer: Announcer::default(),
            last_frame: None,
        });
        Ok(())
    }

    fn playing(&mut self) -> Option<(&mut Play, &Flags)> {
        self.play.as_mut().filter(|_| self.ending.is_none()).map(|play| (play, &self.flags))
    }

    pub fn hide(&mut self) {
        if let Some((play, flags)) = self.playing() {
            play.last_frame = None;
            play.step(1, flags);
        }
    }

    /// Takes the steps that are due in a hidden tab, if others are playing with it. Gives whether so.
    pub fn step_unseen(&mut self) -> bool {
        let Some((play, flags)) = self.playing() else { return false };
        if play.host.effects.rooms.time_to_next_step().is_none() {
            play.last_frame = None;
            return false;
        }
        let due = play.due(clock::now(), true);
        play.step(due, flags);
        play.host.diagnostics.print_warnings();
        true
    }

    /// A hidden tab may be ended without a word, and may as well be shown again.
    pub fn save_as_if_closing(&mut self) {
        self.playing().into_iter().for_each(|(play, _)| play.save_as_if_closing());
    }

    pub fn mix(&mut self, rate: u32, count: usize) -> Vec<[f32; 2]> {
        self.playing().map_or(Vec::new(), |(play, _)| play.host.presenter.sound.pull(rate, count))
    }

    /// However the run ends, the game has its closing step, unless it ended the run or panicked.
    pub fn conclude(&mut self, played: Result<(), Error>) -> Status {
        let is_first = self.ending.replace(Status::Failed).is_none();
        self.start = None;
        let result = match self.play.as_mut().filter(|_| is_first) {
            Some(play) => {
                if played.as_ref().is_err_and(|error| error.kind() != ErrorKind::Panic) {
                    play.host.close(&mut play.events, &mut play.script);
                    // It has not closed if a step waits for a download.
                    play.save_as_if_closing();
                }
                results::conclude(&mut play.host, &self.flags, played)
            }
            None if is_first => played.map_err(|error| {
                crash::at_start(error, self.entry, self.config.clone(), &self.flags)
            }),
            None => played,
        };
        let status = match &result {
            Err(error) => {
                page::fail(&error.to_string());
                Status::Failed
            }
            Ok(()) if self.play.as_ref().is_some_and(|it| it.host.effects.quit) => Status::Quit,
            Ok(()) => Status::Finished,
        };
        run::exit_code(result);
        *self.ending.insert(status)
    }
}

impl Play {
    /// How many steps are due. Time in which the game may not run is lost to it.
    fn due(&mut self, now: Duration, may_run: bool) -> u32 {
        let elapsed = self.last_frame.replace(now).map_or(Duration::ZERO, |last| now - last);
        if may_run { self.clock.tick(elapsed) } else { 0 }
    }

    /// Takes the closing step on a copy of the Model, and carries out only its Saves. Then the same
    /// for a step that waits for a download, whose Saves are of a later Model.
    fn save_as_if_closing(&mut self) {
        let Play { host, events, .. } = self;
        if host.is_over() || host.playback.is_some() {
            return;
        }
        let closing = Input::default()
            .with_window_size(events.size())
            .with_display_scale(events.display_scale)
            .with_focused(false)
            .with_closing(true);
        let Host { simulation, effects, diagnostics, waiting, .. } = host;
        let step =
            |input| simulation.program.copy().step(input, simulation.results(), simulation.dt());
        let mut saves = effects.saves.twin();
        for command in [&closing].into_iter().chain(&*waiting).flat_map(step) {
            if let Command::Save { slot, contents, .. } = command {
                saves.save(slot, &contents, &mut diagnostics.warnings);
            }
        }
        diagnostics.print_warnings();
    }

    /// Runs up to so many steps, and has the pads and the page follow.
    fn step(&mut self, due: u32, flags: &Flags) {
        let Play { host, events, script, pads, .. } = self;
        devices::report(events, pads, &host.widgets);
        host.run_steps(run::steps_left(host, flags).min(due.into()) as u32, events, script);

        for rumble in mem::take(&mut host.effects.rumbles) {
            let (heavy, light) = rumble.motors();
            let pad = pads.device(rumble.pad());
            pad.into_iter().for_each(|pad| page::rumble(pad, heavy, light, rumble.seconds()));
        }
        // A run that is over leaves the pointer free for the page's links.
        let is_over = run::steps_left(host, flags) == 0;
        let cursor = if is_over { Cursor::default() } else { host.simulation.scene().cursor };
        let hides = matches!(cursor, Cursor::Hidden | Cursor::ConfinedHidden | Cursor::Locked);
        page::set_window(host.present().settings(None).fullscreen, hides, cursor == Cursor::Locked);
        let Host { widgets, simulation, diagnostics, .. } = host;
        let (library, warnings) = (&simulation.library, &mut diagnostics.warnings);
        let field = widgets.focus().filter(|_| widgets.is_typing());
        let corners = field.and_then(|id| widgets.corners(id, events.size(), library, warnings));
        let edges = corners.map_or(Vec::new(), |(min, max)| vec![min.x, min.y, max.x, max.y]);
        page::set_field(&edges, widgets.room_for_text().unwrap_or(0));
    }
}
