//! What a game says about collisions, and what it is told. The answers are worked out in
//! `kineo-collide`, behind [`Space`].
//!
//! A 2D value is its 3D twin in the plane z = 0, so that one implementation serves both.
//!
//! `collider`, `shape`, `level` and `motion` describe the world. `query` and `character` ask about
//! it, and `results` and `hit` hold the answers; a `survey` lists its geometry, and rigid bodies
//! meet it as `obstacle`s. A new shape is declared in `shape`, and gets its geometry in `kineo-collide`.

pub mod character;
pub mod collider;
pub mod hit;
pub mod level;
pub mod motion;
pub mod obstacle;
pub mod query;
pub mod results;
pub mod shape;
pub mod survey;

pub use self::character::{Character, Character2d};
pub use self::collider::{Collider, Collider2d};
pub use self::hit::{Contact, Contact2d, Hit, Hit2d};
pub use self::level::Role;
pub use self::query::{Query, Query2d};
pub use self::results::{Colliders, QueryResults, Space};
pub use self::shape::{Shape, Shape2d};
