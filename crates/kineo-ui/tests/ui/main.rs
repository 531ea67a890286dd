//! Paints UIs as the host does, and checks the quads against figures worked out by hand.

mod bitmap_fonts;
mod faults;
mod focus;
mod fonts;
mod glyphs;
mod images;
mod layout;
#[path = "../../../../tools/corpus.rs"]
mod others;
mod placement;
mod reuse;
mod rich_text;
mod text;

use kineo_assets::Library;
use kineo_core::{Asset, Color, Image, ImageData, Scene, Ui, Warnings};
use kineo_ui::{Canvas, Painter, Quad, Shot, Widgets};

const RED: Color = Color::rgb(1.0, 0.0, 0.0);

/// A window of 400×300 physical pixels, and what the host keeps for it.
struct Window {
    painter: Painter,
    widgets: Widgets,
    /// For its cameras.
    scene: Scene,
    library: Library,
    warnings: Warnings,
    size: (u32, u32),
    scale: f32,
}

impl Window {
    fn new() -> Window {
        let (painter, widgets, scene, library, warnings) = Default::default();
        Window { painter, widgets, scene, library, warnings, size: (400, 300), scale: 1.0 }
    }

    fn paint(&mut self, ui: &[Ui]) -> &Canvas {
        let shot = Shot { ui, ..Shot::of(&self.scene, self.size, self.scale) };
        self.painter.paint(&mut self.widgets, shot, &self.library, &mut self.warnings)
    }

    fn rects(&mut self, ui: Ui) -> Vec<[f32; 4]> {
        self.paint(&[ui]).quads.iter().map(|quad| quad.rect).collect()
    }

    fn boxes(&mut self, ui: Ui) -> Vec<[f32; 4]> {
        let boxes = self.paint(&[ui]).quads.iter().filter(|quad| quad.kind == Quad::BOX);
        boxes.map(|quad| quad.rect).collect()
    }

    /// Each quad's place and its coverage in the atlas, which is all that a text looks like.
    fn picture(&mut self, ui: Ui) -> Vec<([f32; 4], Vec<u8>)> {
        let canvas = self.paint(&[ui]);
        let coverage = |quad: &Quad| {
            let [u0, v0, u1, v1] = quad.uv.map(|edge| edge as usize);
            let row = |v| &canvas.atlas.pixels[v * canvas.atlas.side as usize..][u0..u1];
            (v0..v1).flat_map(row).map(|texel| texel[3]).collect()
        };
        canvas.quads.iter().map(|quad| (quad.rect, coverage(quad))).collect()
    }

    /// Loads a white image as a Pack of the same name.
    fn load_image(&mut self, name: &str, width: u32, height: u32) -> Image {
        let data = ImageData::new(width, height, vec![[255; 4]; (width * height) as usize]);
        self.library.load(name, &[Asset::image(name, data)], &mut self.warnings);
        Image::named(name)
    }

    fn codes(&self) -> Vec<&str> {
        self.warnings.all().iter().map(|warning| warning.code()).collect()
    }

    fn message(&self, index: usize) -> String {
        self.warnings.all()[index].to_string()
    }
}

fn rects(ui: Ui) -> Vec<[f32; 4]> {
    Window::new().rects(ui)
}

fn boxes(ui: Ui) -> Vec<[f32; 4]> {
    Window::new().boxes(ui)
}

fn block(width: f32, height: f32) -> Ui {
    Ui::column().with_width(width).with_height(height).with_background(RED)
}

/// A text whose box shows.
fn label(text: &str) -> Ui {
    Ui::text(text).with_background(RED)
}
