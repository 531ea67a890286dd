//! What `kineo dev` adds to a window.
//!
//! A `session` holds the game still, moves it through its history and swaps its code, with the
//! Model carried over by `migrate`. `watch` hears of new builds and changed assets, and the
//! `inspector` is the session's face. Each new build is a `library`. The editor uses `tooling`.

mod inspector;
mod library;
mod migrate;
mod session;
#[cfg(test)]
mod tests;
pub mod tooling;
mod watch;

use std::io::Write;
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::Duration;

use kineo_render::Finished;
use winit::event::WindowEvent;
use winit::window::Window;

use self::inspector::Inspector;
use self::library::GameLibrary;
use self::session::{Mode, Session};
use self::watch::AssetWatch;
use crate::dev_protocol::{DEV_VARIABLE, DevMessage};
use crate::error::Error;
use crate::host::Host;
use crate::platform::tools::{Due, Tools};

/// A CPU that draws would take half of its time from the compiler, so it waits this long before
/// each frame of a build.
const YIELD: Duration = Duration::from_secs(2);

struct Dev {
    session: Session,
    news: Receiver<DevMessage>,
    assets: Option<AssetWatch>,
    /// Made once there is a window.
    inspector: Option<Inspector>,
    /// Whether the frame has got past its steps.
    is_drawing: bool,
    has_drawn: bool,
    is_dismissed: bool,
}

/// The tools, if `kineo dev` started this game.
pub fn start(host: &mut Host) -> Option<Box<dyn Tools>> {
    std::env::var_os(DEV_VARIABLE).filter(|_| host.timeline.tape.is_some())?;
    Some(Box::new(Dev {
        session: Session::new(host),
        news: watch::news(|| {}),
        assets: AssetWatch::new(&host.simulation.library, &mut host.diagnostics.warnings, || {}),
        inspector: None,
        is_drawing: false,
        has_drawn: false,
        is_dismissed: false,
    }))
}

fn log(line: impl std::fmt::Display) {
    let _ = writeln!(std::io::stderr(), "{line}");
}

impl Dev {
    fn hear_news(&mut self, host: &mut Host, is_drawn_by_cpu: bool) {
        loop {
            let patience =
                if is_drawn_by_cpu && self.session.is_building { YIELD } else { Duration::ZERO };
            let news = match self.news.recv_timeout(patience) {
                Ok(news) => news,
                Err(end) => return self.is_dismissed = end == RecvTimeoutError::Disconnected,
            };
            self.session.is_building = matches!(news, DevMessage::Building);
            match news {
                DevMessage::Building | DevMessage::Unchanged => {}
                DevMessage::Failed(cause) => self.session.refuse(cause),
                DevMessage::Built { library, saved } => {
                    let build = GameLibrary::open(&library).and_then(|it| it.build());
                    match build.and_then(|build| self.session.reload(host, build)) {
                        Ok(()) => {
                            let millis = saved.elapsed().unwrap_or_default().as_millis();
                            self.tell(format!("reloaded in {millis} ms"));
                        }
                        Err(cause) => {
                            log(format_args!("error: not reloaded: {cause}"));
                            self.session.refuse(cause);
                        }
                    }
                }
            }
        }
    }

    fn tell(&mut self, line: String) {
        log(&line);
        self.inspector.iter_mut().for_each(|inspector| inspector.flash(line.clone()));
    }
}

impl Tools for Dev {
    fn takes(&mut self, window: &Window, event: &WindowEvent) -> bool {
        self.inspector.get_or_insert_with(|| Inspector::new(window)).takes(window, event)
    }

    fn run(&mut self, host: &mut Host, window: &Window, due: Due) -> f32 {
        self.is_drawing = false;
        self.hear_news(host, due.events.software_rendering);
        if let Some(is_changed) = self.assets.as_mut().and_then(AssetWatch::changes) {
            for name in self.session.reload_assets(host, is_changed) {
                self.tell(format!("asset changed: {name}"));
            }
        }
        let inspector = self.inspector.get_or_insert_with(|| Inspector::new(window));
        let alpha = self.session.run(host, inspector.take_wish(), due);
        inspector.run(host, &self.session, window);
        self.is_drawing = true;
        alpha
    }

    fn draw(&mut self, picture: Finished) {
        self.inspector.iter_mut().for_each(|inspector| inspector.draw(&picture));
        if !std::mem::replace(&mut self.has_drawn, true) {
            log("running");
        }
    }

    fn drop_gpu(&mut self) {
        self.inspector.iter_mut().for_each(Inspector::drop_gpu);
    }

    fn recover(&mut self, host: &mut Host, panic: &Error) {
        log(self.session.recover(host, &panic.to_string(), self.is_drawing));
    }

    fn has_pointer(&self) -> bool {
        self.session.mode != Mode::Live || self.inspector.as_ref().is_some_and(Inspector::is_open)
    }

    fn may_close(&self, host: &Host) -> bool {
        self.session.may_close(host)
    }

    fn is_dismissed(&self) -> bool {
        self.is_dismissed
    }
}
