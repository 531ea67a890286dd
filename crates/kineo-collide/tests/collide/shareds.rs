//! Many questions about many Shareds.

use kineo_core::{Group, Id, Query, Shared};

use super::*;

/// The `at`th of some balls that stand in rows, each touching the next.
fn ball(at: u32) -> Collider {
    let pos = vec3((at % 50) as f32, 0.0, (at / 50) as f32 * 2.0);
    Collider::new(Id::new("ball", at), Shape::sphere(0.6)).with_pos(pos)
}

/// How many Shareds are searched to answer a Scene, and the answers.
fn searched(scene: Scene) -> (usize, QueryResults) {
    let mut collisions = Collisions::default();
    let results = collisions.answer(scene.into(), &Library::default());
    (collisions.shareds_searched(), results)
}

#[test]
fn questions_among_many_shareds_cost_and_answer_as_they_do_inline() {
    let count = 8000;
    let queries = (0..count).step_by(5).flat_map(|at| {
        let pos = ball(at).pos;
        [
            Query::contacts(ball(at).id),
            Query::overlap(Shape::sphere(1.0), pos),
            Query::ray(pos + Vec3::Y * 2.0, vec3(1.0, -1.0, 0.2), 9.0),
        ]
    });
    let scene = Scene::default().with_queries(queries);
    let inline = answer(scene.clone().with_all((0..count).map(ball)));
    assert!(inline.contacts().len() > 3000 && inline.all_hits().len() > 6000);
    // Balls that lie together share a Shared, or each Shared is scattered over the whole field.
    for scatter in [1, 1237] {
        let shared =
            |first: u32| Shared::new((first..first + 40).map(|at| ball(at * scatter % count)));
        let shareds = || (0..count).step_by(40).map(shared);
        for scene in [scene.clone().with_all(shareds()), scene.clone().with(Shared::new(shareds()))]
        {
            let (searched, results) = searched(scene);
            assert!(
                results.contacts() == inline.contacts() && results.all_hits() == inline.all_hits()
            );
            assert!(searched < count as usize * 4, "{searched}, of 200 Shareds for 4,800 Queries");
        }
    }
}

#[test]
fn each_of_many_uses_of_one_shared_finds_its_own_contacts_without_searching_the_rest() {
    let prefab = Shared::new([Collider::new(1, Shape::sphere(0.6))]);
    let used = |at: u32| {
        let group = Group::new(ball(at).id)
            .with_pos(ball(at).pos)
            .with_rot(Quat::from_rotation_y(at as f32));
        group.with(prefab.clone().with_scope(ball(at).id))
    };
    let queries = (0..1000).map(|at| Query::contacts(1).with_scope(ball(at).id));
    let (searched, results) =
        searched(Scene::default().with_all((0..1000).map(used)).with_queries(queries));
    assert_eq!(results.contacts().len(), 49 * 20);
    for contact in results.contacts() {
        let [a, b] = [contact.scope_a, contact.scope_b].map(|it| it.index_in("ball").unwrap());
        assert_eq!(a + 1, b);
        about(contact.depth, 0.2, 1e-5);
    }
    assert!(searched < 4000, "{searched}");
}

#[test]
fn a_character_is_carried_alike_however_much_the_scene_has_been_asked() {
    let corners = |at: u32| {
        [-40.0, 40.0].map(|x| block(3, [x, -9.0, x], [x + 1.0, 9.0 + at as f32, x + 1.0]))
    };
    let deck = Group::new(2).with_velocity(Vec3::Y * 30.0).with(Shared::new([floor()]));
    let world = world((0..20).map(|at| Node::from(Shared::new(corners(at)))).chain([deck.into()]));
    for hero in heroes(Vec3::Y * 0.1) {
        for mut hero in vec![hero; 9] {
            step(&world, &mut hero, Vec3::ZERO);
            near(hero.pos, Vec3::Y * 1.154, 1e-4);
        }
    }
}
