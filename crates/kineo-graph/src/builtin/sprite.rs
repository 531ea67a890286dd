//! Shows an image in the plane, and animates it.

use glam::Vec2;
use kineo_core::{Blend, Color, Image, Insets, Region, Sprite, SpriteClip};

use super::{MaterialSettings, named, with};
use crate::{Behaviour, Step, View};

settings! {
    /// Shows an image, as a Sprite.
    SpriteBehaviour {
        /// The asset's name. Default: `"kineo:white"`, one white texel.
        image: String = "kineo:white".into(), with_image(&str);
        /// The part of the image that it shows. Default: all of it.
        region: Option<Region> = None, with_region(Region);
        /// Its width and height before they are scaled. Default: its region's, in texels.
        size: Option<Vec2> = None, with_size(Vec2);
        /// The point that stands at the entity, from (0, 0) to (1, 1). Default: the centre.
        origin: Vec2 = Vec2::splat(0.5), with_origin(Vec2);
        /// Whether it is mirrored along its x, and along its y. Default: neither.
        flip: (bool, bool) = (false, false), with_flip((bool, bool));
        /// Multiplies the image's colour. Default: white.
        tint: Color = Color::WHITE, with_tint(Color);
        /// Higher layers are painted over lower ones. Default: 0.
        layer: i32 = 0, with_layer(i32);
        /// Whether it is sorted by y within its layer. Default: false.
        y_sort: bool = false, with_y_sort(bool);
        /// How it is mixed with what is behind it. Default: by its alpha.
        blend: Blend = Blend::Alpha, with_blend(Blend);
        /// The layers of the cameras that see it; 0 hides it. Default: 1.
        camera_layers: u32 = 1, with_camera_layers(u32);
        /// The layers of the 2D lights that reach it; 0 leaves it black. Default: 1.
        light_layers: u32 = 1, with_light_layers(u32);
        /// Whether it ignores 2D lights. Default: false.
        unlit: bool = false, with_unlit(bool);
        /// The image of its normals, or `""`.
        normal_map: String = String::new(), with_normal_map(&str);
        /// How much of its normal map shows. Default: 1.
        normal_strength: f32 = 1.0, with_normal_strength(f32);
        /// The image whose red channel multiplies all light but the ambient, or `""`.
        light_map: String = String::new(), with_light_map(&str);
        /// Its shader and glow. Default: none.
        material: Option<Box<MaterialSettings>> = None, with_material(MaterialSettings);
        /// The borders of its region that keep their size, in texels. Default: none.
        #[serde(skip_serializing_if = "Option::is_none")]
        nine_slice: Option<Insets> = None, with_nine_slice(Insets);
        /// Whether its region is repeated to fill its size. Default: false.
        #[serde(skip_serializing_if = "std::ops::Not::not")]
        repeat: bool = false, with_repeat(bool);
    }
}

impl SpriteBehaviour {
    /// Shows the image of this name.
    pub fn new(image: &str) -> SpriteBehaviour {
        SpriteBehaviour::default().with_image(image)
    }
}

impl Behaviour for SpriteBehaviour {
    const NAME: &'static str = "kineo.Sprite";

    fn view(&self, view: &mut View) {
        // Each of the rare settings allocates, so it is made only where it is not the default.
        let unless = |mask: u32| Some(mask).filter(|mask| *mask != 1);
        let it = Sprite::new(view.id(), Image::named(&self.image))
            .with_origin(self.origin)
            .with_flip(self.flip.0, self.flip.1)
            .with_tint(self.tint)
            .with_layer(self.layer)
            .with_y_sort(self.y_sort)
            .with_blend(self.blend)
            .with_unlit(self.unlit);
        let it = with(it, self.region, Sprite::with_region);
        let it = with(it, self.size, Sprite::with_size);
        let it = with(it, self.nine_slice, Sprite::with_nine_slice);
        let it = with(it, self.repeat.then_some(true), Sprite::with_repeat);
        let it = with(it, unless(self.camera_layers), Sprite::with_camera_layers);
        let it = with(it, unless(self.light_layers), Sprite::with_light_layers);
        let it = with(it, named(&self.normal_map, Image::named), |it, map| {
            it.with_normal_map(map).with_normal_strength(self.normal_strength)
        });
        let it = with(it, named(&self.light_map, Image::named), Sprite::with_light_map);
        view.add(with(it, self.material.as_ref().map(|it| it.material()), Sprite::with_material));
    }

    fn assets(&self) -> Vec<String> {
        let images = [&self.image, &self.normal_map, &self.light_map].map(String::clone);
        self.material.iter().flat_map(|it| it.assets()).chain(images).collect()
    }
}

settings! {
    /// Runs its entity's first [`SpriteBehaviour`] through some regions of its image.
    FlipbookBehaviour {
        /// The regions, in order. Default: none.
        frames: Vec<Region> = Vec::new(), with_frames(Vec<Region>);
        /// Frames a second. Default: 10.
        rate: f32 = 10.0, with_rate(f32);
        /// Whether it starts again at its end, rather than hold its last frame. Default: true.
        looping: bool = true, with_looping(bool);
        /// Seconds since its first frame began. Default: 0.
        time: f32 = 0.0, with_time(f32);
    }
}

impl Behaviour for FlipbookBehaviour {
    const NAME: &'static str = "kineo.Flipbook";

    fn step(&mut self, step: &mut Step) {
        let clip =
            SpriteClip::new(0..self.frames.len() as u32, self.rate).with_looping(self.looping);
        if self.frames.is_empty() || self.rate <= 0.0 || clip.finished(self.time) {
            return;
        }
        self.time += step.dt();
        if self.looping {
            self.time %= clip.duration();
        }
        let (owner, region) =
            (step.owner(), self.frames.get(clip.cell(self.time) as usize).copied());
        if step.graph().behaviour(owner).is_some_and(|it: &SpriteBehaviour| it.region != region) {
            step.edit(self, |graph| {
                if let Some(sprite) = graph.behaviour_mut::<SpriteBehaviour>(owner) {
                    sprite.region = region;
                }
            });
        }
    }
}
