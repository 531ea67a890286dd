//! Checks that a Match plays alike from a copy of itself that has been through serde.

use std::collections::VecDeque;

use kineo_core::game::payload::Payload;
use kineo_core::serial::encoding::{decode, encode};

use super::world::{Context, World};
use crate::exchange::Row;
use crate::{Match, difference};

/// How many steps it goes back.
const DEPTH: usize = 8;

#[derive(Clone, Default)]
pub struct SyncTest {
    /// The latest steps, each with the World before it, and that World's hash.
    steps: VecDeque<(Payload, u64, Row)>,
    has_failed: bool,
}

impl SyncTest {
    /// Call it before each step. `count` is how many have been taken. Only its first find is told.
    pub fn check<M: Match>(&mut self, world: &World<M>, count: u64, row: &Row, context: Context) {
        if !self.has_failed
            && let Err(fault) = self.try_check(world, count, row, context)
        {
            context.warn("desync", format!("the sync test failed: {fault}"));
            *self = SyncTest { steps: VecDeque::new(), has_failed: true };
        }
    }

    fn try_check<M: Match>(
        &mut self,
        world: &World<M>,
        count: u64,
        row: &Row,
        context: Context,
    ) -> Result<(), String> {
        self.steps.push_back((encode(world)?.into(), world.hash()?, row.clone()));
        self.steps.drain(..self.steps.len().saturating_sub(DEPTH + 1));
        let mut copy: World<M> = decode(&self.steps[0].0)
            .map_err(|cause| format!("the Match cannot be read back: {cause}"))?;
        for (back, (bytes, hash, row)) in (0..self.steps.len() as u64).rev().zip(&self.steps) {
            if copy.hash()? != *hash {
                let [first, again] = [&**bytes, &encode(&copy)?].map(difference::outline);
                let field = difference::first(&first, &again).map_or("the Match".into(), |it| {
                    let [first, again] = it.values;
                    format!("{} was {first}, and then {again}", it.field)
                });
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
