//! A world in a save, and in a hash.
//!
//! A save has our state, which is versioned and always opens. Beside it is the solver's snapshot, with
//! which the world goes on bit for bit. That is used only by the solver that wrote it, and only with the
//! state that it was written with; otherwise a new solver is made from the state. A hash is of the state
//! alone.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use kineo_core::serial::digest::{Digest, Large, is_brief, is_mixer};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::step::{Solve, World};
use crate::hash_of;
use crate::state::State;

const VERSION: u32 = 1;

/// Change it with rapier's version, and with any field that a Solver stores.
const SOLVER: &str = "rapier 0.36.1, layout 2";

/// A solver. It adds nothing to a hash but its size, by which the rewind history counts its memory.
#[derive(Clone)]
pub struct Kept<S>(pub S);

impl<S> Serialize for Kept<S> {
    fn serialize<T: Serializer>(&self, serializer: T) -> Result<T::Ok, T::Error> {
        serializer.serialize_unit()
    }
}

impl<S: Solve> Large for Kept<S> {
    fn fresh_digest(&self) -> Result<Digest, String> {
        Ok(Digest { hash: 0, words: self.0.bytes() / 8 })
    }
}

#[derive(Serialize, Deserialize)]
struct Stored<T> {
    #[serde(deserialize_with = "known_version")]
    version: u32,
    state: T,
    #[serde(default)]
    solver: Option<Snapshot>,
}

#[derive(Serialize, Deserialize)]
struct Snapshot {
    kind: String,
    checksum: u32,
    base64: String,
}

fn known_version<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u32, D::Error> {
    match u32::deserialize(deserializer)? {
        VERSION => Ok(VERSION),
        other => Err(de::Error::custom(format!(
            "the Physics has version {other}, and this kineo reads version {VERSION}"
        ))),
    }
}

fn kind<S: Solve>() -> String {
    format!("{SOLVER}, {}D", if S::FLAT { 2 } else { 3 })
}

fn checksum(state: &State, bytes: &[u8]) -> u32 {
    let mut sum = crc32fast::Hasher::new();
    sum.update(&hash_of(state).to_le_bytes());
    sum.update(bytes);
    sum.finalize()
}

impl<S: Solve> World<S> {
    fn snapshot(&self) -> Option<Snapshot> {
        let bytes = self.solver.0.save()?;
        Some(Snapshot {
            kind: kind::<S>(),
            checksum: checksum(&self.state, &bytes),
            base64: STANDARD.encode(bytes),
        })
    }

    fn restore(Stored { mut state, solver, .. }: Stored<State>) -> World<S> {
        let solver = solver.filter(|it| it.kind == kind::<S>()).and_then(|it| {
            let bytes = STANDARD.decode(it.base64).ok()?;
            (checksum(&state, &bytes) == it.checksum).then(|| S::load(bytes.into()))?
        });
        state.restore();
        World::new(state, solver.unwrap_or_default())
    }
}

impl<S: Solve> Serialize for World<S> {
    fn serialize<T: Serializer>(&self, serializer: T) -> Result<T::Ok, T::Error> {
        if is_mixer::<T>() {
            return (&self.state, &self.solver).serialize(serializer);
        }
        let solver = if is_brief() { None } else { self.snapshot() };
        Stored { version: VERSION, state: &self.state, solver }.serialize(serializer)
    }
}

impl<'de, S: Solve> Deserialize<'de> for World<S> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Stored::deserialize(deserializer).map(World::restore)
    }
}
