//! Kinds of Node that a game or an add-on defines.

use std::any::Any;
use std::fmt::Debug;
use std::sync::Arc;

use glam::{Quat, Vec3};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::digest::Stored;
use crate::id::hash_name;
use crate::register::{self, Restore};
use crate::{Bounds, Camera, Draw, Id, Light, Line, Pass, Pose};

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

/// What the host keeps for a Custom node from frame to frame.
pub type State = Option<Box<dyn Any + Send>>;

/// What a Custom node's hooks are given. They can change only the state that the host keeps for
/// the Node; the Model never sees it, so nothing that matters to the game may depend on it.
pub struct Update<'a> {
    pose: Pose,
    time: f32,
    state: &'a mut State,
}

/// What the hooks of a Node at this world Pose are given.
pub fn update(pose: Pose, time: f32, state: &mut State) -> Update<'_> {
    Update { pose, time, state }
}

impl Update<'_> {
    /// The Node's interpolated world Pose.
    pub fn pose(&self) -> Pose {
        self.pose
    }

    /// The seconds that shaders see; see `Scene::time_scale`.
    pub fn time(&self) -> f32 {
        self.time
    }

    /// The Node's state, which starts as the default and lasts while Scenes hold its id. A Node
    /// has one; asking for another type starts it again.
    pub fn state<T: Default + Send + 'static>(&mut self) -> &mut T {
        self.state.take_if(|state| !state.is::<T>());
        let state = self.state.get_or_insert_with(|| Box::new(T::default()));
        state.downcast_mut().expect("it was just made a T")
    }
}

/// Takes the Draws of a Custom node for one view.
pub struct Rendering<'a> {
    pass: Pass,
    distance: f32,
    state: &'a State,
    draws: &'a mut Vec<Draw>,
}

/// A Rendering that adds to `draws`.
pub fn rendering<'a>(
    pass: Pass,
    distance: f32,
    state: &'a State,
    draws: &'a mut Vec<Draw>,
) -> Rendering<'a> {
    Rendering { pass, distance, state, draws }
}

impl Rendering<'_> {
    /// The pass that the view draws.
    pub fn pass(&self) -> Pass {
        self.pass
    }

    /// How far the viewer is from the Node's bounds, for choosing a level of detail. It is scaled
    /// by the field of view: zooming in on something counts as coming nearer.
    pub fn distance(&self) -> f32 {
        self.distance
    }

    /// The state that the hooks have left, if it is a `T`.
    pub fn state<T: 'static>(&self) -> Option<&T> {
        self.state.as_ref()?.downcast_ref()
    }

    /// Adds a Draw, local to the Node. Its id is not used.
    pub fn draw(&mut self, draw: Draw) {
        self.draws.push(draw);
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

/// A [`Custom`] value, placed in its parent Group or in the world.
///
/// Serde reads it back once its type is given to [`register_custom!`](crate::register_custom).
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(from = "Written", into = "Written")]
pub struct CustomNode {
    /// Pairs it with its earlier self, and with its state. Unique among a Scene's Custom nodes,
    /// or [`Id::NONE`].
    pub id: Id,
    /// Where it is. Default: the origin.
    pub pos: Vec3,
    /// How it is turned. Default: not at all.
    pub rot: Quat,
    cut: bool,
    /// The hash of the value's [`Custom::NAME`].
    kind: u64,
    value: Arc<dyn Abilities>,
}

/// What a Custom node can do.
pub fn abilities(node: &CustomNode) -> &dyn Abilities {
    &*node.value
}

impl CustomNode {
    /// `value` at the origin.
    pub fn new<T: Custom>(id: impl Into<Id>, value: T) -> CustomNode {
        let (pos, rot, kind) = (Vec3::ZERO, Quat::IDENTITY, const { hash_name(T::NAME) });
        CustomNode { id: id.into(), pos, rot, cut: false, kind, value: Arc::new(value) }
    }

    /// Sets `pos`.
    pub fn with_pos(self, pos: Vec3) -> Self {
        CustomNode { pos, ..self }
    }

    /// Sets `rot`.
    pub fn with_rot(self, rot: Quat) -> Self {
        CustomNode { rot, ..self }
    }

    /// Sets `pos` and `rot`.
    pub fn with_pose(self, pose: Pose) -> Self {
        self.with_pos(pose.pos).with_rot(pose.rot)
    }

    /// Marks it as having jumped in this step, so that it shows at its new place at once.
    pub fn with_cut(self, cut: bool) -> Self {
        CustomNode { cut, ..self }
    }

    /// `pos` and `rot`.
    pub fn pose(&self) -> Pose {
        Pose::new(self.pos, self.rot)
    }

    /// Whether it jumped in this step.
    pub fn cut(&self) -> bool {
        self.cut
    }

    /// Whether its value is a `T`: one comparison of two integers.
    #[inline]
    pub fn is<T: Custom>(&self) -> bool {
        self.kind == const { hash_name(T::NAME) }
    }

    /// Its value, if that is a `T`.
    #[inline]
    pub fn cast<T: Custom>(&self) -> Option<&T> {
        // Two types could be given one name, so a match is confirmed before it is trusted.
        if self.is::<T>() { (&*self.value as &dyn Any).downcast_ref() } else { None }
    }
}

impl PartialEq for CustomNode {
    fn eq(&self, other: &Self) -> bool {
        (self.id, self.pose(), self.cut) == (other.id, other.pose(), other.cut)
            && self.value.equals(&*other.value)
    }
}

/// A [`Custom`] value under its type's name.
#[derive(Clone, Debug)]
struct Value(Arc<dyn Abilities>);

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        register::write_named(self.0.name(), &*self.0, serializer)
    }
}

struct Factory(Restore<Value>);

impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        register::read_named(deserializer, "register_custom", |factory: &Factory| factory.0)
    }
}

/// What [`register_custom!`](crate::register_custom) submits.
pub const fn entry<T: Custom>(aliases: &'static [&'static str]) -> register::Entry {
    let factory =
        &const { Factory(|from| Ok(Value(Arc::new(erased_serde::deserialize::<T>(from)?)))) };
    register::entry::<T>(T::NAME, aliases, factory)
}

/// Lets serde read back the [`CustomNode`]s of a [`Custom`] type, as in a Shared that the Model
/// keeps: `register_custom!(Grass)`. Names that it had before may follow, as strings.
#[macro_export]
macro_rules! register_custom {
    ($kind:ty $(, $alias:literal)* $(,)?) => {
        $crate::register::submit!($crate::custom::entry::<$kind>(&[$($alias),*]));
    };
}

/// A Custom node as serde has it.
#[derive(Serialize, Deserialize)]
struct Written {
    id: Id,
    pos: Vec3,
    rot: Quat,
    cut: bool,
    value: Value,
}

impl From<CustomNode> for Written {
    fn from(CustomNode { id, pos, rot, cut, value, .. }: CustomNode) -> Self {
        Written { id, pos, rot, cut, value: Value(value) }
    }
}

impl From<Written> for CustomNode {
    fn from(Written { id, pos, rot, cut, value: Value(value) }: Written) -> Self {
        CustomNode { id, pos, rot, cut, kind: hash_name(value.name()), value }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    struct Kind<const N: u8>(u8);

    impl<const N: u8> Custom for Kind<N> {
        const NAME: &'static str = if N == 0 { "test.Other" } else { "test.Twin" };
    }

    #[test]
    fn a_node_casts_to_its_own_type_only() {
        let node = CustomNode::new(1, Kind::<1>(7));
        assert!(node.is::<Kind<1>>() && !node.is::<Kind<0>>());
        assert_eq!(
            (node.cast::<Kind<1>>(), node.cast::<Kind<0>>(), node.cast::<Kind<2>>()),
            (Some(&Kind(7)), None, None)
        );
    }

    #[test]
    fn nodes_compare_by_value_and_are_stored_only_if_registered() {
        let node = CustomNode::new(1, Kind::<1>(7));
        assert!(
            node == CustomNode::new(1, Kind::<1>(7)) && node != CustomNode::new(1, Kind::<1>(8))
        );
        let error = serde_json::to_string(&node).unwrap_err().to_string();
        assert!(error.starts_with(r#""test.Twin" could not be read back"#), "{error}");
        let text = serde_json::to_string(&CustomNode::new(1, Kind::<0>(7))).unwrap();
        let text = text.replace(Kind::<0>::NAME, Kind::<1>::NAME);
        assert!(text.ends_with(r#""value":{"test.Twin":7}}"#), "{text}");
        let error = serde_json::from_str::<CustomNode>(&text).unwrap_err().to_string();
        assert!(error.starts_with(r#"no type is registered as "test.Twin""#), "{error}");
    }

    register_custom!(Kind<0>, "test.Former");

    #[test]
    fn a_registered_kind_is_read_back_by_its_name_or_an_alias() {
        let node = CustomNode::new(1, Kind::<0>(7)).with_pos(Vec3::X);
        let text = serde_json::to_string(&node).unwrap();
        for text in [text.replace("test.Other", "test.Former"), text] {
            let back: CustomNode = serde_json::from_str(&text).unwrap();
            assert!(back == node && back.is::<Kind<0>>());
        }
    }
}
