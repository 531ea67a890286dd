//! The Graph and its scene files, through what games can call.

/// Derives what a behaviour needs for each type.
macro_rules! values {
    ($($item:item)*) => {
        $(#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)] $item)*
    };
}

/// Registers each type as a behaviour that does nothing.
macro_rules! behaviours {
    ($($kind:ident)*) => {$(
        impl Behaviour for $kind {
            const NAME: &'static str = concat!("test.", stringify!($kind));
        }

        register_behaviour!($kind);
    )*};
}

mod behaviours;
mod copies;
mod files;
mod forms;
mod prefabs;
mod random;
mod snapshots;
mod tree;
mod tristeon;
mod view;

use glam::{Vec3, vec3};
use kineo_core::{Command, Input, QueryResults, Rng};
use kineo_graph::{
    Behaviour, Container, Entity, Graph, GraphError, Handle, Hook, InstanceId, register_behaviour,
    register_container,
};
use serde::{Deserialize, Serialize};

/// Reports each of its hooks as a Command, counts them, and may refuse one.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Probe {
    calls: u32,
    /// The hook that it refuses, and the layer of the nodes that it refuses it for.
    refuses: Option<(String, i32)>,
}

impl Probe {
    fn hear(&mut self, call: &str, hook: &mut Hook) -> Result<(), GraphError> {
        let entity = |node| hook.graph().entity(node).unwrap();
        let (owner, node) = (entity(hook.owner()), entity(hook.node()));
        let title = |it: &Entity| it.name().map_or(it.instance_id().to_string(), str::to_owned);
        self.calls += 1;
        hook.command(Command::unload(format!("{} {call} {}", title(owner), title(node))));
        match self.refuses == Some((call.into(), node.layer())) {
            true => Err(GraphError::refusal(format!("no {call}"))),
            false => Ok(()),
        }
    }
}

impl Behaviour for Probe {
    const NAME: &'static str = "test.Probe";

    fn enter(&mut self, hook: &mut Hook) -> Result<(), GraphError> {
        self.hear("enter", hook)
    }

    fn leave(&mut self, hook: &mut Hook) -> Result<(), GraphError> {
        self.hear("leave", hook)
    }

    fn register(&mut self, hook: &mut Hook) -> Result<(), GraphError> {
        self.hear("register", hook)
    }

    fn deregister(&mut self, hook: &mut Hook) -> Result<(), GraphError> {
        self.hear("deregister", hook)
    }

    fn finalize(&mut self, hook: &mut Hook) -> Result<(), GraphError> {
        self.hear("finalize", hook)
    }
}

register_behaviour!(Probe);

/// Refers to other objects.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Door {
    key: InstanceId,
    spares: Vec<InstanceId>,
    #[serde(alias = "pace")]
    speed: f32,
    hinge: Hinge,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Hinge {
    at: Vec3,
    creak: Option<u8>,
}

impl Default for Door {
    fn default() -> Self {
        let hinge = Hinge { at: Vec3::X, creak: Some(3) };
        Door { key: InstanceId::NONE, spares: Vec::new(), speed: 2.5, hinge }
    }
}

impl Behaviour for Door {
    const NAME: &'static str = "test.Door";
}

register_behaviour!(Door, "test.Gate");

/// Keeps up to `room` children, sorted by layer.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Shelf {
    room: usize,
}

impl Container for Shelf {
    const NAME: &'static str = "test.Shelf";

    fn place(&self, node: Handle, children: &[Handle], graph: &Graph) -> Result<usize, GraphError> {
        let layer = |node| graph.entity(node).unwrap().layer();
        match children.len() < self.room {
            true => Ok(children.partition_point(|child| layer(*child) <= layer(node))),
            false => Err(GraphError::refusal("the shelf is full")),
        }
    }
}

register_container!(Shelf);

/// Steps, and gives what the Probes have reported.
fn step(graph: &mut Graph) -> Vec<String> {
    let commands = graph.step(&Input::default(), &QueryResults::default(), 0.25);
    let report = |it| if let Command::Unload { pack, .. } = it { pack } else { panic!("{it:?}") };
    commands.into_iter().map(report).collect()
}

/// Makes an entity in the container of this name; `""` is the root.
fn spawn(graph: &mut Graph, entity: Entity, container: &str) -> Handle {
    let container = graph.node(container).unwrap_or(graph.root());
    graph.spawn(entity, container).unwrap()
}

fn names(graph: &Graph, container: Handle) -> Vec<&str> {
    graph.children(container).map(|it| graph.entity(it).unwrap().name().unwrap_or("")).collect()
}

fn vector(rng: &mut Rng, size: f32) -> Vec3 {
    vec3(rng.range(-size..size), rng.range(-size..size), rng.range(-size..size))
}
