//! Extracts runs of plain Draws: those that are finite, have a loaded mesh and hold no rare field.
//! Nearly all of a large Scene is such runs, and nothing in them can call for a warning.

use glam::Vec3;
use kineo_assets::Library;
use kineo_core::memory::prefetch::fetch_ahead;
use kineo_core::scene::draw;
use kineo_core::{Draw, Id, Mesh, Node};

use crate::extract::flat_scene::{FlatDraw, FlatScene, Slot};

/// Reads Draws that stand side by side.
pub struct PlainDrawReader<'a> {
    library: &'a Library,
    /// Neighbours mostly share a mesh, so its reach is looked up once for a run of them.
    last: (Mesh, f32),
}

impl<'a> PlainDrawReader<'a> {
    pub fn new(library: &'a Library) -> Self {
        let reach = library.mesh(Mesh::CUBE).map_or(0.0, |cube| cube.reach);
        PlainDrawReader { library, last: (Mesh::CUBE, reach) }
    }

    #[inline(always)]
    fn read(&mut self, node: &Node, slot: Slot) -> Option<(FlatDraw, Id)> {
        let Node::Draw(draw) = node else { return None };
        if draw::rare(draw).is_some() || !is_finite(draw) {
            return None;
        }
        if draw.mesh != self.last.0 {
            self.last = (draw.mesh, self.library.mesh(draw.mesh)?.reach);
        }
        let (max_scale, reach) = (greatest(draw.scale.abs()), self.last.1);
        Some((FlatDraw { slot, pos: draw.pos, max_scale, reach }, draw.id))
    }

    /// Appends the plain Draws that `nodes` start with, the first of which stands at `first`.
    /// Returns how many they are.
    #[inline(never)]
    pub fn take(&mut self, nodes: &[Node], first: Slot, scope: Id, flat: &mut FlatScene) -> usize {
        let start = flat.draws.len();
        for (child, node) in (first.child..).zip(nodes) {
            fetch_ahead(node);
            let Some((draw, id)) = self.read(node, Slot { child, ..first }) else { break };
            flat.draws.push(draw);
            flat.draw_ids.push(id);
        }
        if scope != Id::NONE {
            flat.draw_ids[start..].iter_mut().for_each(|id| *id = id.in_scope(scope));
        }
        flat.draws.len() - start
    }
}

/// Tests all its numbers in a few vector instructions: a sum is finite only if its terms are. It
/// may also overflow, so `false` calls for a closer look.
#[inline(always)]
fn is_finite(Draw { pos, rot, scale, tint, .. }: &Draw) -> bool {
    let (rot, tint) = (rot.to_array(), tint.to_array());
    let (first, last) = ([pos.x, pos.y, pos.z, scale.x], [pos.z, scale.x, scale.y, scale.z]);
    let sum = |at: usize| (rot[at] + tint[at]) + (first[at] + last[at]);
    (0..4).fold(true, |finite, at| finite & (sum(at).abs() < f32::INFINITY))
}

/// Without the care for NaN that makes `f32::max` several instructions.
#[inline(always)]
pub fn greatest(v: Vec3) -> f32 {
    let of_two = if v.x > v.y { v.x } else { v.y };
    if of_two > v.z { of_two } else { v.z }
}

#[cfg(test)]
mod tests {
    use kineo_core::{Draw, Light};

    use super::*;

    #[test]
    fn a_run_ends_at_the_first_node_that_is_not_plain() {
        let (library, count) = (Library::default(), 100);
        let draw = |at: usize| {
            let mesh = [Mesh::CUBE, Mesh::SPHERE][at / 7 % 2];
            Draw::new(at as u64, mesh).with_pos(Vec3::X * at as f32)
        };
        for end in [0, 1, 33, count] {
            let mut nodes: Vec<Node> = (0..count).map(|at| draw(at).into()).collect();
            nodes.iter_mut().skip(end).step_by(9).for_each(|node| {
                *node = Light::ambient(Default::default()).into();
            });
            let (mut flat, first) = (FlatScene::default(), Slot { list: 3, child: 5 });
            assert_eq!(
                PlainDrawReader::new(&library).take(&nodes, first, 9.into(), &mut flat),
                end
            );
            assert_eq!((flat.draws.len(), flat.draw_ids.len()), (end, end));
            for (at, (taken, id)) in flat.draws.iter().zip(&flat.draw_ids).enumerate() {
                let reach = library.mesh(draw(at).mesh).unwrap().reach;
                assert_eq!((taken.slot.child, taken.pos.x), (at as u32 + 5, at as f32));
                assert_eq!((taken.reach, *id), (reach, draw(at).id.in_scope(9)));
            }
        }
    }
}
