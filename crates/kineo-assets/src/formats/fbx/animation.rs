//! Makes a clip of each take. FBX has a curve for each number, and Euler angles, so they are sampled.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use glam::DVec3;
use kineo_core::Clip;

use super::curve::{Curve, TICKS_A_SECOND};
use super::deformer::Morph;
use super::document::Object;
use super::hierarchy::{Hierarchy, Model};
use super::placement::{CHANNELS, Channels};
use crate::animation::clip::{self, ClipData, Keys, Track};
use crate::fault::{Fault, Result};
use crate::formats::model::import::Import;
use crate::mesh::transform::Transform;

/// Samples a second. The file's frames are split or skipped evenly to come within these.
const RATES: (f64, f64) = (30.0, 120.0);

/// What samples may take in any file, and how much more for each byte of it. Two keys can be years apart.
const SAMPLE_BYTES: usize = 32 << 20;
const SAMPLE_RATIO: usize = 256;

/// The curves of a vector's three numbers.
type Curves<'a> = [Option<Curve<'a>>; 3];

/// What one take changes.
#[derive(Default)]
struct Take<'a> {
    /// By a model's place, and then as the `CHANNELS`.
    models: BTreeMap<usize, [Curves<'a>; 3]>,
    /// By the id of a blend shape's channel.
    weights: BTreeMap<i64, Curve<'a>>,
}

fn curves(group: Object<'_>) -> Curves<'_> {
    ["d|X", "d|Y", "d|Z"].map(|axis| {
        group
            .inputs("AnimationCurve")
            .find(|it| it.1 == axis)
            .and_then(|(curve, _)| Curve::new(curve.record))
    })
}

fn vector(curves: &Curves, rest: DVec3, time: f64) -> DVec3 {
    DVec3::from(
        [0, 1, 2].map(|axis| curves[axis].as_ref().map_or(rest[axis], |curve| curve.at(time))),
    )
}

/// A model's scale at rest, and at each key that any take has for it.
pub fn scalings(model: Object<'_>, rest: DVec3) -> impl Iterator<Item = DVec3> {
    let groups =
        model.inputs("AnimationCurveNode").filter(|(_, property)| *property == CHANNELS[2].0);
    let keyed = groups.flat_map(move |(group, _)| {
        let curves = curves(group);
        let times = curves.iter().flatten().flat_map(Curve::key_times);
        Vec::from_iter(times.map(|time| vector(&curves, rest, time)))
    });
    [rest].into_iter().chain(keyed)
}

impl<'a> Take<'a> {
    fn of(layer: Object<'a>, hierarchy: &Hierarchy) -> Take<'a> {
        let mut take = Take::default();
        for group in layer.children("AnimationCurveNode") {
            if let Some((model, property)) = group.outputs("Model").next()
                && let Some(channel) = CHANNELS.iter().position(|(name, _)| *name == property)
                && let Some(&place) = hierarchy.places.get(&model.id)
            {
                take.models.entry(place).or_default()[channel] = curves(group);
            } else if let Some((channel, "DeformPercent")) = group.outputs("Deformer").next() {
                let curve =
                    group.children("AnimationCurve").next().and_then(|it| Curve::new(it.record));
                take.weights.extend(curve.map(|curve| (channel.id, curve)));
            }
        }
        take
    }

    /// The times of its first and last keys.
    fn span(&self) -> Option<(f64, f64)> {
        let curves =
            self.models.values().flatten().flatten().flatten().chain(self.weights.values());
        curves.map(Curve::span).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
    }

    fn channels(&self, hierarchy: &Hierarchy, place: usize, time: f64) -> Channels {
        let rest = hierarchy.models[place].placement.rest;
        self.models
            .get(&place)
            .map_or(rest, |curves| [0, 1, 2].map(|at| vector(&curves[at], rest[at], time)))
    }
}

/// `length` is the file's.
pub fn read(
    hierarchy: &Hierarchy,
    morphs: &[Morph],
    import: &mut Import,
    length: usize,
) -> Result<Vec<ClipData>> {
    let mut sampler = Sampler {
        hierarchy,
        morphs,
        import,
        room: SAMPLE_BYTES.saturating_add(SAMPLE_RATIO.saturating_mul(length)),
    };
    let stacks = hierarchy.document.all("AnimationStack");
    let clips = stacks
        .map(|stack| sampler.clip(stack).map_err(|fault| fault.at(stack.place())).transpose());
    clips.flatten().collect()
}

struct Sampler<'a, 'b> {
    hierarchy: &'a Hierarchy<'a>,
    morphs: &'a [Morph],
    import: &'a mut Import<'b>,
    /// The bytes that are left for samples.
    room: usize,
}

impl Sampler<'_, '_> {
    /// `None` for a take without keys.
    fn clip(&mut self, stack: Object) -> Result<Option<ClipData>> {
        let hierarchy = self.hierarchy;
        let takes = stack.children("AnimationLayer").map(|layer| Take::of(layer, hierarchy));
        let mut takes = takes.filter_map(|take| Some((take.span()?, take)));
        let Some(((first_key, last_key), take)) = takes.next() else { return Ok(None) };
        if takes.next().is_some() {
            self.import.mend(
                stack.place(),
                "only its first animation layer is read; merge its layers, or bake it",
            );
        }
        let [from, to] = ["LocalStart", "LocalStop"]
            .map(|name| stack.number(name).unwrap_or(0.0) / TICKS_A_SECOND);
        // A take is often as long as the timeline was, whatever its keys.
        let (from, to) = Some((from.max(first_key), to.min(last_key)))
            .filter(|it| it.0 < it.1)
            .unwrap_or((first_key, last_key.max(first_key)));

        let rate = hierarchy.document.frames_a_second;
        let rate = rate * (RATES.0 / rate - 0.01).ceil() / (rate / RATES.1).ceil();
        let count = (((to - from) * rate - 1e-3).ceil() as usize).saturating_add(1);
        let follows = |(_, it): &(usize, &Model)| {
            it.compensates && it.parent.is_some_and(|it| take.models.contains_key(&it))
        };
        self.spend(
            1,
            hierarchy.models.len() + self.morphs.iter().map(|it| it.channels.len()).sum::<usize>(),
        )?;
        let moved = hierarchy.models.iter().enumerate().filter(follows).map(|(place, _)| place);
        let moved = BTreeSet::from_iter(moved.chain(take.models.keys().copied()));
        let morphs = self
            .morphs
            .iter()
            .filter(|it| it.channels.iter().any(|(id, _)| take.weights.contains_key(id)));
        let weights: usize = morphs.clone().map(|morph| morph.channels.len()).sum();
        self.spend(count, moved.len() * size_of::<Transform>() + (weights + 3) * size_of::<f32>())?;

        let moments = Vec::from_iter((0..count).map(|frame| (from + frame as f64 / rate).min(to)));
        // A clip has no times before 0.
        let times: Arc<[f32]> = moments.iter().map(|time| (time - from.min(0.0)) as f32).collect();
        let mut tracks = Vec::new();
        for place in moved {
            self.add_model(&take, place, (&moments, &times), &mut tracks)?;
        }
        for &Morph { node, first_weight, ref channels } in morphs {
            let weight = |time: f64, &(id, rest): &(i64, f32)| {
                take.weights
                    .get(&id)
                    .map(|curve| (curve.at(time) / 100.0) as f32)
                    .filter(|it| it.is_finite())
                    .unwrap_or(rest)
            };
            let values = moments
                .iter()
                .flat_map(|&time| channels.iter().map(move |it| weight(time, it)))
                .collect();
            let keys = Keys::Weights { first: first_weight, count: channels.len() as u32, values };
            tracks.push(Track { node, times: times.clone(), curve: clip::Curve::Linear, keys });
        }
        tracks.sort_by_key(|track| track.node);
        let (start, duration) = (times[0], times[count - 1]);
        Ok(Some(ClipData {
            name: stack.name().into(),
            id: Clip::index(0),
            cue: start,
            start,
            duration,
            tracks,
        }))
    }

    fn spend(&mut self, count: usize, size: usize) -> Result<()> {
        let cause = "it is too long for the size of the file; shorten it, or bake it to a key at each frame";
        self.room = self
            .room
            .checked_sub(count.saturating_mul(size))
            .ok_or_else(|| Fault::malformed(cause))?;
        self.import.spend(count, size)
    }

    fn add_model(
        &self,
        take: &Take,
        place: usize,
        (moments, times): (&[f64], &Arc<[f32]>),
        tracks: &mut Vec<Track>,
    ) -> Result<()> {
        let (hierarchy, model) = (self.hierarchy, &self.hierarchy.models[place]);
        let pose = |take: &Take, time: f64| {
            let above = model
                .parent
                .filter(|_| model.compensates)
                .map_or(DVec3::ONE, |it| take.channels(hierarchy, it, time)[2]);
            hierarchy.transforms(model, take.channels(hierarchy, place, time), above)
        };
        let is_sound =
            |time: &f64| take.channels(hierarchy, place, *time).iter().all(|it| it.is_finite());
        let (rest, poses) = (
            pose(&Take::default(), 0.0),
            Vec::from_iter(moments.iter().map(|&time| pose(take, time))),
        );
        if !moments.iter().all(is_sound)
            || !poses
                .as_flattened()
                .iter()
                .all(|pose| pose.pos.is_finite() && pose.scale.is_finite())
        {
            return Err(Fault::malformed("a key is NaN or infinite").at(model.object.place()));
        }
        for which in usize::from(!model.compensates)..2 {
            let (node, rest, all) = (model.node + which as u32 - 1, rest[which], || {
                poses.iter().map(|pose| pose[which])
            });
            let keys = [
                unless_at_rest(all().map(|it| it.pos), |it| {
                    it.abs_diff_eq(rest.pos, 1e-6 * rest.pos.length())
                })
                .map(Keys::Pos),
                unless_at_rest(all().map(|it| it.rot), |it| it.abs_diff_eq(rest.rot, 1e-6))
                    .map(Keys::Rot),
                unless_at_rest(all().map(|it| it.scale), |it| {
                    it.abs_diff_eq(rest.scale, 1e-6 * rest.scale.length())
                })
                .map(Keys::Scale),
            ];
            tracks.extend(keys.into_iter().flatten().map(|keys| Track {
                node,
                times: times.clone(),
                curve: clip::Curve::Linear,
                keys,
            }));
        }
        Ok(())
    }
}

fn unless_at_rest<T: Copy>(
    keys: impl Iterator<Item = T> + Clone,
    is_at_rest: impl Fn(T) -> bool,
) -> Option<Arc<[T]>> {
    (!keys.clone().all(is_at_rest)).then(|| keys.collect())
}
