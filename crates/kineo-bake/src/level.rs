//! The triangles and lights of the Nodes that do not move, in the world.

use std::collections::BTreeSet;
use std::sync::Arc;

use glam::{Affine3A, Vec2, Vec3, Vec4};
use kineo_assets::texture::Encoding;
use kineo_assets::{Library, Map, MeshAsset, Part, Posed, Texture, Topology};
use kineo_core::math::bounds::placed_box;
use kineo_core::math::color::srgb_to_linear;
use kineo_core::math::pose::unit;
use kineo_core::scene::{MAX_DEPTH, draw, light};
use kineo_core::{AlphaMode, Bounds, Color, Draw, Id, Light, LightKind, Node, Pose};

const MOST_TRIANGLES: usize = 16_000_000;

/// The side of the level of a texture that is read. Finer detail would be lost in a probe.
const TEXELS: u32 = 128;

/// How the name of a model's node starts, if it is the box of a reflection probe, or of the grid.
const BOX_NAME: &str = "ReflectionProbe";
const GRID_NAME: &str = "LightProbes";

pub struct Triangle {
    pub corners: [Vec3; 3],
    uvs: [Vec2; 3],
    /// The mean of its vertices' colours.
    color: Vec3,
    paint: u32,
}

/// What a part is made of, as its Draw has it.
struct Paint {
    color: Vec3,
    emissive: Vec3,
    color_map: Option<Map>,
    emissive_map: Option<Map>,
    unlit: bool,
}

#[derive(Default)]
pub struct Level {
    pub triangles: Vec<Triangle>,
    paints: Vec<Paint>,
    pub lights: Vec<Light>,
    /// The box that its models ask for, or else that around its walls and ceilings. Open ground
    /// needs no probes.
    pub covered: Bounds,
    /// The boxes of the reflection probes that its models ask for.
    pub boxes: Vec<Bounds>,
    grids: Vec<Bounds>,
    /// The addresses of the files whose boxes have been found by way of one of their nodes.
    marked: BTreeSet<usize>,
}

impl Level {
    pub fn of(nodes: &[Node], library: &Library) -> Result<Level, String> {
        let mut level = Level::default();
        level.add(nodes.iter(), Pose::IDENTITY, false, 0, library)?;
        let is_cover = |it: &&Triangle| it.normal().y < 0.5;
        let corners = level.triangles.iter().filter(is_cover).flat_map(|it| it.corners);
        let asked = Bounds::around(level.grids.iter().flat_map(|it| [it.min, it.max]));
        level.covered = asked.filter(|it| it.size().is_finite()).or_else(|| Bounds::around(corners)).ok_or(
            "there is nothing to bake: it has no wall or ceiling that stands still. A Draw or a Group with \
             an id is taken to move, unless it is in a Shared; give the level Id::NONE",
        )?;
        Ok(level)
    }

    fn add<'a>(
        &mut self,
        nodes: impl Iterator<Item = &'a Node>,
        parent: Pose,
        is_shared: bool,
        depth: usize,
        library: &Library,
    ) -> Result<(), String> {
        for node in nodes.take_while(|_| depth < MAX_DEPTH) {
            match node {
                Node::Light(own) => self.add_light(light::placed(own, parent)),
                Node::Draw(draw) if is_shared || draw.id == Id::NONE => {
                    self.add_draw(draw, parent, library)?
                }
                Node::Instances(it) => {
                    let mut still = it.draws().filter(|draw| is_shared || draw.id == Id::NONE);
                    still.try_for_each(|draw| self.add_draw(&draw, parent, library))?
                }
                Node::Group(group) if is_shared || group.id == Id::NONE => {
                    let pose = parent.compose(Pose::new(group.pose().pos, unit(group.pose().rot)));
                    self.add(group.children.iter(), pose, is_shared, depth + 1, library)?;
                }
                Node::Shared(shared) => {
                    let shown =
                        shared.nodes().iter().enumerate().filter(|(at, _)| !shared.is_hidden(*at));
                    let shown: Vec<_> = shown.map(|(_, node)| node).collect();
                    self.add(shown.into_iter(), parent, true, depth + 1, library)?;
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn add_light(&mut self, light: Light) {
        self.lights.extend(
            (light.kind() != LightKind::Ambient && light::is_finite(&light)).then_some(light),
        );
    }

    fn add_draw(&mut self, draw: &Draw, parent: Pose, library: &Library) -> Result<(), String> {
        let rare = draw::rare(draw).cloned().unwrap_or_default();
        let mesh = library.mesh(draw.mesh).ok_or_else(|| {
            format!(
                "a Draw shows {}, which is not loaded",
                library.name(draw.mesh.into()).unwrap_or("a mesh")
            )
        })?;
        if rare.form.is_some() || rare.billboard.is_some() {
            return Ok(());
        }
        let matrix =
            Affine3A::from_rotation_translation(parent.rot, parent.pos) * draw::local_matrix(draw);
        if rare.lights {
            let lights = mesh.lights_in(&Posed::rest(mesh), &matrix).into_iter();
            lights
                .filter(|it| !mesh.hides(it.0, &rare.hidden))
                .for_each(|(_, light)| self.add_light(light));
        }
        match library.file_of_node(draw.mesh) {
            // A level that is drawn node by node has its file's boxes, if a node stands where the file has it.
            Some((file, node)) => {
                if file.nodes[node].matrix.abs_diff_eq(matrix, 1e-3)
                    && self.marked.insert(Arc::as_ptr(file).addr())
                {
                    self.add_boxes(file, &Affine3A::IDENTITY);
                }
            }
            None => self.add_boxes(mesh, &matrix),
        }
        for part in solid_parts(mesh, &rare.hidden) {
            if let Some(paint) = Paint::of(draw, &rare, part, library) {
                self.add_part(part, &(matrix * part.matrix), paint);
            }
            if self.triangles.len() > MOST_TRIANGLES {
                return Err(format!("the level has more than {MOST_TRIANGLES} triangles"));
            }
        }
        Ok(())
    }

    fn add_boxes(&mut self, mesh: &MeshAsset, matrix: &Affine3A) {
        for (name, boxes) in [(BOX_NAME, &mut self.boxes), (GRID_NAME, &mut self.grids)] {
            let marked = mesh.nodes.iter().filter(|node| node.name.starts_with(name));
            boxes.extend(marked.map(|it| {
                placed_box(&(*matrix * it.matrix), Bounds { min: -Vec3::ONE, max: Vec3::ONE })
            }));
        }
    }

    fn add_part(&mut self, part: &Part, matrix: &Affine3A, paint: Paint) {
        let (primitive, is_mirrored) = (&part.primitive, matrix.matrix3.determinant() < 0.0);
        let triangles = primitive.indices.as_chunks().0.iter().map(|&[a, b, c]| {
            let indices = if is_mirrored { [a, c, b] } else { [a, b, c] }.map(|it| it as usize);
            let colors =
                indices.map(|at| Vec4::from(primitive.details[at].color.map(f32::from)).truncate());
            Triangle {
                corners: indices.map(|at| matrix.transform_point3(primitive.vertices[at].pos)),
                uvs: indices.map(|at| primitive.details[at].uvs[0].into()),
                color: colors.iter().sum::<Vec3>() / (3.0 * f32::from(u16::MAX)),
                paint: self.paints.len() as u32,
            }
        });
        let is_sound = |it: &Triangle| {
            it.normal() != Vec3::ZERO && it.corners.iter().all(|it| it.length() < 1e9)
        };
        self.triangles.extend(triangles.filter(is_sound));
        self.paints.push(paint);
    }

    /// The share of light that a point of a triangle reflects, and the light that it gives off. `weights`
    /// are those of its second and third corners.
    pub fn colors_at(&self, triangle: &Triangle, weights: Vec2) -> (Vec3, Vec3) {
        let (paint, [a, b, c]) = (&self.paints[triangle.paint as usize], triangle.uvs);
        let uv = a + (b - a) * weights.x + (c - a) * weights.y;
        let read = |map: &Option<Map>| {
            map.as_ref().map_or(Vec3::ONE, |map| {
                texel(&map.texture, map.uv_transform.transform_point2(uv), TEXELS).truncate()
            })
        };
        let color = paint.color * triangle.color * read(&paint.color_map);
        match paint.unlit {
            true => (Vec3::ZERO, color),
            false => (color.min(Vec3::ONE), paint.emissive * read(&paint.emissive_map)),
        }
    }
}

impl Triangle {
    pub fn normal(&self) -> Vec3 {
        let [a, b, c] = self.corners;
        (b - a).cross(c - a).normalize_or_zero()
    }
}

fn solid_parts<'a>(mesh: &'a MeshAsset, hidden: &'a [u64]) -> impl Iterator<Item = &'a Part> {
    let mut shown = Vec::new();
    mesh.find_shown(&mesh.weights, &mut shown);
    mesh.parts.iter().filter(move |part| {
        let is_rigid = part.primitive.topology == Topology::Triangles && part.skin.is_none();
        is_rigid && shown[part.node as usize] && !mesh.hides(part.node, hidden)
    })
}

impl Paint {
    /// `None` for what lets most light through.
    fn of(draw: &Draw, rare: &draw::Rare, part: &Part, library: &Library) -> Option<Paint> {
        let (material, variant) =
            (&rare.material, rare.variant.map_or(0, |it| part.primitive.variant_named(it)));
        let surface = part.primitive.surface_in(variant);
        let given = material.texture().and_then(|it| library.image(it)).map(|texture| Map {
            texture: Arc::clone(texture),
            sampler: Default::default(),
            uv_set: 0,
            uv_transform: glam::Affine2::from_scale(material.tiling().map_or(Vec2::ONE, |it| it.0)),
        });
        let color_map = given.or_else(|| surface.maps[0].clone());
        let mean_alpha = color_map.as_ref().map_or(1.0, |map| texel(&map.texture, Vec2::ZERO, 1).w);
        let alpha = match material.alpha_mode().unwrap_or(surface.alpha_mode) {
            AlphaMode::Opaque => 1.0,
            AlphaMode::Add => 0.0,
            _ => surface.base_color.a * mean_alpha,
        };
        let is_glass = surface.layers.as_ref().is_some_and(|it| it.transmission > 0.5);
        let reads_scene = material
            .shader()
            .and_then(|it| library.shader(it))
            .is_some_and(|it| it.material_inputs.reads_scene());
        (alpha * draw.tint.a >= 0.5 && !is_glass && !reads_scene).then(|| Paint {
            color: rgb(surface.base_color) * rgb(draw.tint),
            emissive: rgb(material.emissive().unwrap_or(surface.emissive)),
            color_map,
            emissive_map: surface.maps[4].clone(),
            unlit: material.unlit().unwrap_or(surface.unlit),
        })
    }
}

/// Within the range that a probe can hold.
pub fn rgb(color: Color) -> Vec3 {
    Vec3::new(color.r, color.g, color.b).max(Vec3::ZERO).min(Vec3::splat(6e4))
}

/// The nearest texel, in the largest level that has at most this side.
fn texel(texture: &Texture, uv: Vec2, side: u32) -> Vec4 {
    let level = (texture.size.0.max(texture.size.1) / side).max(1).ilog2();
    let Some(bytes) = texture.levels.get(level as usize) else { return Vec4::ONE };
    let [width, height] = [texture.size.0, texture.size.1].map(|it| (it >> level).max(1) as usize);
    let place =
        |along: f32, count: usize| ((along.rem_euclid(1.0) * count as f32) as usize).min(count - 1);
    let at = place(uv.y, height) * width + place(uv.x, width);
    let unorm = || Vec4::from(bytes.as_chunks::<4>().0[at].map(f32::from)) / 255.0;
    match texture.encoding {
        Encoding::Srgb => unorm().truncate().map(srgb_to_linear).extend(unorm().w),
        Encoding::Linear => unorm(),
        Encoding::Half => {
            let halves = &bytes.as_chunks::<2>().0[4 * at..];
            [0, 1, 2, 3].map(|it| half::f16::from_ne_bytes(halves[it]).to_f32()).into()
        }
    }
}
