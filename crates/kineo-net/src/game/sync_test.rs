//! Checks that a Match plays alike from a copy of itself that has been through serde.

use std::collections::VecDeque;
use std::sync::Arc;

use kineo_core::game::payload::Payload;
use kineo_core::serial::encoding::{decode, encode};

use super::world::{Context, World};
use crate::exchange::Row;
use crate::{Match, difference};

/// How many steps it goes back.
const DEPTH: usize = 8;

#[derive(Clone)]
pub struct SyncTest<M: Match> {
    /// The latest steps, each with the World before it: as bytes, as a hash, and as a clone.
    steps: VecDeque<(Payload, u64, Arc<World<M>>, Row)>,
    has_failed: bool,
}

impl<M: Match> Default for SyncTest<M> {
    fn default() -> Self {
        SyncTest { steps: VecDeque::new(), has_failed: false }
    }
}

impl<M: Match> SyncTest<M> {
    /// Call it before each step. `count` is how many have been taken. Only its first find is told.
    pub fn check(&mut self, world: &World<M>, count: u64, row: &Row, context: Context) {
        if !self.has_failed
            && let Err(fault) = self.try_check(world, count, row, context)
        {
            context.warn("desync", format!("the sync test failed: {fault}"));
            *self = SyncTest { steps: VecDeque::new(), has_failed: true };
        }
    }

    fn try_check(
        &mut self,
        world: &World<M>,
        count: u64,
        row: &Row,
        context: Context,
    ) -> Result<(), String> {
        self.steps.push_back((
            encode(world)?.into(),
            world.hash()?,
            Arc::new(world.clone()),
            row.clone(),
        ));
        self.steps.drain(..self.steps.len().saturating_sub(DEPTH + 1));
        let (bytes, hash, clone, _) = &self.steps[0];
        if clone.hash()? != *hash {
            return Err(format!(
                "a clone of the Match is not as the Match was: {}. Look for a Mutex or an atomic \
                 that clones share",
                describe(bytes, clone)?
            ));
        }
        let mut copy: World<M> =
            decode(bytes).map_err(|cause| format!("the Match cannot be read back: {cause}"))?;
        for (back, (bytes, hash, _, row)) in (0..self.steps.len() as u64).rev().zip(&self.steps) {
            if copy.hash()? != *hash {
                let field = describe(bytes, &copy)?;
                return Err(format!(
                    "step {} came out differently when it was taken again: {field}. Look for a \
                     field that serde skips, state outside the Match, and the order of a HashMap",
                    count - back
                ));
            }
            if back > 0 {
                copy.step(row, context);
            }
        }
        Ok(())
    }
}

fn describe<M: Match>(first: &[u8], again: &World<M>) -> Result<String, String> {
    let [first, again] = [first, &encode(again)?].map(difference::outline);
    Ok(difference::first(&first, &again).map_or("the Match".into(), |it| {
        let [first, again] = it.values;
        format!("{} was {first}, and then {again}", it.field)
    }))
}
