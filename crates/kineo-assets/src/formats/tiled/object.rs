//! Reads the objects of a layer, and the templates that they come from.

use glam::{Vec2, vec2};
use kineo_core::math::transform2d::right_at;
use kineo_core::scene2d::properties::values_mut;
use kineo_core::scene2d::tiled::{Label, ObjectFacts, ObjectShape, Stamp};
use kineo_core::scene2d::tilemap::tileset::{fitted, picture};
use kineo_core::{Align, Color, Properties};

use super::catalog::{FLAGS, tile};
use super::element::{Element, missing};
use super::files::excerpt_of_path;
use super::layer::Inherited;
use super::outline::{Figure, Projection};
use super::properties::Origin;
use super::{MapReader, properties};
use crate::fault::{Fault, Result};
use crate::source::path;

/// An object as its file has it. A template is one too.
#[derive(Clone, Default)]
pub(super) struct Draft {
    name: String,
    class: String,
    hidden: bool,
    transparency: f32,
    gid: u32,
    figure: Figure,
    label: Option<Label>,
    /// The settings of its text that are not drawn.
    styles: Vec<&'static str>,
    properties: Properties,
}

impl Draft {
    fn overridden_by(self, object: &Element, origin: Origin) -> Result<Draft> {
        let label = object.child("text").map(label).transpose()?;
        Ok(Draft {
            name: object.get("name").filter(|it| !it.is_empty()).map_or(self.name, Into::into),
            class: object.class().map_or(self.class, Into::into),
            hidden: object.flag("visible")?.map_or(self.hidden, |visible| !visible),
            transparency: object.number("opacity")?.map_or(self.transparency, |it| 1.0 - it),
            gid: object.count("gid")?.unwrap_or(self.gid),
            figure: self.figure.overridden_by(object)?,
            label: label.or(self.label),
            styles: object.child("text").map_or(self.styles, styles),
            properties: properties::read(object, origin, self.properties)?,
        })
    }
}

fn label(text: &Element) -> Result<Label> {
    let (start, middle, end) = (Align::Start, Align::Center, Align::End);
    let across = [("left", start), ("justify", start), ("center", middle), ("right", end)];
    let down = [("top", start), ("center", middle), ("bottom", end)];
    Ok(Label {
        words: text.text.clone(),
        font_size: text.number("pixelsize")?.unwrap_or(16.0),
        color: text.color("color")?.unwrap_or(Color::BLACK),
        wraps: text.flag("wrap")?.unwrap_or(false),
        across: text.choice("halign", &across)?.unwrap_or(start),
        down: text.choice("valign", &down)?.unwrap_or(start),
    })
}

/// The settings of a text that the built-in font cannot follow.
fn styles(text: &Element) -> Vec<&'static str> {
    let is_plain = |family: &str| family.replace('-', " ").eq_ignore_ascii_case("sans serif");
    let family = text.get("fontfamily").is_some_and(|it| !is_plain(it)).then_some("font family");
    let justified = (text.get("halign") == Some("justify")).then_some("justify");
    let switches = ["bold", "italic", "underline", "strikeout"].into_iter();
    let switches = switches.filter(|name| matches!(text.flag(name), Ok(Some(true))));
    family.into_iter().chain(switches).chain(justified).collect()
}

impl MapReader<'_, '_> {
    pub(super) fn objects(
        &mut self,
        layer: &Element,
        own: &Inherited,
        place: &str,
    ) -> Result<Vec<ObjectFacts>> {
        let read = |it| self.object(it, own, place).map_err(|fault| fault.at(it.place("object")));
        layer.all("object").map(read).collect()
    }

    fn object(&mut self, element: &Element, layer: &Inherited, place: &str) -> Result<ObjectFacts> {
        let template = element.get("template").map(|source| {
            let place = |fault: Fault| fault.at(format!("template {}", excerpt_of_path(source)));
            path::beside(self.file, source).and_then(|path| self.template(path)).map_err(place)
        });
        let draft = template.transpose()?.unwrap_or_default();
        let draft = draft.overridden_by(element, (self.file, &self.files.classes))?;
        if layer.visible && !draft.hidden && !draft.styles.is_empty() {
            self.files.flaws.mended.push(format!(
                "{place}: {}: its text is drawn in the built-in font, without its {}; for another \
                 look, hide it in Tiled and draw its sprite() with a font of the game's",
                element.place("object"),
                draft.styles.join(", ")
            ));
        }
        let outline = draft.figure.outline(self.grid.projection);
        let mut paint = layer.paint;
        paint.tint.a *= (1.0 - draft.transparency).clamp(0.0, 1.0);
        let mut facts = ObjectFacts {
            id: element.count("id")?.unwrap_or(0),
            name: draft.name,
            class: draft.class,
            visible: !draft.hidden,
            shape: draft.figure.shape,
            pos: self.grid.projection.apply(draft.figure.pos) + layer.offset,
            size: draft.figure.size,
            rotation: draft.figure.rotation,
            outline: outline.into_iter().map(|point| point + layer.offset).collect(),
            properties: draft.properties,
            stamp: None,
            label: draft.label,
            paint,
            in_order: false,
            tags: Vec::new(),
        };
        if draft.gid & !FLAGS != 0 {
            self.stamp(&mut facts, draft.gid, place)?;
        }
        let mut properties = self.files.classes.defaults(&facts.class, "object")?;
        values_mut(&mut properties).append(values_mut(&mut facts.properties));
        facts.properties = properties;
        let words = facts.name.len() + facts.label.as_ref().map_or(0, |label| label.words.len());
        let plain = words + facts.class.len() + size_of_val(&facts.outline[..]);
        self.files.spend(plain as u64 + properties::bytes(&facts.properties))?;
        Ok(facts)
    }

    /// Makes it a tile object. Its box is aligned to its position and turned about that, while
    /// its picture is mirrored within the box.
    fn stamp(&mut self, object: &mut ObjectFacts, gid: u32, layer: &str) -> Result<()> {
        let set = self.catalog.find(self.files, gid & !FLAGS, layer)?;
        // An object is turned by its rotation alone.
        let (tile, tileset) = (tile(gid & !(3 << 28), false), &self.catalog.tileset);
        let own = picture(tileset, tile.index()).ok_or_else(|| missing("tile"))?;
        let texels = vec2(own.region[2] as f32, own.region[3] as f32);
        object.size = Vec2::select(object.size.cmpgt(Vec2::ZERO), object.size, texels);

        let upright = matches!(self.grid.projection, Projection::Plain);
        let alignment = set.alignment.unwrap_or(vec2(if upright { 0.0 } else { 0.5 }, 0.0));
        let (right, size) =
            (right_at(object.rotation), fitted(texels, object.size, set.keeps_aspect));
        let center = (0.5 - alignment) * object.size + set.offset * size / texels;
        let center = object.pos + right.rotate(center);
        let corners = [vec2(-0.5, 0.5), vec2(-0.5, -0.5), vec2(0.5, -0.5), vec2(0.5, 0.5)];
        object.outline = corners.map(|corner| center + right.rotate(corner * object.size)).into();
        object.shape = ObjectShape::Tile;

        let mut properties = tileset.properties(tile.index()).clone();
        let class: String = properties.get("class").unwrap_or_default();
        if object.class.is_empty() {
            object.class = class;
        } else if object.class != class {
            let mut defaults = self.files.classes.defaults(&class, "tile")?;
            let defaults = values_mut(&mut defaults);
            values_mut(&mut properties).retain(|name, value| defaults.get(name) != Some(value));
        }
        values_mut(&mut properties).remove("class");
        values_mut(&mut properties).append(values_mut(&mut object.properties));
        object.properties = properties;
        object.stamp = Some(Stamp { tile, tileset: Default::default(), center, size });
        Ok(())
    }

    fn template(&mut self, path: String) -> Result<Draft> {
        if let Some(draft) = self.templates.get(&path) {
            return Ok(draft.clone());
        }
        let template = self.files.open(&path, "template")?;
        let object = template.child("object").ok_or_else(|| missing("object"))?;
        let mut draft = Draft::default().overridden_by(object, (&path, &self.files.classes))?;
        if draft.gid & !FLAGS != 0 {
            let tileset = template.child("tileset").ok_or_else(|| missing("tileset"))?;
            let local = (draft.gid & !FLAGS).checked_sub(tileset.size("firstgid")?);
            let local = local.ok_or_else(|| Fault::malformed("its tile id is in no tileset"))?;
            let first_gid = self.catalog.adopt(self.files, tileset, &path)?;
            draft.gid = draft.gid & FLAGS | (first_gid + local).min(!FLAGS);
        }
        self.templates.insert(path, draft.clone());
        Ok(draft)
    }
}
