//! Stands for the contents of another file.

use crate::Behaviour;

settings! {
    /// Asks [`Graph::from_manifest`](crate::Graph::from_manifest) to copy another scene file, or a
    /// glTF file's nodes, into its entity. It is removed once that is done, so a Graph that is
    /// saved afterwards holds the copy itself. In a file it may have `overrides` too.
    PrefabBehaviour {
        /// The asset's name.
        scene: String = String::new(), with_scene(&str);
    }
}

impl PrefabBehaviour {
    /// Stands for the file of this name.
    pub fn new(scene: &str) -> PrefabBehaviour {
        PrefabBehaviour::default().with_scene(scene)
    }
}

impl Behaviour for PrefabBehaviour {
    const NAME: &'static str = "kineo.Prefab";

    fn assets(&self) -> Vec<String> {
        vec![self.scene.clone()]
    }
}
