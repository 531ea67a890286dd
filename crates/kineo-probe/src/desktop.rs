//! A virtual desktop, on which a test starts a game, presses keys and reads pixels.

use std::cell::RefCell;
use std::io::{BufRead, BufReader, Read};
use std::process::{Command, ExitStatus, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use tempfile::TempDir;
use x11rb::connection::Connection;
use x11rb::protocol::xproto::{
    AtomEnum, ClientMessageEvent, ConnectionExt, EventMask, ImageFormat, InputFocus, MapState,
    Window,
};
use x11rb::rust_connection::RustConnection;

use crate::server::{Process, Server};

/// How long a wait may take before the test is taken to hang.
const PATIENCE: Duration = Duration::from_secs(120);

/// Asks until there is an answer.
#[track_caller]
pub fn wait_for<T>(what: &str, mut answer: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(answer) = answer() {
            return answer;
        }
        assert!(start.elapsed() < PATIENCE, "gave up waiting for {what}");
        thread::sleep(Duration::from_millis(10));
    }
}

fn lines_of(pipe: impl Read + Send + 'static) -> Receiver<String> {
    let (sender, lines) = channel();
    let pipe = BufReader::new(pipe);
    thread::spawn(move || pipe.lines().map_while(Result::ok).try_for_each(|it| sender.send(it)));
    lines
}

/// One game in its window, on an X server of its own that has no window manager.
pub struct Desktop {
    game: Process,
    lines: Receiver<String>,
    messages: Receiver<String>,
    /// Those of `messages` that have been taken.
    stderr: RefCell<String>,
    x: RustConnection,
    window: Window,
    server: Server,
    /// Stands in for the user's data folder, so that no test meets the player's saves.
    _data: TempDir,
    /// A game draws as fast as it can here, so several at once would only starve each other.
    _turn: MutexGuard<'static, ()>,
}

impl Desktop {
    /// Starts the game, and waits for its window. Unless `KINEO_AUDIO` and `XDG_DATA_HOME` are
    /// given, it is silent and has no saves.
    pub fn run(game: &mut Command) -> Desktop {
        static TURN: Mutex<()> = Mutex::new(());
        let turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
        let server = Server::start(&[]).unwrap();
        let (x, _) = x11rb::connect(Some(&server.display)).unwrap();

        server.show(game);
        let data = TempDir::new().unwrap();
        for (name, default) in [
            ("WINIT_X11_SCALE_FACTOR", "1"),
            ("KINEO_AUDIO", "off"),
            ("XDG_DATA_HOME", data.path().to_str().unwrap()),
        ] {
            if !game.get_envs().any(|(set, _)| set == name) {
                game.env(name, default);
            }
        }
        let mut game = Process(game.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap());
        let lines = lines_of(game.0.stdout.take().unwrap());
        let (messages, stderr) = (lines_of(game.0.stderr.take().unwrap()), RefCell::default());

        let mut desktop = Desktop {
            game,
            lines,
            messages,
            stderr,
            x,
            window: 0,
            server,
            _data: data,
            _turn: turn,
        };
        desktop.window = wait_for("the window", || {
            let ended = desktop.game.0.try_wait().unwrap().is_some();
            // A game that ends by itself may be gone before its window is seen.
            desktop.shown_window().or(ended.then_some(x11rb::NONE))
        });
        desktop
    }

    fn root(&self) -> Window {
        self.x.setup().roots[0].root
    }

    fn shown_window(&self) -> Option<Window> {
        let windows = self.x.query_tree(self.root()).unwrap().reply().unwrap().children;
        windows.into_iter().find(|window| {
            let attributes = self.x.get_window_attributes(*window).unwrap().reply();
            attributes.is_ok_and(|it| it.map_state == MapState::VIEWABLE)
        })
    }

    /// Runs xdotool with these words, in which `WINDOW` stands for the game's window. That is at
    /// the screen's top left corner.
    pub fn xdotool(&self, words: &str) {
        let words = words.replace("WINDOW", &self.window.to_string());
        let status = Command::new("xdotool")
            .args(words.split(' '))
            .env("DISPLAY", &self.server.display)
            .status();
        assert!(status.expect("xdotool is missing; scripts/test installs it").success(), "{words}");
    }

    /// Gives the keyboard a layout, such as `de`.
    pub fn set_layout(&self, layout: &str) {
        let status =
            Command::new("setxkbmap").arg(layout).env("DISPLAY", &self.server.display).status();
        assert!(status.expect("setxkbmap is missing; it comes with Xvfb").success());
    }

    /// Waits until the game has the keyboard.
    pub fn wait_for_focus(&self) {
        wait_for("the focus", || {
            (self.x.get_input_focus().unwrap().reply().unwrap().focus == self.window).then_some(())
        });
    }

    /// Takes the keyboard from the game.
    pub fn blur(&self) {
        let none = x11rb::NONE;
        self.x
            .set_input_focus(InputFocus::NONE, none, x11rb::CURRENT_TIME)
            .unwrap()
            .check()
            .unwrap();
    }

    /// The next line that the game prints.
    pub fn line(&self) -> String {
        self.lines.recv_timeout(PATIENCE).expect("the game printed no more")
    }

    /// Waits for the next line on stderr that has these words.
    #[track_caller]
    pub fn hear(&self, words: &str) -> String {
        loop {
            let Ok(line) = self.messages.recv_timeout(PATIENCE) else {
                panic!("the game never said {words:?}");
            };
            self.stderr.borrow_mut().extend([line.as_str(), "\n"]);
            if line.contains(words) {
                return line;
            }
        }
    }

    /// Holds the game's process still for a while, as a busy machine would.
    pub fn stall(&self, time: Duration) {
        self.game.signal("STOP");
        thread::sleep(time);
        self.game.signal("CONT");
    }

    /// Sends the game a signal, such as `TERM`.
    pub fn signal(&self, name: &str) {
        self.game.signal(name);
    }

    /// The window's title.
    pub fn title(&self) -> String {
        let name = self.x.get_property(false, self.window, AtomEnum::WM_NAME, AtomEnum::ANY, 0, 99);
        String::from_utf8(name.unwrap().reply().unwrap().value).unwrap()
    }

    /// The window's width and height on the screen.
    pub fn size(&self) -> (u16, u16) {
        let geometry = self.x.get_geometry(self.window).unwrap().reply().unwrap();
        (geometry.width, geometry.height)
    }

    /// Where the pointer is on the screen.
    pub fn pointer(&self) -> (i16, i16) {
        let pointer = self.x.query_pointer(self.root()).unwrap().reply().unwrap();
        (pointer.root_x, pointer.root_y)
    }

    /// The red, green and blue that the screen shows at a pixel.
    pub fn pixel(&self, x: i16, y: i16) -> [u8; 3] {
        let image = self.x.get_image(ImageFormat::Z_PIXMAP, self.root(), x, y, 1, 1, u32::MAX);
        let bytes = image.unwrap().reply().unwrap().data;
        let [_, red, green, blue] = u32::from_ne_bytes(bytes.try_into().unwrap()).to_be_bytes();
        [red, green, blue]
    }

    /// Does what a window manager does when the window's close button is clicked.
    pub fn close(&self) {
        let atom = |name: &[u8]| self.x.intern_atom(false, name).unwrap().reply().unwrap().atom;
        let data = [atom(b"WM_DELETE_WINDOW"), x11rb::CURRENT_TIME, 0, 0, 0];
        let message = ClientMessageEvent::new(32, self.window, atom(b"WM_PROTOCOLS"), data);
        self.x
            .send_event(false, self.window, EventMask::NO_EVENT, message)
            .unwrap()
            .check()
            .unwrap();
    }

    /// Destroys the window without asking the game.
    pub fn destroy(&self) {
        self.x.destroy_window(self.window).unwrap().check().unwrap();
    }

    /// Ends the X server under the game.
    pub fn unplug(&mut self) {
        self.server.end();
    }

    /// Waits for the game to end, and gives how it did and what it wrote to stderr.
    pub fn end(&mut self) -> (ExitStatus, String) {
        let status = wait_for("the game to end", || self.game.0.try_wait().unwrap());
        self.stderr.get_mut().extend(self.messages.iter().map(|line| line + "\n"));
        (status, self.stderr.get_mut().clone())
    }
}

impl Drop for Desktop {
    fn drop(&mut self) {
        let _ = self.game.0.kill();
        if thread::panicking() {
            let rest: String = self.messages.try_iter().map(|line| line + "\n").collect();
            eprintln!("the game's stderr: {}{rest}", self.stderr.get_mut());
        }
    }
}
