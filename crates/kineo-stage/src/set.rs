//! What one job found that one view sees.

use crate::pack::{Packed, Packer};
use crate::view::Test;

/// A part that a view sees.
#[derive(Clone, Copy)]
pub struct Seen {
    /// Its Kind, as its job numbers them.
    pub kind: u32,
    /// Its record, among its job's rows.
    pub record: u32,
    /// Its Draw's place in the Scene.
    pub draw: u32,
}

/// The parts that a view sees, in two buckets.
#[derive(Default)]
pub struct Set {
    pub opaque: Vec<Seen>,
    /// Each with the depth of its centre.
    pub blended: Vec<(f32, Seen)>,
}

impl Set {
    pub fn clear(&mut self) {
        self.opaque.clear();
        self.blended.clear();
    }

    /// Adds a part, if the view sees it.
    #[inline]
    pub fn admit(&mut self, part: &Packed, packer: &Packer, test: &Test) {
        let matrix = packer.matrix(part.record);
        if part.layers & test.layers == 0 || !test.volume.meets_box(&matrix, part.center, part.half)
        {
            return;
        }
        let seen = Seen { kind: part.kind, record: part.record, draw: part.draw };
        if part.blended {
            self.blended.push((test.depth(matrix.transform_point3(part.center)), seen));
        } else {
            self.opaque.push(seen);
        }
    }
}

/// All that one job found: its records, and a Set for each view.
#[derive(Default)]
pub struct Found {
    pub packer: Packer,
    pub sets: Vec<Set>,
}

impl Found {
    pub fn reset(&mut self, views: usize) {
        self.packer.clear();
        self.sets.resize_with(views, Set::default);
        self.sets.iter_mut().for_each(Set::clear);
    }
}
