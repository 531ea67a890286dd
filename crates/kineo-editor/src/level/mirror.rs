//! The Graph that shows a document. It follows each edit at the cost of what changed.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};
use kineo_graph::builtin::PrefabBehaviour;
use kineo_graph::editing::json::{self, Value};
use kineo_graph::editing::{self, Member, Override, mirror};
use kineo_graph::{ContainerKind, Entity, Graph, Handle};

use super::Target;
use super::picking::Index;
use crate::document::tree::{NodeId, ROOT, Tree};
use crate::project::Project;
use crate::text::values::{field, find_mut, list};

/// When more entities than this come at once, their containers are put in order afterwards.
const FEW: usize = 16;

/// The copy of a prefab that an entity holds.
pub struct Copy {
    pub file: String,
    pub overrides: Vec<Override>,
    /// Parents first.
    pub members: Vec<CopyMember>,
}

pub struct CopyMember {
    pub handle: Handle,
    pub depth: usize,
    pub origin: Vec<Member>,
    /// As the prefab has it, with the overrides. Unlike the mirror's, it has the prefab's ids.
    pub entity: Entity,
}

pub struct Mirror {
    pub graph: Graph,
    pub copies: HashMap<NodeId, Copy>,
    /// What is wrong with some entities.
    pub faults: BTreeMap<NodeId, Vec<String>>,
    pub index: Index,
    /// Count all changes, and those to the tree or its names.
    pub revision: u64,
    pub structure: u64,
    /// By node, and by slot.
    handles: Vec<Option<Handle>>,
    targets: Vec<Target>,
    /// The Project's, when this last followed it.
    project: u64,
}

impl Mirror {
    /// `graph` has been read from the same text as the Tree.
    pub fn new(graph: Graph, tree: &mut Tree, project: &mut Project) -> Mirror {
        let mut mirror = Mirror::of(graph, project);
        tree.is_new = false;
        mirror.handles =
            (0..tree.len()).map(|slot| Some(mirror::handle(&mirror.graph, slot))).collect();
        mirror.targets = (0..tree.len() as u32).map(|node| NodeId(node).into()).collect();
        project.require(mirror.graph.assets());
        let holders = Vec::from_iter(
            mirror.graph.all::<PrefabBehaviour>().map(|(node, _)| mirror.target(node).node),
        );
        for (node, handle) in (0..).map(NodeId).zip(mirror.handles.clone().into_iter().flatten()) {
            if mirror
                .graph
                .entity(handle)
                .is_some_and(|it| *it.container_kind() == ContainerKind::List)
            {
                mirror.order(node, tree);
            }
        }
        holders.into_iter().for_each(|node| mirror.follow_prefab(node, project, false));
        // Their places are the file's as it was opened, so they are not kept with any entity.
        mirror.graph.warnings().iter().for_each(|warning| project.warnings.relay(warning));
        mirror.index = Index::new(&mirror.graph, &project.library);
        mirror
    }

    fn of(graph: Graph, project: &Project) -> Mirror {
        let (copies, faults, index, handles, targets) = Default::default();
        Mirror {
            graph,
            copies,
            faults,
            index,
            revision: 0,
            structure: 0,
            handles,
            targets,
            project: project.revision,
        }
    }

    /// Counts on from the one that it replaces.
    pub fn after(self, old: &Mirror) -> Mirror {
        Mirror { revision: old.revision + 1, structure: old.structure + 1, ..self }
    }

    pub fn handle(&self, target: Target) -> Option<Handle> {
        match target.member {
            Some(at) => Some(self.copies.get(&target.node)?.members.get(at as usize)?.handle),
            None => *self.handles.get(target.node.index())?,
        }
    }

    pub fn member(&self, target: Target) -> Option<&CopyMember> {
        self.copies.get(&target.node)?.members.get(target.member? as usize)
    }

    pub fn target(&self, node: Handle) -> Target {
        self.targets[mirror::slot(node)]
    }

    fn note(&mut self, handle: Handle, target: Target) {
        self.targets.resize(self.targets.len().max(mirror::slot(handle) + 1), target);
        self.targets[mirror::slot(handle)] = target;
        self.index.touch(handle);
    }

    pub fn sync(&mut self, tree: &mut Tree, project: &mut Project) {
        if std::mem::take(&mut tree.is_new) || self.project != project.revision {
            return self.rebuild(tree, project);
        }
        let (mut edited, moved) =
            (std::mem::take(&mut tree.edited), std::mem::take(&mut tree.moved));
        self.revision += u64::from(!edited.is_empty() || !moved.is_empty());
        self.structure += u64::from(!moved.is_empty());
        self.handles.resize(tree.len(), None);
        moved
            .iter()
            .for_each(|node| self.handles[node.index()].into_iter().for_each(|it| self.remove(it)));

        edited.sort_unstable();
        edited.dedup();
        for node in edited {
            let Some(handle) = self.handles[node.index()] else { continue };
            let (entity, old) = (
                self.read(node, tree, project),
                self.graph.entity(handle).expect("it is mirrored"),
            );
            let is_rearranged = entity.container_kind() != old.container_kind();
            let (has_moved, has_new_layer) =
                (entity.parts() != old.parts(), entity.layer() != old.layer());
            self.structure += u64::from(entity.label() != old.label());
            mirror::replace(&mut self.graph, handle, entity);
            self.follow_prefab(node, project, true);
            let parent = tree.place(node).map(|it| it.parent).filter(|_| has_new_layer);
            parent
                .into_iter()
                .chain(is_rearranged.then_some(node))
                .for_each(|it| self.order(it, tree));
            self.index.touch(handle);
            self.graph
                .descendants(handle)
                .take_while(|_| has_moved)
                .for_each(|it| self.index.touch(it));
        }

        let mut disordered = HashSet::default();
        for &node in moved.iter().filter(|node| tree.is_in_scene(**node)) {
            // It comes with the highest entity above it that is new.
            let top =
                tree.ancestors(node).take_while(|it| self.handles[it.index()].is_none()).last();
            let Some((top, place)) = top.and_then(|top| Some((top, tree.place(top)?))) else {
                continue;
            };
            let neighbours =
                [place.after, tree.next(top)].map(|it| it.map(|it| self.handles[it.index()]));
            let is_in_order = self.add(top, neighbours.map(Option::flatten), tree, project);
            if !is_in_order || moved.len() > FEW || neighbours.contains(&Some(None)) {
                disordered.insert(place.parent);
            }
        }
        disordered.into_iter().for_each(|parent| self.order(parent, tree));
    }

    /// Reads every entity anew, with the Project's types and assets as they are now.
    fn rebuild(&mut self, tree: &mut Tree, project: &mut Project) {
        (tree.edited, tree.moved) = Default::default();
        *self = Mirror::of(Graph::default(), project).after(self);
        self.handles = vec![None; tree.len()];
        let (root, entity) = (self.graph.root(), self.read(ROOT, tree, project));
        mirror::replace(&mut self.graph, root, entity);
        self.handles[ROOT.index()] = Some(root);
        self.note(root, ROOT.into());
        self.follow_prefab(ROOT, project, false);
        self.add_children(ROOT, tree, project);
        self.index = Index::new(&self.graph, &project.library);
    }

    /// Tells whether there was room for it between its neighbours.
    fn add(
        &mut self,
        node: NodeId,
        neighbours: [Option<Handle>; 2],
        tree: &Tree,
        project: &mut Project,
    ) -> bool {
        let container = tree.place(node).and_then(|it| self.handles[it.parent.index()]);
        let entity = self.read(node, tree, project);
        let (handle, fits) = mirror::add(
            &mut self.graph,
            entity,
            container.expect("parents come first"),
            neighbours,
        );
        self.handles[node.index()] = Some(handle);
        self.note(handle, node.into());
        self.add_children(node, tree, project);
        self.follow_prefab(node, project, false);
        fits
    }

    fn add_children(&mut self, node: NodeId, tree: &Tree, project: &mut Project) {
        let mut before = None;
        for child in tree.children(node) {
            self.add(child, [before, None], tree, project);
            before = self.handles[child.index()];
        }
    }

    fn order(&mut self, node: NodeId, tree: &Tree) {
        let children = tree.children(node).filter_map(|child| self.handles[child.index()]);
        self.handles[node.index()]
            .into_iter()
            .zip([children])
            .for_each(|(it, all)| mirror::order(&mut self.graph, it, all));
    }

    fn remove(&mut self, top: Handle) {
        for handle in mirror::remove(&mut self.graph, top) {
            self.index.touch(handle);
            if let Target { node, member: None } = self.target(handle) {
                self.handles[node.index()] = None;
                self.copies.remove(&node);
                self.faults.remove(&node);
            }
        }
    }

    /// Behaviours that cannot be read, as after a change to the game's code, are left out.
    fn read(&mut self, node: NodeId, tree: &Tree, project: &mut Project) -> Entity {
        let (own, read) = (tree.source(node).own(), project.types.entity);
        let (entity, faults) = match read(&own, node == ROOT) {
            Ok((entity, warnings)) => {
                let unplaced =
                    |it: &str| it.split_once(": ").map_or(it, |(_, rest)| rest).to_owned();
                (entity, warnings.iter().map(|it| unplaced(it.message())).collect())
            }
            Err(error) => {
                let (mut object, mut text) =
                    (json::parse(&own).unwrap_or(Value::Null.into()), String::new());
                find_mut(&mut object, &[field("behaviours")])
                    .into_iter()
                    .for_each(|all| *all = list([]));
                json::print(&object, 0, &mut text);
                let entity = read(&text, node == ROOT).map(|it| it.0).unwrap_or_default();
                (entity, vec![editing::cause(&error).to_owned()])
            }
        };
        self.faults.remove(&node);
        self.faults.extend((!faults.is_empty()).then_some((node, faults)));
        project.require((project.types.assets)(&entity));
        entity
    }

    /// Gives an entity the copy that it asks for.
    fn follow_prefab(&mut self, node: NodeId, project: &mut Project, may_have_one: bool) {
        let Some(handle) = self.handles[node.index()] else { return };
        let wanted = self.graph.entity(handle).and_then(|it| editing::prefabs(it).next());
        let wanted = wanted.map(|(file, overrides)| (file.to_owned(), overrides));
        if let Some(old) = may_have_one.then(|| self.copies.get(&node)).flatten() {
            if wanted.as_ref().is_some_and(|it| it.0 == old.file && it.1 == old.overrides)
                && !old.members.is_empty()
            {
                return;
            }
            let is_other_file = wanted.as_ref().is_none_or(|it| it.0 != old.file);
            self.structure += u64::from(is_other_file);
            old.members.first().map(|it| it.handle).into_iter().for_each(|top| self.remove(top));
            self.copies.remove(&node);
        } else {
            self.structure += u64::from(wanted.is_some());
        }
        let Some((file, overrides)) = wanted.filter(|it| !it.0.is_empty()) else { return };
        let mut members = Vec::new();
        match project.prefab(&file, &overrides) {
            Ok(prefab) => {
                for (own, handle, depth) in mirror::graft(&mut self.graph, &prefab.graph, handle) {
                    self.note(handle, Target { node, member: Some(members.len() as u32) });
                    let origin = prefab.origins.get(&own).cloned().unwrap_or_default();
                    members.push(CopyMember {
                        handle,
                        depth,
                        origin,
                        entity: prefab.graph.entity(own).cloned().unwrap_or_default(),
                    });
                }
                for warning in
                    prefab.graph.warnings().iter().filter(|it| it.code() == "lost-override")
                {
                    self.faults.entry(node).or_default().push(warning.message().into());
                }
            }
            Err(cause) => self.faults.entry(node).or_default().push(cause),
        }
        self.copies.insert(node, Copy { file, overrides, members });
    }

    /// What the tree calls an entity: its name, or else what it shows or does.
    pub fn title(&self, target: Target) -> String {
        let Some(entity) = self.handle(target).and_then(|it| self.graph.entity(it)) else {
            return String::new();
        };
        if let Some(label) = entity.label() {
            return label.into();
        }
        let mesh = entity.behaviour().map(|it: &kineo_graph::builtin::MeshBehaviour| &it.mesh);
        let sprite = entity.behaviour().map(|it: &kineo_graph::builtin::SpriteBehaviour| &it.image);
        let asset = entity.behaviour().map(|it: &PrefabBehaviour| &it.scene).or(mesh).or(sprite);
        let behaviour =
            || editing::behaviour_names(entity).next().and_then(|it| it.rsplit('.').next());
        let plain = if target == ROOT.into() { "scene" } else { "entity" };
        format!("({})", asset.map(|it| short_name(it)).or_else(behaviour).unwrap_or(plain))
    }
}

/// `tree` for `props/tree.glb`, `kineo:tree` and `props.glb#tree`.
pub fn short_name(asset: &str) -> &str {
    let (file, node) = kineo_core::asset::split_node(asset);
    let name = file.rsplit(['/', ':']).next().unwrap_or(file);
    node.unwrap_or(name.rsplit_once('.').map_or(name, |(stem, _)| stem))
}
