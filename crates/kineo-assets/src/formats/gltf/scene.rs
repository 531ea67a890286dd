//! Reads the default scene: its nodes, and the parts and skins that they place.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{Affine3A, Mat4, Quat, Vec3};
use kineo_core::Camera;
use kineo_core::asset::limit::MAX_BYTES;
use kineo_core::math::pose::unit;
use kineo_core::scene::id::hash_name;
use kineo_platform::jobs;

use super::accessor::Accessor;
use super::file::File;
use super::hierarchy::Hierarchy;
use super::material::Surfaces;
use super::pointers::{Owner, Pointers};
use super::schema::{self, Shape};
use super::{light, primitive, skin};
use crate::animation::properties::{LightValues, Visibility};
use crate::fault::{Fault, Result};
use crate::mesh::transform::Transform;
use crate::mesh::{MeshAsset, MeshNode, Part, Primitive};

/// A mesh of the file, and whether it is used with a skin.
type MeshUse = (usize, bool);

/// The nodes, parts, skins and weights of a mesh that is yet to be completed.
pub(super) fn read(file: &File, hierarchy: &Hierarchy, pointers: &Pointers) -> Result<MeshAsset> {
    let document = file.document;
    let mut mesh = MeshAsset {
        nodes: nodes(file, hierarchy, pointers)?,
        weights: pointers.values.clone(),
        properties: pointers.values.len(),
        variants: document.extensions.variants.variants.iter().map(|it| it.name.clone()).collect(),
        ..MeshAsset::default()
    };
    let mut users = Vec::new();
    for (place, &at) in (0..).zip(&hierarchy.order).filter(|&(_, &at)| hierarchy.shown[at]) {
        let node = &document.nodes[at];
        let Some(index) = node.mesh else { continue };
        let declared =
            index.in_list(&document.meshes, "meshes", format_args!("nodes[{at}].mesh"))?;
        let instances = instances(file, at)?;
        let copies = instances.as_ref().map_or(1, Vec::len);
        file.spend(copies, declared.primitives.len() * size_of::<Part>())?;
        users.push((place, at, (index.0, node.skin.is_some()), instances));
    }
    let meshes = primitives(file, users.iter().map(|&(_, _, used, _)| used), pointers)?;

    let mut skins = BTreeMap::new();
    for (node, at, used, instances) in users {
        let declared = &document.nodes[at];
        let first_weight = mesh.weights.len() as u32;
        let count = meshes[&used].iter().map(|it| it.targets.len()).max().unwrap_or(0);
        let weights = declared.weights.as_ref().unwrap_or(&document.meshes[used.0].weights);
        file.spend(count, size_of::<f32>())?;
        mesh.weights.extend((0..count).map(|at| weights.get(at).copied().unwrap_or(0.0)));

        for primitive in &meshes[&used] {
            let matrix = Affine3A::IDENTITY;
            let primitive = primitive.clone();
            let mut part =
                Part { primitive, node, instance: None, matrix, skin: None, first_weight };
            match (declared.skin, part.primitive.joint_bounds.last(), &instances) {
                (Some(index), Some(&(highest, _)), _) => {
                    check_joint(file, used.0, highest, index.0)?;
                    if !skins.contains_key(&index) {
                        mesh.skins.push(skin::read(file, hierarchy, index.0)?);
                    }
                    part.skin = Some(*skins.entry(index).or_insert(mesh.skins.len() as u32 - 1));
                    mesh.parts.push(part);
                }
                (_, _, Some(instances)) => {
                    let copy = |&instance| Part { instance: Some(instance), ..part.clone() };
                    mesh.parts.extend(instances.iter().map(copy));
                }
                _ => mesh.parts.push(part),
            }
        }
    }
    Ok(mesh)
}

fn check_joint(file: &File, mesh: usize, joint: u32, skin: usize) -> Result<()> {
    let count = file.document.skins[skin].joints.len();
    if joint as usize >= count {
        return Err(Fault::malformed(format!(
            "skins[{skin}].joints: it has {count}, \
             so joint {joint} of meshes[{mesh}] is out of range"
        )));
    }
    Ok(())
}

fn nodes(file: &File, hierarchy: &Hierarchy, pointers: &Pointers) -> Result<Vec<MeshNode>> {
    let lights = light::read(file.document);
    let node = |&at: &usize| {
        let node = &file.document.nodes[at];
        let place = format_args!("nodes[{at}].extensions.KHR_lights_punctual.light");
        let light = node.extensions.punctual.as_ref().filter(|_| hierarchy.shown[at]);
        let index = light.map(|it| it.light);
        let light = index.map(|it| it.in_list(&lights, "lights", place)).transpose()?;
        let start = index.and_then(|it| pointers.start_of(Owner::Light(it.0)));
        let place = format_args!("nodes[{at}].camera");
        let lens = node.camera.map(|it| it.in_list(&file.document.cameras, "cameras", place));
        Ok(MeshNode {
            name: node.name.clone().unwrap_or_default(),
            parent: hierarchy.parents[at].and_then(|parent| hierarchy.places[parent]),
            rest: transform(file, node, at),
            light: light.map(|(light, _)| *light),
            light_values: start.zip(light).map(|(start, (_, factor))| LightValues(start, *factor)),
            camera: lens.transpose()?.filter(|_| hierarchy.shown[at]).map(camera),
            visibility: match pointers.start_of(Owner::Node(at)) {
                Some(start) => Visibility::Keyed(start),
                None if node.extensions.visibility.visible == Some(false) => Visibility::Hidden,
                None => Visibility::Shown,
            },
            extras: node.extras.as_ref().map(|json| json.get().into()),
            ..MeshNode::default()
        })
    };
    hierarchy.order.iter().map(node).collect()
}

/// It looks along −z. Its picture is as wide as the window is, whatever the file says.
fn camera(declared: &schema::Camera) -> Camera {
    let camera = Camera::look_at(Vec3::ZERO, Vec3::NEG_Z);
    let Some(lens) = declared.perspective.as_ref().or(declared.orthographic.as_ref()) else {
        return camera;
    };
    let camera = lens.yfov.map_or(camera, |it| camera.with_fov_y(it));
    let camera = lens.ymag.map_or(camera, |it| camera.with_orthographic(2.0 * it.abs()));
    let camera = lens.znear.map_or(camera, |it| camera.with_near(it));
    lens.zfar.map_or(camera, |it| camera.with_far(it))
}

fn transform(file: &File, node: &schema::Node, at: usize) -> Transform {
    let matrix = node.matrix.map(|matrix| Affine3A::from_mat4(Mat4::from_cols_array(&matrix)));
    // Some exporters write the identity beside the transform that they mean.
    let Some(matrix) = matrix.filter(|&matrix| matrix != Affine3A::IDENTITY) else {
        return Transform {
            pos: node.translation.into(),
            rot: unit(Quat::from_array(node.rotation)),
            scale: node.scale.map_or(Vec3::ONE, Vec3::from),
        };
    };
    let transform = Transform::of_matrix(&matrix);
    if !transform.matrix().abs_diff_eq(matrix, transform.scale.abs().max_element() * 0.01) {
        let what = "it is sheared, which glTF does not allow; the shear is left out";
        file.mend(format_args!("nodes[{at}].matrix"), what);
    }
    transform
}

/// The transforms of a node's instances, if it has any.
fn instances(file: &File, node: usize) -> Result<Option<Vec<Affine3A>>> {
    let attributes = &file.document.nodes[node].extensions.instancing.attributes;
    let open = |name: &str, shape: Shape| {
        let place =
            format_args!("nodes[{node}].extensions.EXT_mesh_gpu_instancing.attributes.{name}");
        attributes.get(name).map(|&index| Accessor::open(file, index, place, &[shape])).transpose()
    };
    let lists = [
        open("TRANSLATION", Shape::Vec3)?,
        open("ROTATION", Shape::Vec4)?,
        open("SCALE", Shape::Vec3)?,
    ];
    let Some(first) = lists.iter().flatten().next() else { return Ok(None) };
    let count = first.trusted_count(file)?;
    for list in lists.iter().flatten() {
        list.check_count(count, format_args!("nodes[{node}] has {count} instances"))?;
    }
    file.spend(count, size_of::<Affine3A>())?;

    let [pos, rot, scale] = &lists;
    let instance = |at: usize| {
        let pos = pos.as_ref().map_or(Ok([0.0; 3]), |list| list.finite(at))?.into();
        let rot = rot.as_ref().map_or(Ok([0.0; 4]), |list| list.finite(at))?;
        let scale = scale.as_ref().map_or(Ok([1.0; 3]), |list| list.finite(at))?.into();
        Ok(Transform { pos, rot: unit(Quat::from_array(rot)), scale }.matrix())
    };
    (0..count).map(instance).collect::<Result<_>>().map(Some)
}

/// The primitives of each mesh in use. They and their images are decoded on all cores.
fn primitives(
    file: &File,
    uses: impl Iterator<Item = MeshUse>,
    pointers: &Pointers,
) -> Result<BTreeMap<MeshUse, Vec<Arc<Primitive>>>> {
    let mut meshes: BTreeMap<_, _> = uses.map(|used| (used, Vec::new())).collect();
    let mut wanted = Vec::new();
    for &used in meshes.keys() {
        for (at, primitive) in file.document.meshes[used.0].primitives.iter().enumerate() {
            wanted.push((used, primitive, format!("meshes[{}].primitives[{at}]", used.0)));
        }
    }
    // Most files that are past the limit can be told so before any work is done.
    let least = wanted.iter().map(|(_, primitive, _)| primitive::least_bytes(file, primitive));
    if least.fold(0, u64::saturating_add) > MAX_BYTES {
        return Err(Fault::past_limit("it unpacks to"));
    }
    let materials = wanted.iter().flat_map(|(_, primitive, _)| {
        primitive
            .extensions
            .variants
            .mappings
            .iter()
            .map(|it| it.material)
            .chain(primitive.material)
    });
    let materials = materials.collect();
    let (surfaces, shapes) = jobs::join(
        || Surfaces::read(file, materials, pointers),
        || jobs::map(&wanted, |(used, it, place)| primitive::read(file, it, place, used.1)),
    );
    let shapes = shapes.into_iter().collect::<Result<Vec<_>>>()?;
    let mut surfaces = surfaces?;

    for ((used, declared, place), shape) in wanted.into_iter().zip(shapes) {
        let Some(shape) = shape else { continue };
        let surface = surfaces.get(declared.material, shape.unlit);
        let mut primitive = shape.geometry.finish(shape.topology, surface);
        for mapping in &declared.extensions.variants.mappings {
            for index in &mapping.variants {
                let place = format_args!("{place}.extensions.KHR_materials_variants");
                let names = &file.document.extensions.variants.variants;
                let name = hash_name(&index.in_list(names, "variants", place)?.name);
                primitive.variants.push((name, surfaces.get(Some(mapping.material), shape.unlit)));
            }
        }
        if primitive.variants.len() >= usize::from(u16::MAX) {
            return Err(Fault::malformed("it has 65,535 variants or more").at(place));
        }
        meshes.entry(used).or_default().push(Arc::new(primitive));
    }
    Ok(meshes)
}
