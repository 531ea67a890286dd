//! What the tests share: a folder of assets, a behaviour with a field of each kind, and the ways of a user.

mod costs;
mod edits;
mod files;
mod panels;
mod viewport;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use egui::{Event, PointerButton};
use glam::{Vec2, Vec3};
use kineo_core::Color;
use kineo_graph::editing::Types;
use kineo_graph::{Behaviour, Graph, InstanceId, register_behaviour};
use serde::{Deserialize, Serialize};
use tempfile::TempDir;

use crate::Driver;
use crate::level::Level;
use crate::project::Project;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
enum Mood {
    #[default]
    Calm,
    Chasing {
        pace: f32,
    },
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct Guard {
    #[serde(alias = "hp")]
    health: u8,
    coat: Color,
    mood: Mood,
    friend: InstanceId,
    shout: String,
    motto: String,
    nap: Option<f32>,
    route: Vec<Vec3>,
    purse: BTreeMap<String, i32>,
}

impl Behaviour for Guard {
    const NAME: &'static str = "test.Guard";

    fn assets(&self) -> Vec<String> {
        vec![self.shout.clone()]
    }
}

register_behaviour!(Guard);

const LEVEL: &str = "level.scene";

/// As a person might write it.
const YARD: &str = r#"// The yard.
{
  "typeID": "kineo.Entity", "version": 1, "author": "nobody",
  "children": [
    // Do not move it.
    {
      "name": "crate", "instanceID": 11, "typeID": "kineo.Entity",
      "parts": [{"typeID": "kineo.Located", "location": [0, 0, 0]}], // on the spot
      "behaviours": [{"typeID": "kineo.Mesh", "sheen": 2e0}, {"typeID": "gone.Trap", "teeth": [1, 2]}],
    },
    {
      "name": "guard", "instanceID": 12, "typeID": "kineo.Entity",
      "parts": [{"typeID": "kineo.Located", "location": [3, 0, 0]}],
      "behaviours": [
        {"typeID": "test.Guard", "hp": 3 /* weak */}
      ],
      "children": [{"name": "hat", "typeID": "kineo.Entity", "behaviours": [{"typeID": "kineo.Mesh", "mesh": "kineo:cone"}]}]
    }, /* more to come */
  ]
}
"#;

const LAMP: &str = r#"{
  "name": "lamp", "instanceID": 1, "typeID": "kineo.Entity", "version": 1,
  "behaviours": [{"typeID": "kineo.Mesh", "mesh": "kineo:cylinder"}],
  "children": [{"name": "bulb", "instanceID": 2, "typeID": "kineo.Entity", "behaviours": [{"typeID": "kineo.Light"}]}]
}
"#;

fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

struct Folder(TempDir);

impl Folder {
    fn with(level: impl AsRef<[u8]>) -> Folder {
        let folder = Folder(tempfile::tempdir().unwrap());
        fs::create_dir(folder.path("")).unwrap();
        fs::write(folder.path(LEVEL), level).unwrap();
        fs::write(folder.path("lamp.scene"), LAMP).unwrap();
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join("assets").join(name)
    }

    fn drafts(&self) -> PathBuf {
        self.0.path().join("drafts")
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn project(&self) -> Project {
        Project::open(&self.path(""), Types::linked()).unwrap()
    }

    fn open(&self) -> Driver {
        Driver::open(&self.path(""), LEVEL, &self.drafts()).unwrap()
    }

    /// The saved level, as a game loads it.
    fn graph(&self) -> Graph {
        let warnings = &mut Default::default();
        let manifest = self.project().library.load("it", &[LEVEL.into()], warnings).unwrap();
        Graph::from_manifest(&manifest, LEVEL).unwrap()
    }
}

impl Driver {
    fn level(&self) -> &Level {
        self.editor.level().unwrap()
    }

    fn selected(&self) -> Vec<String> {
        self.level().selection.iter().map(|it| self.level().mirror.title(*it)).collect()
    }

    fn pos(&self, name: &str) -> Vec3 {
        let graph = &self.level().mirror.graph;
        graph.world_pose(graph.node(name).unwrap()).unwrap().pos
    }

    fn shows(&self, words: &str) -> bool {
        self.texts().any(|it| it.0.contains(words))
    }

    /// The one that is painted last.
    #[track_caller]
    fn find(&self, words: &str) -> Vec2 {
        let found = self.texts().filter(|it| it.0 == words).last();
        found
            .unwrap_or_else(|| {
                panic!("no {words:?} in {:?}", Vec::from_iter(self.texts().map(|it| it.0)))
            })
            .1
    }

    fn asset(&self, name: &str) -> Vec2 {
        self.texts().find(|it| it.0 == name && it.1.y > 600.0).unwrap().1
    }

    /// The first text on the right of a name.
    #[track_caller]
    fn beside(&self, name: &str) -> Vec2 {
        let at = self.find(name);
        let right =
            self.texts().map(|it| it.1).filter(|it| (it.y - at.y).abs() < 6.0 && it.x > at.x);
        right.min_by(|a, b| a.x.total_cmp(&b.x)).unwrap_or(Vec2::new(1090.0, at.y))
    }

    /// Clicks each in turn.
    #[track_caller]
    fn press(&mut self, labels: &[&str]) {
        labels.iter().for_each(|label| self.click(self.find(label)));
    }

    fn right_click(&mut self, at: Vec2) {
        self.point(at);
        self.send([true, false].map(|pressed| self.button(PointerButton::Secondary, pressed)));
    }

    fn drag(&mut self, from: Vec2, to: Vec2) {
        self.point(from);
        self.hold(true);
        [0.3, 0.6, 1.0].into_iter().for_each(|share| self.point(from.lerp(to, share)));
        self.hold(false);
    }

    /// Types over what is in the field that has the focus.
    fn enter(&mut self, words: &str) {
        self.key("ctrl+A");
        self.send([Event::Text(words.into())]);
        self.key("Enter");
    }

    #[track_caller]
    fn set(&mut self, name: &str, words: &str) {
        self.click(self.beside(name));
        self.enter(words);
    }
}
