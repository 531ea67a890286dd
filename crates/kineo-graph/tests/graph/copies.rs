//! A copy equals its original in every field, but that references to what was copied follow.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use kineo_core::scene::shared;
use kineo_core::{Draw, Mesh, Shared};
use kineo_graph::{ContainerKind, GraphErrorKind};

use super::*;

/// A behaviour's references: to the prefab's root, to its two children, and to something else.
type Ids = [InstanceId; 4];

/// Makes a prefab whose root has `make`'s behaviour, and gives the second copy's with its ids.
fn second_copy<B: Behaviour>(make: impl Fn(Ids) -> B) -> Result<(B, Ids), GraphError> {
    let ids = |graph: &Graph, top: Handle| {
        let id = |node| graph.entity(node).unwrap().instance_id();
        let child = |at| id(graph.child(top, at).unwrap());
        [id(top), child(0), child(1), InstanceId::from(1 << 52)]
    };
    let (mut prefab, mut world) = (Graph::new(1), Graph::new(2));
    spawn(&mut prefab, Entity::default(), "");
    spawn(&mut prefab, Entity::default(), "");
    let original = make(ids(&prefab, prefab.root()));
    prefab.add_behaviour(prefab.root(), original.clone())?;
    let first = world.instantiate(&prefab, world.root())?;
    let before = format!("{world:?}");
    let second = world.instantiate(&prefab, world.root());
    assert!(second.is_ok() || format!("{world:?}") == before);
    assert_eq!(format!("{:?}", world.behaviour::<B>(first).unwrap()), format!("{original:?}"));
    second.map(|second| (world.behaviour::<B>(second).unwrap().clone(), ids(&world, second)))
}

#[track_caller]
fn assert_follows<B: Behaviour>(make: impl Fn(Ids) -> B) {
    let (copy, ids) = second_copy(&make).unwrap();
    assert_eq!(copy, make(ids));
}

values! {
    /// Each form that serde has.
    enum Any {
        #[default]
        Unit,
        Float(f32, f64),
        Wide(u128, i128),
        Text(String, char),
        Maybe(Option<Option<Box<Any>>>),
        Reference(InstanceId),
        List(Vec<Any>),
        Named { by: BTreeMap<(bool, u8), Any> },
        Tagged(Box<Tagged>),
        Untagged(Box<Untagged>),
        Flat(Box<Flat>),
        Cached { value: Box<Any>, #[serde(skip)] cache: Vec<Any> },
        Set(BTreeSet<InstanceId>),
        Keyed(BTreeMap<(InstanceId, i8), Any>),
        Held(Arc<Any>),
        Aim(Aim),
    }
    #[serde(tag = "kind")]
    enum Tagged { #[default] Nothing, Some { any: Any } }
    #[serde(untagged)]
    enum Untagged { #[default] Nothing, Id(InstanceId), Pair(Any, bool) }
    struct Flat { #[serde(flatten)] inner: Inner, last: Any }
    struct Inner { first: Any }
    #[derive(Copy)]
    struct Aim { at: InstanceId, lead: f32 }

    struct Anything { inner: Pair, others: Vec<Inner>, #[serde(skip)] cache: Any }
    struct Pair { one: Any, two: Any, #[serde(skip)] timer: u32 }
}

/// What a generated value may hold.
#[derive(Clone, Copy)]
struct Kinds {
    /// What only a clone keeps: skipped fields, and 128 bits anywhere.
    skipped: bool,
    /// References that only serde reaches.
    keys: bool,
}

fn any(rng: &mut Rng, ids: &Ids, kinds: Kinds, depth: u32) -> Any {
    let inner = |rng: &mut Rng| any(rng, ids, kinds, depth - 1);
    let id = |rng: &mut Rng| ids[rng.below(4)];
    let float = |rng: &mut Rng| [f32::NAN, f32::INFINITY, f32::MIN, -0.0, 0.1][rng.below(5)];
    match rng.below(if depth == 0 { 5 } else { 16 }) {
        0 => Any::Float(float(rng), -f64::from(float(rng))),
        1 if kinds.skipped && !kinds.keys => Any::Wide(u128::MAX, i128::MIN),
        2 => Any::Text("{a: \"(\0\\".into(), ['{', '"', '\''][rng.below(3)]),
        3 => Any::Maybe(rng.chance(0.5).then_some(None)),
        5 => Any::Maybe(Some(Some(inner(rng).into()))),
        6 => Any::List((0..rng.below(4)).map(|_| inner(rng)).collect()),
        7 => Any::Named { by: (0..2).map(|at| ((at == 0, at), inner(rng))).collect() },
        8 => Any::Tagged(Tagged::Some { any: inner(rng) }.into()),
        9 if rng.chance(0.3) => Any::Untagged(Untagged::Id(id(rng)).into()),
        9 => Any::Untagged(Untagged::Pair(inner(rng), true).into()),
        10 => Any::Flat(Flat { inner: Inner { first: inner(rng) }, last: inner(rng) }.into()),
        11 if kinds.skipped => Any::Cached { value: inner(rng).into(), cache: vec![inner(rng)] },
        12 if kinds.keys => Any::Set((0..3).map(|_| id(rng)).collect()),
        13 if kinds.keys => Any::Keyed((0..3).map(|at| ((id(rng), at), inner(rng))).collect()),
        14 if kinds.keys => Any::Held(inner(rng).into()),
        15 if kinds.keys => Any::Aim(Aim { at: id(rng), lead: float(rng) }),
        _ => Any::Reference(id(rng)),
    }
}

/// With `mixed`, one field may hold both kinds.
fn anything(seed: u64, ids: &Ids, mixed: bool) -> Anything {
    let rng = &mut Rng::new(seed);
    let [cloned, stored] = [true, false].map(|skipped| Kinds { skipped, keys: !skipped });
    let both = Kinds { skipped: true, keys: true };
    let [one, two, listed] =
        [(); 3].map(|()| if mixed { both } else { [cloned, stored][rng.below(2)] });
    Anything {
        inner: Pair { one: any(rng, ids, one, 4), two: any(rng, ids, two, 4), timer: 7 },
        others: (0..2).map(|_| Inner { first: any(rng, ids, listed, 2) }).collect(),
        cache: any(rng, ids, cloned, 3),
    }
}

#[test]
fn any_behaviour_comes_through_a_copy_with_only_its_references_changed() {
    for seed in 0..1500 {
        let copy = second_copy(|ids| anything(seed, &ids, false));
        let (copy, ids) = copy.unwrap_or_else(|error| panic!("seed {seed}: {error}"));
        assert_eq!(format!("{copy:?}"), format!("{:?}", anything(seed, &ids, false)), "{seed}");
    }
}

#[test]
fn a_copy_that_cannot_be_exact_is_refused() {
    let mut refused = 0;
    for seed in 0..500 {
        match second_copy(|ids| anything(seed, &ids, true)) {
            Ok((copy, ids)) => {
                assert_eq!(format!("{copy:?}"), format!("{:?}", anything(seed, &ids, true)));
            }
            Err(error) => {
                assert_eq!(error.kind(), GraphErrorKind::Unsavable);
                refused += 1;
            }
        }
    }
    assert!((1..250).contains(&refused), "{refused}");

    let hidden = |ids: Ids| Anything { cache: Any::Set([ids[1]].into()), ..Anything::default() };
    let said = second_copy(hidden).unwrap_err().to_string();
    assert!(
        said.contains("test.Anything") && said.contains("Let serde store that field"),
        "{said}"
    );
}

values! {
    #[derive(Copy)]
    struct Guard { post: InstanceId, range: f32, #[serde(skip)] timer: u32 }
    struct Brain {
        threats: HashMap<InstanceId, f32>,
        seen: HashSet<InstanceId>,
        by_name: HashMap<String, InstanceId>,
        squad: Vec<Guard>,
        gold: Arc<(InstanceId, u128)>,
        scenery: Shared,
        #[serde(skip)]
        path: Vec<InstanceId>,
    }
    struct Rack { favourite: InstanceId, least: f32, #[serde(skip)] hits: u32 }
}

behaviours!(Anything Guard Brain);

#[test]
fn skipped_fields_stay_beside_hash_maps_and_in_copy_types_and_a_shared_stays_shared() {
    let guard = |post| Guard { post, range: f32::INFINITY, timer: 9 };
    assert_follows(|ids| guard(ids[1]));
    let scenery = Shared::new([Draw::new(1, Mesh::CUBE)]);
    let brain = |ids: Ids| Brain {
        threats: ids.into_iter().zip([1.0, 2.0, 3.0, 4.0]).collect(),
        seen: ids.into(),
        by_name: [("left".into(), ids[1]), ("right".into(), ids[2])].into(),
        squad: ids.map(guard).into(),
        gold: Arc::new((ids[0], u128::MAX)),
        scenery: scenery.clone(),
        path: ids.into(),
    };
    assert_follows(brain);
    let (copy, _) = second_copy(brain).unwrap();
    assert!(Arc::ptr_eq(shared::allocation(&copy.scenery), shared::allocation(&scenery)));
}

impl Container for Rack {
    const NAME: &'static str = "test.Rack";
}

#[test]
fn a_container_and_a_cloned_entity_follow_too() {
    let mut graph = Graph::from_json(r#"{"children": [{"instanceID": 5}]}"#).unwrap();
    let rack = |favourite| Rack { favourite, least: f32::NEG_INFINITY, hits: 3 };
    let entity = graph.entity(graph.child(graph.root(), 0).unwrap()).unwrap().clone();
    let entity = entity.with_container(ContainerKind::custom(rack(5.into()))).with(Guard {
        post: 5.into(),
        range: 1.0,
        timer: 2,
    });
    let spawned = spawn(&mut graph, entity.clone(), "");
    let created = graph.create(entity);
    let copied = graph.instantiate(&graph.subtree(spawned).unwrap(), graph.root()).unwrap();
    for node in [spawned, created, copied] {
        let entity = graph.entity(node).unwrap();
        let own = entity.instance_id();
        assert_eq!(entity.behaviour(), Some(&Guard { post: own, range: 1.0, timer: 2 }));
        assert_eq!(*entity.container_kind(), ContainerKind::custom(rack(own)));
    }
}

#[test]
fn references_among_entities_that_were_pasted_in_a_file_follow() {
    let pair = r#"{"instanceID": 2}, {"instanceID": 3, "children": [
        {"instanceID": 4, "behaviours": [{"typeID": "test.Door", "key": 2, "spares": [1, 4]}]}]}"#;
    let last = r#"{"behaviours": [{"typeID": "test.Door", "key": 2}]}"#;
    let text = format!(r#"{{"instanceID": 1, "children": [{pair}, {pair}, {pair}, {last}]}}"#);
    let graph = Graph::from_json(&text).unwrap();
    let child = |at| graph.child(graph.root(), at).unwrap();
    for at in [0, 2, 4] {
        let door = graph.child(child(at + 1), 0).unwrap();
        let Door { key, spares, .. } = graph.behaviour(door).unwrap();
        let found = [*key, spares[0], spares[1]].map(|id| graph.resolve(id).unwrap());
        assert_eq!(found, [child(at), graph.root(), door]);
    }
    assert_eq!(graph.behaviour::<Door>(child(6)).unwrap().key, 2.into());
}

#[test]
fn references_in_unknown_types_and_extras_follow_and_a_doubtful_number_warns() {
    let copied = |id: u64| {
        let text = r#"{"instanceID": @, "extras": {"own": @}, "odd": @, "behaviours": [
            {"typeID": "mod.Leash", "to": [@], "pull": {"@": 1}}]}"#;
        let prefab = Graph::from_json(&text.replace('@', &id.to_string())).unwrap();
        let mut graph = Graph::new(1);
        let [_, second] = [(); 2].map(|()| graph.instantiate(&prefab, graph.root()).unwrap());
        let own = graph.entity(second).unwrap().instance_id().to_string();
        let saved = graph.subtree(second).unwrap().to_json().unwrap();
        (
            saved.matches(&own).count(),
            Vec::from_iter(graph.warnings().iter().map(|it| it.code().to_owned())),
        )
    };
    assert_eq!(copied(4_071_993_524_118), (5, vec![]));
    assert_eq!(copied(3), (1, vec!["unknown-reference".into()]));
}
