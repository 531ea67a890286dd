//! What a Custom node's hooks and its `render` are given.

use std::any::Any;

use crate::{Draw, Pass, Pose};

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
