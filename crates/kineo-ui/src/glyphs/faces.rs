//! What glyphs are drawn from: the faces of fonts, and the images of icons.

use std::sync::{Arc, OnceLock};

use foldhash::HashMap;
use glam::{Vec2, vec2};
use kineo_assets::{FontFile, Library, Texture};
use kineo_core::Region;
use kineo_core::text::Icon;
use parley::FontData;
use swash::{CacheKey, FontRef};

use crate::glyphs::raster::GlyphKey;
use crate::text::TextAssets;
use crate::text::fonts::{BUILT_IN, Fonts};

/// One face of a font file, at one setting of its variations.
pub struct Face {
    pub font: FontData,
    pub variations: Vec<i16>,
    key: CacheKey,
    /// `None` for the built-in font.
    pub file: Option<Arc<FontFile>>,
    pub is_pixel_font: OnceLock<bool>,
}

impl Face {
    pub fn font(&self) -> Option<FontRef<'_>> {
        let font = FontRef::from_index(self.font.data.data(), self.font.index as usize)?;
        Some(FontRef { key: self.key, ..font })
    }
}

/// What a [`GlyphKey`] refers to.
pub enum Source {
    Font(Face),
    /// Its texture is `None` if it is not loaded.
    Icon(Option<Arc<Texture>>, Region),
}

impl Source {
    /// That of its asset.
    pub fn name(&self) -> &str {
        match self {
            Source::Font(face) => face.file.as_ref().map_or(BUILT_IN, |file| &file.name),
            Source::Icon(texture, _) => texture.as_ref().map_or("", |texture| &texture.name),
        }
    }
}

/// All that texts have used so far.
#[derive(Default)]
pub struct Faces {
    sources: Vec<Source>,
    /// Places in `sources`.
    fonts: Vec<u32>,
    icons: HashMap<Icon, u32>,
}

impl Faces {
    pub fn source(&self, key: GlyphKey) -> &Source {
        &self.sources[key.face()]
    }

    /// The face that a run was shaped with.
    pub fn of_run(&mut self, run: &parley::Run<'_, ()>, fonts: &Fonts) -> u32 {
        let variations = || run.normalized_coords().iter().map(|coord| coord.to_bits());
        let is_same = |at: &u32| match &self.sources[*at as usize] {
            Source::Font(it) => {
                it.font == *run.font() && it.variations.iter().copied().eq(variations())
            }
            Source::Icon(..) => false,
        };
        self.fonts.iter().copied().find(is_same).unwrap_or_else(|| {
            let (font, variations) = (run.font().clone(), variations().collect());
            let (file, is_pixel_font) = (fonts.file_of(&font).cloned(), OnceLock::new());
            let face = Face { font, variations, key: CacheKey::new(), file, is_pixel_font };
            self.sources.push(Source::Font(face));
            *self.fonts.push_mut(self.sources.len() as u32 - 1)
        })
    }

    /// The key and the size of an icon that is `height` pixels high.
    pub fn icon(&mut self, icon: Icon, height: f32, assets: &dyn TextAssets) -> (GlyphKey, Vec2) {
        let texture = assets.texture(icon.image);
        let (width, tall) = texture.map_or((1, 1), |texture| texture.size);
        let region = icon.region.unwrap_or(Region::new(0, 0, width, tall));
        let face = *self.icons.entry(icon).or_insert_with(|| {
            self.sources.push(Source::Icon(texture.cloned(), region));
            self.sources.len() as u32 - 1
        });
        (GlyphKey::new(face, 0, height, 0.0), icon_size(region, height))
    }

    /// Whether the icons' images are still the Library's.
    pub fn has_icons_of(&self, library: &Library) -> bool {
        self.icons.iter().all(|(icon, at)| match &self.sources[*at as usize] {
            Source::Icon(own, _) => {
                own.as_ref().map(Arc::as_ptr) == library.image(icon.image).map(Arc::as_ptr)
            }
            Source::Font(_) => true,
        })
    }
}

pub fn icon_size(region: Region, height: f32) -> Vec2 {
    let texels = region.size().max(Vec2::ONE);
    vec2((height * texels.x / texels.y).round().max(1.0), height)
}
