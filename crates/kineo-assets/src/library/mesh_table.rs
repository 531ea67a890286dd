//! The loaded meshes, by id.

use std::sync::{Arc, OnceLock};

use foldhash::HashMap;
use kineo_core::Mesh;

use crate::mesh::MeshAsset;
use crate::mesh::subtree::subtree;

/// The meshes that a [`Library`](crate::Library) has at one moment. A clone shares their data.
#[derive(Clone, Default)]
pub struct MeshTable(pub(crate) HashMap<Mesh, MeshSlot>);

#[derive(Clone)]
pub(crate) enum MeshSlot {
    Whole(Arc<MeshAsset>),
    Node { whole: Arc<MeshAsset>, node: u32, built: OnceLock<Arc<MeshAsset>> },
}

impl crate::Library {
    /// The file that a mesh is one node of, and that node's place in it.
    pub fn file_of_node(&self, id: Mesh) -> Option<(&Arc<MeshAsset>, usize)> {
        match self.meshes.0.get(&id)? {
            MeshSlot::Whole(_) => None,
            MeshSlot::Node { whole, node, .. } => Some((whole, *node as usize)),
        }
    }
}

impl MeshTable {
    /// A built-in mesh, a loaded one, or one node of a loaded file.
    #[inline]
    pub fn mesh(&self, id: Mesh) -> Option<&Arc<MeshAsset>> {
        Some(match self.0.get(&id)? {
            MeshSlot::Whole(mesh) => mesh,
            MeshSlot::Node { whole, node, built } => {
                built.get_or_init(|| Arc::new(subtree(whole, *node)))
            }
        })
    }

    /// Whether both have a mesh of this id, from the same loading of its file.
    pub fn agrees_with(&self, other: &MeshTable, id: Mesh) -> bool {
        let file = |table: &MeshTable| match table.0.get(&id)? {
            MeshSlot::Whole(whole) | MeshSlot::Node { whole, .. } => Some(Arc::as_ptr(whole)),
        };
        file(self).is_some() && file(self) == file(other)
    }
}
