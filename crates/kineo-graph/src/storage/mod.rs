//! The collections that a Graph is made of. A clone shares their memory, and a change copies only
//! the page that it falls in.
//!
//! `pages` is the list that the others build on: `bit_set`, `hash_index`, `sparse_map` and
//! `hot_cold`. `small_list` holds an entity's parts and behaviours. `snapshot` writes and reads a
//! whole Graph through serde, so a new field of the Graph's value goes there too.

mod bit_set;
mod hash_index;
mod hot_cold;
mod pages;
mod small_list;
mod snapshot;
mod sparse_map;

pub use bit_set::BitSet;
pub use hash_index::HashIndex;
pub use hot_cold::HotColdList;
pub use pages::Pages;
pub use small_list::SmallList;
