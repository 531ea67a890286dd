//! Measures the texts of Sprites for `step`.

use std::sync::{Arc, Mutex, PoisonError};

use foldhash::HashMap;
use glam::Vec2;
use kineo_assets::{FontFile, Library, Texture};
use kineo_core::scene2d::sprite::Text;
use kineo_core::scene2d::sprite::lettering::Measure;
use kineo_core::{Font, Image, Warnings};

use crate::text::world_text::Passage;
use crate::text::{TextAssets, Texts};

/// The font size that texts are measured at, in pixels. Rounding to its pixels does not show.
const SIZE: f32 = 1000.0;

/// The fonts and the images of a Library as it was. It reads no font until it is asked.
pub struct Ruler {
    fonts: Vec<(Font, Arc<FontFile>)>,
    images: HashMap<Image, Arc<Texture>>,
    texts: Mutex<Texts>,
}

impl Ruler {
    /// One for the assets that are loaded now.
    pub fn new(library: &Library) -> Ruler {
        let images = library.images_by_id().map(|(id, texture)| (id, Arc::clone(texture)));
        Ruler { fonts: library.font_files(), images: images.collect(), texts: Mutex::default() }
    }
}

impl TextAssets for Ruler {
    fn font_files(&self) -> Vec<(Font, Arc<FontFile>)> {
        self.fonts.clone()
    }

    fn texture(&self, image: Image) -> Option<&Arc<Texture>> {
        self.images.get(&image)
    }
}

impl Measure for Ruler {
    fn size(&self, text: &Text) -> Vec2 {
        if !(text.font_size.is_normal() && text.font_size > 0.0 && text.has_finite_style()) {
            return Vec2::ZERO;
        }
        let mut texts = self.texts.lock().unwrap_or_else(PoisonError::into_inner);
        texts.start_paint();
        // Drawing the text gives the same warnings.
        let (_, size) =
            Passage { text, size: SIZE }.shape(&mut texts, self, &mut Warnings::default());
        size * text.font_size / SIZE
    }
}
