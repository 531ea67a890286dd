//! One thread's share of a camera's 2D items: culls them, and makes the quads of the rest.
//!
//! `shares` cuts the items up. `plain` paints runs of like images, `paths` polygons and polylines, and
//! `tiles` tile maps.

mod paths;
mod plain;
mod shares;
mod tiles;

use std::mem;
use std::ops::Range;

use foldhash::HashMap;
use glam::{Affine2, IVec2, Vec2, vec2};
use kineo_assets::Library;
use kineo_core::memory::prefetch::fetch_ahead;
use kineo_core::scene2d::sprite::{Shape, rare, shape};
use kineo_core::{Blend, Image, Node, Sprite};

use self::paths::Paths;
pub use self::shares::{Share, shares};
use super::draw_list::{Label, MOST_QUADS, Style};
use super::interpolate::{InstanceSprites, InterpolatedSprite, Parent};
use super::quad::{Extra, Quad2d};
use super::static_batch::StaticBatch2d;
use super::view::{Rect, View2d};
use crate::cull::chunk::FrameContext;

/// What all the SpriteBatchers of one camera are given.
#[derive(Clone, Copy)]
pub struct SpriteJob<'a> {
    pub context: &'a FrameContext<'a>,
    pub view_2d: &'a View2d,
    /// For each list.
    pub parents: &'a [Parent],
    /// Whether the Scene has 2D lights.
    pub lit: bool,
    /// Whether any of them has shadows.
    pub shadowed: bool,
    /// Whether to note the Sprites that are seen.
    pub traced: bool,
}

/// Neighbouring quads, or labels, that are sorted as one.
#[derive(Clone, Copy)]
pub struct QuadRun {
    pub depth: u64,
    pub batcher: u32,
    /// Its place among its batcher's styles.
    pub style: u32,
    pub start: u32,
    pub end: u32,
}

/// A Sprite that was seen.
#[derive(Clone, Copy)]
pub struct Trace {
    pub depth: u64,
    pub item: u32,
    /// Its place in the item, if that is a Shared or Instances2d.
    pub member: u32,
}

/// A tile that its Tileset lacks.
pub struct UnknownTile {
    pub cell: IVec2,
    pub index: u32,
    /// How many tiles the Tileset has.
    pub count: u32,
}

/// Sorts by layer, then puts what has a `y` after the rest, and from the top down.
#[inline]
fn depth(layer: i32, y: Option<f32>) -> u64 {
    // With its sign bit turned over, and all the others too if it is negative, a float sorts as
    // an integer. Subtracting from 0 also makes −0 into 0.
    let bits = y.map(|y| (0.0 - y).to_bits());
    let within = bits.map_or(0, |bits| if bits >> 31 == 1 { !bits } else { bits | 1 << 31 });
    u64::from(layer.cast_unsigned() ^ 1 << 31) << 32 | u64::from(within)
}

/// The size of an image or of its placeholder, and whether it is loaded.
pub fn image_size(library: &Library, image: Image) -> (Vec2, bool) {
    let texture = library.image(image);
    let (width, height) = texture.unwrap_or(library.fallback_image()).size;
    (vec2(width as f32, height as f32), texture.is_some())
}

/// An image with its size, and whether it is loaded.
type SizedImage = (Image, Vec2, bool);

/// The texels to show. A placeholder is shown whole.
#[inline]
fn texels(region: Option<[u32; 4]>, (_, size, loaded): SizedImage) -> [u32; 4] {
    region.filter(|_| loaded).unwrap_or([0, 0, size.x as u32, size.y as u32])
}

/// All that the Style of a Sprite without rare fields depends on. It is quicker to compare.
#[derive(Clone, Copy, PartialEq)]
struct StyleKey {
    image: Image,
    lit: bool,
    blend: Blend,
    smooth: bool,
}

impl StyleKey {
    #[inline(always)]
    fn of(sprite: &Sprite, job: &SpriteJob) -> StyleKey {
        let (lit, smooth) =
            (job.lit && !sprite.unlit(), sprite.smooth().unwrap_or(job.view_2d.smooth));
        StyleKey { image: sprite.image, lit, blend: sprite.blend(), smooth }
    }

    fn style(self) -> Style {
        let StyleKey { image, lit, blend, smooth } = self;
        Style { lit: lit.then_some(1), blend, smooth, ..Style::plain(image) }
    }
}

/// Makes quads, and keeps their buffers.
#[derive(Default)]
pub struct SpriteBatcher {
    number: u32,
    pub quads: Vec<Quad2d>,
    pub labels: Vec<Label>,
    pub runs: Vec<QuadRun>,
    pub styles: Vec<Style>,
    pub traces: Vec<Trace>,
    /// The images of tiles that are not loaded.
    pub missing: Vec<Image>,
    /// The tiles in view that their Tilesets lack: the first of each map.
    pub unknown_tiles: Vec<UnknownTile>,
    extras: Vec<Extra>,
    paths: Paths,
    numbers: HashMap<Style, u32>,
    /// Neighbours mostly share these, so they are looked up once for a run of them.
    last_style: Option<(Style, u32)>,
    last_key: Option<(StyleKey, u32)>,
    last_image: Option<SizedImage>,
    found: Vec<u32>,
}

impl SpriteBatcher {
    pub fn start(&mut self, number: usize) {
        self.quads.clear();
        self.labels.clear();
        self.runs.clear();
        self.styles.clear();
        self.traces.clear();
        self.missing.clear();
        self.unknown_tiles.clear();
        self.extras.clear();
        self.paths.clear();
        self.numbers.clear();
        self.number = number as u32;
        (self.last_style, self.last_key, self.last_image) = (None, None, None);
    }

    /// Whether it has stopped taking tiles.
    pub fn is_full(&self) -> bool {
        self.quads.len() > MOST_QUADS as usize
    }

    /// Moves its extras to the end of `all`, where its quads then find them.
    pub fn hand_extras_to(&mut self, all: &mut Vec<Extra>) {
        if self.extras.is_empty() {
            return;
        }
        let quads =
            self.quads.iter_mut().chain(self.labels.iter_mut().map(|label| &mut label.quad));
        quads.filter(|quad| quad.extra != 0).for_each(|quad| quad.extra += all.len() as u32 - 1);
        all.append(&mut self.extras);
    }

    /// Paints a share of the items.
    pub fn paint(&mut self, job: &SpriteJob, share: &Share) {
        let (pair, alpha) = (&job.context.pair, job.context.alpha);
        let (flat, mut next) = (pair.current.flat, share.items.start);
        while next < share.items.end {
            let (item, slot) = (next, flat.plane.items[next]);
            let parent = job.parents[slot.list as usize];
            next += 1;
            match flat.node(pair.current.tree, slot) {
                node @ Node::Sprite(sprite) => {
                    fetch_ahead(node);
                    match self.plain_sprites(job, sprite, item..share.items.end) {
                        0 => {
                            let shown =
                                InterpolatedSprite::between(pair, item, sprite, parent, alpha);
                            let seen = self.sprite(job, &shown);
                            self.trace(job, seen, item, 0);
                        }
                        painted => next = item + painted,
                    }
                }
                Node::TileMap(map) => self.tile_map(job, map, parent),
                Node::Instances2d(_) => self.instances(job, item, share.copies.clone()),
                _ => {
                    if let Some(used) = flat.plane.use_of(item) {
                        self.shared(job, &flat.uses[used].static_batch.plane, item, parent);
                    }
                }
            }
        }
    }

    #[inline(never)]
    fn instances(&mut self, job: &SpriteJob, item: usize, share: Range<usize>) {
        let Some(pair) = job.context.pair.copies_of(item) else { return };
        let share = share.start..share.end.min(pair.flat.count);
        if self.plain_copies(job, &pair, share.clone()) {
            return;
        }
        let (parent, mut copies) =
            (job.parents[pair.flat.list as usize], InstanceSprites::new(pair));
        for at in share {
            let Some(shown) = copies.get(at, parent, job.context.alpha) else { continue };
            let seen = self.sprite(job, &shown);
            self.trace(job, seen, item, at as u32);
        }
    }

    #[inline]
    fn trace(&mut self, job: &SpriteJob, seen: Option<u64>, item: usize, member: u32) {
        if let Some(depth) = seen.filter(|_| job.traced) {
            self.traces.push(Trace { depth, item: item as u32, member });
        }
    }

    #[inline(never)]
    fn shared(
        &mut self,
        job: &SpriteJob,
        static_batch: &StaticBatch2d,
        item: usize,
        parent: Parent,
    ) {
        let mut found = mem::take(&mut self.found);
        static_batch.index.find(
            job.view_2d.rect.local_to(job.view_2d.offset(parent.place, parent.anchor)),
            &mut found,
        );
        for &member in &found {
            let (place, node) = &static_batch.members[member as usize];
            let parent = Parent { place: parent.place.compose(*place), ..parent };
            match node {
                Node::Sprite(sprite) => {
                    let seen = self.sprite(job, &InterpolatedSprite::unpaired(sprite, parent));
                    self.trace(job, seen, item, member);
                }
                Node::TileMap(map) => self.tile_map(job, map, parent),
                _ => {}
            }
        }
        self.found = found;
    }

    /// Gives its depth, if it is seen.
    pub fn sprite(&mut self, job: &SpriteJob, shown: &InterpolatedSprite) -> Option<u64> {
        let (sprite, view_2d) = (shown.sprite, job.view_2d);
        let sized_image = self.sized_image(job.context.library, sprite.image);
        let (own, axes) = (shown.own_box(sized_image.1), shown.axes());
        let anchor = if view_2d.is_snapped() { shown.anchor() } else { Vec2::ZERO };
        let parent = view_2d.offset(shown.parent.place, anchor);
        let corners = parent.points(shown.corners(own, axes));
        let area = ((own.max - own.min) * shown.transform.scale()).element_product();
        // One corner in view is enough, and is quicker to test.
        let touches = |rect: Rect| rect.touches(view_2d.rect);
        let seen = sprite.camera_layers() & view_2d.layers != 0
            && area > 0.0
            && (touches(Rect { min: corners[0], max: corners[0] })
                || touches(Rect::around(corners).grown(shown.slack())));
        if !seen {
            return None;
        }

        let region = texels(sprite.region().map(|region| region.to_array()), sized_image);
        let mut quad = Quad2d::new(corners, region, sprite.tint);
        let key @ StyleKey { smooth, .. } = StyleKey::of(sprite, job);
        let depth = depth(sprite.layer(), sprite.y_sort().then(|| shown.pos().y));
        if shape(sprite) != Shape::Image {
            quad.edge = edge(sprite, corners);
        }
        let Some(rare) = rare(sprite) else {
            let style = self.number_of_key(key);
            if job.shadowed && sprite.y_sort() && key.lit {
                let pos = parent.point(shown.transform.pos);
                quad.extra = self.add_extra(Extra::PLAIN.standing_on(pos));
            }
            self.extend_run(depth, style, self.quads.len());
            self.quads.push(quad);
            return Some(depth);
        };
        let (pos, mut style) = (parent.point(shown.transform.pos), key.style());
        if let Some(path) = &rare.path {
            let [x, y] = axes.map(|axis| parent.right.rotate(axis));
            let place = Affine2::from_cols(x, y, pos);
            self.path(job, (sprite, shown.path(path)), place, (depth, style, quad));
            return Some(depth);
        }
        self.add_rare(job, sprite, own, pos, &mut quad, &mut style);
        if let Some(text) = rare.text.clone() {
            let axes = axes.map(|axis| parent.right.rotate(axis));
            let density = view_2d.density(pos) * axes[0].length().max(axes[1].length());
            let origin = sprite.origin();
            let label = Label { text, origin, pos, axes, density, quad, sharp: false };
            let sharp = !smooth && label.fits_pixels(view_2d.clip);
            let style = self.number(&Style { text: true, smooth: !sharp, ..style });
            self.extend_run(depth, style, self.labels.len());
            let pos = if sharp { view_2d.on_grid(pos) } else { pos };
            self.labels.push(Label { sharp, pos, ..label });
            return Some(depth);
        }
        self.add(depth, &style, quad);
        Some(depth)
    }

    #[inline(never)]
    fn add_rare(
        &mut self,
        job: &SpriteJob,
        sprite: &Sprite,
        own: Rect,
        pos: Vec2,
        quad: &mut Quad2d,
        style: &mut Style,
    ) {
        let Some(rare) = rare(sprite) else { return };
        style.shader = rare.material.shader().map(|it| (it, rare.material.shader_textures()));
        style.cuts = matches!(rare.material.alpha_mode(), Some(kineo_core::AlphaMode::Mask(_)));
        style.lit =
            style.lit.filter(|_| rare.material.unlit() != Some(true)).and(Some(rare.light_layers));
        if style.lit.is_some() {
            (style.normal_map, style.light_map) = (rare.normal_map, rare.light_map);
        }
        if rare.text.is_none() && rare.corner_radius.max(rare.outline) > 0.0 {
            quad.edge = quad.edge.max(Quad2d::BOX);
        }
        style.sliced = rare.is_sliced();
        let mut extra = Extra::of(rare, [own.min, own.max], pos);
        if job.shadowed && sprite.y_sort() && style.lit.is_some() {
            extra = Some(extra.unwrap_or(Extra::PLAIN).standing_on(pos));
        }
        quad.extra = extra.map_or(0, |extra| self.add_extra(extra));
    }

    /// Gives the number that a quad knows it by.
    #[inline(never)]
    fn add_extra(&mut self, extra: Extra) -> u32 {
        self.extras.push(extra);
        self.extras.len() as u32
    }

    #[inline(always)]
    fn sized_image(&mut self, library: &Library, image: Image) -> SizedImage {
        match self.last_image {
            Some(sized_image) if sized_image.0 == image => sized_image,
            _ => {
                let (size, loaded) = image_size(library, image);
                *self.last_image.insert((image, size, loaded))
            }
        }
    }

    #[inline(always)]
    fn add(&mut self, depth: u64, style: &Style, quad: Quad2d) {
        let style = self.number(style);
        self.extend_run(depth, style, self.quads.len());
        self.quads.push(quad);
    }

    /// Counts in the quad or label that is about to be added at `place`.
    #[inline(always)]
    fn extend_run(&mut self, depth: u64, style: u32, place: usize) {
        match self.runs.last_mut() {
            Some(run) if run.depth == depth && run.style == style => run.end += 1,
            _ => {
                let start = place as u32;
                self.runs.push(QuadRun {
                    depth,
                    batcher: self.number,
                    style,
                    start,
                    end: start + 1,
                });
            }
        }
    }

    #[inline(always)]
    fn number(&mut self, style: &Style) -> u32 {
        match &self.last_style {
            Some((last, number)) if last == style => *number,
            _ => self.number_of(*style),
        }
    }

    #[inline(always)]
    fn number_of_key(&mut self, key: StyleKey) -> u32 {
        match self.last_key {
            Some((last, number)) if last == key => number,
            _ => {
                let number = self.number_of(key.style());
                self.last_key.insert((key, number)).1
            }
        }
    }

    #[inline(never)]
    fn number_of(&mut self, style: Style) -> u32 {
        let number = *self.numbers.entry(style).or_insert_with(|| {
            self.styles.push(style);
            self.styles.len() as u32 - 1
        });
        self.last_style.insert((style, number)).1
    }
}

/// An upright rectangle keeps a hard edge, so that neighbours meet without a seam.
fn edge(sprite: &Sprite, [a, b, ..]: [Vec2; 4]) -> u32 {
    match shape(sprite) {
        Shape::Ellipse => Quad2d::ELLIPSE,
        Shape::Rectangle if a.cmpeq(b).any() => Quad2d::HARD,
        _ => Quad2d::BOX,
    }
}
