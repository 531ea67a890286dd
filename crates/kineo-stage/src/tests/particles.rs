use std::f32::consts::FRAC_PI_2;

use glam::{Quat, Vec3, vec2, vec3};
use kineo_assets::Library;
use kineo_core::{Emitter, Emitter2d, Group, Launch, Node, Scene, Shared, Warnings};

use super::{codes, scene, still};
use crate::Stage;
use crate::inspect::{Frame, inspect};
use crate::particles::MOST_PARTICLES;

/// The Frame at `alpha` of the last of `steps` steps, at 100 a second.
fn after(steps: u32, alpha: f32, view: impl Fn(u32) -> Scene) -> Frame {
    let (library, mut warnings) = (Library::default(), Warnings::default());
    let mut stage = Stage::new(&Launch::default().with_step_hz(100), view(0));
    for step in 1..=steps {
        stage.check(&library, &mut warnings);
        stage.advance(view(step));
    }
    inspect(&mut stage, alpha, (64, 64), &library, &mut warnings)
}

fn shot(velocity: Vec3) -> Emitter {
    Emitter::new(1).with_bursts(1, 1).with_velocity(velocity).with_spread(0.0)
}

#[test]
fn a_rate_keeps_rate_times_lifetime_particles_alive() {
    let smoke = |_| scene([Emitter::new(1).with_rate(37.0).with_lifetime(2.0..2.0)]);
    assert_eq!(after(50, 1.0, smoke).particles(1).len(), 18);
    assert_eq!(after(450, 1.0, smoke).particles(1).len(), 74);
}

#[test]
fn each_rise_of_the_counter_is_one_burst() {
    let count = |counters: &[u32]| {
        let view = |step| scene([Emitter::new(1).with_bursts(counters[step as usize], 10)]);
        after(counters.len() as u32 - 1, 1.0, view).particles(1).len()
    };
    assert_eq!(count(&[0, 0]), 0);
    assert_eq!(count(&[0, 1, 1, 3]), 30);
    assert_eq!(count(&[57, 57]), 10);
    assert_eq!(count(&[0, 2, 0, 1]), 30);
    let restored = |step| scene([Emitter::new(1).with_bursts(step * 400, 10).with_cut(true)]);
    assert_eq!(after(1, 1.0, restored).particles(1).len(), 10);
}

#[test]
fn a_particle_flies_on_a_parabola_between_steps_too() {
    let frame = after(50, 0.5, |_| scene([shot(Vec3::X * 2.0).with_gravity(Vec3::NEG_Y * 10.0)]));
    assert!(frame.particles(1)[0].abs_diff_eq(vec3(0.99, -5.0 * 0.495 * 0.495, 0.0), 1e-5));
}

#[test]
fn drag_agrees_with_small_steps() {
    for drag in [1e-6, 0.02, 0.03, 4.0] {
        let (gravity, mut velocity) = (vec3(0.0, -10.0, 0.0), vec3(3.0, 4.0, 0.0));
        let emitter = shot(velocity).with_gravity(gravity).with_drag(drag);
        let mut pos = Vec3::ZERO;
        for _ in 0..8000 {
            velocity += (gravity - velocity * drag) * 1e-4;
            pos += velocity * 1e-4;
        }
        let found = after(80, 1.0, |_| scene([emitter.clone()])).particles(1)[0];
        assert!(found.abs_diff_eq(pos, 2e-3), "{drag}: {found} is not {pos}");
    }
}

#[test]
fn particles_outlive_their_emitter_and_then_die() {
    let once = |step| scene((step == 0).then(|| shot(Vec3::X)));
    assert!(after(99, 1.0, once).particles(1)[0].abs_diff_eq(Vec3::X * 0.99, 1e-5));
    assert!(after(101, 1.0, once).particles(1).is_empty());
}

#[test]
fn time_scale_slows_and_pauses_particles() {
    let view = |step| scene([shot(Vec3::X)]).with_time_scale(if step > 20 { 0.0 } else { 0.5 });
    assert!(after(90, 0.3, view).particles(1)[0].abs_diff_eq(Vec3::X * 0.1, 1e-6));
}

#[test]
fn a_group_aims_births_and_leaves_the_living_alone() {
    let gun = |step: u32| {
        let group = Group::new(1).with_pos(Vec3::Y * (5 + step) as f32);
        scene([group.with_rot(Quat::from_rotation_y(FRAC_PI_2)).with(shot(Vec3::Z))])
    };
    assert!(after(50, 1.0, gun).particles(1)[0].abs_diff_eq(vec3(0.5, 5.0, 0.0), 1e-5));
}

#[test]
fn a_fast_emitter_leaves_an_even_trail_unless_it_is_cut() {
    let trail = |cut| {
        let emitter = Emitter::new(1).with_rate(400.5).with_velocity(Vec3::ZERO).with_cut(cut);
        let frame = after(1, 1.0, |step| scene([emitter.clone().with_pos(Vec3::X * step as f32)]));
        frame.particles(1).iter().map(|pos| (pos.x * 100.0).round()).collect::<Vec<_>>()
    };
    assert_eq!(trail(false), [25.0, 50.0, 75.0, 100.0]);
    assert_eq!(trail(true), [100.0; 4]);
}

#[test]
fn directions_fill_the_cone_evenly_and_the_same_on_every_run() {
    let view = |_| scene([shot(Vec3::X * 2.0).with_bursts(1, 2000).with_spread(FRAC_PI_2)]);
    let frame = after(50, 1.0, view);
    let places = frame.particles(1);
    assert!(places.iter().all(|pos| pos.x >= -1e-6 && (pos.length() - 1.0).abs() < 1e-4));
    // A hemisphere's centre of mass is half way along its axis.
    assert!((places.iter().sum::<Vec3>() / 2000.0).abs_diff_eq(Vec3::X * 0.5, 0.04));
    assert_eq!(places, after(50, 1.0, view).particles(1));
}

#[test]
fn a_2d_emitter_fans_out_in_the_plane() {
    let fan = Emitter2d::new(1).with_bursts(1, 200).with_velocity(vec2(10.0, 0.0));
    let frame = after(50, 1.0, |_| scene([fan.clone().with_spread(45.0)]));
    let slopes: Vec<_> = frame.particles(1).iter().map(|pos| pos.y / pos.x).collect();
    assert!(frame.particles(1).iter().all(|pos| pos.z == 0.0 && pos.x > 0.0));
    assert!(slopes.iter().all(|slope| slope.abs() <= 1.001));
    assert!(slopes.iter().any(|slope| *slope > 0.9) && slopes.iter().any(|slope| *slope < -0.9));
}

#[test]
fn an_emitter_in_a_shared_runs_as_it_would_inline() {
    let torch =
        Group::new(2).with_rot(Quat::from_rotation_z(1.0)).with(shot(Vec3::Y).with_rate(50.0));
    let at = |node: Node| scene([Group::new(1).with_pos(Vec3::X).with(node)]);
    let shared = Shared::new([torch.clone()]);
    let inline = after(30, 0.5, |_| at(torch.clone().into()));
    assert_eq!(inline.particles(1).len(), 15);
    assert_eq!(after(30, 0.5, |_| at(shared.clone().into())).particles(1), inline.particles(1));
}

#[test]
fn faulty_emitters_warn_and_harm_no_others() {
    let frame = still(&scene([shot(Vec3::NAN), Emitter::new(2).with_bursts(1, 3)]));
    assert_eq!((codes(&frame), frame.particles(2).len()), (vec!["not-finite"], 3));
    let frame = still(&scene([shot(Vec3::X), shot(Vec3::Y)]));
    assert_eq!((codes(&frame), frame.particles(1).len()), (vec!["duplicate-emitter-id"], 2));
    let flood = Emitter::new(1).with_rate(f32::MAX).with_pos(Vec3::Z * 99.0);
    let frame = still(&scene([flood]));
    assert_eq!(
        (codes(&frame), frame.particles(1).len()),
        (vec!["too-many-particles"], MOST_PARTICLES)
    );
}
