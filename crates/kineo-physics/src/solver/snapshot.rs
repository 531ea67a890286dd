//! A solver as bytes. Its shapes are left out, and are built again from the bodies and the Scene.

use std::sync::Arc;

use foldhash::HashMap;

use super::{Scratch, Solver, r};
use crate::obstacles::Listing;
use crate::world::Edit;

impl Solver {
    pub(super) fn to_snapshot(&self) -> Option<Arc<[u8]>> {
        self.snapshot.clone().or_else(|| {
            let (mut bare, stand_in) = (self.clone(), r::SharedShape::ball(1.0));
            bare.sets.colliders.iter_mut().for_each(|(_, it)| it.set_shape(stand_in.clone()));
            postcard::to_allocvec(&bare).ok().map(Arc::from)
        })
    }

    pub(super) fn from_snapshot(bytes: Arc<[u8]>) -> Option<Solver> {
        let solver = postcard::from_bytes(&bytes).ok()?;
        Some(Solver { snapshot: Some(bytes), ..solver })
    }

    /// After a snapshot is read, every body is among the edits. A collider whose geometry is neither
    /// there nor in the listing is about to be removed.
    pub(super) fn restore_shapes(&mut self, edits: &[Edit], listing: &Listing) {
        let Some(settings) = self.snapshot.take().and(self.settings) else { return };
        let parts = edits.iter().flat_map(|edit| edit.parts.iter().flatten().map(|part| &part.0));
        let mut shapes = HashMap::default();
        for geometry in parts.chain(listing.obstacles.iter().map(|it| &it.geometry)) {
            shapes.entry(geometry.hash).or_insert_with(|| self.shapes.get(geometry));
        }
        for (handle, collider) in self.sets.colliders.iter_mut() {
            if let Some(Some(shape)) = shapes.get(&self.tags.of(handle).geometry) {
                collider.set_shape(shape.clone());
            }
        }
        // rapier now takes every collider as edited, and would wake the bodies and forget their
        // contacts. Only a step clears that mark, so a copy takes one of no length, and gives back
        // just its colliders.
        let mut copy = self.sets.clone();
        copy.step(&mut Scratch::default(), &settings, 0.0, &(), &());
        self.sets.colliders = copy.colliders;
    }
}
