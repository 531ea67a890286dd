//! Any series of edits leaves a file that loads as it is shown, and is undone to the same bytes.

use glam::{Quat, Vec3};
use kineo_core::{Node, Rng};
use kineo_graph::editing::json::{self, Json};

use super::{Folder, LEVEL, YARD, repository};
use crate::document::tree::{Place, ROOT};
use crate::level::structure::Recipe;
use crate::level::{EMPTY, Level, Target, shapes};
use crate::project::Project;

fn pick<T: Clone>(rng: &mut Rng, all: &[T]) -> T {
    all[rng.next_u64() as usize % all.len()].clone()
}

fn targets(level: &Level) -> Vec<Target> {
    let graph = &level.mirror.graph;
    let mut all = Vec::from_iter(
        graph.descendants(graph.root()).map(|it| level.mirror.target(it)).chain([ROOT.into()]),
    );
    all.sort_unstable();
    all
}

/// Gives whether it may take comments away.
fn edit(level: &mut Level, project: &mut Project, rng: &mut Rng) -> bool {
    let all = targets(level);
    let [target, other] = [(); 2].map(|()| pick(rng, &all));
    level.select(Vec::from_iter(
        [other, target]
            .into_iter()
            .skip(usize::from(other == target || rng.next_u64().is_multiple_of(2))),
    ));
    let anchor = pick(rng, &all).node;
    let place = pick(rng, &[level.after(anchor), level.tree.place(anchor), None])
        .unwrap_or(Place { parent: anchor, after: None });
    let point = Vec3::from([(); 3].map(|()| rng.range(-9.0..9.0)));
    let (behaviours, kind) = (level.behaviours(target), rng.next_u64() % 15);
    let behaviour = (!behaviours.is_empty()).then(|| pick(rng, &behaviours));
    // A refusal is an outcome like any other.
    _ = match (kind, behaviour) {
        (0, _) => level
            .create(
                &Recipe::of_asset(pick(rng, &["kineo:sphere", "lamp.scene"])).unwrap(),
                place,
                point,
                project,
            )
            .map(drop),
        (1, _) => level.duplicate(project),
        (2, _) => level.paste(&level.copy(), place, project).map(drop),
        (3, _) => level.reparent(place, project),
        (4, _) => {
            level.rename(target.node, pick(rng, &["", "hat", "a \"b\" \\ é\n", "bulb"]), project)
        }
        (5 | 6, _) => {
            let mut parts = level.parts(target);
            match rng.next_u64() % 3 {
                0 => parts.set_pos(point),
                1 => parts.set_rot(Quat::from_vec4(point.extend(4.0)).normalize()),
                _ => parts.set_scale(point.abs() / 9.0 + 0.5),
            }
            level.set_parts(target, &parts, project)
        }
        (7, _) => {
            level.add_behaviour(target.node, pick(rng, &(project.types.behaviours)()), project)
        }
        (8, _) => level.set_own(target, "layer", Some(Json::number(rng.next_u64() % 3)), project),
        (9 | 10, Some(it)) if it.is_known => {
            let (shape, mut new) = (project.schema.of(&it.name), it.fields.clone());
            let name = pick(rng, &Vec::from_iter(shape.fields().iter().map(|it| it.name)));
            new.set(name, shape.named(name).sample_of(2.0));
            if kind == 9 {
                level.set_fields(target, &it, &new, project)
            } else {
                level.reset_field(target, &it, name, project)
            }
        }
        (11, Some(it)) if target.member.is_none() => {
            level.remove_behaviour(target.node, it.at, project)
        }
        (12, _) => level.unpack(target.node, project),
        (13, _) => {
            level.delete(project);
            Ok(())
        }
        (14, _) => {
            level.make_prefab(target.node, &project.folder.join(project.free_name("made")), project)
        }
        _ => Ok(()),
    };
    level.sync(project);
    level.commit();
    kind > 10
}

/// The box of each thing that shows.
fn picture(nodes: &[Node], project: &Project) -> Vec<[f32; 6]> {
    let mut all = Vec::new();
    shapes::visit(nodes, &project.library, &mut |shape| {
        let bounds = shape.bounds();
        all.push(std::array::from_fn(|at| [bounds.min, bounds.max][at / 3][at % 3]));
    });
    all
}

fn assert_alike(mut shown: Vec<[f32; 6]>, loaded: Vec<[f32; 6]>, text: &str) {
    assert_eq!(shown.len(), loaded.len(), "{text}");
    for wanted in loaded {
        let at = shown.iter().position(|it| {
            it.iter().zip(wanted).all(|(a, b)| (a - b).abs() < 1e-3 * b.abs().max(10.0))
        });
        shown.swap_remove(at.unwrap_or_else(|| panic!("{wanted:?} does not show in {text}")));
    }
}

#[test]
fn any_series_of_edits_is_undone_to_the_same_bytes_and_loads_as_it_is_shown() {
    let built_in =
        std::fs::read_to_string(repository().join("crates/kineo/tests/fixtures/built-in-1.scene"))
            .unwrap();
    let mut printed = String::new();
    json::print(&json::parse(YARD).unwrap(), 0, &mut printed);
    let texts = [
        YARD.into(),
        YARD.replace('\n', "\r\n").replace("  ", "\t"),
        printed.replace(['\n', ' '], ""),
        EMPTY.into(),
        built_in,
    ];
    for (seed, original) in (0..60).zip(texts.iter().cycle()) {
        let (folder, rng) = (Folder::with(original), &mut Rng::new(seed));
        let project = &mut folder.project();
        let mut level = Level::open(original, project, seed).unwrap();
        let mut states = vec![original.clone()];
        for _ in 0..25 {
            let (state, before) = (level.history.state(), level.tree.text());
            let may_lose = edit(&mut level, project, rng);
            let text = level.tree.text();
            assert!(level.history.state() != state || text == before, "seed {seed}");
            states.extend((level.history.state() != state).then(|| text.clone()));
            json::parse(&text).unwrap_or_else(|fault| panic!("seed {seed}: {fault} in {text}"));
            for kept in [
                "The yard",
                "Do not move",
                "on the spot",
                "weak",
                "more to come",
                "author",
                "sheen",
                "teeth",
            ] {
                assert!(
                    may_lose || text.contains(kept) || !before.contains(kept),
                    "seed {seed} loses {kept:?}: {text}"
                );
            }
            assert!(
                !original.contains('\r') || !text.replace("\r\n", "").contains('\n'),
                "seed {seed}: {text:?}"
            );
        }
        std::fs::write(folder.path(LEVEL), level.tree.text()).unwrap();
        assert_alike(
            picture(&level.mirror.graph.nodes(), project),
            picture(&folder.graph().nodes(), project),
            &level.tree.text(),
        );

        for expected in states.iter().rev().skip(1) {
            level.travel(false, project);
            assert_eq!(level.tree.text(), *expected, "seed {seed}");
        }
        let fresh = Level::open(original, project, 0).unwrap();
        assert_alike(
            picture(&level.mirror.graph.nodes(), project),
            picture(&fresh.mirror.graph.nodes(), project),
            original,
        );
        assert!(!level.history.can_undo());
        for expected in &states[1..] {
            level.travel(true, project);
            assert_eq!(level.tree.text(), *expected, "seed {seed}");
        }
    }
}

#[test]
fn copies_refer_to_each_other_and_not_to_their_originals() {
    let folder = Folder::with(YARD.replace("\"hp\": 3", "\"hp\": 11, \"friend\": 11"));
    let mut it = folder.open();
    it.key("ctrl+A");
    it.key("ctrl+D");
    it.key("ctrl+S");
    let graph = folder.graph();
    let guard = |name| graph.behaviour::<super::Guard>(graph.node(name).unwrap()).unwrap();
    assert_eq!(graph.resolve(guard("guard").friend), graph.node("crate"));
    assert_eq!(
        (graph.resolve(guard("guard 2").friend), guard("guard 2").health),
        (graph.node("crate 2"), 11)
    );
    assert_eq!(folder.read(LEVEL).matches("Do not move it").count(), 2);
}
