//! Plans the draws of blended Batches, so that no mesh shows its far side through its near one.
//!
//! Where a blended surface's own alpha is solid it hides what is behind it, as an opaque one does.
//! The rest is mixed in from back to front. A faded Draw must hide only its own far side, so it
//! writes its depth, is drawn, and then puts the earlier depth back.

use kineo_assets::{Primitive, Topology};
use kineo_stage::{Alpha, Batch, BatchKey, Drawn};

/// The least alpha at which a blended surface is solid. Paint programs often leave a little under 1.
pub const SOLID_ALPHA: f32 = 0.98;

/// One way to draw a blended part in the colour pass.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Layer {
    /// All of it.
    Whole,
    /// Only the depth of what is solid, a little further off, so that all in its plane still shows.
    SolidDepth,
    /// What is solid, with its depth.
    Solid,
    /// What is not solid, on the backs of its triangles.
    Backs,
    /// What is not solid, on their fronts.
    Fronts,
    /// The depth that was there before any faded Draw's.
    EarlierDepth,
}

impl Layer {
    pub const COUNT: usize = Layer::EarlierDepth as usize + 1;

    pub const ALL: [Layer; Layer::COUNT] = [
        Layer::Whole,
        Layer::SolidDepth,
        Layer::Solid,
        Layer::Backs,
        Layer::Fronts,
        Layer::EarlierDepth,
    ];
}

/// The shape of a primitive at rest, as far as it tells whether one triangle can cover another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hull {
    Flat,
    Convex,
    Any,
}

impl Hull {
    /// The most pairs of a triangle and a vertex that are compared. A larger primitive is `Any`.
    const MOST_PAIRS: usize = 1 << 22;

    pub fn of(primitive: &Primitive) -> Hull {
        let Primitive { topology, indices, vertices, bounds, .. } = primitive;
        if *topology != Topology::Triangles || bounds.size().min_element() == 0.0 {
            return Hull::Flat;
        }
        if (indices.len() / 3).saturating_mul(vertices.len()) > Hull::MOST_PAIRS {
            return Hull::Any;
        }
        let (slack, mut hull) = (bounds.size().length() * 1e-4, Hull::Flat);
        for triangle in indices.as_chunks::<3>().0 {
            let [a, b, c] = triangle.map(|at| vertices[at as usize].pos);
            let normal = (b - a).cross(c - a).normalize_or_zero();
            for height in vertices.iter().map(|vertex| normal.dot(vertex.pos - a)) {
                if height > slack {
                    return Hull::Any;
                } else if height < -slack {
                    hull = Hull::Convex;
                }
            }
        }
        hull
    }
}

/// What the plan depends on in a BatchKey.
#[derive(Clone, Copy)]
pub struct BlendTraits {
    is_decal: bool,
    faded: bool,
    /// Whether its own alpha is its opacity.
    blends: bool,
    /// Whether any of it can be solid.
    hides: bool,
    /// Whether one of its pixels can be behind another.
    overlaps: bool,
    /// The Layers that draw its colour: that of what is solid if it is apart, and those of the rest.
    solid: Option<Layer>,
    rest: &'static [Layer],
}

impl BlendTraits {
    pub fn of(batch_key: &BatchKey, hull: Hull, displaces: bool) -> BlendTraits {
        let BatchKey { primitive, state, .. } = batch_key;
        let is_surface = primitive.topology == Topology::Triangles;
        let blends = state.alpha == Alpha::Blends || state.transmits;
        let can_be_solid = state.alpha != Alpha::Blends
            || state.shader.is_some()
            || state.keyed
            || batch_key.surface().base_color.a >= SOLID_ALPHA;
        let deforms = state.skinned || !primitive.targets.is_empty();
        let folded = is_surface
            && (deforms || hull == Hull::Any || (hull == Hull::Convex && state.double_sided));
        let is_split = blends && folded && state.depth_write;
        BlendTraits {
            is_decal: state.form == Drawn::Decal,
            faded: state.faded,
            blends,
            hides: is_surface && can_be_solid && state.depth_write,
            overlaps: folded || displaces,
            solid: (is_split && can_be_solid).then_some(Layer::Solid),
            rest: match (is_split, state.double_sided) {
                (false, _) => &[Layer::Whole],
                (true, false) => &[Layer::Fronts],
                (true, true) => &[Layer::Backs, Layer::Fronts],
            },
        }
    }
}

/// One draw: some of a Batch's instances, as one Layer.
pub struct BlendDraw {
    pub batch: Batch,
    pub layer: Layer,
}

/// The draws of one view's blended Batches.
#[derive(Default)]
pub struct BlendPlan {
    /// The decals, which go before all else.
    pub decals: Vec<BlendDraw>,
    /// Those that hide things, which go with the opaque ones.
    pub first: Vec<BlendDraw>,
    /// From back to front.
    pub sorted: Vec<BlendDraw>,
}

impl BlendPlan {
    /// `traits` gives `None` for a Batch that cannot be drawn.
    pub fn make(&mut self, batches: &[Batch], traits: impl Fn(&Batch) -> Option<BlendTraits>) {
        self.decals.clear();
        self.first.clear();
        self.sorted.clear();
        for group in batches.chunk_by(|a, b| a.joined.is_some() && a.joined == b.joined) {
            let mut parts = group.iter().filter_map(|it| Some((it.clone(), traits(it)?)));
            if group[0].joined.is_some() {
                self.add_faded(parts);
            } else if let Some((batch, traits)) = parts.next() {
                self.add(batch, traits);
            }
        }
    }

    /// Whether the depth must be copied after the first draws, to be put back by later ones.
    pub fn restores(&self) -> bool {
        self.sorted.iter().any(|step| step.layer == Layer::EarlierDepth)
    }

    fn add(&mut self, batch: Batch, traits: BlendTraits) {
        if traits.is_decal {
            return self.decals.push(BlendDraw { batch, layer: Layer::Whole });
        }
        if traits.faded && traits.hides && traits.overlaps {
            return instances(&batch).for_each(|it| self.add_faded([(it, traits)].into_iter()));
        }
        if !traits.faded && traits.hides {
            let layer = traits.solid.unwrap_or(Layer::SolidDepth);
            self.first.push(BlendDraw { batch: batch.clone(), layer });
        }
        self.add_rest(batch, traits);
    }

    /// Adds the parts of one faded Draw.
    fn add_faded(&mut self, parts: impl Iterator<Item = (Batch, BlendTraits)> + Clone) {
        let steps = |layer: fn(BlendTraits) -> Option<Layer>| {
            parts
                .clone()
                .filter_map(move |(batch, it)| Some(BlendDraw { batch, layer: layer(it)? }))
        };
        self.sorted.extend(steps(|it| it.hides.then_some(Layer::SolidDepth)));
        self.sorted.extend(steps(|it| it.solid));
        // What is opaque but for the fade comes before the glass that may be in front of it.
        parts.clone().filter(|(_, it)| !it.blends).for_each(|(batch, it)| self.add_rest(batch, it));
        parts.clone().filter(|(_, it)| it.blends).for_each(|(batch, it)| self.add_rest(batch, it));
        self.sorted.extend(steps(|it| it.hides.then_some(Layer::EarlierDepth)));
    }

    fn add_rest(&mut self, batch: Batch, traits: BlendTraits) {
        if let [layer] = *traits.rest {
            return self.sorted.push(BlendDraw { batch, layer });
        }
        for one in instances(&batch) {
            self.sorted
                .extend(traits.rest.iter().map(|&layer| BlendDraw { batch: one.clone(), layer }));
        }
    }
}

/// A Batch for each instance.
fn instances(batch: &Batch) -> impl Iterator<Item = Batch> {
    batch.entries.clone().map(|at| Batch { entries: at..at + 1, ..*batch })
}
