//! Random operations on every kind of container, against a plain model of the rules.

use std::collections::{BTreeMap, BTreeSet};

use kineo_graph::ContainerKind as Kind;

use super::*;

const HOOKS: [&str; 5] = ["enter", "leave", "register", "deregister", "finalize"];

#[derive(Clone)]
struct Plain {
    id: InstanceId,
    name: Option<String>,
    kind: Kind,
    layer: i32,
    refuses: Option<(String, i32)>,
    parent: Option<Handle>,
    children: Vec<Handle>,
}

/// An operation is tried on a clone, and gives `None` if it must fail.
#[derive(Clone)]
struct Model {
    root: Handle,
    nodes: BTreeMap<Handle, Plain>,
    log: Vec<String>,
}

impl Model {
    fn node(&mut self, node: Handle) -> Option<&mut Plain> {
        self.nodes.get_mut(&node)
    }

    fn above(&self, node: Handle) -> Vec<Handle> {
        std::iter::successors(self.nodes[&node].parent, |it| self.nodes[it].parent).collect()
    }

    fn in_scene(&self, node: Handle) -> bool {
        node == self.root || self.above(node).contains(&self.root)
    }

    fn below(&self, node: Handle) -> Vec<Handle> {
        let inside = self.nodes[&node].children.iter().flat_map(|child| self.below(*child));
        [node].into_iter().chain(inside).collect()
    }

    fn hook(&mut self, owner: Handle, call: &str, node: Handle) -> Option<()> {
        let [owner, node] = [owner, node].map(|it| &self.nodes[&it]);
        let title = |it: &Plain| it.name.clone().unwrap_or(it.id.to_string());
        self.log.push(format!("{} {call} {}", title(owner), title(node)));
        (owner.refuses != Some((call.into(), node.layer))).then_some(())
    }

    fn tell(&mut self, call: &str, nodes: impl IntoIterator<Item = Handle>) -> Option<()> {
        for node in nodes {
            if self.in_scene(node) {
                self.above(node).into_iter().try_for_each(|owner| self.hook(owner, call, node))?;
            }
        }
        Some(())
    }

    fn check_names(&self) -> Option<()> {
        let mut seen = BTreeSet::new();
        let scene = self.below(self.root);
        scene
            .iter()
            .filter_map(|it| self.nodes[it].name.as_ref())
            .all(|it| seen.insert(it))
            .then_some(())
    }

    fn enter(&mut self, node: Handle, into: Handle, index: Option<usize>) -> Option<()> {
        let (own, container) = (self.nodes.get(&node)?, self.nodes.get(&into)?);
        if own.parent.is_some() || node == self.root || self.below(node).contains(&into) {
            return None;
        }
        let place = |layer: &dyn Fn(i32) -> i32| {
            container.children.partition_point(|it| layer(self.nodes[it].layer) <= layer(own.layer))
        };
        let index = index.unwrap_or(match container.kind {
            Kind::List => 0,
            Kind::Layered(_) => place(&|layer| layer.clamp(0, 2)),
            Kind::Custom(_) => (container.children.len() < 3).then(|| place(&|layer| layer))?,
            _ => container.children.len(),
        });
        self.hook(into, "enter", node)?;
        self.node(into)?.children.insert(index, node);
        self.node(node)?.parent = Some(into);
        self.tell("register", self.below(node))?;
        self.check_names()
    }

    fn leave(&mut self, node: Handle, from: Handle) -> Option<()> {
        (self.node(node)?.parent == Some(from)).then_some(())?;
        self.tell("deregister", self.below(node).into_iter().rev())?;
        self.hook(from, "leave", node)?;
        self.node(from)?.children.retain(|child| *child != node);
        self.node(node)?.parent = None;
        Some(())
    }

    fn leave_all(&mut self, from: Handle, test: impl Fn(i32) -> bool) -> Option<Vec<Handle>> {
        let mut gone = self.node(from)?.children.clone();
        gone.retain(|child| test(self.nodes[child].layer));
        gone.iter().try_for_each(|child| self.leave(*child, from)).map(|()| gone)
    }

    fn detach(&mut self, node: Handle) -> Option<()> {
        self.node(node)?.parent.map_or(Some(()), |parent| self.leave(node, parent))
    }

    fn free(&mut self, tops: Vec<Handle>) -> Option<()> {
        let all: Vec<_> = tops.iter().flat_map(|top| self.below(*top).into_iter().rev()).collect();
        all.iter().try_for_each(|node| self.hook(*node, "finalize", *node))?;
        self.nodes.retain(|node, _| !all.contains(node));
        Some(())
    }

    fn rename(&mut self, node: Handle, name: &str) -> Option<()> {
        self.node(node)?;
        self.tell("deregister", [node])?;
        self.node(node)?.name = Some(name.into());
        self.tell("register", [node])?;
        self.check_names()
    }

    fn set_child(&mut self, container: Handle, index: usize, node: Handle) -> Option<()> {
        let own = self
            .node(container)
            .filter(|it| matches!(it.kind, Kind::Array | Kind::List | Kind::Bag))?;
        let old = *own.children.get(index)?;
        self.leave(old, container)?;
        self.enter(node, container, Some(index))
    }

    fn arrange(&mut self, container: Handle, sort: bool) -> Option<()> {
        let own = self.node(container).filter(|it| matches!(it.kind, Kind::Array | Kind::List))?;
        let mut children = own.children.clone();
        if sort {
            children.sort_by_key(|it| self.nodes[it].layer)
        } else {
            children.reverse()
        }
        self.node(container)?.children = children;
        Some(())
    }

    fn create(&mut self, graph: &mut Graph, rng: &mut Rng) -> Handle {
        let kinds = [Kind::Array, Kind::Bag, Kind::HashTable, Kind::Layered(3), Kind::List];
        let kind = kinds.get(rng.below(6)).cloned().unwrap_or(Kind::custom(Shelf { room: 3 }));
        let name = rng.chance(0.6).then(|| format!("n{}", rng.below(40)));
        let layer = rng.below(6) as i32 - 1;
        let refuses =
            rng.chance(0.4).then(|| (HOOKS[rng.below(5)].to_owned(), rng.below(4) as i32));
        let entity = Entity::named(name.as_deref().unwrap_or(""))
            .with_container(kind.clone())
            .with_layer(layer)
            .with(Probe { calls: 0, refuses: refuses.clone() });
        let node = match self.nodes.is_empty() {
            true => {
                *graph = Graph::from_root(rng.next_u64(), entity);
                self.root = graph.root();
                self.root
            }
            false => graph.create(entity),
        };
        let id = graph.entity(node).unwrap().instance_id();
        self.nodes
            .insert(node, Plain { id, name, kind, layer, refuses, parent: None, children: vec![] });
        node
    }

    /// Checks the Graph, and takes over its order where any order is allowed.
    fn compare(&mut self, graph: &Graph, handles: &[Handle]) {
        for &node in handles {
            let Some(plain) = self.nodes.get(&node) else {
                assert!(graph.entity(node).is_none());
                continue;
            };
            let (entity, children) =
                (graph.entity(node).unwrap(), graph.children(node).collect::<Vec<_>>());
            assert_eq!((entity.instance_id(), entity.name()), (plain.id, plain.name.as_deref()));
            assert_eq!(
                (graph.resolve(plain.id), graph.container(node)),
                (Some(node), plain.parent)
            );
            assert_eq!(graph.scene(node).is_some(), self.in_scene(node));
            let found = plain.name.as_ref().is_some_and(|name| graph.node(name) == Some(node));
            assert_eq!(found, plain.name.is_some() && self.in_scene(node));
            let layers = |list: &[Handle]| -> Vec<_> {
                list.iter().map(|it| self.nodes[it].layer.clamp(0, 2)).collect()
            };
            match plain.kind {
                Kind::Bag | Kind::HashTable => {}
                Kind::Layered(_) => assert_eq!(layers(&children), layers(&plain.children)),
                _ => assert_eq!(children, plain.children),
            }
            assert_eq!(BTreeSet::from_iter(&children), BTreeSet::from_iter(&plain.children));
            for (index, &child) in children.iter().enumerate() {
                assert_eq!(
                    (graph.child(node, index), graph.position(node, child)),
                    (Some(child), Some(index))
                );
            }
            assert_eq!(graph.child(node, children.len()), None);
            self.node(node).unwrap().children = children;
        }
    }
}

#[test]
fn random_operations_follow_the_rules_and_fail_without_a_trace() {
    let mut outcomes = BTreeMap::new();
    for seed in 0..40 {
        let (rng, mut graph) = (&mut Rng::new(seed), Graph::default());
        let mut model = Model { root: Handle::default(), nodes: BTreeMap::new(), log: Vec::new() };
        let mut handles = vec![model.create(&mut graph, rng)];
        for _ in 0..150 {
            let new = model.create(&mut graph, rng);
            assert!(!handles.contains(&new));
            let scene = model.below(model.root);
            let mut pick =
                || *if rng.chance(0.6) { rng.pick(&scene) } else { rng.pick(&handles) }.unwrap();
            let (a, b, index, name) = (pick(), pick(), rng.below(3), format!("n{}", rng.below(40)));
            handles.push(new);

            let (before, bytes) = (graph.clone(), rmp_serde::to_vec(&graph).unwrap());
            let (mut next, operation) = (model.clone(), rng.below(22).min(12));
            let parent = graph.container(a).unwrap_or(b);
            let (done, expected) = match operation {
                0 => (graph.enter(a, b), next.enter(a, b, None)),
                1 => (graph.leave(a, parent), next.leave(a, parent)),
                2 => (graph.transfer(a, b), next.detach(a).and_then(|()| next.enter(a, b, None))),
                3 => (graph.rename(a, &name), next.rename(a, &name)),
                4 => (graph.clear(a), next.leave_all(a, |_| true).map(drop)),
                5 => (graph.finalize(a), next.leave_all(a, |_| true).and_then(|it| next.free(it))),
                6 => (
                    graph.destroy(a),
                    next.detach(a).filter(|()| a != model.root).and_then(|()| next.free(vec![a])),
                ),
                7 => (
                    graph.remove_if(a, |_, it| it.layer() > 1).map(drop),
                    next.leave_all(a, |it| it > 1).map(drop),
                ),
                8 => (graph.set_child(a, index, new).map(drop), next.set_child(a, index, new)),
                9 => (graph.sort_by(a, |x, y| x.layer().cmp(&y.layer())), next.arrange(a, true)),
                10 => (graph.reverse(a), next.arrange(a, false)),
                11 => (graph.leave(a, b), next.leave(a, b)),
                _ => (graph.enter(new, a), next.enter(new, a, None)),
            };
            assert_eq!(
                done.is_ok(),
                expected.is_some(),
                "seed {seed}, operation {operation}: {done:?}"
            );
            *outcomes.entry((operation, done.is_ok())).or_insert(0) += 1;
            match done {
                Ok(()) => model = next,
                Err(_) => assert!(graph == before && rmp_serde::to_vec(&graph).unwrap() == bytes),
            }
            assert!(rmp_serde::to_vec(&before).unwrap() == bytes, "the clone has changed");
            assert_eq!(step(&mut graph), std::mem::take(&mut model.log));
            model.compare(&graph, &handles);

            if rng.chance(0.1) {
                let text = graph.to_json().unwrap();
                assert_eq!(Graph::from_json(&text).unwrap().to_json().unwrap(), text);
                // The run goes on from a snapshot, with the same Handles.
                let restored =
                    rmp_serde::from_slice(&rmp_serde::to_vec_named(&graph).unwrap()).unwrap();
                assert!(graph == restored);
                graph = restored;
            }
        }
    }
    assert_eq!(outcomes.len(), 26, "each operation both succeeds and fails: {outcomes:?}");
}
