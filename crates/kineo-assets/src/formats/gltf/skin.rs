//! Reads skins, and the joints and weights that bind vertices to them.

use bytemuck::Zeroable;
use glam::{Affine3A, Mat4};

use super::accessor::Accessor;
use super::file::File;
use super::hierarchy::Hierarchy;
use super::primitive::Attributes;
use super::schema::Shape;
use crate::fault::{Fault, Result};
use crate::mesh::{Influence, Skin};

/// A skin that a drawn node uses, so that the hierarchy has checked it and holds its joints.
pub(super) fn read(file: &File, hierarchy: &Hierarchy, index: usize) -> Result<Skin> {
    let skin = &file.document.skins[index];
    let count = skin.joints.len();
    let place = format_args!("skins[{index}].inverseBindMatrices");
    let binds =
        skin.inverse_bind_matrices.map(|it| Accessor::open(file, it, place, &[Shape::Mat4]));
    let binds = binds.transpose()?;
    if let Some(binds) = binds.as_ref().filter(|binds| binds.count < count) {
        binds.check_count(count, format_args!("skins[{index}] has {count} joints"))?;
    }
    let nodes = skin.joints.iter().filter_map(|joint| hierarchy.places[joint.0]);
    let joints = nodes.enumerate().map(|(at, node)| {
        let bind = binds.as_ref().map(|binds| binds.finite(at)).transpose()?;
        Ok((
            node,
            bind.map_or(Affine3A::IDENTITY, |it| Affine3A::from_mat4(Mat4::from_cols_array(&it))),
        ))
    });
    Ok(Skin { joints: joints.collect::<Result<_>>()? })
}

/// The influences on each vertex in `used`; none if the primitive has no joints.
pub(super) fn influences(attributes: &Attributes, used: &[u32]) -> Result<Vec<Influence>> {
    let mut sets = Vec::new();
    loop {
        let get = |name: &str| attributes.get(&format!("{name}_{}", sets.len()), &[Shape::Vec4]);
        match (get("JOINTS")?, get("WEIGHTS")?) {
            (Some(joints), Some(weights)) => sets.push((joints, weights)),
            (None, None) => break,
            _ => {
                let (place, set) = (attributes.place, sets.len());
                let cause =
                    format!("{place}.attributes: JOINTS_{set} and WEIGHTS_{set} go together");
                return Err(Fault::malformed(cause));
            }
        }
    }
    if sets.is_empty() {
        return Ok(Vec::new());
    }
    attributes.file.spend(used.len(), sets.len() * size_of::<Influence>())?;

    let mut influences = vec![Influence::zeroed(); used.len() * sets.len()];
    for (vertex, &at) in influences.chunks_mut(sets.len()).zip(used) {
        let at = at as usize;
        let mut total = 0.0;
        for (influence, (joints, weights)) in vertex.iter_mut().zip(&sets) {
            influence.joints = joints.floats(at).map(|joint| joint as u32);
            influence.weights = weights.finite(at)?.map(|weight| weight.max(0.0));
            total += influence.weights.iter().map(|&weight| f64::from(weight)).sum::<f64>();
        }
        // A vertex that nothing pulls would collapse to the origin.
        if total == 0.0 {
            (vertex[0].weights[0], total) = (1.0, 1.0);
        }
        for influence in vertex {
            for (joint, weight) in influence.joints.iter_mut().zip(&mut influence.weights) {
                *weight = (f64::from(*weight) / total) as f32;
                if *weight == 0.0 {
                    *joint = 0;
                }
            }
        }
    }
    Ok(influences)
}
