//! Paints each 3D text on a card of its own, which is then drawn as any mesh is.

use std::sync::Arc;

use foldhash::HashMap;
use glam::{UVec2, Vec2, Vec4, vec2};
use kineo_assets::{Library, Primitive, card};
use kineo_core::math::color::{linear_to_srgb, srgb_to_linear};
use kineo_core::scene2d::sprite::Text;
use kineo_core::{Color, Warnings};
use kineo_ui::{Letter, Lettering, Passage};

/// The font size that texts are painted at, in texels, unless they are too long for it.
const FONT_SIZE: f32 = 96.0;
const LEAST_SHARP_SIZE: f32 = 12.0;
const LONGEST_SIDE: f32 = 2048.0;
/// The clear texels around a card, which keep its edge soft in its smaller levels.
const MARGIN: f32 = 8.0;
/// How many frames a card is kept after it was last in view.
const KEPT_FRAMES: u64 = 120;

#[derive(Default)]
pub struct TextCards {
    lettering: Lettering,
    /// By the hash of the text, each with the last frame that showed it.
    cards: HashMap<u64, (Arc<Primitive>, u64)>,
    frame: u64,
    revision: u64,
}

impl TextCards {
    /// Paints those of the frame's texts that are new. Returns whether it has dropped any card.
    pub fn prepare<'a>(
        &mut self,
        texts: impl Iterator<Item = &'a (u64, Arc<Text>)>,
        library: &Library,
        warnings: &mut Warnings,
    ) -> bool {
        let (before, now) = (self.cards.len(), self.frame + 1);
        let has_same_fonts =
            std::mem::replace(&mut self.revision, library.revision()) == library.revision();
        self.cards.retain(|_, (_, shown)| has_same_fonts && now - *shown <= KEPT_FRAMES);
        let has_dropped = self.cards.len() < before;
        for (hash, text) in texts {
            let paint = || (Arc::new(paint(&mut self.lettering, text, library, warnings)), now);
            self.cards.entry(*hash).or_insert_with(paint).1 = now;
        }
        self.frame = now;
        has_dropped
    }

    /// The card of one of the frame's texts.
    pub fn get(&self, hash: u64) -> &Arc<Primitive> {
        &self.cards[&hash].0
    }
}

fn paint(
    lettering: &mut Lettering,
    text: &Text,
    library: &Library,
    warnings: &mut Warnings,
) -> Primitive {
    let mut set = |size| {
        lettering.set([Passage { text, size }].into_iter(), library, warnings);
        lettering.size(0).max_element()
    };
    let size = (FONT_SIZE * LONGEST_SIDE / set(FONT_SIZE)).clamp(4.0, FONT_SIZE).floor();
    if size < FONT_SIZE {
        set(size);
    }
    if size < LEAST_SHARP_SIZE {
        warnings.warn("text-too-long", 0, || {
            let start = String::from_iter(text.words.chars().take(20));
            format!("the 3D text {start:?}… is too long to be sharp; wrap it or split it")
        });
    }
    let far_corner = |it: &Letter| it.corner + UVec2::new(it.texels[2], it.texels[3]).as_vec2();
    let min =
        (lettering.letters(0).fold(Vec2::ZERO, |min, it| min.min(it.corner)) - MARGIN).floor();
    let max = lettering.letters(0).fold(Vec2::ZERO, |max, it| max.max(far_corner(&it))) + MARGIN;
    let texels = (max - min).min(Vec2::splat(2.0 * LONGEST_SIDE)).ceil().as_uvec2();

    let (atlas, mut sums) =
        (lettering.atlas(), vec![Vec4::ZERO; texels.element_product() as usize]);
    for Letter { corner, texels: [left, top, width, height], color } in lettering.letters(0) {
        let (corner, tint) =
            ((corner - min).round().as_uvec2(), color.unwrap_or(Color::WHITE).to_array());
        let room = texels.saturating_sub(corner).min(UVec2::new(width, height));
        for (x, y) in (0..room.y).flat_map(|y| (0..room.x).map(move |x| (x, y))) {
            let texel = decode(atlas.pixels[((top + y) * atlas.side + left + x) as usize])
                * Vec4::from(tint);
            let sum = &mut sums[((corner.y + y) * texels.x + corner.x + x) as usize];
            *sum = sum.lerp(texel.with_w(1.0), texel.w);
        }
    }
    let place = |texel: Vec2| (texel - lettering.size(0) * 0.5) * vec2(1.0, -1.0) / size;
    let corners = [min, min + texels.as_vec2()].map(place);
    card("a text", corners, texels.into(), sums.into_iter().flat_map(encode).collect())
}

fn decode(texel: [u8; 4]) -> Vec4 {
    let channel =
        |byte: u8| if byte == 255 { 1.0 } else { srgb_to_linear(f32::from(byte) / 255.0) };
    Vec4::new(channel(texel[0]), channel(texel[1]), channel(texel[2]), f32::from(texel[3]) / 255.0)
}

/// From a colour that is multiplied by its alpha.
fn encode(sum: Vec4) -> [u8; 4] {
    if sum.w <= 0.0 {
        return [0; 4];
    }
    let color = (sum.truncate() / sum.w).map(linear_to_srgb).extend(sum.w);
    color.to_array().map(|it| (it * 255.0 + 0.5) as u8)
}
