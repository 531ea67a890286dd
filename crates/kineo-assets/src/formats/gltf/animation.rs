//! Reads animations as clips.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{Quat, Vec3};
use kineo_core::Clip;
use kineo_core::math::pose::unit;

use super::accessor::Accessor;
use super::file::File;
use super::hierarchy::Hierarchy;
use super::pointers::{Aim, Pointers};
use super::schema::{Interpolation, Keyframes, Shape, Target, Whole};
use crate::animation::clip::{ClipData, Curve, Keys, Track};
use crate::fault::Result;
use crate::mesh::MeshAsset;

struct Reader<'a> {
    file: &'a File<'a>,
    hierarchy: &'a Hierarchy,
    pointers: &'a Pointers,
    mesh: &'a MeshAsset,
    /// For each node with morph targets, where its weights start and how many there are.
    weights: BTreeMap<u32, (u32, usize)>,
    /// By accessor, so that tracks which share their times can be seen to.
    times: BTreeMap<Whole, Arc<[f32]>>,
}

/// The clips of `mesh`, which has its nodes and parts.
pub(super) fn read(
    file: &File,
    hierarchy: &Hierarchy,
    pointers: &Pointers,
    mesh: &MeshAsset,
) -> Result<Vec<ClipData>> {
    let mut weights = BTreeMap::new();
    for part in mesh.parts.iter().filter(|part| !part.primitive.targets.is_empty()) {
        let (_, count) = weights.entry(part.node).or_insert((part.first_weight, 0));
        *count = part.primitive.targets.len().max(*count);
    }
    let mut reader = Reader { file, hierarchy, pointers, mesh, weights, times: BTreeMap::new() };
    let clips = file.document.animations.iter().enumerate().map(|(index, animation)| {
        let ((start, duration), tracks) = reader.tracks(index)?;
        let name = animation.name.clone().unwrap_or_default();
        Ok(ClipData { name, id: Clip::index(index as u32), cue: 0.0, start, duration, tracks })
    });
    clips.collect()
}

impl Reader<'_> {
    /// The times of an animation's first and last keys, and those of its tracks that change
    /// anything in the scene.
    fn tracks(&mut self, index: usize) -> Result<((f32, f32), Vec<Track>)> {
        let animation = &self.file.document.animations[index];
        let (mut start, mut duration, mut tracks) = (None::<f32>, 0.0_f32, Vec::new());
        for (at, channel) in animation.channels.iter().enumerate() {
            let place = format_args!("animations[{index}].channels[{at}]");
            let sampler = channel.sampler;
            let keys = sampler.in_list(
                &animation.samplers,
                "samplers",
                format_args!("{place}.sampler"),
            )?;
            let aim = self.aim(&channel.target, &format!("{place}.target"))?;

            let place = format!("animations[{index}].samplers[{sampler}]");
            let times = self.times(keys.input, &place)?;
            let (first, last) = (times[0], times[times.len() - 1]);
            duration = duration.max(last);
            // Optimisers leave a constant track one key, at any time.
            if first < last {
                start = Some(start.map_or(first, |start| start.min(first)));
            }
            if let Some((node, aim)) = aim {
                tracks.extend(self.track(node, aim, keys, times, &place)?);
            }
        }
        tracks.sort_by_key(|track| track.node);
        Ok(((start.filter(|&start| start > 0.0).unwrap_or(0.0), duration), tracks))
    }

    /// What a channel changes and the node that its track goes with, if that is in the scene.
    fn aim<'t>(&self, target: &'t Target, place: &str) -> Result<Option<(u32, Aim<'t>)>> {
        let pointer = &target.extensions.pointer.pointer;
        let aim = match target.path.as_str() {
            "pointer" => self.pointers.aim(pointer).or_else(|| {
                let pointer: String = pointer.chars().take(200).collect();
                let what = format_args!("kineo cannot animate {pointer:?}, so it keeps its value");
                self.file.mend(place, what);
                None
            }),
            // Another extension may aim a channel at something other than a node.
            path => target.node.map(|node| Aim::Node(node, path)),
        };
        let node = match &aim {
            Some(Aim::Node(node, _)) => {
                *node.in_list(&self.hierarchy.places, "nodes", format_args!("{place}.node"))?
            }
            _ => (!self.mesh.nodes.is_empty()).then_some(0),
        };
        Ok(node.zip(aim))
    }

    fn times(&mut self, index: Whole, place: &str) -> Result<Arc<[f32]>> {
        if let Some(times) = self.times.get(&index) {
            return Ok(times.clone());
        }
        let input =
            Accessor::open(self.file, index, format_args!("{place}.input"), &[Shape::Scalar])?;
        let times = input.all(self.file, |[time]| time)?;
        if times.is_empty() {
            return Err(input.fault(".count", format_args!("{place} needs at least one key")));
        }
        if let Some(at) = times.windows(2).position(|pair| pair[1] < pair[0]) {
            let cause = format_args!("the times of {place} go back after element {at}");
            return Err(input.fault("", cause));
        }
        Ok(self.times.entry(index).or_insert(times.into()).clone())
    }

    fn track(
        &self,
        node: u32,
        aim: Aim,
        keyframes: &Keyframes,
        times: Arc<[f32]>,
        place: &str,
    ) -> Result<Option<Track>> {
        let file = self.file;
        let (curve, per_key) = match keyframes.interpolation {
            Some(Interpolation::Step) => (Curve::Step, 1),
            Some(Interpolation::Linear) | None => (Curve::Linear, 1),
            Some(Interpolation::CubicSpline) => (Curve::Cubic, 3),
        };
        let output = |shape: Shape, per_value: usize| {
            let output =
                Accessor::open(file, keyframes.output, format_args!("{place}.output"), &[shape])?;
            let count = (times.len() * per_key).saturating_mul(per_value);
            output.check_count(
                count,
                format_args!("the {} keys of {place} need {count}", times.len()),
            )?;
            output.vouched_for(file, file.fetched())
        };
        let path = match aim {
            Aim::Node(_, path) => path,
            Aim::Properties { first, count } => {
                let output =
                    output([Shape::Scalar, Shape::Vec2, Shape::Vec3, Shape::Vec4][count - 1], 1)?;
                let keys = output.all(file, |numbers: [f32; 4]| numbers)?;
                let values = keys.iter().flat_map(|key| &key[..count]).copied().collect();
                let keys = Keys::Properties { first, count: count as u32, values };
                return Ok(Some(Track { node, times, curve, keys }));
            }
        };
        let rest = self.mesh.nodes[node as usize].rest;
        let vectors = |rest: Vec3| {
            let keys = output(Shape::Vec3, 1)?.all(file, Vec3::from)?;
            Ok(unless_at_rest(keys, curve, rest))
        };
        let keys = match (path, self.weights.get(&node)) {
            ("translation", _) => vectors(rest.pos)?.map(Keys::Pos),
            ("scale", _) => vectors(rest.scale)?.map(Keys::Scale),
            ("rotation", _) => {
                let mut keys = output(Shape::Vec4, 1)?.normalized().all(file, Quat::from_array)?;
                if curve != Curve::Cubic {
                    keys.iter_mut().for_each(|key| *key = unit(*key));
                }
                unless_at_rest(keys, curve, rest.rot).map(Keys::Rot)
            }
            ("weights", Some(&(first, count))) => {
                // A primitive that was left out may have had more targets than the others.
                let declared = self.declared_targets(node).max(count);
                let values = output(Shape::Scalar, declared)?.normalized().all(file, |[it]| it)?;
                let values = match declared == count {
                    true => values.into(),
                    false => values.chunks(declared).flat_map(|it| &it[..count]).copied().collect(),
                };
                Some(Keys::Weights { first, count: count as u32, values })
            }
            _ => None,
        };
        Ok(keys.map(|keys| Track { node, times, curve, keys }))
    }

    fn declared_targets(&self, node: u32) -> usize {
        let document = self.file.document;
        let mesh = document.nodes[self.hierarchy.order[node as usize]].mesh;
        let primitives = mesh.iter().flat_map(|mesh| &document.meshes[mesh.0].primitives);
        primitives.map(|primitive| primitive.targets.len()).max().unwrap_or(0)
    }
}

/// Exporters key every property of every joint, and most of those tracks change nothing.
fn unless_at_rest<T: PartialEq>(keys: Vec<T>, curve: Curve, rest: T) -> Option<Arc<[T]>> {
    (curve == Curve::Cubic || keys.iter().any(|key| *key != rest)).then(|| keys.into())
}
