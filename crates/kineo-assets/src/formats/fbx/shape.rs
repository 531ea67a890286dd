//! Makes the parts of each model that has a mesh.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;

use foldhash::HashMap;
use glam::{Affine3A, DVec3, Vec2, Vec3};

use super::deformer::{Morph, Morphs, Weights};
use super::document::Object;
use super::hierarchy::{Hierarchy, Model};
use super::material::Materials;
use super::placement::{geometric, narrowed};
use super::record::Record;
use crate::fault::{Fault, Result};
use crate::formats::model::faces::{Corner, Faces};
use crate::formats::model::import::Import;
use crate::mesh::geometry::vertex_color;
use crate::mesh::{MeshAsset, Part, Primitive, Topology, VertexDetail};

/// What a layer has a value for.
#[derive(Clone, Copy)]
enum Mapping {
    Corner,
    Point,
    Face,
    Whole,
}

/// Normals, coordinates, colours or materials, `N` numbers each.
struct Layer<'a, const N: usize> {
    mapping: Mapping,
    values: Cow<'a, [f64]>,
    indices: Option<&'a [i64]>,
}

impl<'a, const N: usize> Layer<'a, N> {
    fn new(record: &'a Record, values: &str) -> Option<Self> {
        let mapping = match record.word("MappingInformationType") {
            "ByPolygonVertex" => Mapping::Corner,
            "ByVertice" | "ByVertex" | "ByControlPoint" => Mapping::Point,
            "ByPolygon" => Mapping::Face,
            "AllSame" => Mapping::Whole,
            _ => return None,
        };
        let is_direct = record.word("ReferenceInformationType") == "Direct";
        let names = [format!("{values}Index"), format!("{}Index", values.trim_end_matches('s'))];
        let indices =
            names.iter().map(|it| record.wholes(it)).find(|it| !is_direct && !it.is_empty());
        Some(Layer { mapping, values: record.reals(values), indices })
    }

    /// Exporters write -1 for a corner that has no value.
    fn get(&self, places: [usize; 4]) -> Option<[f32; N]> {
        let at = places[self.mapping as usize];
        let at = self.indices.map_or(Some(at), |indices| (*indices.get(at)?).try_into().ok())?;
        Some(self.values.as_chunks::<N>().0.get(at)?.map(|it| it as f32))
    }
}

/// A mesh's faces, by the place of their material among the model's.
fn faces(geometry: &Record, unit: f64, import: &mut Import) -> Result<BTreeMap<usize, Faces>> {
    let layer = |name| geometry.child(name);
    let normals = layer("LayerElementNormal").and_then(|it| Layer::<3>::new(it, "Normals"));
    let colors = layer("LayerElementColor").and_then(|it| Layer::<4>::new(it, "Colors"));
    let materials = layer("LayerElementMaterial").and_then(|it| Layer::<1>::new(it, "Materials"));
    let uvs =
        Vec::from_iter(geometry.all("LayerElementUV").take(2).map(|it| Layer::<2>::new(it, "UV")));
    let points = geometry.reals("Vertices");
    let points = points.as_chunks::<3>().0;

    let (mut faces, mut corners, mut face) = (BTreeMap::<usize, Faces>::new(), Vec::new(), 0);
    for (at, &index) in geometry.wholes("PolygonVertexIndex").iter().enumerate() {
        // The last corner of a face has its bits turned over.
        let point = usize::try_from(if index < 0 { !index } else { index }).unwrap_or(usize::MAX);
        let fault = |cause: String| Fault::malformed(cause).at(format!("PolygonVertexIndex[{at}]"));
        let pos = points.get(point).ok_or_else(|| {
            fault(format!("{point} is out of range for {} vertices", points.len()))
        })?;
        let pos = (DVec3::from(*pos) * unit).as_vec3();
        if !pos.length_squared().is_finite() {
            return Err(fault("its vertex is NaN, or too far away to measure".into()));
        }
        let places = [at, point, face, 0];
        let uv = |set: usize| {
            uvs.get(set).and_then(|it| it.as_ref()?.get(places)).map_or(Vec2::ZERO, Vec2::from)
        };
        let color = colors.as_ref().and_then(|it| it.get(places));
        corners.push(Corner {
            point: point as u32,
            pos,
            normal: normals.as_ref().and_then(|it| it.get(places)).map(Vec3::from),
            uvs: [uv(0), uv(1)],
            color: color.map_or(VertexDetail::PLAIN.color, |[r, g, b, a]| {
                vertex_color(kineo_core::Color::srgb(r, g, b).with_alpha(a).to_array())
            }),
        });
        if index < 0 {
            let material =
                materials.as_ref().and_then(|it| it.get(places)).map_or(0, |[it]| it as usize);
            if corners.len() >= 3 {
                faces.entry(material).or_default().add(import, &corners, 0)?;
            }
            corners.clear();
            face += 1;
        }
    }
    Ok(faces)
}

/// What the models that show one mesh with the same materials have in common.
struct Shape {
    primitives: Vec<Arc<Primitive>>,
    weights: Option<Weights>,
    /// The channel of each morph target, with its weight at rest.
    channels: Vec<(i64, f32)>,
}

struct Builder<'a, 'b> {
    hierarchy: &'a Hierarchy<'a>,
    import: &'a mut Import<'b>,
    materials: Materials,
    shapes: HashMap<(i64, Vec<i64>), Arc<Shape>>,
}

/// Gives `mesh` its parts, skins and weights, and tells where the weights of its nodes are.
pub fn add_parts(
    hierarchy: &Hierarchy,
    import: &mut Import,
    mesh: &mut MeshAsset,
) -> Result<Vec<Morph>> {
    let mut builder =
        Builder { hierarchy, import, materials: Materials::default(), shapes: HashMap::default() };
    let mut morphs = Vec::new();
    for model in hierarchy.models.iter().filter(|it| it.object.number("Visibility") != Some(0.0)) {
        let Some(geometry) = model.object.children("Geometry").next() else { continue };
        let added = builder.add(model, geometry, mesh);
        morphs.extend(added.map_err(|fault| fault.at(model.object.place()))?);
    }
    Ok(morphs)
}

impl Builder<'_, '_> {
    fn add(
        &mut self,
        model: &Model,
        geometry: Object,
        mesh: &mut MeshAsset,
    ) -> Result<Option<Morph>> {
        if geometry.kind() != "Mesh" {
            // Rigs are full of curves, which are only handles.
            if !matches!(geometry.kind(), "NurbsCurve" | "Line") {
                self.import.mend(
                    model.object.place(),
                    "it is not made of polygons, and is left out; convert it to them",
                );
            }
            return Ok(None);
        }
        let materials = Vec::from_iter(model.object.children("Material"));
        let key = (geometry.id, Vec::from_iter(materials.iter().map(|it| it.id)));
        let shape = match self.shapes.get(&key) {
            Some(shape) => shape.clone(),
            None => self
                .shape(geometry, &materials)
                .map(|it| self.shapes.entry(key).or_insert(it.into()).clone())?,
        };
        let (node, inner) =
            (model.node, narrowed(geometric(model.object), self.hierarchy.document.unit));
        let skin =
            shape.weights.as_ref().map(|it| it.skin(self.import, node, inner)).transpose()?;
        let skin = skin.map(|skin| {
            mesh.skins.push(skin);
            mesh.skins.len() as u32 - 1
        });
        let (first_weight, instance) =
            (mesh.weights.len() as u32, Some(inner).filter(|it| *it != Affine3A::IDENTITY));
        self.import.spend(shape.primitives.len() + shape.channels.len(), size_of::<Part>())?;
        mesh.weights.extend(shape.channels.iter().map(|(_, weight)| weight));
        let part = |primitive| Part {
            primitive,
            node,
            instance,
            matrix: Affine3A::IDENTITY,
            skin,
            first_weight,
        };
        mesh.parts.extend(shape.primitives.iter().cloned().map(part));
        Ok((!shape.channels.is_empty()).then(|| Morph {
            node,
            first_weight,
            channels: shape.channels.clone(),
        }))
    }

    fn shape(&mut self, geometry: Object, materials: &[Object]) -> Result<Shape> {
        let Builder { hierarchy, import, .. } = self;
        let (weights, morphs) =
            (Weights::read(hierarchy, geometry, import)?, Morphs::read(geometry, import)?);
        let uv_sets =
            Vec::from_iter(geometry.record.all("LayerElementUV").take(2).map(|it| it.word("Name")));
        let mut primitives = Vec::new();
        for (material, mut faces) in faces(geometry.record, hierarchy.document.unit, import)? {
            let material = materials.get(material).or(materials.first()).copied();
            let surface = self.materials.surface(
                hierarchy.document,
                import,
                material,
                uv_sets.get(1).copied(),
            )?;
            if let Some(weights) = &weights {
                faces.geometry.influences = weights.influences(import, &faces.points)?;
            }
            faces.geometry.targets =
                morphs.targets(import, &faces.points, hierarchy.document.unit)?;
            primitives.push(Arc::new(
                faces.shade(Topology::Triangles, &surface).finish(Topology::Triangles, surface),
            ));
        }
        Ok(Shape { primitives, weights, channels: morphs.channels })
    }
}
