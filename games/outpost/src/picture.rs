//! The world as the player sees and hears it.

use kineo::prelude::*;

use crate::traces::PUFFS;
use crate::{Outpost, Screen, sound};

/// The camera layer of what the player holds.
const HANDS: u32 = 2;

impl Outpost {
    pub(crate) fn picture(&self) -> Scene {
        let (level, mission) = (&self.level, &self.mission);
        let eye = mission.player.eye();
        let camera = Camera::look_at(eye.pos, eye.pos - eye.front()).with_fov_y(1.05);
        let camera = mission.shake.apply(camera.with_cut(mission.time == 0.0));
        let wind = Speaker::new("wind", sound("wind")).with_gain(0.5);
        let scene = Scene::new(camera)
            .with_time_scale(if self.screen == Screen::Paused { 0.0 } else { 1.0 })
            .with_sky(Sky::image(Image::named("sky.png")).with_light(1.0))
            .with_baked_light(BakedLight::named("level.light"))
            .with_fog(Fog::exponential(Color::hex(0xd4b8a4), 0.0034))
            .with(Light::sun(vec3(0.8, -0.33, -0.42), Color::rgb(5.6, 4.1, 2.7)))
            .with_all([level.scenery.clone(), level.fence.clone()])
            .with_all([mission.nodes(level), self.reactor()])
            .with(self.pond())
            .with(wind);
        let scene = match self.screen {
            Screen::Playing => scene
                .with_extra_camera(camera.with_near(0.02).with_far(2.0).with_overlay(HANDS))
                .with(self.rifle()),
            _ => scene,
        };
        self.with_effects(scene)
    }

    fn with_effects(&self, scene: Scene) -> Scene {
        let player = &self.mission.player;
        let pain = (1.0 - player.since_hit * 2.5).max(0.0).max(1.0 - player.health * 2.5);
        let hurt =
            ScreenEffect::new(Shader::named("hurt.wgsl")).with_params([vec4(pain, 0.0, 0.0, 0.0)]);
        let scene = scene.with_effect((pain > 0.0).then_some(hurt));
        let quality = Quality::default().with_shadow_distance(70.0);
        if !self.has_detail() {
            let quality = quality.with_pixel_size(2).with_shadow_map_size(512).with_fxaa(true);
            return scene.with_quality(quality).with_window(WindowSettings::default().with_msaa(1));
        }
        scene
            .with_quality(quality)
            .with_ambient_occlusion(AmbientOcclusion::default().with_strength(1.5))
            .with_depth_of_field((self.screen != Screen::Playing).then(|| DepthOfField::new(2.5)))
            .with_bloom(Bloom::default())
            .with_color_grading(ColorGrading::new(Image::named("dusk.cube")))
            .with_vignette(Vignette::default().with_strength(0.4))
    }

    fn pond(&self) -> Draw {
        let water = Material::default()
            .with_shader(Shader::named("water.wgsl"))
            .with_shader_textures([Image::named("ripples.png")]);
        let (pos, size) = self.level.pond;
        Draw::new("pond", Mesh::PLANE).with_pos(pos).with_scale(size).with_material(water)
    }

    fn reactor(&self) -> Group {
        let (level, mission) = (&self.level, &self.mission);
        let glow = Color::rgb(0.12, 0.7, 1.0) * if self.won { 0.02 } else { 1.0 };
        let core = Draw::new("core", Mesh::named("props.glb#Core"))
            .with_pos(level.core)
            .with_rot(Quat::from_rotation_y(mission.time))
            .with_material(Material::default().with_emissive(glow * 5.0))
            .with_shadow(false);
        let outline = Outline::new(Color::hex(0xffe060)).with_width(3.0).with_through_walls(true);
        let switch = Draw::new("switch", Mesh::named("props.glb#Switch"))
            .with_pos(level.switch)
            .with_outline((mission.standing().count() == 0 && !self.won).then_some(outline));
        let hum = Speaker::new("hum", sound("hum")).with_pos(level.core).with_range(22.0);
        // Without an id, so that its light is baked.
        Group::new(Id::NONE)
            .with_all([core, switch])
            .with(Light::point(level.core, glow * 110.0, 13.0).with_shadow(self.has_detail()))
            .with_all((!self.won).then_some(hum.with_fade(2.0)))
    }

    fn rifle(&self) -> Group {
        let player = &self.mission.player;
        let held = |draw: Draw| draw.with_camera_layers(HANDS).with_shadow(false);
        let rifle = Group::new("rifle")
            .with_pose(player.rifle())
            .with(held(Draw::new("rifle", Mesh::named("props.glb#Rifle"))));
        if player.since_shot > 0.05 {
            return rifle;
        }
        let (muzzle, fire) = (Vec3::Z * -0.58, Color::rgb(1.0, 0.5, 0.15));
        let flame = Material::default().with_unlit(true).with_alpha_mode(AlphaMode::Add);
        let flash = PUFFS.draw(Id::NONE, 7).with_material(flame).with_tint(fire * 4.0);
        let flash =
            flash.with_pos(muzzle).with_rot(Quat::from_rotation_z(self.mission.time * 40.0));
        rifle
            .with(held(flash.with_scale(Vec3::splat(0.16)).with_billboard(Billboard::Flat)))
            .with(Light::point(muzzle + Vec3::Z * -0.5, fire * 3.0, 6.0))
    }
}
