//! Packs the particles that are meshes or trails, so that they are lit and sorted as Draws are.

use glam::{Affine3A, Quat, Vec3, vec3};
use kineo_core::scene::emitter::{Body, Life};
use kineo_core::{AlphaMode, Draw, Id, Material, Mesh, Pose};

use crate::batch::instance_writer::{InstanceWriter, MeshLookup};
use crate::batch::ribbons::Knot;
use crate::cull::chunk::FrameContext;
use crate::cull::view_test::ViewTest;
use crate::cull::visible_set::{CullOutput, Owners, PartSource};
use crate::interpolate::InterpolatedDraw;
use crate::particles::Particle;

/// Finds what each view sees of them at `time`.
pub fn find(output: &mut CullOutput, context: &FrameContext, time: f64, tests: &[ViewTest]) {
    output.reset(Owners::Particles, 0..tests.len(), context.library);
    let (CullOutput { writer, sets, .. }, meshes) = (output, &mut MeshLookup::new(context.library));
    for (_, life, group) in context.particles.at(time) {
        let Body::Mesh(mesh) = life.body else { continue };
        let mut draw = look(life, mesh, Material::default());
        for particle in group.filter(|particle| particle.size > 0.0) {
            place(&mut draw, life, &particle);
            writer.pack(
                &InterpolatedDraw::unpaired(&draw, Pose::IDENTITY),
                writer.parts.len() as u32,
                meshes,
            );
        }
    }
    for trail in context.particles.trails(time, context.alpha) {
        let points: Vec<_> = trail.collect();
        for band in points.chunk_by(|_, next| !next.1.is_first) {
            pack_band(writer, band, meshes);
        }
    }
    for (set, test) in sets.iter_mut().zip(tests).filter(|(_, test)| test.layers != 0) {
        let source = PartSource { writer, test, owner: 0, order: Some([u32::MAX; 2]) };
        (0..writer.parts.len() as u32).for_each(|part| set.add_if_visible(&source, part, false));
    }
}

fn look(life: &Life, mesh: Mesh, mut material: Material) -> Draw {
    material = life.lit.map_or(material, |lit| material.with_unlit(!lit));
    material = life.image.map_or(material, |image| material.with_texture(image));
    material = if life.additive { material.with_alpha_mode(AlphaMode::Add) } else { material };
    Draw::new(Id::NONE, mesh).with_material(material).with_camera_layers(life.layers)
}

fn place(draw: &mut Draw, life: &Life, particle: &Particle) {
    let Particle { pos, size, color, angle, velocity, seed, .. } = *particle;
    (draw.pos, draw.tint) = (pos, color);
    (draw.rot, draw.scale) = match velocity.try_normalize().filter(|_| life.stretch > 0.0) {
        Some(way) => (
            Quat::from_rotation_arc(Vec3::Y, way),
            vec3(size, size + velocity.length() * life.stretch, size),
        ),
        None => {
            let axis = vec3(91.0, 57.0, 133.0).map(|rate| libm::sinf(rate * seed));
            (Quat::from_axis_angle(axis.normalize_or(Vec3::Y), angle), Vec3::splat(size))
        }
    };
}

fn pack_band(writer: &mut InstanceWriter, band: &[(&Life, Particle)], meshes: &mut MeshLookup) {
    let Some((life, _)) = band.last() else { return };
    let draw = look(life, Mesh::QUAD, Material::default().with_alpha_mode(AlphaMode::Blend));
    let knot = |(_, it): &(&Life, Particle)| Knot {
        pos: it.pos,
        width: it.size,
        color: it.color,
        along: it.fraction,
    };
    let number = writer.parts.len() as u32;
    writer.pack_ribbon(&draw, &Affine3A::IDENTITY, band.iter().map(knot).collect(), number, meshes);
}
