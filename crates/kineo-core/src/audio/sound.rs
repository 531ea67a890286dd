//! The values of sound: a Play sounds once, and a Speaker for as long as the Scene holds it.

use std::ops::Range;

use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

use crate::memory::rare_fields;
use crate::{Bus, Command, Id, Node, Pose, Sound};

/// A sound to play once. `into()` makes it a [`Command`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Play {
    sound: Sound,
    gain: f32,
    pitch: f32,
    pos: Option<Vec3>,
    range: Option<f32>,
    bus: Bus,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    timing: Option<Box<Timing>>,
}

/// Which part of a sound is heard, and how it begins and ends. All are in seconds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct Timing {
    start: f32,
    fade_in: f32,
    fade_out: f32,
    loop_region: Option<(f32, f32)>,
}

impl Play {
    /// The sound as it was recorded: flat, at full gain and on [`Bus::MAIN`].
    pub fn new(sound: Sound) -> Play {
        Play { sound, gain: 1.0, pitch: 1.0, pos: None, range: None, bus: Bus::MAIN, timing: None }
    }

    /// Multiplies the sound's samples; 0 is silent. Default: 1.
    pub fn with_gain(self, gain: f32) -> Self {
        Play { gain, ..self }
    }

    /// Multiplies its speed: 2 is an octave higher and half as long. It is heard within 1/16 and
    /// 16. Default: 1.
    pub fn with_pitch(self, pitch: f32) -> Self {
        Play { pitch, ..self }
    }

    /// Places it in the world, to be heard from the first camera. Default: flat, which is heard
    /// alike from anywhere.
    pub fn with_pos(self, pos: Vec3) -> Self {
        Play { pos: Some(pos), ..self }
    }

    /// Places it in a 2D world.
    pub fn with_pos_2d(self, pos: Vec2) -> Self {
        self.with_pos(pos.extend(0.0))
    }

    /// The distance at which it has faded to nothing. A flat sound becomes placed, at the origin.
    /// Default: 50, or twice the picture's height under a 2D or other orthographic camera.
    pub fn with_range(self, range: f32) -> Self {
        Play { pos: self.pos.or(Some(Vec3::ZERO)), range: Some(range), ..self }
    }

    /// The bus whose volume, pause and effects it has. Default: [`Bus::MAIN`].
    pub fn with_bus(self, bus: Bus) -> Self {
        Play { bus, ..self }
    }

    /// Begins this many seconds into the sound. Default: 0.
    pub fn with_start(self, seconds: f32) -> Self {
        self.timed(|timing| timing.start = seconds)
    }

    /// Rises from silence over its first seconds. Default: 0.
    pub fn with_fade_in(self, seconds: f32) -> Self {
        self.timed(|timing| timing.fade_in = seconds)
    }

    /// Falls to silence over its last seconds. Default: 0.
    pub fn with_fade_out(self, seconds: f32) -> Self {
        self.timed(|timing| timing.fade_out = seconds)
    }

    fn timed(mut self, change: impl FnOnce(&mut Timing)) -> Self {
        rare_fields::edit(&mut self.timing, change);
        self
    }

    fn timing(&self) -> Timing {
        self.timing.as_deref().copied().unwrap_or_default()
    }

    /// Which sound.
    pub fn sound(&self) -> Sound {
        self.sound
    }

    /// What its samples are multiplied by.
    pub fn gain(&self) -> f32 {
        self.gain
    }

    /// What its speed is multiplied by.
    pub fn pitch(&self) -> f32 {
        self.pitch
    }

    /// Its place in the world, unless it is flat.
    pub fn pos(&self) -> Option<Vec3> {
        self.pos
    }

    /// How far it is heard, if that was set.
    pub fn range(&self) -> Option<f32> {
        self.range
    }

    /// Its bus.
    pub fn bus(&self) -> Bus {
        self.bus
    }

    /// How many seconds into the sound it begins.
    pub fn start(&self) -> f32 {
        self.timing().start
    }

    /// The seconds over which it fades in.
    pub fn fade_in(&self) -> f32 {
        self.timing().fade_in
    }

    /// The seconds over which it fades out.
    pub fn fade_out(&self) -> f32 {
        self.timing().fade_out
    }
}

impl From<Play> for Command {
    fn from(play: Play) -> Self {
        Command::Play(play)
    }
}

/// A Node that sounds while the Scene holds it: music, an engine, a waterfall.
///
/// A new id starts the sound, a missing one fades it out, and another sound under the same id
/// starts from its beginning. Gain, pitch and place may change at every step, and do so smoothly.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Speaker {
    id: Id,
    play: Play,
    looping: bool,
}

impl Speaker {
    /// The sound in a loop: flat, at full gain and on [`Bus::MAIN`].
    ///
    /// `id` is unique among a Scene's Speakers; a Draw or a Group may have the same. Those with
    /// [`Id::NONE`] are told apart by their sounds, and then by their order.
    pub fn new(id: impl Into<Id>, sound: Sound) -> Speaker {
        Speaker { id: id.into(), play: Play::new(sound), looping: true }
    }

    /// Whether the sound repeats, with no gap: all of it, or the loop that its file marks. If not,
    /// it plays to its end, and the Speaker is silent from then on. Default: on.
    pub fn with_looping(self, looping: bool) -> Self {
        Speaker { looping, ..self }
    }

    /// Multiplies the sound's samples; 0 is silent. Default: 1.
    pub fn with_gain(self, gain: f32) -> Self {
        Speaker { play: self.play.with_gain(gain), ..self }
    }

    /// Multiplies its speed: 2 is an octave higher. It is heard within 1/16 and 16. Default: 1.
    pub fn with_pitch(self, pitch: f32) -> Self {
        Speaker { play: self.play.with_pitch(pitch), ..self }
    }

    /// Places it, local to its Group, to be heard from the first camera. Default: flat, which is
    /// heard alike from anywhere and in any Group.
    pub fn with_pos(self, pos: Vec3) -> Self {
        Speaker { play: self.play.with_pos(pos), ..self }
    }

    /// Places it in a 2D world, local to its Group.
    pub fn with_pos_2d(self, pos: Vec2) -> Self {
        Speaker { play: self.play.with_pos_2d(pos), ..self }
    }

    /// The distance at which it has faded to nothing. A flat Speaker becomes placed, at its
    /// Group's origin. Default: 50, or twice the picture's height under a 2D or other orthographic
    /// camera.
    pub fn with_range(self, range: f32) -> Self {
        Speaker { play: self.play.with_range(range), ..self }
    }

    /// The bus whose volume, pause and effects it has. Default: [`Bus::MAIN`].
    pub fn with_bus(self, bus: Bus) -> Self {
        Speaker { play: self.play.with_bus(bus), ..self }
    }

    /// Begins this many seconds into the sound. A time past the end of the loop goes round it. It
    /// is read only as the Speaker starts. Default: 0.
    pub fn with_start(self, seconds: f32) -> Self {
        Speaker { play: self.play.with_start(seconds), ..self }
    }

    /// Fades in and out over this many seconds, so a change of its sound is a cross-fade at equal
    /// power.
    pub fn with_fade(self, seconds: f32) -> Self {
        self.with_fade_in(seconds).with_fade_out(seconds)
    }

    /// Rises from silence over this many seconds as it starts. Default: 0.
    pub fn with_fade_in(self, seconds: f32) -> Self {
        Speaker { play: self.play.with_fade_in(seconds), ..self }
    }

    /// Falls to silence over this many seconds once it has left the Scene, or has another sound.
    /// If it comes back meanwhile, it plays on and rises again. Default: 0, which takes 20 ms.
    pub fn with_fade_out(self, seconds: f32) -> Self {
        Speaker { play: self.play.with_fade_out(seconds), ..self }
    }

    /// Repeats these seconds of the sound, in place of the loop that its file marks. If the region
    /// changes, the Speaker finishes the current repeat and then goes to the new one.
    pub fn with_loop_region(self, seconds: Range<f32>) -> Self {
        // JSON has no infinity.
        let region = Some((seconds.start, seconds.end.clamp(f32::MIN, f32::MAX)));
        Speaker { play: self.play.timed(|timing| timing.loop_region = region), ..self }
    }

    /// What pairs it with its earlier self.
    pub fn id(&self) -> Id {
        self.id
    }

    /// Which sound.
    pub fn sound(&self) -> Sound {
        self.play.sound()
    }

    /// Whether the sound repeats.
    pub fn looping(&self) -> bool {
        self.looping
    }

    /// What its samples are multiplied by.
    pub fn gain(&self) -> f32 {
        self.play.gain()
    }

    /// What its speed is multiplied by.
    pub fn pitch(&self) -> f32 {
        self.play.pitch()
    }

    /// Its place in its Group, unless it is flat.
    pub fn pos(&self) -> Option<Vec3> {
        self.play.pos()
    }

    /// How far it is heard, if that was set.
    pub fn range(&self) -> Option<f32> {
        self.play.range()
    }

    /// Its bus.
    pub fn bus(&self) -> Bus {
        self.play.bus()
    }

    /// How many seconds into the sound it begins.
    pub fn start(&self) -> f32 {
        self.play.start()
    }

    /// The seconds over which it fades in.
    pub fn fade_in(&self) -> f32 {
        self.play.fade_in()
    }

    /// The seconds over which it fades out.
    pub fn fade_out(&self) -> f32 {
        self.play.fade_out()
    }

    /// The seconds of the sound that repeat, if the game has set them.
    pub fn loop_region(&self) -> Option<Range<f32>> {
        self.play.timing().loop_region.map(|(start, end)| start..end)
    }
}

impl From<Speaker> for Node {
    #[inline]
    fn from(speaker: Speaker) -> Self {
        Node::Speaker(speaker)
    }
}

/// All that a Speaker has in common with a Play.
pub fn as_play(speaker: &Speaker) -> &Play {
    &speaker.play
}

/// The Speaker as it is seen from outside a Group that has this Pose.
pub fn placed(speaker: &Speaker, pose: Pose) -> Speaker {
    match speaker.pos() {
        Some(pos) => speaker.clone().with_pos(pose.pos + pose.rot * pos),
        None => speaker.clone(),
    }
}

/// The Speaker as it is seen from outside a Shared that has this scope.
pub fn scoped(speaker: Speaker, scope: Id) -> Speaker {
    Speaker { id: speaker.id.in_scope(scope), ..speaker }
}

/// The facts of a sound.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct SoundInfo {
    id: Sound,
    duration: f32,
}

/// The facts of a sound that lasts `duration` seconds.
pub fn sound_info(id: Sound, duration: f32) -> SoundInfo {
    SoundInfo { id, duration }
}

impl SoundInfo {
    /// What to give a Play or a Speaker.
    pub fn id(&self) -> Sound {
        self.id
    }

    /// How long it lasts at a pitch of 1, in seconds.
    pub fn duration(&self) -> f32 {
        self.duration
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Buses, Scene};

    #[test]
    fn a_scene_with_speakers_and_buses_survives_serde() {
        let music = Bus::named("music");
        let scene = Scene::default()
            .with(Speaker::new(1, Sound::named("a.ogg")).with_range(3.0).with_bus(music))
            .with_buses(Buses::default().with_volume(music, 0.5).with_paused(Bus::MAIN, true));
        let text = serde_json::to_string(&scene).unwrap();
        assert_eq!(serde_json::from_str::<Scene>(&text).unwrap(), scene);
    }

    #[test]
    fn position_and_range_can_be_set_in_either_order() {
        let play = || Play::new(Sound::named("a.ogg"));
        assert_eq!(
            play().with_pos(Vec3::X).with_range(3.0),
            play().with_range(3.0).with_pos(Vec3::X)
        );
        assert_eq!((play().pos(), play().with_range(3.0).pos()), (None, Some(Vec3::ZERO)));
    }
}
