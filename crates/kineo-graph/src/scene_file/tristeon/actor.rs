//! Tristeon's actors and their behaviours.

use glam::{Vec2, vec2};
use kineo_core::{Color, LightKind2d, Transform2d};
use serde::Deserialize;

use super::{Converter, Fields, Result};
use crate::Entity;
use crate::behaviour::Held;
use crate::builtin::{
    Camera2dBehaviour, Collider2dBehaviour, ColliderShape2d, Light2dBehaviour, SpeakerBehaviour,
    SpriteBehaviour,
};
use crate::scene_file::json::{Json, from_json};
use crate::scene_file::read::{instance_id, type_id};

/// All seven bits of a render mask.
const ALL: u32 = 127;

/// Its colours multiply sRGB texels, so they are sRGB themselves.
fn color(fields: &mut Fields) -> Result<Color> {
    let Color { r, g, b, a } = fields.or("colour", Color::WHITE)?;
    let linear = |channel: f32| if channel == 1.0 { 1.0 } else { Color::srgb(channel, 0.0, 0.0).r };
    Ok(Color::rgba(linear(r), linear(g), linear(b), a))
}

fn render_mask(fields: &mut Fields, default: u32) -> Result<u32> {
    fields
        .take("renderMask")
        .map_or(Ok(default), |json| from_json(json.get("value").unwrap_or(json)))
}

impl<'t> Converter<'_, 't> {
    pub(super) fn actor(&mut self, object: &'t Json<'t>, depth: usize) -> Result<()> {
        let fields = &mut Fields::new(object)?;
        let transform = Transform2d::at(fields.or("position", Vec2::ZERO)?)
            .with_rotation(fields.or("rotation", 0.0)?)
            .with_scale(fields.or("scale", Vec2::ONE)?);
        self.loader.warn_of_scale(object);
        let mut entity = Entity::default().with_part(transform);
        match type_id(object)? {
            "Tristeon::Actor" => {}
            "Tristeon::Sprite" => entity = entity.with(self.sprite(fields)?),
            "Tristeon::AnimationSprite" => {
                let sprite = self.sprite(fields)?;
                entity = self.with_clip(entity, sprite, fields)?;
            }
            "Tristeon::Camera" => entity = entity.with(camera(fields)?),
            _ => self.keep_type(&mut entity, object)?,
        }
        for behaviour in fields.list("behaviours")? {
            entity.behaviours.push(self.behaviour(behaviour, transform.scale())?);
        }
        self.push(entity, Fields { object, used: std::mem::take(&mut fields.used) }, depth)
    }

    fn sprite(&mut self, fields: &mut Fields) -> Result<SpriteBehaviour> {
        #[derive(Default, Deserialize)]
        #[serde(default)]
        struct Flip {
            x: bool,
            y: bool,
        }
        let flip = fields.or("flip", Flip::default())?;
        let sprite = SpriteBehaviour::default()
            .with_size(fields.or("size", Vec2::splat(64.0))?)
            .with_flip((flip.x, flip.y))
            .with_tint(color(fields)?)
            .with_layer(self.layer)
            .with_camera_layers(fields.or("display", true)?.into())
            .with_light_layers(render_mask(fields, 1)?);
        self.with_images(sprite, fields).map(|(sprite, _)| sprite)
    }

    /// Gives a sprite the images of an actor or a clip, and tells the path of the first.
    pub(super) fn with_images(
        &mut self,
        mut sprite: SpriteBehaviour,
        fields: &mut Fields,
    ) -> Result<(SpriteBehaviour, Option<String>)> {
        let albedo = self.image(fields, ["albedo", "texturePath"])?;
        let normal = self.image(fields, ["normal", "normalPath"])?;
        let mask = self.image(fields, ["lightMask", "lightMaskPath"])?;
        let name = |path: &Option<String>| path.as_ref().map(|path| self.name(path));
        sprite.image = name(&albedo).unwrap_or(sprite.image);
        sprite.normal_map = name(&normal).unwrap_or(sprite.normal_map);
        sprite.light_map = name(&mask).unwrap_or(sprite.light_map);
        sprite.normal_strength = fields.or("normalMapStrength", sprite.normal_strength)?;
        Ok((sprite, albedo))
    }

    fn behaviour(&mut self, object: &'t Json<'t>, scale: Vec2) -> Result<Held> {
        let fields = &mut Fields::new(object)?;
        let mut held = match type_id(object)?.strip_prefix("Tristeon::").unwrap_or_default() {
            "AmbientLight" => Held::new(light(LightKind2d::Ambient, fields)?),
            "PointLight" => Held::new(light(LightKind2d::Point, fields)?),
            "SpotLight" => Held::new(light(LightKind2d::Spot, fields)?),
            "SpriteLight" => {
                let mut light = light(LightKind2d::Sprite, fields)?
                    .with_size(vec2(fields.or("width", 64.0)?, fields.or("height", 64.0)?) * scale)
                    .with_flip((fields.or("flipX", false)?, fields.or("flipY", false)?));
                let image = self.path(fields, "texture")?.map(|path| self.name(&path));
                light.image = image.unwrap_or(light.image);
                Held::new(light)
            }
            "BoxCollider" => {
                let size = vec2(fields.or("width", 64.0)?, fields.or("height", 64.0)?);
                Held::new(collider(ColliderShape2d::Rectangle(size), fields, scale)?)
            }
            "CircleCollider" => {
                let shape = ColliderShape2d::Circle(fields.or("radius", 32.0)?);
                Held::new(collider(shape, fields, scale)?)
            }
            // One that waits to be played is not what a Speaker is.
            "AudioSource" if fields.or("playOnInit", true)? => {
                let sound = self.path(fields, "clipPath")?.map(|path| self.name(&path));
                let mut speaker = SpeakerBehaviour::new(&sound.unwrap_or_default())
                    .with_gain(fields.or("volume", 1.0)?)
                    .with_pitch(fields.or("pitch", 1.0)?)
                    .with_looping(fields.or("looping", false)?);
                speaker.range = fields.or("maximumRange", None)?;
                Held::new(speaker)
            }
            _ => return self.loader.unknown_behaviour(object),
        };
        held.id = instance_id(object)?;
        self.keep_rest(fields, false, &mut held.kept).map(|()| held)
    }
}

fn light(kind: LightKind2d, fields: &mut Fields) -> Result<Light2dBehaviour> {
    let mut light = Light2dBehaviour::default()
        .with_kind(kind)
        .with_color(color(fields)?)
        .with_intensity(fields.or("intensity", 1.0)?)
        .with_mask(render_mask(fields, ALL)?);
    // Only its light sprites heed their masks.
    if kind != LightKind2d::Sprite && light.mask & ALL != ALL {
        light.mask = ALL;
        fields.give_back("renderMask");
    }
    if matches!(kind, LightKind2d::Point | LightKind2d::Spot) {
        light = light
            .with_range(fields.or("outerRadius", 1028.0)?)
            .with_inner_range(fields.or("innerRadius", 256.0)?)
            .with_height(fields.or("distance", 1.0)?);
    }
    if kind == LightKind2d::Spot {
        let mut cutoff = |key| fields.or(key, 360.0_f32).map(|degrees| degrees.min(180.0));
        light.cone = (cutoff("innerCutoff")?, cutoff("outerCutoff")?);
        light.dir = fields.or("direction", Vec2::X)?;
    }
    Ok(light)
}

fn collider(
    shape: ColliderShape2d,
    fields: &mut Fields,
    scale: Vec2,
) -> Result<Collider2dBehaviour> {
    // Its offsets are not scaled, and ours are.
    let offset = fields.or("offset", Vec2::ZERO)?;
    Ok(Collider2dBehaviour::new(shape)
        .with_pos(Vec2::select((offset / scale).is_finite_mask(), offset / scale, offset))
        .with_rotation(fields.or("rotationOffset", 0.0)?)
        .with_sensor(fields.or("sensor", false)?))
}

fn camera(fields: &mut Fields) -> Result<Camera2dBehaviour> {
    // Its viewport is given by the lower left corner, from −1 to 1.
    let size = fields.or("screenSize", Vec2::ONE)?;
    let low = (fields.or("screenCoordinates", Vec2::NEG_ONE)? + 1.0) * 0.5;
    let camera = Camera2dBehaviour::default().with_upright(true).with_zoom(fields.or("zoom", 1.0)?);
    Ok(match fields.or("renderToScreen", true)? {
        true => {
            camera.with_viewport_corner(vec2(low.x, 1.0 - low.y - size.y)).with_viewport_size(size)
        }
        false => camera.with_image(&fields.or("name", "camera".to_owned())?),
    })
}
