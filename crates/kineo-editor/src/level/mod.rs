//! A scene that is being edited, with every edit that can be made to it. It knows no UI.
//!
//! Edits change the document's text. The `mirror` follows that as a Graph, which is what is drawn,
//! and what `picking` searches by its entities' `shapes`.
//!
//! - `structure` adds, moves and removes entities, and `fragment` gives pasted ones new ids.
//! - `fields` changes their values, and `transform` their places.
//! - `prefabs` makes prefabs, and overrides the fields of a copy.

pub mod fields;
mod fragment;
pub mod mirror;
pub mod picking;
mod prefabs;
pub mod shapes;
pub mod structure;
pub mod transform;

use std::rc::Rc;
use std::sync::Arc;

use kineo_core::Rng;
use kineo_graph::editing::{self, json};
use kineo_graph::{Entity, GraphError};

use self::mirror::Mirror;
use crate::document::history::History;
use crate::document::tree::{Change, NodeId, ROOT, Tree};
use crate::project::Project;
use crate::text::patch::Patch;
use crate::text::values::Owned;

pub const EMPTY: &str =
    "{\n  \"instanceID\": 1,\n  \"typeID\": \"kineo.Entity\",\n  \"version\": 1\n}\n";

/// An entity of the file, or one of the copy of a prefab that it holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Target {
    pub node: NodeId,
    /// Its place among the copy's entities.
    pub member: Option<u32>,
}

impl From<NodeId> for Target {
    fn from(node: NodeId) -> Target {
        Target { node, member: None }
    }
}

/// The last is the one whose properties show.
pub type Selection = Rc<Vec<Target>>;

/// Why a text is no scene file.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Broken {
    /// It starts with the line and the column, if it has an excerpt.
    pub message: String,
    /// The lines that lead to the fault, with a mark under it.
    pub excerpt: String,
}

impl Broken {
    fn new(error: &GraphError, text: &str) -> Broken {
        let excerpt = error.position().map(|(line, column)| {
            // A whole file may be one line.
            let (line, skipped) =
                (line as usize, if column > 90 { column as usize - 60 } else { 0 });
            let lines = (1..)
                .zip(text.split("\r\n").flat_map(|it| it.split(['\n', '\r'])))
                .take(line)
                .skip(line.saturating_sub(4));
            let shown = |words: &str| {
                String::from_iter(words.chars().skip(skipped).take(100)).replace('\t', " ")
            };
            let lines = String::from_iter(
                lines.map(|(number, words): (u32, _)| format!("{number:>6}  {}\n", shown(words))),
            );
            format!("{lines}{:>1$}", "^", 8 + column as usize - skipped)
        });
        Broken { message: error.to_string(), excerpt: excerpt.unwrap_or_default() }
    }

    pub fn in_file(self, name: &str) -> Broken {
        let gap = if self.excerpt.is_empty() { " " } else { "" };
        Broken { message: format!("{name}:{gap}{}", self.message), ..self }
    }
}

pub struct Level {
    pub tree: Tree,
    pub history: History<Selection>,
    pub mirror: Mirror,
    pub selection: Selection,
    /// For new ids.
    rng: Rng,
}

fn read(text: &str, project: &Project) -> Result<(Tree, kineo_graph::Graph), Broken> {
    let text: Arc<str> = text.into();
    let root =
        json::parse(&text).map_err(|fault| Broken::new(&fault.in_text(&text, None), &text))?;
    if editing::is_foreign(&root) {
        let message =
            "it is a scene of Tristeon's; `kineo convert` writes it in kineo's format".into();
        return Err(Broken { message, ..Broken::default() });
    }
    let graph = (project.types.graph)(&text, &root).map_err(|error| Broken::new(&error, &text))?;
    Ok((Tree::new(&text, &root), graph))
}

impl Level {
    pub fn open(text: &str, project: &mut Project, seed: u64) -> Result<Level, Broken> {
        let (mut tree, graph) = read(text, project)?;
        let mirror = Mirror::new(graph, &mut tree, project);
        Ok(Level {
            tree,
            history: History::default(),
            mirror,
            selection: Selection::default(),
            rng: Rng::new(seed),
        })
    }

    /// Takes another text for the whole file, which can be undone.
    pub fn replace(&mut self, text: &str, project: &mut Project) -> Result<(), Broken> {
        let (tree, graph) = read(text, project)?;
        self.commit();
        self.apply(Change::Whole(Box::new(tree)));
        self.mirror = Mirror::new(graph, &mut self.tree, project).after(&self.mirror);
        self.select([]);
        self.commit();
        Ok(())
    }

    fn apply(&mut self, change: Change) {
        self.history.apply(&mut self.tree, change, &self.selection);
    }

    /// Ends what one undo takes back.
    pub fn commit(&mut self) {
        self.history.close(&self.selection);
    }

    /// Takes back all since the last commit.
    pub fn cancel(&mut self, project: &mut Project) {
        self.selection = self.history.cancel(&mut self.tree).unwrap_or(self.selection.clone());
        self.sync(project);
    }

    pub fn travel(&mut self, is_redo: bool, project: &mut Project) {
        self.commit();
        self.selection =
            self.history.travel(&mut self.tree, is_redo).unwrap_or(self.selection.clone());
        self.sync(project);
    }

    /// Brings the mirror up to date. Each edit ends with it.
    pub fn sync(&mut self, project: &mut Project) {
        let revision = self.mirror.structure;
        self.mirror.sync(&mut self.tree, project);
        if revision != self.mirror.structure
            && !self.selection.iter().all(|it| self.mirror.handle(*it).is_some())
        {
            Rc::make_mut(&mut self.selection).retain(|it| self.mirror.handle(*it).is_some());
        }
    }

    pub fn select(&mut self, targets: impl IntoIterator<Item = Target>) {
        self.selection = Rc::new(targets.into_iter().collect());
    }

    pub fn toggle(&mut self, target: Target) {
        let selection = Rc::make_mut(&mut self.selection);
        match selection.iter().position(|it| *it == target) {
            Some(at) => _ = selection.remove(at),
            None => selection.push(target),
        }
    }

    /// The selected entities that are not inside other selected ones.
    pub fn tops(&self) -> Vec<Target> {
        let (graph, handles) =
            (&self.mirror.graph, self.selection.iter().filter_map(|it| self.mirror.handle(*it)));
        let selected = foldhash::HashSet::from_iter(handles);
        let is_top = |target: &Target| {
            let above =
                std::iter::successors(self.mirror.handle(*target), |node| graph.container(*node));
            !above.skip(1).any(|node| selected.contains(&node))
        };
        self.selection.iter().copied().filter(is_top).collect()
    }

    pub fn entity(&self, target: Target) -> Option<&Entity> {
        self.mirror.graph.entity(self.mirror.handle(target)?)
    }

    /// An entity as the file has it, without its children.
    pub fn written(&self, node: NodeId) -> Owned {
        let own = self.tree.source(node).own();
        json::parse(&own).map(|json| json.to_static()).expect("only valid text is kept")
    }

    /// Edits an entity's own text, unless it would then not load.
    fn patch(
        &mut self,
        node: NodeId,
        project: &Project,
        edit: impl FnOnce(&mut Patch),
    ) -> Result<(), String> {
        let (source, indent) = (self.tree.source(node), self.tree.indent(node));
        let mut patch = Patch { text: source.own(), style: &self.tree.style, indent: &indent };
        edit(&mut patch);
        if patch.text == source.own() {
            return Ok(());
        }
        // One that the game's new code cannot read may need several edits to be mended.
        let read = |text: &str| (project.types.entity)(text, node == ROOT);
        if let Some(error) = read(&patch.text).err().filter(|_| read(&source.own()).is_ok()) {
            return Err(editing::cause(&error).into());
        }
        let source = source.with_own(&patch.text).ok_or("the edit would break the file")?;
        self.apply(Change::Source(node, source));
        Ok(())
    }

    /// An `instanceID` that nothing has. Twelve digits are enough for those of two branches to differ.
    fn new_id(&mut self) -> u64 {
        loop {
            let id = 100_000_000_000 + self.rng.next_u64() % 900_000_000_000;
            if self.mirror.graph.resolve(id.into()).is_none() {
                return id;
            }
        }
    }
}
