//! What must be equal for two parts to share an instanced draw.

use std::sync::Arc;

use foldhash::HashMap;
use kineo_assets::{Primitive, Topology};
use kineo_core::{AlphaMode, Image, Shader};

/// What a surface's own alpha does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Alpha {
    /// Nothing.
    Ignored,
    /// It cuts holes.
    Cuts,
    /// It is the surface's opacity.
    Blends,
}

impl Alpha {
    /// What it does in this mode.
    #[inline]
    pub fn of(mode: AlphaMode) -> Alpha {
        match mode {
            AlphaMode::Mask(_) => Alpha::Cuts,
            AlphaMode::Blend => Alpha::Blends,
            _ => Alpha::Ignored,
        }
    }
}

/// The switches of a [`BatchKey`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct State {
    /// What the surface's own alpha does.
    pub alpha: Alpha,
    /// Whether it is mixed with what is behind it, for its own alpha or its tint's.
    pub blended: bool,
    /// Whether its tint's alpha is below 1.
    pub faded: bool,
    /// Whether it ignores the lights.
    pub unlit: bool,
    /// Whether its back is drawn.
    pub double_sided: bool,
    /// Whether its transform turns its triangles inside out.
    pub mirrored: bool,
    /// Whether its records have joints.
    pub skinned: bool,
    /// The game's own WGSL for it.
    pub shader: Option<Shader>,
}

/// The geometry, surface and switches of one instanced draw.
#[derive(Clone, Debug)]
pub struct BatchKey {
    /// The geometry and its surface.
    pub primitive: Arc<Primitive>,
    /// Stands in for the surface's base colour map.
    pub texture: Option<Image>,
    /// The switches.
    pub state: State,
}

impl BatchKey {
    pub(crate) fn triangles(&self, level: u32) -> usize {
        let Primitive { topology, indices, levels, .. } = &*self.primitive;
        let indices =
            level.checked_sub(1).map_or(indices, |coarser| &levels[coarser as usize].indices);
        if *topology == Topology::Triangles { indices.len() / 3 } else { 0 }
    }
}

type Key = (usize, Option<Image>, State);

/// Numbers BatchKeys in the order in which they are first met.
#[derive(Default)]
pub struct BatchKeys {
    pub list: Vec<BatchKey>,
    numbers: HashMap<Key, u32>,
    last: Option<(Key, u32)>,
}

impl BatchKeys {
    pub fn clear(&mut self) {
        self.list.clear();
        self.numbers.clear();
        self.last = None;
    }

    #[inline]
    pub fn number(
        &mut self,
        primitive: &Arc<Primitive>,
        texture: Option<Image>,
        state: State,
    ) -> u32 {
        let key = (Arc::as_ptr(primitive).addr(), texture, state);
        match self.last {
            Some((last, number)) if last == key => number,
            _ => {
                let number = *self.numbers.entry(key).or_insert_with(|| {
                    self.list.push(BatchKey { primitive: primitive.clone(), texture, state });
                    self.list.len() as u32 - 1
                });
                self.last = Some((key, number));
                number
            }
        }
    }

    /// The number of a BatchKey that was met elsewhere.
    pub fn adopt(&mut self, batch_key: &BatchKey) -> u32 {
        self.number(&batch_key.primitive, batch_key.texture, batch_key.state)
    }
}
