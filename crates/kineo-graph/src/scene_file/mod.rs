//! Scene files: a Graph as JSON that people read, edit and merge.
//!
//! - `read` and `write` convert between entities and `json`, with `parts` for transforms. A new
//!   field of an entity goes in both.
//! - `kept` holds unknown fields so that they are written back, `unread` finds those that serde
//!   hides, and `names` suggests what an unknown type was meant to be.
//! - `load` makes a Graph from a Pack's assets, with the prefabs that it names and their
//!   `overrides`.
//! - `gltf` and `tristeon` import other formats. A new importer goes beside them.

mod gltf;
pub mod json;
mod kept;
pub(crate) mod load;
mod names;
pub(crate) mod overrides;
pub(crate) mod parts;
pub(crate) mod read;
pub mod tristeon;
mod unread;
pub(crate) mod write;

use kineo_core::asset::limit::MAX_NESTING;

pub use self::kept::Kept;
use self::read::Loader;
use self::tristeon::Project;
use crate::error::Result;
use crate::scene_file::json::{Fault, Json};
use crate::tree::graph::ROOT;
use crate::{Graph, GraphError, GraphErrorKind};

/// The version of the format that is written. Files of this and earlier ones are read.
const VERSION: u32 = 1;

/// The code of the warning for a `typeID` that starts as ours do, and is unknown where it stands.
pub const UNKNOWN_BUILT_IN: &str = "unknown-built-in";

impl Graph {
    /// The scene as a scene file. Detached nodes are left out.
    ///
    /// It fails if a type is not registered, or a value would not load as it is, such as a number
    /// that is not finite.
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
