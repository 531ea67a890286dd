//! What Nodes cover, as shapes that a ray can hit.

use glam::{Affine3A, Vec2, Vec3, vec2};
use kineo_assets::{Encoding, Library, MeshAsset, Posed, Texture, Topology};
use kineo_core::math::bounds::placed_box;
use kineo_core::math::transform2d::rot_of;
use kineo_core::scene::{MAX_DEPTH, draw};
use kineo_core::{Bounds, Draw, Node, Ray, Sprite, TileMap};
use parry3d::bounding_volume::Aabb;
use parry3d::query::RayCast;
use parry3d::shape::Triangle;

/// Each with what takes it to world space.
pub enum Shape<'a> {
    Mesh(&'a MeshAsset, Affine3A),
    /// The square from 0 to 1.
    Sprite(Sprite, &'a Texture, Affine3A),
    Tiles(&'a TileMap, Affine3A),
}

/// Calls `each` for all that some Nodes show.
pub fn visit<'a>(nodes: &'a [Node], library: &'a Library, each: &mut dyn FnMut(Shape<'a>)) {
    visit_under(nodes, &Affine3A::IDENTITY, 0, library, each);
}

fn visit_under<'a>(
    nodes: &'a [Node],
    outer: &Affine3A,
    depth: usize,
    library: &'a Library,
    each: &mut dyn FnMut(Shape<'a>),
) {
    for node in nodes.iter().take_while(|_| depth <= MAX_DEPTH) {
        match node {
            Node::Draw(it) => draw_shape(it, outer, library).into_iter().for_each(&mut *each),
            Node::Instances(it) => {
                it.draws().filter_map(|it| draw_shape(&it, outer, library)).for_each(&mut *each)
            }
            Node::Sprite(it) => {
                sprite_shape(it.clone(), outer, library).into_iter().for_each(&mut *each)
            }
            Node::Instances2d(it) => {
                it.sprites().filter_map(|it| sprite_shape(it, outer, library)).for_each(&mut *each)
            }
            Node::TileMap(map) if map.bounds().is_some() => each(Shape::Tiles(map, *outer)),
            Node::Group(it) => {
                let inner =
                    *outer * Affine3A::from_rotation_translation(it.rot.normalize(), it.pos);
                visit_under(&it.children, &inner, depth + 1, library, each);
            }
            Node::Shared(it) => visit_under(it.nodes(), outer, depth + 1, library, each),
            _ => {}
        }
    }
}

fn draw_shape<'a>(it: &Draw, outer: &Affine3A, library: &'a Library) -> Option<Shape<'a>> {
    let mesh = library.mesh(it.mesh).unwrap_or(library.fallback_mesh());
    (it.camera_layers() != 0).then(|| Shape::Mesh(mesh, *outer * draw::local_matrix(it)))
}

fn sprite_shape<'a>(it: Sprite, outer: &Affine3A, library: &'a Library) -> Option<Shape<'a>> {
    let texture = library.image(it.image).unwrap_or(library.fallback_image());
    let texels =
        it.region().map_or(vec2(texture.size.0 as f32, texture.size.1 as f32), |it| it.size());
    let (size, at) = (it.size().unwrap_or(texels) * it.transform.scale(), it.transform);
    let own = Affine3A::from_scale_rotation_translation(
        size.extend(1.0),
        rot_of(at.rotation),
        at.pos.extend(0.0),
    );
    let matrix = *outer * own * Affine3A::from_translation(-it.origin().extend(0.0));
    (it.camera_layers() != 0).then(|| Shape::Sprite(it, texture, matrix))
}

impl Shape<'_> {
    /// Its box in its own space, and what takes that to the world's.
    pub fn own_box(&self) -> (Bounds, Affine3A) {
        match *self {
            Shape::Mesh(mesh, matrix) => (mesh.bounds, matrix),
            Shape::Sprite(.., matrix) => {
                (Bounds { min: Vec3::ZERO, max: Vec2::ONE.extend(0.0) }, matrix)
            }
            Shape::Tiles(map, matrix) => {
                let flat = map.bounds().unwrap_or_default();
                (Bounds { min: flat.min.extend(0.0), max: flat.max.extend(0.0) }, matrix)
            }
        }
    }

    pub fn bounds(&self) -> Bounds {
        let (own, matrix) = self.own_box();
        placed_box(&matrix, own)
    }

    /// The layer of one that is painted in the plane.
    pub fn layer(&self) -> Option<i32> {
        match self {
            Shape::Mesh(..) => None,
            Shape::Sprite(sprite, ..) => Some(sprite.layer()),
            Shape::Tiles(map, _) => Some(map.layer()),
        }
    }

    /// How far along the ray it is first met. A Sprite's clear texels and a map's empty cells let it through.
    pub fn hit(&self, ray: Ray) -> Option<f32> {
        let within = |matrix: &Affine3A| {
            let inverse = matrix.inverse();
            parry3d::query::Ray::new(
                inverse.transform_point3(ray.origin),
                inverse.transform_vector3(ray.dir),
            )
        };
        let on_plane = |matrix: &Affine3A| {
            let ray = within(matrix);
            let distance = -ray.origin.z / ray.dir.z;
            (distance >= 0.0).then(|| (distance, ray.point_at(distance).truncate()))
        };
        match self {
            Shape::Mesh(mesh, matrix) => hit_mesh(mesh, matrix, &within),
            Shape::Tiles(map, matrix) => {
                on_plane(matrix).filter(|it| map.get(map.cell_at(it.1)).is_some()).map(|it| it.0)
            }
            Shape::Sprite(sprite, texture, matrix) => {
                let (distance, at) = on_plane(matrix)
                    .filter(|(_, at)| at.cmpge(Vec2::ZERO).all() && at.cmple(Vec2::ONE).all())?;
                (!is_clear(sprite, texture, at)).then_some(distance)
            }
        }
    }
}

fn hit_mesh(
    mesh: &MeshAsset,
    matrix: &Affine3A,
    within: &dyn Fn(&Affine3A) -> parry3d::query::Ray,
) -> Option<f32> {
    let mut posed = Posed::default();
    if !mesh.skins.is_empty() {
        posed.evaluate(mesh, &Default::default());
    }
    let parts = mesh.parts.iter().filter(|part| part.primitive.topology == Topology::Triangles);
    let hits = parts.filter_map(|part| {
        let (primitive, is_skinned) = (&part.primitive, part.skin.is_some());
        let ray = within(&if is_skinned { *matrix } else { *matrix * part.matrix });
        let Bounds { min, max } = if is_skinned { mesh.bounds } else { primitive.bounds };
        let margin = (max - min).max_element() * 1e-4;
        Aabb::new(min - margin, max + margin).cast_local_ray(&ray, f32::MAX, true)?;
        let skinned =
            if is_skinned { Vec::from_iter(part.points(mesh, &posed)) } else { Vec::new() };
        let point = |at: u32| {
            skinned.get(at as usize).copied().unwrap_or(primitive.vertices[at as usize].pos)
        };
        let triangles = primitive
            .indices
            .as_chunks()
            .0
            .iter()
            .map(|&[a, b, c]| Triangle::new(point(a), point(b), point(c)));
        triangles.filter_map(|it| it.cast_local_ray(&ray, f32::MAX, false)).reduce(f32::min)
    });
    hits.reduce(f32::min)
}

fn is_clear(sprite: &Sprite, texture: &Texture, at: Vec2) -> bool {
    let [x, y, width, height] =
        sprite.region().map_or([0, 0, texture.size.0, texture.size.1], |it| it.to_array());
    let is_stretched_evenly = kineo_core::scene2d::sprite::rare(sprite).is_none();
    let (flip_x, flip_y) = sprite.flip();
    let share =
        vec2(if flip_x { 1.0 - at.x } else { at.x }, if flip_y { at.y } else { 1.0 - at.y });
    let texel = (vec2(x as f32, y as f32) + share * vec2(width as f32, height as f32)).as_uvec2();
    let alpha = texture.levels.first().and_then(|it| {
        it.get((texel.y as usize * texture.size.0 as usize + texel.x as usize) * 4 + 3)
    });
    is_stretched_evenly
        && texture.encoding == Encoding::Srgb
        && alpha.is_some_and(|alpha| *alpha < 16)
}
