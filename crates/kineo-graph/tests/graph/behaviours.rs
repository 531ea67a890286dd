use kineo_graph::builtin::{FlipbookBehaviour, MeshBehaviour, SpriteBehaviour};
use kineo_graph::{Part, Step};

use super::*;

/// Drifts, and notes where it has been told that it is.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Drift {
    velocity: Vec3,
    told: Vec<Vec3>,
}

impl Behaviour for Drift {
    const NAME: &'static str = "test.Drift";

    fn step(&mut self, step: &mut Step) {
        let pos = step.graph().entity(step.owner()).unwrap().pos();
        step.set_pos(pos + self.velocity * step.dt());
    }

    fn moved(&mut self, step: &mut Step) {
        self.told.push(step.graph().world_pose(step.owner()).unwrap().pos);
    }
}

#[test]
fn moved_is_called_after_all_steps_on_just_the_nodes_that_moved() {
    let mut graph = Graph::new(1);
    let drift = |name, velocity| {
        Entity::named(name)
            .with_part(Part::Located(Vec3::ZERO))
            .with(Drift { velocity, told: vec![] })
    };
    let nodes = [
        spawn(&mut graph, drift("ship", Vec3::X * 4.0), ""),
        spawn(&mut graph, drift("sailor", Vec3::Y * 4.0), "ship"),
        spawn(&mut graph, drift("cargo", Vec3::ZERO), "ship"),
        spawn(&mut graph, drift("rock", Vec3::ZERO), ""),
    ];
    step(&mut graph);
    let told = |graph: &Graph| nodes.map(|it| graph.behaviour::<Drift>(it).unwrap().told.clone());
    assert_eq!(told(&graph), [vec![Vec3::X], vec![vec3(1.0, 1.0, 0.0)], vec![Vec3::X], vec![]]);
    assert_eq!(nodes.map(|it| graph.is_moving(it)), [true, true, true, false]);

    graph.behaviour_mut::<Drift>(nodes[0]).unwrap().velocity = Vec3::ZERO;
    (0..32).for_each(|_| _ = step(&mut graph));
    assert_eq!(told(&graph).map(|it| it.len()), [1, 33, 1, 0]);
    assert_eq!(nodes.map(|it| graph.is_moving(it)), [false, true, false, false]);
}

/// Lays an egg at each step, and leaves after three.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Hen {
    steps: u32,
    eggs: u32,
    heard: usize,
}

impl Behaviour for Hen {
    const NAME: &'static str = "test.Hen";

    fn step(&mut self, step: &mut Step) {
        let (me, before) = (step.owner(), self.eggs);
        (self.steps, self.heard) = (self.steps + 1, self.heard + step.events().count());
        step.edit(self, |graph| graph.spawn(Entity::default(), me)).unwrap();
        assert_eq!(self.eggs, before + 1);
        if self.steps == 3 {
            step.command(Command::unload(format!("{self:?}")));
            step.edit(self, |graph| graph.destroy(me)).unwrap();
        }
    }

    fn enter(&mut self, _: &mut Hook) -> Result<(), GraphError> {
        self.eggs += 1;
        Ok(())
    }
}

#[test]
fn a_stepping_behaviour_can_change_the_tree_and_takes_its_own_hooks() {
    let mut graph = Graph::new(1);
    let hen = spawn(&mut graph, Entity::default().with(Hen::default()), "");
    let detached = graph.create(Entity::default().with(Hen::default()));
    let said: Vec<_> = (0..5).flat_map(|_| step(&mut graph)).collect();
    assert_eq!(said, ["Hen { steps: 3, eggs: 3, heard: 3 }"]);
    assert!(graph.entity(hen).is_none());
    assert_eq!(graph.behaviour(detached), Some(&Hen::default()));
}

#[test]
fn behaviours_are_found_by_type_and_by_id() {
    let mut graph = Graph::new(1);
    let a = spawn(&mut graph, Entity::default().with(MeshBehaviour::new("a.glb")), "");
    let b = spawn(&mut graph, Entity::default().with(Door::default()), "");
    graph.create(Entity::default().with(MeshBehaviour::new("detached.glb")));
    let added = graph.add_behaviour(b, MeshBehaviour::new("b.glb")).unwrap();
    let meshes = |graph: &Graph| -> Vec<_> {
        graph.all::<MeshBehaviour>().map(|(node, it)| (node, it.mesh.clone())).collect()
    };
    assert_eq!(meshes(&graph), [(a, "a.glb".into()), (b, "b.glb".into())]);
    assert_eq!((graph.resolve(added), graph.behaviour::<Door>(a)), (Some(b), None));
    assert_eq!(graph.assets(), ["a.glb", "b.glb", "detached.glb"]);

    let clone = graph.clone();
    graph.behaviour_mut::<MeshBehaviour>(a).unwrap().mesh = "c.glb".into();
    assert_eq!(graph.remove_behaviour(b), Some(MeshBehaviour::new("b.glb")));
    assert_eq!((meshes(&graph), graph.resolve(added)), (vec![(a, "c.glb".into())], None));
    assert_eq!(meshes(&clone), [(a, "a.glb".into()), (b, "b.glb".into())]);
}

#[test]
fn a_flipbook_runs_its_sprite_through_its_frames() {
    let frames = [0, 8, 16].map(|x| kineo_core::Region::new(x, 0, 8, 8));
    let flipbook = FlipbookBehaviour::default().with_frames(frames.into()).with_rate(2.0);
    let mut graph =
        Graph::from_root(1, Entity::default().with(SpriteBehaviour::default()).with(flipbook));
    for frame in [0, 1, 1, 2, 2, 0, 0, 1] {
        step(&mut graph);
        let sprite: &SpriteBehaviour = graph.behaviour(graph.root()).unwrap();
        assert_eq!(sprite.region, Some(frames[frame]));
    }
}
