//! Puts effects of its own in the list, and checks their pixels against worked-out values.

use std::path::Path;

use glam::{Quat, Vec2, Vec3, vec2, vec3};
use kineo_assets::{Library, Source};
use kineo_core::{
    AlphaMode, Asset, Bloom, Camera, Camera2d, Color, Draw, Image, ImageData, Launch, Material,
    Mesh, Scene, Shader, ToneMap, Warnings,
};
use kineo_stage::Stage;
use wgpu::BindingResource;

use super::*;
use crate::{Offscreen, Picture};

const SIDE: u32 = 41;

/// Draws a WGSL expression of `color`, `depth` and `normal`, which is as the prepass stores it.
struct Formula {
    expression: &'static str,
    needs: Option<Needs>,
}

fn formula(expression: &'static str) -> Box<Formula> {
    let prepass = expression.contains("depth") || expression.contains("normal");
    Box::new(Formula { expression, needs: Some(Needs { color: true, prepass, distances: false }) })
}

impl Effect for Formula {
    fn needs(&self, _: &Frame, _: &CameraView) -> Option<Needs> {
        self.needs
    }

    fn apply(
        &mut self,
        context: &mut FrameContext,
        camera: &PostCamera,
        input: PostTextures,
    ) -> PostTextures {
        let (gpu, expression) = (context.gpu, self.expression);
        let prepass = self.needs.unwrap().prepass.then(|| camera.targets.prepass(gpu));
        let reads = match prepass {
            Some(_) => {
                "let depth = textureLoad(depths, at, 0); let normal = textureLoad(normals, at, 0);"
            }
            None => "",
        };
        let source = format!(
            "@group(0) @binding(0) var colors: texture_2d<f32>;
             @group(0) @binding(1) var depths: texture_depth_2d;
             @group(0) @binding(2) var normals: texture_2d<f32>;
             @fragment fn formula(in: Screen) -> @location(0) vec4f {{
                 let at = vec2u(in.uv * vec2f(textureDimensions(colors)));
                 let color = textureLoad(colors, at, 0).rgb;
                 {reads}
                 return vec4f({expression}, 1.0);
             }}"
        );
        let module =
            gpu.shader("formula", &[include_str!("../shaders/view/fullscreen.wgsl"), &source]);
        let output = camera.output(gpu, &input);
        let plain = SimplePipeline::new(&module, "formula", output.format);
        let pipeline = SimplePipeline { blend: output.blend, ..plain }.build(gpu);
        let views =
            input.color.iter().chain(prepass.iter().flat_map(|it| [&it.depth, &it.normals]));
        let draw = SimpleDraw::fullscreen(gpu, &pipeline, views.map(BindingResource::TextureView));
        PostTextures { color: Some(output.draw(context, "formula", &draw)), ..input }
    }
}

struct Rig {
    offscreen: Offscreen,
    library: Library,
    pixels: Vec<[u8; 4]>,
}

impl Rig {
    fn new(assets: &[Asset]) -> Rig {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures");
        let (mut library, mut warnings) =
            (Library::new(Source::loose(&folder)), Warnings::default());
        library.load("all", assets, &mut warnings);
        assert!(warnings.all().is_empty(), "{:?}", warnings.all());
        Rig { offscreen: Offscreen::new().unwrap(), library, pixels: Vec::new() }
    }

    fn effects(&mut self) -> &mut Vec<Box<dyn Effect>> {
        &mut self.offscreen.renderer.passes.effects.0
    }

    /// Returns the draw calls.
    fn draw(&mut self, scene: &Scene, msaa: u32) -> usize {
        let (library, warnings) = (&self.library, &mut Warnings::default());
        let mut stage = Stage::new(&Launch::default(), scene.clone().with_tone_map(ToneMap::None));
        let frame = stage.frame(1.0, (SIDE, SIDE), library, warnings);
        let picture =
            Picture { frame, canvas: &Default::default(), library, msaa, pass_times: None };
        let counts = self.offscreen.draw(picture, (SIDE, SIDE), warnings).unwrap();
        assert!(warnings.all().is_empty(), "{:?}", warnings.all());
        self.pixels = self.offscreen.read().unwrap();
        counts.draw_calls
    }

    /// Checks the linear colour at a place that [`ahead`] sees, to within one step of sRGB.
    #[track_caller]
    fn expect(&self, place: Vec2, expected: Vec3) {
        let pixel = (place * vec2(10.0, -10.0) + 20.0).round().as_uvec2();
        let drawn = self.pixels[(pixel.y * SIDE + pixel.x) as usize];
        let encode = |linear: f32| (1.055 * libm::powf(linear, 1.0 / 2.4) - 0.055).max(0.0) * 255.0;
        let bytes = expected.map(encode);
        let is_close = (0..3).all(|at| (f32::from(drawn[at]) - bytes[at]).abs() <= 1.0);
        assert!(is_close, "at {place}: {drawn:?} should be {bytes}");
    }

    /// Checks the prepass, with and without MSAA: at each place, the z and the normal of a surface.
    #[track_caller]
    fn expect_surfaces(&mut self, scene: &Scene, surfaces: &[(Vec2, Option<(f32, Vec3)>)]) {
        for msaa in [1, 4] {
            self.effects().push(formula("vec3f(depth, normal.a, 0.0)"));
            self.draw(scene, msaa);
            for &(place, surface) in surfaces {
                self.expect(
                    place,
                    surface.map_or(Vec3::ZERO, |(z, _)| vec3(0.5 + z / 8.0, 1.0, 0.0)),
                );
            }
            *self.effects().last_mut().unwrap() = formula("normal.xyz");
            self.draw(scene, msaa);
            for &(place, surface) in surfaces {
                self.expect(place, surface.map_or(Vec3::ZERO, |(_, normal)| normal / 2.0 + 0.5));
            }
            self.effects().pop();
        }
    }

    /// How many textures and buffers with this label the GPU holds, if it keeps count.
    fn allocations(&self, label: &str) -> Option<usize> {
        let report = self.offscreen.renderer.gpu.device.generate_allocator_report()?;
        Some(report.allocations.iter().filter(|it| it.name == label).count())
    }
}

/// Looks along −z with ten pixels to a unit. Depth goes from 1 at z = 4 to 0 at z = −4.
fn ahead() -> Camera {
    Camera::default().with_orthographic(SIDE as f32 / 10.0).with_near(1.0).with_far(9.0)
}

fn quad(id: u64, pos: Vec3) -> Draw {
    Draw::new(id, Mesh::QUAD).with_pos(pos)
}

#[test]
fn effects_run_in_order_each_on_the_last_ones_output() {
    let mut rig = Rig::new(&[]);
    let effects = rig.effects();
    effects.insert(0, formula("color + 0.125"));
    effects.insert(1, formula("color * vec3f(1.0, 2.0, 3.0)"));
    effects.push(formula("color * color"));
    effects.push(formula("1.0 - color"));
    effects.push(Box::new(Formula { expression: "color * 0.0", needs: None }));
    // The exposure marks the tone map's place in the order.
    let scene = Scene::default().with_clear_color(Color::rgb(0.375, 0.375, 0.375));
    rig.draw(&scene.with_exposure(0.5), 1);
    rig.expect(Vec2::ZERO, 1.0 - vec3(0.25, 0.5, 0.75) * vec3(0.25, 0.5, 0.75));
}

#[test]
fn the_bloom_reaches_the_tone_map_past_an_effect_between_them() {
    let mut rig = Rig::new(&[]);
    rig.effects().insert(2, formula("color * 0.0"));
    let bloom = Bloom::default().with_threshold(1.0).with_strength(0.25);
    rig.draw(&Scene::default().with_clear_color(Color::rgb(3.0, 0.0, 0.0)).with_bloom(bloom), 1);
    rig.expect(Vec2::ZERO, Vec3::X * (3.0 - 1.0) * 0.25);
}

#[test]
fn the_prepass_has_the_depth_and_normals_of_what_is_opaque() {
    let turn = Quat::from_rotation_y(std::f32::consts::PI);
    let two_sided = Material::default().with_double_sided(true);
    let scene = Scene::new(ahead()).with_all([
        Draw::new(1, Mesh::CUBE).with_pos(vec3(-1.0, 1.0, 1.0)),
        Draw::new(2, Mesh::CUBE).with_pos(vec3(-1.0, 1.0, -2.0)).with_scale(Vec3::splat(1.6)),
        quad(3, vec3(1.0, 1.0, 0.0)).with_rot(Quat::from_rotation_x(-libm::asinf(0.6))),
        quad(4, vec3(-1.0, -1.0, 2.0)).with_tint(Color::WHITE.with_alpha(0.5)),
        quad(5, vec3(0.0, -1.0, 2.0)).with_rot(turn),
        quad(6, vec3(1.0, -1.0, 2.0)).with_rot(turn).with_material(two_sided),
    ]);
    let surfaces = [
        (vec2(-1.0, 1.0), Some((1.5, Vec3::Z))),
        (vec2(-1.7, 1.0), Some((-1.2, Vec3::Z))),
        (vec2(1.0, 1.2), Some((-0.15, vec3(0.0, 0.6, 0.8)))),
        (vec2(-1.0, -1.0), None),
        (vec2(0.0, -1.0), None),
        (vec2(1.0, -1.0), Some((2.0, Vec3::Z))),
    ];
    Rig::new(&[]).expect_surfaces(&scene, &surfaces);
}

#[test]
fn the_prepass_follows_cut_outs_and_a_games_shader() {
    let left_half = (0..8).map(|at| [255, 255, 255, if at < 4 { 255 } else { 0 }]).collect();
    let shader = "fn displace(point: Point) -> vec3f { return point.normal * 2.0; }
        fn surface(point: Point, base: Surface) -> Surface {
            var out = base;
            out.normal = vec3f(3.0, 0.0, 4.0);
            return out;
        }";
    let assets =
        [Asset::image("half", ImageData::new(8, 1, left_half)), Asset::shader("lift", shader)];
    let cut = Material::default().with_texture(Image::named("half"));
    let lifted = Material::default().with_shader(Shader::named("lift")).with_displacement(2.0);
    let scene = Scene::new(ahead()).with_all([
        quad(1, vec3(-1.0, 0.0, 1.0)).with_material(cut.with_alpha_mode(AlphaMode::Mask(0.5))),
        quad(2, vec3(1.0, 0.0, 1.0)).with_material(lifted),
    ]);
    let surfaces = [
        (vec2(-1.2, 0.0), Some((1.0, Vec3::Z))),
        (vec2(-0.8, 0.0), None),
        (vec2(1.0, 0.0), Some((3.0, vec3(0.6, 0.0, 0.8)))),
    ];
    Rig::new(&assets).expect_surfaces(&scene, &surfaces);
}

#[test]
fn the_prepass_follows_joints_and_morph_targets() {
    // Two squares that face +z. A joint puts one at (−1, 0, 2) and turns it 30° about y. The other,
    // at (1, 0, 0), has half the weight of a target that moves it by 2 along z.
    let scene = Scene::new(ahead()).with(Draw::new(1, Mesh::named("deformed.gltf")));
    let surfaces = [
        (vec2(-1.0, 0.0), Some((2.0, vec3(0.5, 0.0, 0.866)))),
        (vec2(0.0, 0.0), None),
        (vec2(1.0, 0.0), Some((1.0, Vec3::Z))),
    ];
    Rig::new(&["deformed.gltf".into()]).expect_surfaces(&scene, &surfaces);
}

#[test]
fn the_prepass_runs_only_for_an_effect_that_needs_it_and_changes_no_colour() {
    let mut rig = Rig::new(&[]);
    let scene = Scene::default().with(Draw::new(1, Mesh::SPHERE)).with_bloom(Bloom::default());
    let (draw_calls, pixels) = (rig.draw(&scene, 4), rig.pixels.clone());
    for label in ["prepass depth", "prepass normals", "post ping"] {
        assert!(rig.allocations(label).is_none_or(|count| count == 0), "{label}");
    }
    rig.effects().insert(0, formula("color + 0.0 * depth"));
    assert_eq!(rig.draw(&scene, 4), draw_calls + 1);
    assert!(rig.pixels == pixels);
    for label in ["prepass depth", "prepass normals", "post ping"] {
        assert!(rig.allocations(label).is_none_or(|count| count == 1), "{label}");
    }
}

#[test]
fn cameras_of_one_size_have_their_own_targets_but_for_the_multisampled_colour() {
    let mut rig = Rig::new(&[]);
    rig.effects().push(formula("vec3f(depth)"));
    let size = Vec2::splat(20.0 / SIDE as f32);
    let closer = ahead().with_far(6.0).with_viewport(1.0 - size, size);
    let wall = Draw::new(1, Mesh::QUAD).with_scale(Vec3::splat(9.0));
    let scene = Scene::new(ahead().with_viewport(Vec2::ZERO, size)).with(wall);
    rig.draw(&scene.with_extra_camera(closer), 4);
    rig.expect(vec2(-1.0, 1.0), Vec3::splat(4.0 / 8.0));
    rig.expect(vec2(1.0, -1.0), Vec3::splat(1.0 / 5.0));

    let renderer = &rig.offscreen.renderer;
    let [first, second] = [0, 1].map(|at| {
        renderer.passes.targets[at].as_ref().unwrap().color(&renderer.gpu, std::iter::empty())
    });
    assert!(first.resolved != second.resolved && first.depth != second.depth);
    assert!(first.multisampled.is_some() && first.multisampled == second.multisampled);

    rig.draw(&Scene::new(Camera2d::default()), 4);
    rig.expect(Vec2::ZERO, Vec3::ZERO);
    assert_eq!(rig.offscreen.renderer.passes.targets.len(), 1);
}
