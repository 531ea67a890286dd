//! A Shared extracted by itself, as if it were a Scene.

use kineo_assets::Library;
use kineo_core::{Id, Node, Pose, Shared, Warnings};

use crate::extract::flat_scene::FlatScene;
use crate::extract::validation::Checker;
use crate::extract::{ExtractOptions, extract};
use crate::interpolate::partners::Partners;
use crate::interpolate::{ScenePairRef, SceneRef};

/// All that is in a Shared, placed in the Shared's own space.
pub struct SharedContents<'a> {
    tree: &'a [Node],
    pub flat: FlatScene,
    partners: Partners,
    /// Each list's Pose.
    pub poses: Vec<Pose>,
}

impl<'a> SharedContents<'a> {
    /// `scope` stands in for the Shared's own.
    pub fn of(
        shared: &'a Shared,
        scope: Id,
        library: &Library,
        warnings: &mut Warnings,
    ) -> SharedContents<'a> {
        let (tree, mut flat, mut partners) =
            (shared.nodes(), FlatScene::default(), Partners::default());
        let (group_capacity, light_capacity) = (u32::MAX, u32::MAX);
        let options = ExtractOptions {
            root: "a Shared's nodes",
            scope,
            group_capacity,
            light_capacity,
            keeps: &|_| false,
        };
        extract(&mut flat, tree, options, None, Checker { library, warnings });
        partners.find(&FlatScene::default(), &mut flat, warnings);
        let (mut contents, mut poses) =
            (SharedContents { tree, flat, partners, poses: Vec::new() }, Vec::new());
        contents.pair().place_lists(
            &contents.pair().attachments(library, warnings),
            library,
            1.0,
            &mut poses,
        );
        contents.poses = poses;
        contents
    }

    pub fn pair(&self) -> ScenePairRef<'_> {
        let side = SceneRef { tree: self.tree, flat: &self.flat };
        ScenePairRef::new(side, side, &self.partners)
    }
}
