//! The editor's window. It draws only when something has changed.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use kineo_host::tooling::{self, Painter, X11, catch};
use kineo_render::{Picture, Screen};
use winit::application::ApplicationHandler;
use winit::dpi::LogicalSize;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoopProxy};
use winit::keyboard::{Key, KeyCode, ModifiersState};
use winit::window::{Window, WindowId};

use crate::editor::actions::Action;
use crate::editor::{Editor, Setup};

/// How often it looks for a signal.
const GLANCE: Duration = Duration::from_millis(250);

/// When egui next wants a frame.
type Due = Arc<Mutex<Option<Instant>>>;

struct App {
    editor: Editor,
    open: Option<Open>,
    due: Due,
    waker: EventLoopProxy<()>,
    modifiers: ModifiersState,
    fault: Option<String>,
}

struct Open {
    painter: Painter,
    screen: Screen,
    state: egui_winit::State,
    x11: Option<X11>,
    window: Arc<Window>,
    title: String,
    has_drawn: bool,
}

fn context(due: &Due, waker: &EventLoopProxy<()>) -> egui::Context {
    let (context, due, waker) = (crate::panels::context(), due.clone(), Mutex::new(waker.clone()));
    context.set_request_repaint_callback(move |request| {
        let mut due = due.lock().unwrap_or_else(PoisonError::into_inner);
        *due = due.iter().copied().chain(Instant::now().checked_add(request.delay)).min();
        _ = waker.lock().map(|waker| waker.send_event(()));
    });
    context
}

pub fn run(setup: Setup) -> Result<(), String> {
    let event_loop = tooling::connect().map_err(no_window)?;
    let (due, waker) = (Due::default(), event_loop.create_proxy());
    let editor =
        Editor::new(setup, context(&due, &waker), Box::new(tooling::Clipboard::default()))?;
    tooling::listen_for_signals();
    let mut app =
        App { editor, open: None, due, waker, modifiers: Default::default(), fault: None };
    let ran = catch(|| Ok(event_loop.run_app(&mut app))).map_err(|panic| panic.to_string());
    app.editor.keep_drafts();
    app.fault.map_or(ran?.map_err(|error| error.to_string()), Err)
}

/// Without the advice that only a game can take.
fn no_window(error: kineo_host::Error) -> String {
    error.to_string().split(". To run without").next().unwrap_or_default().into()
}

impl App {
    fn state(&self, window: &Window) -> egui_winit::State {
        let (context, scale) = (self.editor.context.clone(), window.scale_factor() as f32);
        egui_winit::State::new(context, egui::ViewportId::ROOT, window, Some(scale), None, None)
    }

    fn open(&mut self, event_loop: &ActiveEventLoop) -> Result<(), String> {
        let monitor = event_loop.primary_monitor().or(event_loop.available_monitors().next());
        let room = monitor
            .map(|it| it.size().to_logical::<u32>(it.scale_factor()))
            .filter(|it| it.width.min(it.height) >= 400);
        let size = room.map_or((1280, 720), |it| {
            (it.width.min(1280.max(it.width * 4 / 5)), it.height.min(720.max(it.height * 4 / 5)))
        });
        let (title, size) = (self.editor.title(), LogicalSize::<u32>::from(size));
        let attributes = Window::default_attributes().with_title(&title).with_inner_size(size);
        let window =
            event_loop.create_window(attributes.with_min_inner_size(LogicalSize::new(640, 400)));
        let window = Arc::new(window.map_err(|error| no_window(tooling::no_window(error)))?);
        let mut screen = Screen::new(window.clone());
        screen.open().map_err(|error| error.to_string())?;
        let (state, x11) = (self.state(&window), X11::of(&window));
        self.open = Some(Open {
            painter: Painter::default(),
            screen,
            state,
            x11,
            window,
            title,
            has_drawn: false,
        });
        Ok(())
    }

    fn frame(&mut self, open: &mut Open) -> Result<(), String> {
        if open.painter.take_loss() {
            self.editor.set_context(context(&self.due, &self.waker));
            (open.state, open.painter) = (self.state(&open.window), Painter::default());
        }
        let Open { painter, screen, state, window, .. } = open;
        let mut output = self.editor.update(state.take_egui_input(window));
        state.handle_platform_output(window, std::mem::take(&mut output.platform_output));
        painter.take(&self.editor.context, output);
        let title = self.editor.title();
        if std::mem::replace(&mut open.title, title) != open.title {
            window.set_title(&open.title);
        }
        let (size, msaa) = (window.inner_size().into(), if screen.is_software() { 1 } else { 4 });
        let (frame, project) = self.editor.frame(size);
        let picture = Picture {
            frame,
            canvas: &Default::default(),
            library: &project.library,
            msaa,
            pass_times: None,
        };
        let drawn = screen.draw(picture, size, true, &mut project.warnings, |picture| {
            painter.draw(&picture);
            window.pre_present_notify();
        });
        if !screen.has_gpu() {
            painter.drop_gpu();
        }
        match drawn.map_err(|error| error.to_string())? {
            Some(_) if !std::mem::replace(&mut open.has_drawn, true) => crate::log("editing"),
            Some(_) => {}
            None => self.editor.context.request_repaint_after(GLANCE),
        }
        Ok(())
    }

    fn is_paste(&self, key: &winit::event::KeyEvent) -> bool {
        let is_v =
            key.physical_key == KeyCode::KeyV || key.logical_key == Key::Character("v".into());
        let is_command = self.modifiers.control_key() || self.modifiers.super_key();
        key.state.is_pressed() && (is_v && is_command || key.physical_key == KeyCode::Insert)
    }
}

impl ApplicationHandler for App {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if self.open.is_none() {
            self.fault = self.open(event_loop).err();
        }
    }

    fn window_event(&mut self, _: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(mut open) = self.open.take() else { return };
        match &event {
            WindowEvent::RedrawRequested => self.fault = self.frame(&mut open).err(),
            WindowEvent::CloseRequested => self.editor.ask(Action::Quit),
            WindowEvent::Destroyed => self.editor.is_done = true,
            WindowEvent::Focused(true) => self.editor.follow_files(),
            WindowEvent::Occluded(false) => open.x11.iter().for_each(X11::take_focus_if_unmanaged),
            WindowEvent::ModifiersChanged(modifiers) => self.modifiers = modifiers.state(),
            WindowEvent::KeyboardInput { event, .. } if self.is_paste(event) => {
                self.editor
                    .clipboard
                    .paste()
                    .into_iter()
                    .for_each(|text| open.state.set_clipboard_text(text));
            }
            _ => {}
        }
        let is_echo = matches!(event, WindowEvent::MouseWheel { .. })
            && !open.x11.as_ref().is_none_or(X11::admits_wheel);
        if !is_echo
            && event != WindowEvent::RedrawRequested
            && open.state.on_window_event(&open.window, &event).repaint
        {
            open.window.request_redraw();
        }
        self.open = Some(open);
    }

    fn device_event(
        &mut self,
        _: &ActiveEventLoop,
        _: winit::event::DeviceId,
        event: winit::event::DeviceEvent,
    ) {
        self.open
            .iter_mut()
            .flat_map(|open| &mut open.x11)
            .for_each(|x11| _ = x11.admits(&event, false));
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        // A window that is hidden gets no frames.
        self.editor.tend();
        if self.fault.is_some()
            || self.editor.is_done
            || tooling::is_asked_to_end()
            || tooling::is_server_lost()
        {
            return event_loop.exit();
        }
        let (now, mut due) =
            (Instant::now(), self.due.lock().unwrap_or_else(PoisonError::into_inner));
        if due.take_if(|due| *due <= now).is_some() {
            self.open.iter().for_each(|open| open.window.request_redraw());
        }
        event_loop.set_control_flow(ControlFlow::WaitUntil(
            due.map_or(now + GLANCE, |due| due.min(now + GLANCE)),
        ));
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        // On macOS, Cmd+Q ends the process as soon as this returns.
        self.editor.keep_drafts();
        self.editor.play = None;
        self.open = None;
    }
}
