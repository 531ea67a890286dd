//! A Scene's settings for the whole picture, checked.

use std::sync::Arc;

use kineo_assets::{LightProbes, ShaderFile, Texture};
use kineo_core::game::launch::check_shadow_map_size;
use kineo_core::scene::post_settings::{Falloff, falloff};
use kineo_core::scene::sky::{Source, source};
use kineo_core::{
    AmbientOcclusion, Bloom, Color, ColorGrading, DepthOfField, Fog, Image, Launch, Quality, Scene,
    ScreenEffect, Sky, ToneMap, Vignette,
};

use crate::extract::validation::{Checker, ShaderUse};

/// The most ScreenEffects that run. Each is a pass over the whole picture.
const MOST_EFFECTS: usize = 32;

/// What the sky is made of.
#[derive(Clone, Debug, Default)]
pub enum Backdrop {
    /// No sky.
    #[default]
    None,
    /// The zenith's, the horizon's and the ground's colours.
    Gradient([Color; 3]),
    /// An equirectangular image.
    Panorama(Arc<Texture>),
    /// Six squares of one size and encoding, in the order of `Sky::faces`.
    Cube([Arc<Texture>; 6]),
}

/// A ColorGrading whose table has been found.
#[derive(Clone, Debug)]
pub struct Grading {
    /// Its squares, in rows.
    pub lut: Arc<Texture>,
    /// How many there are, which is also the side of each.
    pub side: u32,
    /// From 0 to 1.
    pub strength: f32,
}

/// How the picture is backed and finished. Every number is finite.
#[derive(Clone, Debug, Default)]
#[allow(missing_docs, reason = "these are the Scene's fields")]
pub struct PostSettings {
    pub sky: Sky,
    pub backdrop: Backdrop,
    pub clear_color: Color,
    pub fog: Option<Fog>,
    pub bloom: Option<Bloom>,
    pub exposure: f32,
    pub tone_map: ToneMap,
    pub ambient_occlusion: Option<AmbientOcclusion>,
    pub depth_of_field: Option<DepthOfField>,
    pub baked_light: Option<Arc<LightProbes>>,
    pub grading: Option<Grading>,
    pub vignette: Option<Vignette>,
    pub effects: Vec<(ScreenEffect, Arc<ShaderFile>)>,
    pub quality: Quality,
    /// The side of the Sun's maps.
    pub shadow_map_size: u32,
}

impl PostSettings {
    /// The side of the maps of Points and Spots.
    pub fn local_map_size(&self) -> u32 {
        self.shadow_map_size / 4
    }

    /// How much the background hides of what is under a camera's picture, from 0 to 1.
    pub fn background_alpha(&self) -> f32 {
        match self.backdrop {
            Backdrop::None => self.clear_color.a.clamp(0.0, 1.0),
            _ => 1.0,
        }
    }

    /// The Scene's settings, with the default in place of each that is broken.
    pub(crate) fn of(scene: &Scene, launch: &Launch, checker: &mut Checker) -> PostSettings {
        let shadow_map_size = scene.quality.shadow_map_size().filter(|size| {
            let warn = |fault| {
                checker
                    .warnings
                    .warn("quality", 0, || format!("Scene.quality: {fault}, so it is ignored"))
            };
            check_shadow_map_size(*size).map_err(warn).is_ok()
        });
        let mut sound = |field: &str, numbers: &[f32], colors: &[Color]| {
            let finite = numbers.iter().all(|n| n.is_finite())
                && colors.iter().all(|color| color.is_finite());
            if !finite {
                checker.warnings.warn("not-finite", kineo_core::scene::id::hash_name(field), || {
                    format!("the Scene's {field} is NaN or infinite, so it is left out or has its default")
                });
            }
            finite
        };
        let sky = Some(scene.sky).filter(|sky| {
            let colors =
                if let Source::Gradient(colors) = source(sky) { colors } else { [Color::BLACK; 3] };
            sound("sky", &[sky.brightness(), sky.light(), sky.yaw()], &colors)
        });
        let sky = sky.unwrap_or_default();
        sound("time_scale", &[scene.time_scale], &[]);
        let quality = Some(scene.quality).filter(|quality| {
            sound(
                "quality",
                &[quality.detail_tolerance(), quality.shadow_distance().unwrap_or(0.0)],
                &[],
            )
        });
        if scene
            .lines
            .iter()
            .any(|line| !(line.ends()[0] + line.ends()[1]).is_finite() || !line.color().is_finite())
        {
            sound("line", &[f32::NAN], &[]);
        }
        let color_grading =
            scene.color_grading.filter(|it| sound("color_grading", &[it.strength()], &[]));
        let mut effects = scene.effects.clone();
        effects
            .retain(|it| sound("effect", it.params().map(|it| it.to_array()).as_flattened(), &[]));
        PostSettings {
            ambient_occlusion: scene.ambient_occlusion.filter(|it| {
                sound("ambient_occlusion", &[it.radius(), it.strength()], &[])
                    && it.radius().min(it.strength()) > 0.0
            }),
            depth_of_field: scene.depth_of_field.filter(|it| {
                sound("depth_of_field", &[it.focus(), it.range(), it.blur()], &[])
                    && it.blur() > 0.0
            }),
            vignette: scene.vignette.filter(|it| {
                sound("vignette", &[it.strength(), it.start()], &[it.color()])
                    && it.strength() > 0.0
            }),
            clear_color: if sound("clear_color", &[], &[scene.clear_color]) {
                scene.clear_color
            } else {
                Color::BLACK
            },
            fog: scene.fog.filter(|fog| match falloff(fog) {
                Falloff::Linear(start, end) => sound("fog", &[start, end], &[fog.color()]),
                Falloff::Exponential(density) => sound("fog", &[density], &[fog.color()]),
            }),
            bloom: scene
                .bloom
                .filter(|bloom| sound("bloom", &[bloom.strength(), bloom.threshold()], &[])),
            exposure: if sound("exposure", &[scene.exposure], &[]) {
                scene.exposure.max(0.0)
            } else {
                1.0
            },
            tone_map: scene.tone_map,
            quality: quality.unwrap_or_default(),
            shadow_map_size: shadow_map_size.unwrap_or(launch.shadow_map_size()),
            baked_light: scene.baked_light.and_then(|id| {
                let found = checker.library.baked_light(id).cloned();
                if found.is_none() {
                    checker.unknown("unknown-baked-light", id.into(), || "the Scene".into());
                }
                found
            }),
            grading: color_grading.and_then(|it| grading(&it, checker)),
            effects: loaded_effects(&effects, checker),
            backdrop: backdrop(&sky, checker),
            sky,
        }
    }
}

fn grading(settings: &ColorGrading, checker: &mut Checker) -> Option<Grading> {
    let Some(lut) = checker.library.image(settings.lut()) else {
        checker.unknown("unknown-image", settings.lut().into(), || "the ColorGrading".into());
        return None;
    };
    let (width, height) = lut.size;
    let fits =
        |side: &u32| side.pow(3) == width * height && width % side == 0 && height % side == 0;
    let Some(side) = (2..=256).find(fits) else {
        checker.warnings.warn("lut-size", settings.lut().into(), || {
            format!(
                "the ColorGrading is left out: {} is {width}×{height}, which is not n squares of \
                 n × n texels, as 256×16 and 1024×32 are",
                lut.name
            )
        });
        return None;
    };
    let strength = settings.strength().min(1.0);
    (strength > 0.0).then(|| Grading { lut: lut.clone(), side, strength })
}

fn loaded_effects(
    effects: &[ScreenEffect],
    checker: &mut Checker,
) -> Vec<(ScreenEffect, Arc<ShaderFile>)> {
    if effects.len() > MOST_EFFECTS {
        checker.warnings.warn("effect-capacity", 0, || {
            format!("the Scene has more than {MOST_EFFECTS} effects, and the rest are left out")
        });
    }
    let load = |effect: &ScreenEffect| {
        let (images, user) = (effect.shader_textures(), &|| "a ScreenEffect".into());
        Some((*effect, checker.shader(effect.shader(), images, ShaderUse::Effect, user)?.clone()))
    };
    effects.iter().take(MOST_EFFECTS).filter_map(load).collect()
}

fn backdrop(sky: &Sky, checker: &mut Checker) -> Backdrop {
    let library = checker.library;
    let mut texture = |image: Image| {
        let found = library
            .image(image)
            .filter(|texture| !texture.levels.is_empty())
            .unwrap_or_else(|| {
                checker.unknown("unknown-image", image.into(), || "the sky".into());
                library.fallback_image()
            });
        found.clone()
    };
    match source(sky) {
        Source::None => Backdrop::None,
        Source::Gradient(colors) => Backdrop::Gradient(colors),
        Source::Panorama(image) => {
            let texture = texture(image);
            texture.cube_faces().map_or(Backdrop::Panorama(texture), Backdrop::Cube)
        }
        Source::Cube(images) => {
            let faces = images.map(texture);
            let (side, encoding) = (faces[0].size.0, faces[0].encoding);
            let Some(odd) =
                faces.iter().find(|face| face.size != (side, side) || face.encoding != encoding)
            else {
                return Backdrop::Cube(faces);
            };
            checker.warnings.warn("sky-faces", images[0].into(), || {
                format!(
                    "the sky's faces must be squares of one size and format, and {} is not",
                    odd.name
                )
            });
            Backdrop::Panorama(library.fallback_image().clone())
        }
    }
}
