//! Draws that are not a mesh as it is: billboards, texts, lines and decals; and outlines.

use std::sync::Arc;

use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

use crate::scene::draw::rare;
use crate::scene2d::sprite;
use crate::{
    Align, AlphaMode, Color, Draw, Id, Image, Material, Mesh, Sprite, SpriteSheet, ToText,
};

/// The most points that one polyline has.
pub const MOST_POINTS: usize = 100_000;

/// How a Draw turns its +z side to each camera.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Billboard {
    /// It lies in the plane of the picture, as a label or a flare does.
    Flat,
    /// It turns only about +y, as a tree or a character does.
    Upright,
}

/// A line around a Draw's silhouette, of one width at every distance.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Outline {
    color: Color,
    width: f32,
    through_walls: bool,
}

impl Outline {
    /// One that is 2 pixels wide.
    pub fn new(color: Color) -> Outline {
        Outline { color, width: 2.0, through_walls: false }
    }

    /// In logical pixels, up to 16. Default: 2.
    pub fn with_width(self, width: f32) -> Self {
        Outline { width, ..self }
    }

    /// Whether it shows where the Draw is hidden. Default: false.
    pub fn with_through_walls(self, through_walls: bool) -> Self {
        Outline { through_walls, ..self }
    }

    /// Its colour.
    pub fn color(&self) -> Color {
        self.color
    }

    /// Its width in logical pixels, within the limit.
    pub fn width(&self) -> f32 {
        self.width.clamp(0.0, 16.0)
    }

    /// Whether it shows where the Draw is hidden.
    pub fn through_walls(&self) -> bool {
        self.through_walls
    }
}

/// What a Draw shows in place of its mesh.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Form {
    /// See [`Draw::decal`].
    Decal,
    /// See [`Draw::text`]. It is set as this Sprite is.
    Text(Box<Sprite>),
    /// See [`Draw::polyline`]; its points and its width.
    Polyline(Arc<[Vec3]>, f32),
}

impl Draw {
    /// Paints `image` on the opaque surfaces in a box of side 1, which its scale resizes. It is
    /// projected along −z, so turn its +z to the surface's normal.
    pub fn decal(id: impl Into<Id>, image: Image) -> Draw {
        let paint = Material::default().with_texture(image).with_alpha_mode(AlphaMode::Blend);
        Draw::new(id, Mesh::CUBE)
            .with_material(paint)
            .with_rare(|rare| (rare.form, rare.is_picture) = (Some(Form::Decal), true))
    }

    /// A string or a [`Text`](crate::Text) that faces +z, centred on its position, in the colour of
    /// its tint. Its font size is 1 unit, so scale it. It is unlit, and casts no shadow.
    pub fn text(id: impl Into<Id>, text: impl ToText) -> Draw {
        let words = Sprite::text(Id::NONE, text).with_font_size(1.0).with_text_align(Align::Center);
        Draw::new(id, Mesh::QUAD)
            .with_shadow(false)
            .with_rare(|rare| rare.form = Some(Form::Text(Box::new(words))))
    }

    /// A band of this width through `points`, in the colour of its tint, which turns its face to
    /// each camera. It is unlit, and casts no shadow. A texture runs once along it.
    pub fn polyline(id: impl Into<Id>, points: impl IntoIterator<Item = Vec3>, width: f32) -> Draw {
        let form = Form::Polyline(points.into_iter().collect(), width);
        Draw::new(id, Mesh::QUAD).with_rare(|rare| rare.form = Some(form))
    }

    /// Turns it to face each camera. Its own `rot` is then relative to that, and its Groups' are left
    /// out. It casts no shadow.
    pub fn with_billboard(self, billboard: Billboard) -> Self {
        self.with_rare(|rare| rare.billboard = Some(billboard))
    }

    /// Draws a line around it. An `Option` sets one or none.
    pub fn with_outline(self, outline: impl Into<Option<Outline>>) -> Self {
        let outline = outline.into();
        self.with_rare(|rare| rare.outline = outline)
    }

    /// Breaks a text's lines at this width, where the font size is 1.
    pub fn with_wrap(self, width: f32) -> Self {
        self.with_words(|words| words.with_wrap(width))
    }

    /// How a text's lines line up. Default: centred.
    pub fn with_text_align(self, align: Align) -> Self {
        self.with_words(|words| words.with_text_align(align))
    }

    /// Draws a border around a text's letters, whose width is a fraction of the font size.
    pub fn with_text_outline(self, width: f32, color: Color) -> Self {
        self.with_words(|words| words.with_text_outline(width, color))
    }

    fn with_words(self, change: impl FnOnce(Sprite) -> Sprite) -> Self {
        self.with_rare(|rare| {
            if let Some(Form::Text(words)) = &mut rare.form {
                **words = change(std::mem::take(&mut **words));
            }
        })
    }

    /// Its words, if it is a text.
    pub fn words(&self) -> Option<&str> {
        text_of(self).map(|text| &*text.words)
    }

    /// How it faces each camera, if it does.
    pub fn billboard(&self) -> Option<Billboard> {
        rare(self)?.billboard
    }

    /// The line around it, if it has one.
    pub fn outline(&self) -> Option<Outline> {
        rare(self)?.outline
    }
}

impl SpriteSheet {
    /// One cell as a cut-out that faces +z and has two sides. It is 1 unit tall, and as wide as the
    /// cell's shape makes it.
    pub fn draw(&self, id: impl Into<Id>, cell: u32) -> Draw {
        let region = self.region(cell);
        let material = Material::default().with_texture(self.image()).with_region(region);
        Draw::new(id, Mesh::QUAD)
            .with_scale(Vec3::ONE.with_x(region.size().x / region.size().y.max(1.0)))
            .with_material(material.with_alpha_mode(AlphaMode::Mask(0.5)).with_double_sided(true))
            .with_rare(|rare| rare.is_picture = true)
    }
}

/// A text's words and how they are set.
pub fn text_of(draw: &Draw) -> Option<&sprite::Text> {
    let Some(Form::Text(words)) = &rare(draw)?.form else { return None };
    sprite::rare(words)?.text.as_ref()
}

/// Half the width and height of a box that surely holds a text, whatever its fonts.
pub fn text_reach(text: &sprite::Text) -> Vec2 {
    let runs = text.rich.iter().flat_map(|rich| rich.runs.iter());
    let scale = runs.filter_map(|run| run.style().scale).fold(1.0, f32::max);
    let lines = text.words.lines().map(|line| line.chars().count());
    let (longest, letters) = (lines.clone().max().unwrap_or(0), text.words.chars().count());
    let rows = if text.wrap.is_some() { letters } else { lines.count() };
    (Vec2::new(longest as f32, rows as f32) + 2.0) * scale
}

/// How far a Draw's Form reaches from its origin, unscaled.
pub fn reach(draw: &Draw) -> f32 {
    match rare(draw).and_then(|rare| rare.form.as_ref()) {
        Some(Form::Polyline(points, width)) => {
            points.iter().map(|point| point.length()).fold(0.0, f32::max) + width.abs()
        }
        _ => text_of(draw).map_or(0.0, |text| text_reach(text).length()),
    }
}

/// Whether no number of a Draw's Form or Outline is NaN or infinite.
pub fn is_finite(draw: &Draw) -> bool {
    let has_finite_form = match rare(draw).and_then(|rare| rare.form.as_ref()) {
        Some(Form::Polyline(points, width)) => {
            width.is_finite() && points.iter().all(|it| it.is_finite())
        }
        _ => text_of(draw)
            .is_none_or(|text| text.has_finite_style() && text.wrap.is_none_or(f32::is_finite)),
    };
    has_finite_form && draw.outline().is_none_or(|it| it.color.is_finite() && it.width.is_finite())
}
