//! How the fox runs, jumps and looks while doing so. Lengths are in metres.

use kineo::math::{FloatExt, exp};
use kineo::prelude::*;
use serde::{Deserialize, Serialize};

use crate::world::layers;
use crate::{Event, Wish};

const HEIGHT: f32 = 1.3;
const RUN_SPEED: f32 = 6.5;
const GROUND_ACCELERATION: f32 = 48.0;
const AIR_ACCELERATION: f32 = 28.0;
const JUMP_HEIGHT: f32 = 2.1;
/// A fall is quicker than a rise, and a rise ends early once the button is let go.
const RISING_GRAVITY: f32 = 30.0;
const FALLING_GRAVITY: f32 = 40.0;
const CUT_GRAVITY: f32 = 85.0;
const FASTEST_FALL: f32 = 26.0;
/// A jump still counts this many seconds after leaving a ledge, or before landing.
const COYOTE_TIME: f32 = 0.12;
const JUMP_BUFFER: f32 = 0.14;
/// After a hit, the seconds without control, and those without further hits.
const STUN: f32 = 0.35;
const SHIELD: f32 = 1.8;

/// The fox.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Hero {
    /// What collides.
    pub body: Character,
    /// Hits that it can still take.
    pub hearts: u32,
    /// The height of the ground that it last stood on.
    pub foothold: f32,
    pub(crate) rot: Quat,
    /// Seconds since it was last hit.
    pub(crate) since_hit: f32,
    /// How much taller than usual it is drawn, and how fast that changes.
    pub(crate) stretch: (f32, f32),
    pub(crate) animator: Animator,
    /// Seconds left in which it may jump, and in which it wants to.
    coyote: f32,
    buffer: f32,
    /// Whether letting go of the button would end its rise.
    cuttable: bool,
    /// The velocity of the platform that it jumped from.
    carried: Vec3,
}

impl Default for Hero {
    fn default() -> Self {
        Hero::new(Pose::default(), &[])
    }
}

impl Hero {
    /// It starts with this many.
    pub const HEARTS: u32 = 3;

    /// A fox with its feet at this Pose.
    pub fn new(pose: Pose, clips: &[ClipInfo]) -> Hero {
        let body = Character::new("fox", Shape::capsule(0.35, HEIGHT))
            .with_pos(pose.pos + Vec3::Y * (HEIGHT / 2.0 + 0.05))
            .with_mask(layers::SCENERY | layers::PLATFORMS)
            .with_step_height(0.32)
            .with_snap_distance(0.32);
        Hero {
            body,
            hearts: Hero::HEARTS,
            foothold: pose.pos.y,
            rot: pose.rot,
            since_hit: SHIELD,
            stretch: (0.0, 0.0),
            animator: Animator::new(clips),
            coyote: 0.0,
            buffer: 0.0,
            cuttable: false,
            carried: Vec3::ZERO,
        }
    }

    /// The point under it.
    pub fn feet(&self) -> Vec3 {
        self.body.pos - Vec3::Y * (HEIGHT / 2.0)
    }

    /// Whether it was hit too lately to be hit again.
    pub fn is_shielded(&self) -> bool {
        self.since_hit < SHIELD
    }

    /// Runs and jumps. `walk` is the wish in the world's axes.
    pub(crate) fn step(
        &mut self,
        walk: Vec3,
        wish: Wish,
        colliders: &Colliders,
        dt: f32,
    ) -> Vec<Event> {
        let mut events = Vec::new();
        let was_grounded = self.body.on_ground();
        self.since_hit += dt;
        self.buffer = if wish.jump { JUMP_BUFFER } else { self.buffer - dt };
        self.coyote -= dt;
        if was_grounded && self.body.velocity.y <= 0.0 {
            (self.coyote, self.carried) = (COYOTE_TIME, self.body.platform_velocity());
        }
        if self.since_hit > STUN && self.hearts > 0 {
            self.run(walk, dt);
            if self.buffer > 0.0 && self.coyote > 0.0 {
                self.launch(JUMP_HEIGHT, true);
                self.body.velocity += self.carried.with_y(self.carried.y.max(0.0));
                events.push(Event::Jumped(self.feet()));
            }
        } else if was_grounded && self.body.velocity.y <= 0.0 {
            self.run(Vec3::ZERO, dt);
        }

        let gravity = match self.body.velocity.y > 0.0 {
            true if self.cuttable && !wish.jump_held => CUT_GRAVITY,
            true => RISING_GRAVITY,
            false => FALLING_GRAVITY,
        };
        self.body.velocity.y = (self.body.velocity.y - gravity * dt).max(-FASTEST_FALL);
        let falling = -self.body.velocity.y;
        colliders.move_and_slide(&mut self.body, dt);

        if self.body.on_ground() {
            self.foothold = self.feet().y;
            if !was_grounded {
                self.body.velocity -= self.carried.with_y(0.0);
            }
            if !was_grounded && falling > 4.0 {
                self.stretch.1 = -0.45 * falling.min(16.0);
                events.push(Event::Landed(self.feet(), falling));
            }
        }
        events
    }

    fn run(&mut self, walk: Vec3, dt: f32) {
        let (wanted, acceleration) = match self.body.on_ground() && self.body.velocity.y <= 0.0 {
            true => (walk * RUN_SPEED, GROUND_ACCELERATION),
            false => (walk * RUN_SPEED + self.carried, AIR_ACCELERATION),
        };
        let velocity = self.body.velocity;
        self.body.velocity = velocity.move_towards(wanted.with_y(velocity.y), acceleration * dt);
        if walk != Vec3::ZERO {
            self.turn_to(walk, dt);
        }
    }

    pub(crate) fn turn_to(&mut self, dir: Vec3, dt: f32) {
        let wanted = Quat::from_rotation_y(kineo::math::atan2(dir.x, dir.z));
        self.rot = self.rot.slerp(wanted, 1.0 - exp(-16.0 * dt)).normalize();
    }

    /// Throws it this high. If the rise is `cuttable`, only while the jump button is held.
    pub(crate) fn launch(&mut self, height: f32, cuttable: bool) {
        self.body.velocity.y = (2.0 * RISING_GRAVITY * height).sqrt();
        (self.coyote, self.buffer, self.cuttable) = (0.0, 0.0, cuttable);
        self.stretch.1 = 4.0 + 0.4 * height;
        self.animator.play_once("Jump", 0.06);
    }

    /// Takes a heart, and knocks it away from this point.
    pub(crate) fn hurt(&mut self, from: Vec3) {
        let away = (self.body.pos - from).with_y(0.0).normalize_or(self.rot * Vec3::NEG_Z);
        self.launch(0.8, false);
        self.body.velocity = (away * 4.5).with_y(self.body.velocity.y);
        (self.hearts, self.since_hit) = (self.hearts.saturating_sub(1), 0.0);
        self.animator.play_once("Hurt", 0.04);
    }

    /// Moves its clip and its squash on. Gives true as a foot comes down.
    pub(crate) fn animate(&mut self, cheering: bool, dt: f32) -> bool {
        let speed = self.body.velocity.with_y(0.0).length();
        let (animator, grounded) = (&mut self.animator, self.coyote > COYOTE_TIME * 0.4);
        if self.since_hit < STUN + 0.1 || self.hearts == 0 {
            // "Hurt" goes on.
        } else if !grounded && self.body.velocity.y < 0.0 {
            animator.play("Fall", 0.18);
        } else if grounded && cheering {
            animator.play("Cheer", 0.15);
        } else if grounded && speed > 0.3 {
            let running = speed > 2.8;
            animator.play(if running { "Run" } else { "Walk" }, 0.1);
            animator.set_speed(if running {
                0.6_f32.lerp(1.15, speed / RUN_SPEED)
            } else {
                0.6 + speed * 0.35
            });
        } else if grounded {
            animator.play("Idle", 0.15);
        }
        animator.advance(dt);

        // A spring that overshoots a little.
        let (stretch, rate) = &mut self.stretch;
        *rate -= (260.0 * *stretch + 16.0 * *rate) * dt;
        *stretch += *rate * dt;

        let striding = animator.is_playing("Run") || animator.is_playing("Walk");
        striding && [0.25, 0.75].iter().any(|phase| animator.crossed(phase * animator.duration()))
    }
}
