//! The whole editor, apart from its window.
//!
//! Each tab is an `open_file`. The panels ask for `actions`, which are carried out when they have
//! all been laid out. `outside` follows what other programs do: changes to files and to the game's
//! code, and the game that is being played.

pub mod actions;
pub mod open_file;
mod outside;

use std::path::{Path, PathBuf};
use std::sync::mpsc::Receiver;

use egui::{CentralPanel, Context, Event, FullOutput, OutputCommand, Panel, RawInput, Ui};
use kineo_assets::Format;
use kineo_core::{Launch, Scene};
use kineo_graph::editing::Types;
use kineo_host::DevMessage;
use kineo_host::tooling::{self, AssetWatch, SystemClipboard};
use kineo_stage::{Frame, Stage};

use self::actions::Action;
use self::open_file::OpenFile;
use crate::document::recovery;
use crate::level::Level;
use crate::panels::assets::Assets;
use crate::panels::dialogs::Dialog;
use crate::panels::properties::Properties;
use crate::panels::tree::TreePanel;
use crate::panels::{self, Work, menu, notices};
use crate::project::Project;
use crate::project::play::{Game, Play};
use crate::viewport::{Settings, Viewport};

pub struct Setup {
    pub assets: PathBuf,
    pub file: Option<PathBuf>,
    pub drafts: PathBuf,
    pub game: Option<Game>,
    /// For the ids of new entities.
    pub seed: u64,
    /// They need a GPU.
    pub has_thumbnails: bool,
}

impl Setup {
    pub fn new(assets: &Path, file: Option<PathBuf>) -> Setup {
        Setup {
            assets: assets.into(),
            file,
            drafts: recovery::users_folder(),
            game: None,
            seed: tooling::random_seed(),
            has_thumbnails: true,
        }
    }
}

pub struct Tab {
    pub file: OpenFile,
    pub viewport: Viewport,
    pub tree: TreePanel,
    properties: Properties,
}

/// The line at the foot of the window.
#[derive(Default)]
pub struct Status {
    pub line: String,
    pub is_fault: bool,
}

/// What is being closed, once each unsaved file of it has been asked about.
#[derive(Clone, Copy, PartialEq)]
pub enum Closing {
    Tab,
    All,
}

pub struct Editor {
    pub context: Context,
    pub project: Project,
    pub tabs: Vec<Tab>,
    pub current: usize,
    pub settings: Settings,
    pub status: Status,
    /// Why the game's code has not been reloaded.
    pub build_fault: Option<String>,
    pub dialog: Option<Dialog>,
    pub closing: Option<Closing>,
    pub game: Option<Game>,
    pub play: Option<Play>,
    pub clipboard: Box<dyn SystemClipboard>,
    pub is_done: bool,
    actions: Vec<Action>,
    assets: Assets,
    stage: Stage,
    drafts: PathBuf,
    rng: kineo_core::Rng,
    watch: Option<AssetWatch>,
    news: Option<Receiver<DevMessage>>,
}

/// egui sees only where a button or a key is when a pass starts, and would miss a drag that began
/// and ended during one slow frame. So each press and release gets a pass, and one to settle in.
fn passes(mut input: RawInput) -> Vec<RawInput> {
    let mut all = vec![Vec::new()];
    for event in std::mem::take(&mut input.events) {
        match event {
            Event::PointerButton { .. }
            | Event::Key { pressed: true, .. }
            | Event::Copy
            | Event::Cut
            | Event::Paste(_) => {
                all.pop_if(|last| last.is_empty());
                all.extend([vec![event], Vec::new(), Vec::new()]);
            }
            event => {
                all.last_mut().into_iter().zip([event]).for_each(|(last, event)| last.push(event))
            }
        }
    }
    if all.len() > 1 {
        all.pop_if(|last| last.is_empty());
    }
    all.into_iter().map(|events| RawInput { events, ..input.clone() }).collect()
}

impl Editor {
    pub fn new(
        setup: Setup,
        context: Context,
        clipboard: Box<dyn SystemClipboard>,
    ) -> Result<Editor, String> {
        let Setup { assets, file, drafts, game, seed, has_thumbnails } = setup;
        let types = Types::linked();
        (types.check)()?;
        // A folder beside it would take its place.
        if !assets.exists() && assets.with_extension("zip").is_file() {
            return Err(format!(
                "{}.zip: the editor needs the assets as a folder; unpack it",
                assets.display()
            ));
        }
        std::fs::create_dir_all(&assets).map_err(|error| {
            format!("{}: it cannot be a folder of assets: {error}", assets.display())
        })?;
        let mut project = Project::open(&assets, types)?;
        let wake = || {
            let context = context.clone();
            move || context.request_repaint()
        };
        let mut editor = Editor {
            watch: AssetWatch::new(&project.library, &mut project.warnings, wake()),
            news: game.as_ref().map(|_| tooling::news(wake())),
            assets: Assets::new(&project, has_thumbnails.then_some(&context)),
            stage: Stage::new(&Launch::default().with_step_hz(60), Scene::default()),
            rng: kineo_core::Rng::new(seed),
            tabs: Vec::new(),
            current: 0,
            settings: Settings::default(),
            status: Status::default(),
            build_fault: None,
            dialog: None,
            closing: None,
            play: None,
            is_done: false,
            actions: Vec::new(),
            context,
            project,
            game,
            clipboard,
            drafts,
        };
        match file {
            Some(file) => editor.open(&file)?,
            None => {
                let opened = editor.open(&editor.project.folder.join(editor.first_file()));
                editor.report(opened);
            }
        }
        // A file that was never saved is in no list, and its draft would not be found.
        let current = editor.current;
        for file in recovery::drafted(&editor.drafts)
            .iter()
            .filter(|it| editor.project.name_of(it).is_some())
            .collect::<Vec<_>>()
        {
            _ = editor.open(file);
        }
        editor.current = current;
        Ok(editor)
    }

    /// The scene that the game starts with, or else the one that is highest among the assets.
    fn first_file(&self) -> String {
        let start =
            self.game.as_ref().and_then(|game| game.first_scenes(&self.project).into_iter().next());
        let scenes = self.project.files.iter().filter(|name| Format::of(name) == Format::Scene);
        start
            .or(scenes.min_by_key(|name| name.matches('/').count()).cloned())
            .unwrap_or("level.scene".into())
    }

    fn open(&mut self, path: &Path) -> Result<(), String> {
        let path = open_file::real_path(path);
        if !self.tabs.iter().any(|tab| tab.file.path() == path) {
            let opened =
                OpenFile::open(path.clone(), &self.drafts, &mut self.project, self.rng.next_u64());
            let file = opened.map_err(|cause| format!("{}: {cause}", path.display()))?;
            let (mut viewport, tree, properties): (Viewport, _, _) = Default::default();
            viewport.view.is_flat = self.tab().is_some_and(|tab| tab.viewport.view.is_flat);
            self.tabs.push(Tab { file, viewport, tree, properties });
        }
        self.current = self.tabs.iter().position(|tab| tab.file.path() == path).unwrap_or(0);
        Ok(())
    }

    /// Takes a new one, as the old one's textures have gone with the GPU.
    pub fn set_context(&mut self, context: Context) {
        (self.assets, self.context) = (Assets::new(&self.project, Some(&context)), context);
    }

    pub fn tab(&self) -> Option<&Tab> {
        self.tabs.get(self.current)
    }

    pub fn level(&self) -> Option<&Level> {
        self.tab()?.file.level.as_ref().ok()
    }

    pub fn title(&self) -> String {
        let title = self.tab().map_or(String::new(), |tab| tab.file.title() + " - ");
        title.replace('\0', " ") + "kineo edit"
    }

    pub fn ask(&mut self, action: Action) {
        self.actions.push(action);
        self.context.request_repaint();
    }

    pub fn say(&mut self, line: impl Into<String>) {
        self.status = Status { line: line.into(), is_fault: false };
    }

    pub fn report(&mut self, result: Result<(), String>) {
        if let Err(line) = result {
            self.status = Status { line, is_fault: true };
        }
    }

    /// Takes a frame's input, and lays out the UI.
    pub fn update(&mut self, input: RawInput) -> FullOutput {
        self.tend();
        let mut output = FullOutput::default();
        for input in passes(input) {
            output.append(self.context.clone().run_ui(input, |ui| self.show(ui)));
        }
        for command in &output.platform_output.commands {
            if let OutputCommand::CopyText(text) = command {
                self.clipboard.copy(text);
            }
        }
        self.tend();
        output
    }

    fn show(&mut self, ui: &mut Ui) {
        if ui.input(|input| input.pointer.any_pressed()) && self.status.is_fault {
            self.status = Status::default();
        }
        let mut actions = std::mem::take(&mut self.actions);
        if self.dialog.is_none() {
            actions.extend(menu::shortcuts(ui));
        }
        // What is being typed takes effect as its field loses the focus.
        if !actions.is_empty() {
            ui.memory_mut(|memory| memory.stop_text_input());
        }
        Panel::top("menu").show(ui, |ui| menu::show(ui, self, &mut actions));
        Panel::bottom("status").show(ui, |ui| notices::status(ui, self));
        if let Some(Tab { file: OpenFile { level: Ok(level), .. }, viewport, tree, properties }) =
            self.tabs.get_mut(self.current)
        {
            let (work, is_flat) = (
                &mut Work { level, project: &mut self.project, actions: &mut actions },
                viewport.view.is_flat,
            );
            let side = |panel: Panel, width| {
                panel.resizable(true).default_size(width).size_range(160.0..=700.0)
            };
            side(Panel::right("properties"), 330.0)
                .show(ui, |ui| properties.show(ui, work, is_flat));
            side(Panel::left("tree"), 230.0).show(ui, |ui| tree.show(ui, work, is_flat));
        }
        let shelf =
            Panel::bottom("assets").resizable(true).default_size(136.0).size_range(60.0..=500.0);
        shelf.show(ui, |ui| self.assets.show(ui, &mut self.project, &mut actions));
        notices::show(ui, self, &mut actions);
        match self
            .tabs
            .get_mut(self.current)
            .map(|Tab { file, viewport, .. }| (&mut file.level, viewport))
        {
            Some((Ok(level), viewport)) => {
                let work = &mut Work { level, project: &mut self.project, actions: &mut actions };
                CentralPanel::no_frame().show(ui, |ui| viewport.show(ui, work, &self.settings));
            }
            Some((Err(broken), ..)) => {
                _ = CentralPanel::default_margins().show(ui, |ui| notices::broken(ui, broken))
            }
            None => {
                _ = CentralPanel::default_margins()
                    .show(ui, |ui| ui.label("Open a scene file, or make one, from the File menu."))
            }
        }
        panels::dialogs::show(ui, self);
        panels::show_dragged(ui);

        if !actions.is_empty() {
            ui.ctx().request_repaint();
        }
        for action in actions {
            let result = self.act(action);
            self.report(result);
        }
        self.go_on_closing();
        if !ui.input(|input| input.pointer.any_down()) {
            self.tabs.iter_mut().flat_map(|tab| &mut tab.file.level).for_each(Level::commit);
        }
    }

    /// What the viewport shows, in a window of this many pixels.
    pub fn frame(&mut self, size: (u32, u32)) -> (&Frame, &mut Project) {
        let scene = self.tabs.get_mut(self.current).and_then(|Tab { file, viewport, .. }| {
            Some(viewport.scene(
                file.level.as_mut().ok()?,
                &mut self.project,
                &self.settings,
                self.context.content_rect(),
            ))
        });
        let (scene, lines) = scene.unwrap_or_default();
        self.stage.advance(scene);
        self.stage.lines = lines;
        self.stage.set_display_scale(self.context.pixels_per_point());
        (
            self.stage.frame(1.0, size, &self.project.library, &mut self.project.warnings),
            &mut self.project,
        )
    }
}
