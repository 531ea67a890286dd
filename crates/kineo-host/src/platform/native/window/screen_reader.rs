//! Tells the system's screen reader of the UI, through AccessKit, and hears what it asks for.

use std::sync::mpsc::{Receiver, Sender, channel};

use accesskit::{
    Action, ActionData, ActionHandler, ActionRequest, ActivationHandler, DeactivationHandler, Live,
    Node, NodeId, Rect, Role as Theirs, TreeId, TreeInfo, TreeUpdate,
};
use accesskit_winit::Adapter;
use kineo_core::{Bounds2d, Id};
use kineo_ui::{Request, Role, Spoken, Widgets};
use winit::event::WindowEvent;
use winit::event_loop::ActiveEventLoop;
use winit::window::Window;

const WINDOW: Id = Id::new("kineo:window", 0);

/// What AccessKit's threads tell the loop. `None` says that a screen reader has started.
#[derive(Clone)]
struct Mail(Sender<Option<ActionRequest>>);

impl ActivationHandler for Mail {
    fn request_initial_tree(&mut self) -> Option<TreeUpdate> {
        _ = self.0.send(None);
        None
    }
}

impl ActionHandler for Mail {
    fn do_action(&mut self, request: ActionRequest) {
        _ = self.0.send(Some(request));
    }
}

impl DeactivationHandler for Mail {
    fn deactivate_accessibility(&mut self) {}
}

/// It does no work for a frame unless a screen reader is running.
pub struct ScreenReader {
    adapter: Adapter,
    mail: Receiver<Option<ActionRequest>>,
    title: String,
    /// The edition of the Widgets that it has been told of.
    told: Option<(u64, Option<Id>)>,
}

impl ScreenReader {
    /// The window must not have been shown yet.
    pub fn new(event_loop: &ActiveEventLoop, window: &Window, title: String) -> ScreenReader {
        let (sender, mail) = channel();
        let [start, act, stop] = [(); 3].map(|()| Mail(sender.clone()));
        let adapter = Adapter::with_direct_handlers(event_loop, window, start, act, stop);
        ScreenReader { adapter, mail, title, told: None }
    }

    pub fn hear(&mut self, window: &Window, event: &WindowEvent) {
        self.adapter.process_event(window, event);
    }

    /// Call it after each frame.
    pub fn follow(&mut self, widgets: &mut Widgets) {
        for mail in self.mail.try_iter() {
            match mail.map(|it| (Id::from(it.target_node.0), request(it))) {
                Some((id, Some(request))) => widgets.request(id, request),
                Some((_, None)) => {}
                None => self.told = None,
            }
        }
        if self.told.replace(widgets.edition()) != Some(widgets.edition()) {
            self.adapter.update_if_active(|| tree(&self.title, widgets));
        }
    }
}

fn request(asked: ActionRequest) -> Option<Request> {
    Some(match (asked.action, asked.data) {
        (Action::Focus, _) => Request::Focus,
        (Action::Click, _) => Request::Click,
        (Action::Increment, _) => Request::Nudge(true),
        (Action::Decrement, _) => Request::Nudge(false),
        (Action::SetValue, Some(ActionData::Value(text))) => Request::SetText(text.into()),
        _ => return None,
    })
}

fn tree(title: &str, widgets: &Widgets) -> TreeUpdate {
    let node_id = |id: Id| NodeId(id.into());
    let mut nodes: Vec<_> =
        widgets.describe().into_iter().map(|it| (node_id(it.id), node(it))).collect();
    let mut window = Node::new(Theirs::Window);
    window.set_label(title);
    window.set_children(Vec::from_iter(nodes.iter().map(|(id, _)| *id)));
    // AccessKit panics at a focus that is not in the tree.
    let focus = widgets.edition().1.map(node_id).filter(|focus| window.children().contains(focus));
    nodes.push((node_id(WINDOW), window));
    let (tree, focus) = (Some(TreeInfo::new(node_id(WINDOW))), focus.unwrap_or(node_id(WINDOW)));
    TreeUpdate { nodes, tree, tree_id: TreeId::ROOT, focus }
}

fn node(spoken: Spoken) -> Node {
    let Spoken { role, label, hint, bounds: Bounds2d { min, max }, .. } = spoken;
    let (theirs, actions): (_, &[Action]) = match role {
        Role::Text { .. } => (Theirs::Label, &[]),
        Role::Image => (Theirs::Image, &[]),
        Role::Button => (Theirs::Button, &[Action::Click]),
        Role::Toggle(_) => (Theirs::Switch, &[Action::Click]),
        Role::Slider { .. } => (Theirs::Slider, &[Action::Increment, Action::Decrement]),
        Role::Choice(_) => {
            (Theirs::ComboBox, &[Action::Click, Action::Increment, Action::Decrement])
        }
        Role::Option => (Theirs::ListBoxOption, &[Action::Click]),
        Role::TextField { has_lines: false, .. } => (Theirs::TextInput, &[Action::SetValue]),
        Role::TextField { .. } => (Theirs::MultilineTextInput, &[Action::SetValue]),
        Role::Bar(_) => (Theirs::ProgressIndicator, &[]),
    };
    let mut node = Node::new(theirs);
    actions.iter().for_each(|action| node.add_action(*action));
    node.set_bounds(Rect::new(min.x.into(), min.y.into(), max.x.into(), max.y.into()));
    node.set_label(label.as_str());
    let mut set_number = |value: f32, start: f32, end: f32| {
        node.set_numeric_value(value.into());
        node.set_min_numeric_value(start.min(end).into());
        node.set_max_numeric_value(start.max(end).into());
    };
    match role {
        Role::Slider { value, start, end } => set_number(value, start, end),
        Role::Bar(fraction) => set_number(fraction * 100.0, 0.0, 100.0),
        Role::Toggle(on) => node.set_toggled(on.into()),
        Role::Choice(text) | Role::TextField { text, .. } => {
            // Linux's screen readers get a value only from runs of text, but they do get the name.
            if cfg!(not(any(windows, target_os = "macos"))) {
                node.set_label(format!("{label} {text}").trim());
            }
            node.set_value(text);
        }
        Role::Text { is_live } => {
            node.set_value(label);
            node.set_live(if is_live { Live::Polite } else { Live::Off });
        }
        Role::Image | Role::Button | Role::Option => {}
    }
    if !hint.is_empty() {
        node.set_description(hint);
    }
    if spoken.is_disabled {
        node.set_disabled();
    }
    if spoken.is_focusable {
        node.add_action(Action::Focus);
    }
    node
}
