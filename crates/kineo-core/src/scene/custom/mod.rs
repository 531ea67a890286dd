//! Kinds of Node that a game or an add-on defines.

mod contexts;
mod node;

use std::any::Any;
use std::fmt::Debug;

use serde::Serialize;
use serde::de::DeserializeOwned;

pub use self::contexts::{Rendering, State, Update, rendering, update};
pub use self::node::{CustomNode, abilities, entry};
use crate::serial::digest::Stored;
use crate::{Bounds, Camera, Light, Line};

/// A kind of Node of your own. Each method is an ability, and by default it has none. Put a
/// value in a Scene with [`CustomNode::new`].
///
/// All that it gives is in its own space; the host interpolates its Pose as it does a Group's.
/// For each frame the host places every Node, calls `move_update` on those that moved, tests
/// their bounds, calls `visible_update` on those that some view sees, and then `render` for each
/// such view.
pub trait Custom:
    Clone + Debug + PartialEq + Serialize + DeserializeOwned + Send + Sync + 'static
{
    /// A name that no other kind has, such as `"meadow.Grass"`.
    const NAME: &'static str;

    /// The box around all that it renders. Without one, every view sees it.
    fn bounds(&self) -> Option<Bounds> {
        None
    }

    /// Gives the Draws that show it in one view, for that view's pass and distance.
    fn render(&self, rendering: &mut Rendering) {
        let _ = rendering;
    }

    /// Whether its Draws are seen whenever its bounds are, without a test of their own.
    fn parts_inherit(&self) -> bool {
        false
    }

    /// A camera that it carries, which gathers a visible set of its own after the Scene's cameras.
    fn camera(&self) -> Option<Camera> {
        None
    }

    /// A light that it gives off.
    fn light(&self) -> Option<Light> {
        None
    }

    /// Lines for the Debug pass.
    fn debug_lines(&self) -> Vec<Line> {
        Vec::new()
    }

    /// Called in each frame in which its world Pose is new.
    fn move_update(&self, update: &mut Update) {
        let _ = update;
    }

    /// Called once in each frame in which a view sees it, even if it turns out to be hidden.
    fn visible_update(&self, update: &mut Update) {
        let _ = update;
    }
}

/// A [`Custom`] value with its type erased. Each method is the trait's own.
#[allow(missing_docs)]
pub trait Abilities: Any + Debug + Send + Sync + Stored {
    fn name(&self) -> &'static str;
    fn equals(&self, other: &dyn Abilities) -> bool;
    fn bounds(&self) -> Option<Bounds>;
    fn render(&self, rendering: &mut Rendering);
    fn parts_inherit(&self) -> bool;
    fn camera(&self) -> Option<Camera>;
    fn light(&self) -> Option<Light>;
    fn debug_lines(&self) -> Vec<Line>;
    fn move_update(&self, update: &mut Update);
    fn visible_update(&self, update: &mut Update);
}

impl<T: Custom> Abilities for T {
    fn name(&self) -> &'static str {
        T::NAME
    }

    fn equals(&self, other: &dyn Abilities) -> bool {
        (other as &dyn Any).downcast_ref() == Some(self)
    }

    fn bounds(&self) -> Option<Bounds> {
        Custom::bounds(self)
    }

    fn render(&self, rendering: &mut Rendering) {
        Custom::render(self, rendering);
    }

    fn parts_inherit(&self) -> bool {
        Custom::parts_inherit(self)
    }

    fn camera(&self) -> Option<Camera> {
        Custom::camera(self)
    }

    fn light(&self) -> Option<Light> {
        Custom::light(self)
    }

    fn debug_lines(&self) -> Vec<Line> {
        Custom::debug_lines(self)
    }

    fn move_update(&self, update: &mut Update) {
        Custom::move_update(self, update);
    }

    fn visible_update(&self, update: &mut Update) {
        Custom::visible_update(self, update);
    }
}
