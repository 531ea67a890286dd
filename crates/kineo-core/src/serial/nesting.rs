//! Keeps serde and `Debug` from overflowing the stack on a tree that nests far past the limit.
//!
//! Neither passes a depth down, so the thread counts the lists of children that it is inside.

use std::cell::Cell;
use std::fmt;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};

use crate::scene::MAX_DEPTH;

thread_local!(static DEPTH: Cell<usize> = const { Cell::new(0) });

/// One list that the thread is inside, until this is dropped.
struct Level;

impl Level {
    fn enter() -> Result<Level, String> {
        // The innermost panel of a UI has a list too, which is empty.
        if DEPTH.get() > MAX_DEPTH {
            return Err(format!("Nodes or panels nest past the limit of {MAX_DEPTH} levels"));
        }
        DEPTH.set(DEPTH.get() + 1);
        Ok(Level)
    }
}

impl Drop for Level {
    fn drop(&mut self) {
        DEPTH.set(DEPTH.get() - 1);
    }
}

pub fn serialize<T: Serialize, S: Serializer>(list: &T, serializer: S) -> Result<S::Ok, S::Error> {
    let _level = Level::enter().map_err(ser::Error::custom)?;
    list.serialize(serializer)
}

pub fn deserialize<'de, T: Deserialize<'de>, D: Deserializer<'de>>(from: D) -> Result<T, D::Error> {
    let _level = Level::enter().map_err(de::Error::custom)?;
    T::deserialize(from)
}

/// Shows a value, or the limit in its place.
pub struct Shown<'a>(pub &'a dyn fmt::Debug);

impl fmt::Debug for Shown<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match Level::enter() {
            Ok(_level) => self.0.fmt(f),
            Err(cause) => write!(f, "({cause})"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::serial::digest::digest;
    use crate::serial::encoding::{decode, encode};
    use crate::{Draw, Group, Id, Node, Scene, Shared, Ui};

    /// Groups, Shareds and panels, each `depth` deep around something that shows `mark`.
    fn scenes(depth: usize, mark: u64) -> [Scene; 3] {
        let nested = |wrap: fn(Node) -> Node| {
            let draw = Node::from(Draw::new(Id::from(mark), crate::Mesh::CUBE));
            Scene::default().with((0..depth).fold(draw, |inner, _| wrap(inner)))
        };
        let ui = (1..depth).fold(Ui::text(mark.to_string()), |inner, _| Ui::row().with(inner));
        [
            nested(|inner| Group::new(0).with(inner).into()),
            nested(|inner| Shared::new([inner]).into()),
            Scene::default().with_ui(ui),
        ]
    }

    #[test]
    fn a_tree_far_past_the_limit_is_cloned_and_compared_and_serde_names_the_limit() {
        let [same, other] = [1, 2].map(|mark| scenes(20_000, mark));
        for (at, scene) in scenes(20_000, 1).iter().enumerate() {
            assert!(scene.clone() == same[at] && *scene != other[at]);
            let said =
                [encode(scene).unwrap_err(), digest(scene).err().unwrap(), format!("{scene:?}")];
            assert!(said.iter().all(|it| it.contains("past the limit of 256 levels")));
        }
    }

    #[test]
    fn a_tree_at_the_limit_is_read_back_and_a_deeper_one_is_refused() {
        // An unoptimised build needs more than a test's thread has, and less than the main one.
        let thread = std::thread::Builder::new().stack_size(8 << 20).spawn(|| {
            for scene in scenes(MAX_DEPTH, 1) {
                assert!(decode::<Scene>(&encode(&scene).unwrap()).unwrap() == scene);
            }
            let level = b"\x81\xa8children\x91\x81\xa5Group";
            let fault = decode::<Group>(&level.repeat(100_000)).unwrap_err();
            assert!(fault.ends_with("past the limit of 256 levels"), "{fault}");
        });
        thread.unwrap().join().unwrap();
    }
}
