//! Takes a Scene's tree into flat arrays, in depth-first order, leaving out what is broken.
//!
//! The arrays hold only what pairing and culling need. The rest of a Draw is read from the Scene
//! itself, and only if the Draw may be seen.

use glam::{Quat, Vec3};
use kineo_assets::Library;
use kineo_core::group::Joint;
use kineo_core::scene::{MAX_DEPTH, MAX_NODES};
use kineo_core::{
    Draw, Group, Id, Launch, Light, LightKind, Mesh, Node, Pose, Scene, Warnings, animation, draw,
    group, light, material, pose,
};

/// Where a Node stands: in which of [`Flat::lists`], and at which place.
#[derive(Clone, Copy, Debug, Default)]
pub struct Slot {
    pub list: u32,
    pub child: u32,
}

/// A list of Nodes: the Scene's own, which comes first, or a Group's children.
#[derive(Clone, Copy)]
pub struct List {
    /// Where its Group stands.
    pub slot: Slot,
    /// Its Group's id, even if that is repeated or past the capacity.
    pub owner: Option<Id>,
    /// Its Group's local Pose.
    pub pose: Pose,
    pub cut: bool,
}

/// What culling needs of a Draw.
#[derive(Clone, Copy)]
pub struct FlatDraw {
    pub slot: Slot,
    pub pos: Vec3,
    /// The most that its scale stretches anything.
    pub stretch: f32,
    /// How far its mesh reaches from the origin, unscaled.
    pub reach: f32,
}

/// One Scene as arrays.
#[derive(Default)]
pub struct Flat {
    pub draws: Vec<FlatDraw>,
    /// For each Draw, the id that it pairs by.
    pub draw_ids: Vec<Id>,
    /// Parents come before their children.
    pub lists: Vec<List>,
    /// For each list, the id that its Group pairs by.
    pub list_ids: Vec<Id>,
    /// The lists whose Groups hang from joints, in order.
    pub joints: Vec<(u32, Joint)>,
    pub ambient: Option<Light>,
    /// The other Lights that are used, each with its list.
    pub lights: Vec<(u32, Light)>,
}

impl Flat {
    /// Replaces the arrays by those of `scene`.
    pub fn take_in(
        &mut self,
        scene: &Scene,
        launch: &Launch,
        library: &Library,
        warnings: &mut Warnings,
    ) {
        self.draws.clear();
        self.draw_ids.clear();
        self.lists.clear();
        self.list_ids.clear();
        self.joints.clear();
        self.lights.clear();
        self.ambient = None;
        self.lists.push(List {
            slot: Slot::default(),
            owner: None,
            pose: Pose::IDENTITY,
            cut: false,
        });
        self.list_ids.push(Id::NONE);
        let last_mesh = (Mesh::CUBE, library.mesh(Mesh::CUBE).map_or(0.0, |cube| cube.reach));
        Intake { flat: self, launch, library, warnings, last_mesh, paired_groups: 0, nodes: 0 }
            .list(&scene.nodes, 0, 0);
    }

    /// The Nodes of one of its lists, in the Scene that it was made from.
    #[inline]
    pub fn nodes<'a>(&self, scene: &'a Scene, list: u32) -> &'a [Node] {
        if list == 0 {
            return &scene.nodes;
        }
        let slot = self.lists[list as usize].slot;
        match &self.nodes(scene, slot.list)[slot.child as usize] {
            Node::Group(group) => &group.children,
            _ => unreachable!("each list was made from a Group"),
        }
    }

    /// One of its Draws, in the Scene that it was made from.
    #[inline]
    pub fn draw<'a>(&self, scene: &'a Scene, slot: Slot) -> &'a Draw {
        match &self.nodes(scene, slot.list)[slot.child as usize] {
            Node::Draw(draw) => draw,
            _ => unreachable!("each entry was made from a Draw"),
        }
    }

    /// A list's world Pose at the step itself.
    pub fn exact_pose(&self, list: u32) -> Pose {
        match self.lists[list as usize] {
            List { owner: None, .. } => Pose::IDENTITY,
            List { slot, pose, .. } => self.exact_pose(slot.list).compose(pose),
        }
    }

    /// The joint that a list's Group hangs from, if any.
    #[inline]
    pub fn joint_of(&self, list: u32) -> Option<Joint> {
        let found = self.joints.binary_search_by_key(&list, |(list, _)| *list);
        found.ok().map(|at| self.joints[at].1)
    }

    /// How a game's author would reach a Node, such as `nodes[2].children[0]`.
    pub fn path(&self, slot: Slot) -> String {
        match slot.list {
            0 => format!("nodes[{}]", slot.child),
            list => {
                format!("{}.children[{}]", self.path(self.lists[list as usize].slot), slot.child)
            }
        }
    }
}

struct Intake<'a> {
    flat: &'a mut Flat,
    launch: &'a Launch,
    library: &'a Library,
    warnings: &'a mut Warnings,
    /// Neighbours mostly share a mesh, so its reach is looked up once for a run of them.
    last_mesh: (Mesh, f32),
    paired_groups: u32,
    nodes: usize,
}

impl Intake<'_> {
    fn list(&mut self, mut nodes: &[Node], list: u32, depth: usize) {
        if nodes.len() > MAX_NODES - self.nodes {
            nodes = &nodes[..MAX_NODES - self.nodes];
            self.warnings.warn("too-many-nodes", 0, || {
                format!(
                    "the Scene has more than the limit of {MAX_NODES} Nodes; the rest are left out"
                )
            });
        }
        self.nodes += nodes.len();
        for (child, node) in (0..).zip(nodes) {
            let slot = Slot { list, child };
            match node {
                Node::Draw(draw) => self.draw(draw, slot),
                Node::Group(group) => self.group(group, slot, depth + 1),
                Node::Light(light) => self.light(light, slot),
                _ => {}
            }
        }
    }

    #[inline(always)]
    fn draw(&mut self, draw: &Draw, slot: Slot) {
        let tint = Quat::from_array(draw.tint.to_array());
        let plainly_sound =
            all_finite(draw.rot + tint, draw.pos + draw.scale) && draw::rare(draw).is_none();
        if !plainly_sound && !self.check_closely(draw, slot) {
            return;
        }
        if draw.mesh != self.last_mesh.0 {
            self.last_mesh = (draw.mesh, self.reach(draw, slot));
        }
        let stretch = draw.scale.abs().max_element();
        self.flat.draws.push(FlatDraw { slot, pos: draw.pos, stretch, reach: self.last_mesh.1 });
        self.flat.draw_ids.push(draw.id);
    }

    /// Whether the Draw can be drawn. Warns of all that is wrong with it.
    #[inline(never)]
    fn check_closely(&mut self, draw: &Draw, slot: Slot) -> bool {
        if let Some(field) = broken_field(draw) {
            self.not_finite("Draw", draw.id, field, slot);
            return false;
        }
        let Some(rare) = draw::rare(draw) else { return true };
        let path = || self.flat.path(slot);
        if let Some(image) =
            rare.material.texture().filter(|image| self.library.image(*image).is_none())
        {
            let user = || format!("the Draw at {}", path());
            warn_unknown("unknown-image", image.into(), user, self.library, self.warnings);
        }
        let fades = animation::fades(&rare.animation).iter().map(|fade| fade.clip);
        for clip in fades.chain([rare.animation.clip()]).flatten() {
            let Some(asset) =
                self.library.mesh(draw.mesh).filter(|asset| asset.clip(clip).is_none())
            else {
                continue;
            };
            self.warnings.warn("unknown-clip", u64::from(clip) ^ u64::from(draw.mesh), || {
                let mesh = self.library.name(draw.mesh.into()).unwrap_or("its mesh");
                let names: Vec<_> = asset.clips.iter().map(|clip| &clip.name).collect();
                format!(
                    "the Draw at {} plays a clip that {mesh} lacks; use one of {names:?}",
                    path()
                )
            });
        }
        true
    }

    #[inline(never)]
    fn reach(&mut self, draw: &Draw, slot: Slot) -> f32 {
        let asset = self.library.mesh(draw.mesh).unwrap_or_else(|| {
            let user = || format!("the Draw at {}, {:?},", self.flat.path(slot), draw.id);
            warn_unknown("unknown-mesh", draw.mesh.into(), user, self.library, self.warnings);
            self.library.fallback_mesh()
        });
        asset.reach
    }

    fn group(&mut self, group: &Group, slot: Slot, depth: usize) {
        if !(group.pos.is_finite() && group.rot.is_finite()) {
            return self.not_finite(
                "Group",
                group.id,
                if group.pos.is_finite() { "rot" } else { "pos" },
                slot,
            );
        }
        if depth > MAX_DEPTH {
            return self.warnings.warn("too-deep", 0, || {
                format!("Groups nest past the limit of {MAX_DEPTH} levels at {:?}; the deeper ones are left out", group.id)
            });
        }
        let capacity = self.launch.group_capacity();
        self.paired_groups += u32::from(group.id != Id::NONE);
        let pairs = self.paired_groups <= capacity;
        if !pairs {
            self.warnings.warn("group-capacity", 0, || {
                format!(
                    "the Scene has more than {capacity} Groups with ids, and the rest are not \
                     interpolated; raise Launch::with_group_capacity"
                )
            });
        }
        let list = self.flat.lists.len() as u32;
        let pose = Pose::new(group.pos, pose::unit(group.rot));
        self.flat.lists.push(List { slot, owner: Some(group.id), pose, cut: group.cut() });
        self.flat.list_ids.push(if pairs { group.id } else { Id::NONE });
        self.flat.joints.extend(group::joint(group).map(|joint| (list, joint)));
        self.list(&group.children, list, depth);
    }

    #[inline(never)]
    fn light(&mut self, light: &Light, slot: Slot) {
        if !light::is_finite(light) {
            return self.not_finite("Light", Id::NONE, "colour or shape", slot);
        }
        let kind = light.kind();
        let aimed = matches!(kind, LightKind::Directional | LightKind::Spot);
        let ranged = matches!(kind, LightKind::Point | LightKind::Spot);
        let (code, fault) = if aimed && light.dir().try_normalize().is_none() {
            ("light-without-direction", "has a zero dir; give it the way that its light travels")
        } else if ranged && light.range() <= 0.0 {
            (
                "light-without-range",
                "has a range of 0 or less; give it the distance that it reaches",
            )
        } else if kind == LightKind::Ambient {
            if self.flat.ambient.is_none() {
                self.flat.ambient = Some(*light);
                return;
            }
            ("extra-ambient", "is not the Scene's first; add the colours into one")
        } else if self.flat.lights.len() < self.launch.light_capacity() as usize {
            return self.flat.lights.push((slot.list, *light));
        } else {
            (
                "light-capacity",
                "is past the capacity, like all after it; raise Launch::with_light_capacity",
            )
        };
        self.warnings.warn(code, 0, || {
            format!("the {kind:?} Light at {} is left out: it {fault}", self.flat.path(slot))
        });
    }

    fn not_finite(&mut self, kind: &str, id: Id, field: &str, slot: Slot) {
        let cause = u64::from(id) ^ kineo_core::id::hash_name(kind);
        self.warnings.warn("not-finite", cause, || {
            let id = if id == Id::NONE { String::new() } else { format!(", {id:?},") };
            format!(
                "the {kind} at {}{id} is left out: its {field} is NaN or infinite; look for a \
                 division by zero, or a zero vector that was normalised",
                self.flat.path(slot)
            )
        });
    }
}

/// Tests seven numbers at once: a sum is finite only if its terms are. It may also overflow, so
/// `false` calls for a closer look.
#[inline(always)]
fn all_finite(four: Quat, three: Vec3) -> bool {
    ((four.x + four.y) + (four.z + four.w) + (three.x + three.y + three.z)).is_finite()
}

/// The first of a Draw's fields that holds NaN or an infinity.
fn broken_field(draw: &Draw) -> Option<&'static str> {
    let rare = draw::rare(draw);
    let fields = [
        ("pos", draw.pos.is_finite()),
        ("rot", draw.rot.is_finite()),
        ("scale", draw.scale.is_finite()),
        ("tint", draw.tint.is_finite()),
        ("scale_rot", rare.is_none_or(|rare| rare.scale_rot.is_finite())),
        ("overlay", rare.is_none_or(|rare| rare.overlay.is_finite())),
        ("animation", rare.is_none_or(|rare| animation::is_finite(&rare.animation))),
        ("material", rare.is_none_or(|rare| material::is_finite(&rare.material))),
    ];
    fields.into_iter().find(|(_, finite)| !finite).map(|(name, _)| name)
}

/// Warns that `user` shows an asset that is not loaded, unless its Load has warned already.
pub fn warn_unknown(
    code: &'static str,
    asset: u64,
    user: impl FnOnce() -> String,
    library: &Library,
    warnings: &mut Warnings,
) {
    if library.failed(asset) {
        return;
    }
    warnings.warn(code, asset, || match library.name(asset) {
        Some(name) => format!("{} shows {name}, which is not loaded as that kind of asset; list it in a Command::load", user()),
        None => format!("{} shows an asset that does not exist; check its name, with the folder and extension", user()),
    });
}
