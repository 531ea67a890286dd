//! Finds the ground among Colliders. In 3D, rerecast does so with voxels; in 2D it is exact.

use glam::{DVec2, Vec3, Vec3A, vec3};
use kineo_core::collision::results::space;
use kineo_core::collision::survey::{Part, Survey};
use kineo_core::{Bounds, Bounds2d, Colliders, Query};
use parry3d::transformation::try_convex_hull;
use rerecast::{
    Aabb3d, AreaType, BuildContoursFlags, CompactHeightfield, DetailNavmesh, HeightfieldBuilder,
    PolygonNavmesh,
};

use super::Mesh;
use super::carve::{Obstacles, convex_difference};
use super::patch::{Patch, Patches};
use super::settings::NavSettings;
use crate::plane::{FURTHEST, from_2d, is_in_range, signed_area};

/// More columns would take gigabytes. rerecast counts along each axis in 16 bits.
const MOST_COLUMNS: f32 = (1 << 24) as f32;
const MOST_ALONG_AN_AXIS: f32 = 65000.0;

/// In cells: how far a wall may stray as it is straightened, and how far apart heights are sampled.
const EDGE_ERROR: f32 = 1.3;
const SAMPLE_DISTANCE: f32 = 6.0;
/// In square cells: smaller islands are dropped, and smaller regions join their neighbours.
const LEAST_ISLAND: u16 = 64;
const LEAST_REGION: u16 = 400;

fn or_warn(colliders: &Colliders, name: &str, mesh: Result<Mesh, String>) -> Mesh {
    mesh.unwrap_or_else(|cause| {
        let message = format!("{name}::bake gives an empty mesh: {cause}");
        space(colliders)
            .into_iter()
            .for_each(|space| space.warn("nav-bake-failed", message.clone()));
        Mesh::default()
    })
}

pub(super) fn bake_2d(colliders: &Colliders, bounds: Bounds2d, radius: f32, mask: u32) -> Mesh {
    let (min, max) = (from_2d(bounds.min), from_2d(bounds.max));
    let mesh = || {
        if !(is_in_range(min) && is_in_range(max) && (0.0..1e6).contains(&radius)) {
            return Err("its bounds must be finite, and its radius 0 or more".into());
        }
        let (low, high) =
            (bounds.min.as_dvec2() + f64::from(radius), bounds.max.as_dvec2() - f64::from(radius));
        let room = vec![low, DVec2::new(high.x, low.y), high, DVec2::new(low.x, high.y)];
        let survey =
            Survey { flat: true, mask, bounds: Bounds { min, max }, bodies: false, hulls: true };
        let holes = Obstacles::within(colliders, survey).grown(radius);
        let rings = convex_difference(Vec::from_iter(low.cmplt(high).all().then_some(room)), holes);
        if rings.is_empty() {
            return Err(format!("a disc of radius {radius} fits nowhere within its bounds"));
        }
        let patches = rings.iter().map(|ring| Patch::level(ring)).collect();
        Ok(Mesh::new(Patches::new(patches, 0.0, 0.0), radius, (radius * 3.0).max(1.0)))
    };
    or_warn(colliders, "NavMesh2d", mesh())
}

pub(super) fn bake(colliders: &Colliders, settings: NavSettings) -> Mesh {
    let mesh = Voxels::new(settings).and_then(|voxels| {
        let level = Level::new(colliders, settings);
        let (polygons, detail) = voxels.polygons(&level)?;
        let patches = voxels.patches(&polygons, &detail, colliders);
        if patches.is_empty() {
            return Err(
                "no ground has room for the walker; check its radius, height and max_slope".into(),
            );
        }
        let NavSettings { radius, height, .. } = settings;
        Ok(Mesh::new(Patches::new(patches, height, voxels.step_height), radius, height))
    });
    or_warn(colliders, "NavMesh", mesh)
}

#[derive(Default)]
struct Level {
    /// Those of meshes, which can be stood on from either side.
    sheets: Vec<[Vec3; 3]>,
    /// The faces of each convex solid, anticlockwise from outside.
    solids: Vec<Vec<[Vec3; 3]>>,
}

impl Level {
    fn new(colliders: &Colliders, settings: NavSettings) -> Level {
        let everywhere = Bounds { min: Vec3::splat(-FURTHEST), max: Vec3::splat(FURTHEST) };
        let bounds = settings.bounds.unwrap_or(everywhere);
        let mut level = Level::default();
        let mut add = |part: Part<'_>| match part {
            Part::Triangle(corners) => level.sheets.push(corners),
            Part::Convex(points) => {
                // Far from the origin, a small solid's corners would seem to be in one plane.
                let local = Vec::from_iter(points.iter().map(|point| point - points[0]));
                let Ok((corners, faces)) = try_convex_hull(&local) else { return };
                let face = |face: &[u32; 3]| face.map(|at| corners[at as usize] + points[0]);
                level.solids.push(faces.iter().map(face).collect());
            }
        };
        if let Some(space) = space(colliders) {
            space.survey(
                Survey { flat: false, mask: settings.mask, bounds, bodies: false, hulls: false },
                &mut add,
            );
        }
        level
    }
}

fn normal([a, b, c]: [Vec3; 3]) -> Vec3 {
    (b - a).as_dvec3().cross((c - a).as_dvec3()).normalize_or_zero().as_vec3()
}

/// The settings, with the size of a voxel.
struct Voxels {
    settings: NavSettings,
    step_height: f32,
    width: f32,
    height: f32,
}

impl Voxels {
    fn new(settings: NavSettings) -> Result<Voxels, String> {
        let NavSettings { radius, height, max_slope, .. } = settings;
        let step_height = settings.step_height.unwrap_or(height / 5.0);
        let width = settings.cell_size.unwrap_or((radius / 3.0).max(height / 20.0));
        let is_finite = |it: Bounds| is_in_range(it.min) && is_in_range(it.max);
        let rules = [
            ((0.0..1e6).contains(&radius), "radius must be 0 or more"),
            ((1e-6..1e6).contains(&height), "height must be above 0"),
            (
                (0.0..height).contains(&step_height),
                "step_height must be 0 or more, and less than its height",
            ),
            ((0.0..1.49).contains(&max_slope), "max_slope must be in radians, up to 85 degrees"),
            ((1e-6..1e6).contains(&width), "cell_size must be above 0"),
            (radius / width <= 100.0, "cell_size must be at least a hundredth of its radius"),
            (settings.bounds.is_none_or(is_finite), "bounds must be finite"),
        ];
        match rules.into_iter().find(|(holds, _)| !holds) {
            Some((_, rule)) => Err(format!("its {rule}")),
            None => Ok(Voxels { settings, step_height, width, height: height / 40.0 }),
        }
    }

    fn bounds(&self, level: &Level) -> Result<Bounds, String> {
        let corners = level.sheets.iter().chain(level.solids.iter().flatten()).flatten();
        let Bounds { mut min, mut max } = Bounds::around(corners.copied()).ok_or(
            "the last Scene has no 3D Collider on the layers of its mask, within its bounds",
        )?;
        let margin = vec3(self.width, self.height, self.width) * 2.0;
        (min, max) = (min - margin, max + margin);
        if let Some(asked) = self.settings.bounds {
            (min, max) = (min.max(asked.min), max.min(asked.max));
        }
        let cells = (max - min) / vec3(self.width, self.height, self.width);
        if cells.x * cells.z > MOST_COLUMNS || cells.max_element() > MOST_ALONG_AN_AXIS {
            return Err(format!(
                "the level is {:.0} cells wide, {:.0} high and {:.0} deep, and may have {MOST_COLUMNS} columns \
                 and {MOST_ALONG_AN_AXIS} cells along an axis; give it bounds, or a larger cell_size",
                cells.x, cells.y, cells.z
            ));
        }
        match cells.min_element() >= 1.0 {
            true => Ok(Bounds { min, max }),
            false => Err("its bounds hold none of the level".into()),
        }
    }

    fn polygons(&self, level: &Level) -> Result<(PolygonNavmesh, DetailNavmesh), String> {
        let Bounds { min, max } = self.bounds(level)?;
        let failed =
            |error: &dyn std::fmt::Display| format!("{error}; try bounds, or a larger cell_size");
        let (cell_size, cell_height, aabb) = (self.width, self.height, Aabb3d { min, max });
        let mut field = HeightfieldBuilder { aabb, cell_size, cell_height }
            .build()
            .map_err(|it| failed(&it))?;
        let NavSettings { radius, height, max_slope, .. } = self.settings;
        let cells = |length: f32, cell: f32| (length / cell - 1e-3).ceil() as u16;
        // Voxels make stairs of a slope, and the ledge filter measures across two of those.
        let stair = cell_size * libm::tanf(max_slope);
        let (room, climb) =
            (cells(height, cell_height), cells(self.step_height.max(2.0 * stair), cell_height));

        let least_up = libm::cosf(max_slope) - 1e-4;
        let sheets = level.sheets.iter().map(|it| (it, normal(*it).y.abs()));
        for (corners, up) in
            sheets.chain(level.solids.iter().flatten().map(|it| (it, normal(*it).y)))
        {
            let area =
                if up >= least_up { AreaType::DEFAULT_WALKABLE } else { AreaType::NOT_WALKABLE };
            field
                .rasterize_triangle(corners.map(Vec3A::from), area, climb)
                .map_err(|it| failed(&it))?;
        }
        field.filter_low_hanging_walkable_obstacles(climb);
        field.filter_ledge_spans(room, climb);
        field.filter_walkable_low_height_spans(room);
        let mut field = field.into_compact(room, climb).map_err(|it| failed(&it))?;
        level.solids.iter().for_each(|faces| fill(&mut field, faces, height / 2.0));
        field.erode_walkable_area(cells(radius, cell_size));
        field.build_distance_field();
        field.build_regions(0, LEAST_ISLAND, LEAST_REGION).map_err(|it| failed(&it))?;
        let contours = field.build_contours(EDGE_ERROR, 64, BuildContoursFlags::default());
        let polygons = contours.into_polygon_mesh(6).map_err(|it| failed(&it))?;
        let detail =
            DetailNavmesh::new(&polygons, &field, SAMPLE_DISTANCE * cell_size, cell_height * 2.0);
        Ok((polygons, detail.map_err(|it| failed(&it))?))
    }

    fn patches(
        &self,
        polygons: &PolygonNavmesh,
        detail: &DetailNavmesh,
        colliders: &Colliders,
    ) -> Vec<Patch> {
        // A voxel's top is above the ground that it holds.
        let settle = |point: &Vec3| {
            let depth = self.step_height + self.width * 2.0 + self.height * 4.0;
            let ray = Query::ray(*point + Vec3::Y * self.height, Vec3::NEG_Y, depth)
                .with_mask(self.settings.mask);
            let ground = colliders.hit(&ray).filter(|hit| !hit.inside);
            point.with_y(ground.map_or(point.y - self.height, |hit| hit.point.y))
        };
        let patches = polygons.polygons().zip(&detail.meshes).map(|(corners, part)| {
            let points =
                &detail.vertices[part.base_vertex_index as usize..][..part.vertex_count as usize];
            let points = Vec::from_iter(points.iter().map(settle));
            let triangles = &detail.triangles[part.base_triangle_index as usize..]
                [..part.triangle_count as usize];
            let is_level = points.iter().all(|point| point.y == points[0].y);
            let triangles = triangles
                .iter()
                .filter(|_| !is_level)
                .map(|it| it.map(|at| points[usize::from(at)]));
            let mut patch =
                Patch { outline: points[..corners.count()].to_vec(), detail: triangles.collect() };
            if signed_area(&patch.ring()) < 0.0 {
                patch.outline.reverse();
            }
            patch
        });
        patches.collect()
    }
}

/// Voxels hold only faces, so this takes away the ground from which a walker's middle, `rise` above it,
/// would be inside a solid.
fn fill(field: &mut CompactHeightfield, faces: &[[Vec3; 3]], rise: f32) {
    let Some(Bounds { min, max }) = Bounds::around(faces.as_flattened().iter().copied()) else {
        return;
    };
    let (origin, cell) =
        (field.aabb.min, vec3(field.cell_size, field.cell_height, field.cell_size));
    let planes = Vec::from_iter(faces.iter().map(|face| (face[0], normal(*face))));
    let (first, last) =
        (((min - origin) / cell).as_uvec3(), ((max - origin) / cell).ceil().as_uvec3());
    for z in first.z..last.z.min(field.height.into()) {
        for x in first.x..last.x.min(field.width.into()) {
            for span in field.cells[(z * u32::from(field.width) + x) as usize].index_range() {
                let place = vec3(x as f32 + 0.5, field.spans[span].y.into(), z as f32 + 0.5);
                let middle = origin + place * cell + Vec3::Y * rise;
                let is_inside =
                    |(corner, normal): &(Vec3, Vec3)| normal.dot(middle - corner) <= 0.0;
                if (min.y..max.y).contains(&middle.y) && planes.iter().all(is_inside) {
                    field.areas[span] = AreaType::NOT_WALKABLE;
                }
            }
        }
    }
}
