//! The collections that a Graph is made of. A clone shares their memory, and a change copies only
//! the page that it falls in.

mod bits;
mod few;
mod pages;
pub(crate) mod snapshot;
mod sparse;
mod table;
mod tiers;

pub use bits::Bits;
pub use few::Few;
pub use pages::Pages;
pub use table::Table;
pub use tiers::Tiers;
