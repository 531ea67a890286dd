//! A Scene's settings for the whole picture, checked.

use std::sync::Arc;

use kineo_assets::{Library, Texture};
use kineo_core::look::{Falloff, falloff};
use kineo_core::sky::{Source, source};
use kineo_core::{Bloom, Color, Fog, Image, Scene, Sky, ToneMap, Warnings};

use crate::flat::warn_unknown;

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

/// How the picture is backed and finished. Every number is finite.
#[derive(Clone, Debug, Default)]
#[allow(missing_docs, reason = "these are the Scene's fields")]
pub struct Look {
    pub sky: Sky,
    pub backdrop: Backdrop,
    pub clear_color: Color,
    pub fog: Option<Fog>,
    pub bloom: Option<Bloom>,
    pub exposure: f32,
    pub tone_map: ToneMap,
}

impl Look {
    /// The Scene's settings, with the default in place of each that is broken.
    pub(crate) fn of(scene: &Scene, library: &Library, warnings: &mut Warnings) -> Look {
        let mut sound = |field: &str, numbers: &[f32], colors: &[Color]| {
            let finite = numbers.iter().all(|n| n.is_finite())
                && colors.iter().all(|color| color.is_finite());
            if !finite {
                warnings.warn("not-finite", kineo_core::id::hash_name(field), || {
                    format!("the Scene's {field} is NaN or infinite, so the default is used")
                });
            }
            finite
        };
        let sky = Some(scene.sky).filter(|sky| {
            let colors =
                if let Source::Gradient(colors) = source(sky) { colors } else { [Color::BLACK; 3] };
            sound("sky", &[sky.brightness(), sky.light(), sky.rotation()], &colors)
        });
        let sky = sky.unwrap_or_default();
        Look {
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
            backdrop: backdrop(&sky, library, warnings),
            sky,
        }
    }
}

fn backdrop(sky: &Sky, library: &Library, warnings: &mut Warnings) -> Backdrop {
    let mut texture = |image: Image| {
        let found = library.image(image).unwrap_or_else(|| {
            warn_unknown("unknown-image", image.into(), || "the sky".into(), library, warnings);
            library.fallback_image()
        });
        found.clone()
    };
    match source(sky) {
        Source::None => Backdrop::None,
        Source::Gradient(colors) => Backdrop::Gradient(colors),
        Source::Panorama(image) => Backdrop::Panorama(texture(image)),
        Source::Cube(images) => {
            let faces = images.map(texture);
            let (side, encoding) = (faces[0].size.0, faces[0].encoding);
            let Some(odd) =
                faces.iter().find(|face| face.size != (side, side) || face.encoding != encoding)
            else {
                return Backdrop::Cube(faces);
            };
            warnings.warn("sky-faces", images[0].into(), || {
                format!(
                    "the sky's faces must be squares of one size and format, and {} is not",
                    odd.name
                )
            });
            Backdrop::Panorama(library.fallback_image().clone())
        }
    }
}
