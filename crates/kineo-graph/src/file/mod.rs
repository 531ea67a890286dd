//! Scene files: a Graph as JSON that people read, edit and merge.

mod kept;
mod names;
mod parts;
mod read;
pub mod tristeon;
mod write;

use std::cell::Cell;
use std::collections::BTreeMap;

use kineo_core::limit::MAX_NESTING;

pub use self::kept::Kept;
use self::read::{Loader, factory};
use self::tristeon::Project;
use crate::behaviour::Value;
use crate::error::Result;
use crate::graph::ROOT;
use crate::json::{self, Fault, Follow, Json, Reader};
use crate::{ContainerKind, Entity, Graph, GraphError, GraphErrorKind, InstanceId};

/// The version of the format that is written. Files of this and earlier ones are read.
const VERSION: u32 = 1;

/// The code of the warning for a `typeID` that starts as ours do, and is unknown where it stands.
pub const UNKNOWN_BUILT_IN: &str = "unknown-built-in";

impl Graph {
    /// The scene as a scene file. Detached nodes are left out.
    ///
    /// It fails if a number is not finite, a type is not registered, or values nest too deeply.
    pub fn to_json(&self) -> Result<String> {
        let mut root = write::Writer::new(self).entity(ROOT)?;
        root.push(("version".into(), Json::number(VERSION)));
        let (root, mut text) = (Json::from(json::Value::Object(root)), String::new());
        if root.nesting() > MAX_NESTING {
            let message = format!("it could not be read back: {}", Fault::too_deep(json::NOWHERE));
            return Err(GraphError::new(GraphErrorKind::TooLarge, message));
        }
        json::print(&root, 0, &mut text);
        Ok(text + "\n")
    }

    /// Reads a scene file, ours or Tristeon's. No hook is called and no event is queued.
    ///
    /// What it does not know is kept, and told in [`Graph::warnings`]. For a file among the
    /// game's assets use [`Graph::from_manifest`], which also brings in the files that it names.
    pub fn from_json(text: &str) -> Result<Graph> {
        read(text, None, None)
    }
}

/// Reads a scene file. Messages name `file`, and `project` has the files that Tristeon's refer to.
pub fn read(text: &str, file: Option<&str>, project: Option<&dyn Project>) -> Result<Graph> {
    let text = text.trim_start_matches('\u{feff}');
    let named = |error: GraphError| file.into_iter().fold(error, GraphError::with_file);
    let root = json::parse(text).map_err(|fault| named(fault.in_text(text, None)))?;
    let mut loader = Loader::new(text, &root, file);
    let loaded = match tristeon::is_tristeon(&root) {
        true => tristeon::load(&mut loader, &root, project),
        false => loader.load(&root),
    };
    loaded.map_err(|fault| named(fault.in_text(text, Some(&root))))?;
    Ok(loader.finish())
}

/// Makes the references in an entity's behaviours and container follow the ids that changed.
pub fn follow_references(
    entity: &mut Entity,
    renumbered: &BTreeMap<InstanceId, InstanceId>,
) -> Result<()> {
    let title = entity.title();
    let fail = |fault: Fault| {
        GraphError::new(GraphErrorKind::Unsavable, format!("{title} cannot be copied: {fault}"))
    };
    for held in entity.behaviours.iter_mut() {
        let inner = &held.value.inner;
        let copy = rewritten::<Value>(inner.name(), renumbered, |follow| inner.to_json(follow));
        if let Some(value) = copy.map_err(fail)? {
            held.value = value;
        }
    }
    if let ContainerKind::Custom(custom) = entity.container_kind() {
        let copy = rewritten(custom.0.name(), renumbered, |follow| custom.0.to_json(follow));
        if let Some(custom) = copy.map_err(fail)? {
            entity.edit_rare(|rare| rare.container = ContainerKind::Custom(custom));
        }
    }
    Ok(())
}

/// A value that is written out and read back with new references, if it has any that change.
fn rewritten<B: 'static>(
    name: &str,
    renumbered: &BTreeMap<InstanceId, InstanceId>,
    write: impl Fn(Follow) -> Result<Json<'static>, Fault>,
) -> Result<Option<B>, Fault> {
    let changed = Cell::new(false);
    let json =
        write(&|id| renumbered.get(&id).inspect(|_| changed.set(true)).map_or(id, |new| *new));
    if !changed.get() {
        return Ok(None);
    }
    let factory = factory::<B>(name)?.ok_or_else(|| write::unregistered(name))?;
    (factory.read)(Reader::new(&json?)).map(Some)
}
