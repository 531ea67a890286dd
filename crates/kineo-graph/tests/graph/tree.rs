use kineo_graph::{ContainerKind, EventKind, GraphErrorKind};

use super::*;

/// `world` holds `town`; `house`, which holds `room`, which holds `bed`, is detached.
fn town() -> (Graph, [Handle; 4]) {
    let probed = |name| Entity::named(name).with(Probe::default());
    let mut graph = Graph::from_root(1, probed("world"));
    let town = spawn(&mut graph, probed("town"), "");
    let house = graph.create(probed("house"));
    let room = graph.spawn(probed("room"), house).unwrap();
    let bed = graph.spawn(probed("bed"), room).unwrap();
    step(&mut graph);
    (graph, [town, house, room, bed])
}

fn kind<T: std::fmt::Debug>(result: Result<T, GraphError>) -> GraphErrorKind {
    result.unwrap_err().kind()
}

#[test]
fn a_detached_subtree_is_registered_parents_first_when_it_joins_the_scene() {
    let (mut graph, [town, house, room, bed]) = town();
    assert_eq!((graph.node("bed"), graph.scene(bed)), (None, None));
    assert!(graph.contains(house, bed) && !graph.contains(town, bed) && !graph.contains(bed, bed));
    graph.enter(house, town).unwrap();
    assert_eq!((graph.node("bed"), graph.scene(bed)), (Some(bed), Some(graph.root())));
    assert_eq!((graph.container(bed), graph.container(graph.root())), (Some(room), None));
    let expected = "town enter house, town register house, world register house, \
        house register room, town register room, world register room, \
        room register bed, house register bed, town register bed, world register bed";
    assert_eq!(step(&mut graph).join(", "), expected);
    assert_eq!(graph.behaviour::<Probe>(town).unwrap().calls, 4);
}

#[test]
fn leaving_deregisters_children_first_and_renaming_registers_again() {
    let (mut graph, [town, house, room, bed]) = town();
    graph.enter(house, town).unwrap();
    step(&mut graph);
    graph.leave(room, house).unwrap();
    graph.rename(house, "hut").unwrap();
    let expected = "room deregister bed, house deregister bed, town deregister bed, \
        world deregister bed, house deregister room, town deregister room, world deregister room, \
        house leave room, town deregister house, world deregister house, \
        town register hut, world register hut";
    assert_eq!(step(&mut graph).join(", "), expected);
    assert_eq!(
        (graph.node("house"), graph.node("hut"), graph.node("bed")),
        (None, Some(house), None)
    );
    graph.enter(room, town).unwrap();
    assert_eq!(graph.node("bed"), Some(bed));
}

#[test]
fn each_misuse_has_its_own_error() {
    let (mut graph, [town, house, room, bed]) = town();
    assert_eq!(kind(graph.enter(room, town)), GraphErrorKind::HasContainer);
    assert_eq!(kind(graph.enter(graph.root(), bed)), GraphErrorKind::HasContainer);
    assert_eq!(kind(graph.enter(house, house)), GraphErrorKind::Cycle);
    assert_eq!(kind(graph.enter(house, bed)), GraphErrorKind::Cycle);
    assert_eq!(kind(graph.leave(bed, house)), GraphErrorKind::WrongContainer);
    assert_eq!(kind(graph.rename(town, "world")), GraphErrorKind::NameTaken);
    assert_eq!(kind(graph.destroy(graph.root())), GraphErrorKind::Unsupported);
    graph.rename(bed, "town").unwrap();
    let error = graph.enter(house, town).unwrap_err().to_string();
    assert_eq!(error, "the scene already has an entity named \"town\"; rename one");
}

#[test]
fn clear_detaches_the_children_and_finalize_frees_all_below() {
    let (mut graph, [town, house, room, bed]) = town();
    graph.clear(house).unwrap();
    assert_eq!((graph.container(room), graph.container(bed)), (None, Some(room)));
    graph.enter(room, house).unwrap();
    step(&mut graph);
    graph.finalize(house).unwrap();
    assert_eq!(step(&mut graph), ["house leave room", "bed finalize bed", "room finalize room"]);
    assert_eq!(graph.children(house).len(), 0);

    let successors = [(); 3].map(|()| spawn(&mut graph, Entity::default(), "town"));
    for gone in [room, bed, Handle::default()] {
        assert!(graph.entity(gone).is_none() && !successors.contains(&gone));
        assert_eq!(kind(graph.enter(gone, town)), GraphErrorKind::Finalized);
    }
}

#[test]
fn events_are_queued_after_the_change_and_last_for_one_step() {
    let (mut graph, [town, house, room, bed]) = town();
    graph.enter(house, town).unwrap();
    graph.destroy(bed).unwrap();
    let (joined, left) = (EventKind::Registered, EventKind::Deregistered);
    let events: Vec<_> = graph.events().map(|event| (event.kind, event.node)).collect();
    assert_eq!(events, [(joined, house), (joined, room), (joined, bed), (left, bed)]);
    step(&mut graph);
    assert_eq!(graph.events().count(), 0);
}

fn filled(kind: ContainerKind) -> Graph {
    let mut graph = Graph::from_root(1, Entity::default().with_container(kind));
    for (name, layer) in [("b", 9), ("c", 0), ("a", -4), ("d", 1)] {
        spawn(&mut graph, Entity::named(name).with_layer(layer), "");
    }
    graph
}

#[test]
fn each_kind_keeps_its_own_order_and_refuses_what_has_no_meaning_for_it() {
    for (kind, order, sets, sorts) in [
        (ContainerKind::Array, Some("bcad"), true, true),
        (ContainerKind::List, Some("dacb"), true, true),
        (ContainerKind::Layered(3), Some("cadb"), false, false),
        (ContainerKind::Bag, None, true, false),
        (ContainerKind::HashTable, None, false, false),
        (ContainerKind::custom(Shelf { room: 4 }), Some("acdb"), false, false),
    ] {
        let mut graph = filled(kind.clone());
        let root = graph.root();
        assert!(order.is_none_or(|order| names(&graph, root).concat() == order), "{kind:?}");
        assert_eq!(graph.find(root, |it| it.layer() == 1), graph.node("d"));
        assert_eq!(graph.count(root, |it| it.layer() > 0), 2);

        let outcome = |able: bool| if able { Ok(()) } else { Err(GraphErrorKind::Unsupported) };
        let sorted = graph.sort_by(root, |a, b| a.name().cmp(&b.name()));
        assert_eq!(sorted.map_err(|it| it.kind()), outcome(sorts));
        assert_eq!(graph.reverse(root).map_err(|it| it.kind()), outcome(sorts));
        assert!(!sorts || names(&graph, root).concat() == "dcba");
        let new = graph.create(Entity::named("e"));
        assert_eq!(graph.set_child(root, 1, new).map(drop).map_err(|it| it.kind()), outcome(sets));
        assert!(!sets || graph.child(root, 1) == Some(new));
    }
}

#[test]
fn nodes_can_be_removed_while_iterating() {
    for kind in [ContainerKind::Array, ContainerKind::Bag, ContainerKind::List] {
        let mut graph = filled(kind);
        for child in graph.children(graph.root()) {
            graph.destroy(child).unwrap();
        }
        assert_eq!(graph.children(graph.root()).len(), 0);
    }
}

#[test]
fn a_node_that_changes_layer_goes_to_that_layer() {
    let mut graph = filled(ContainerKind::Layered(3));
    graph.set_layer(graph.node("c").unwrap(), 2).unwrap();
    assert_eq!(names(&graph, graph.root()).concat(), "adbc");
}

#[test]
fn nodes_nest_256_deep_and_no_deeper() {
    let mut graph = Graph::new(1);
    let root = graph.root();
    let deepest = (0..256).fold(root, |above, _| graph.spawn(Entity::default(), above).unwrap());
    assert_eq!(kind(graph.spawn(Entity::default(), deepest)), GraphErrorKind::TooLarge);
    let text = graph.to_json().unwrap();
    assert_eq!(Graph::from_json(&text).unwrap().to_json().unwrap(), text);
    let error = Graph::from_json(&format!("{{\"children\": [{text}]}}")).unwrap_err();
    assert!(error.to_string().ends_with("nest past the limit of 256 levels"), "{error}");
}
