//! Keeps the time of a Sprite's animation in the Model.

use serde::{Deserialize, Serialize};

use super::aseprite::{Run, aseprite_tag, unknown_tag_image};
use crate::{Animator, Aseprite, AsepriteSlice, Clip, Id, Manifest};
use crate::{Sprite, SpriteClip, SpriteSheet};

/// Plays the tags of an [`Aseprite`] by name, or [`SpriteClip`]s. Keep it in the Model, [`advance`]
/// it in `step`, and put its [`sprite`] in the Scene in `view`.
///
/// The default has no art, but can be told what to play; give it some with [`set_art`].
///
/// [`advance`]: SpriteAnimator::advance
/// [`sprite`]: SpriteAnimator::sprite
/// [`set_art`]: SpriteAnimator::set_art
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct SpriteAnimator {
    art: Aseprite,
    /// Takes the place of `art`.
    #[serde(skip_serializing_if = "Option::is_none")]
    sheet: Option<SpriteSheet>,
    playing: Option<SpriteAnimation>,
    /// Whether `play_once` started it.
    once: bool,
    clock: Animator,
}

/// What a [`SpriteAnimator`] plays. A tag's name, a [`Clip`] and a [`SpriteClip`] convert to it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum SpriteAnimation {
    /// A tag of the Aseprite file, by its name or its index.
    Tag(Clip),
    /// Cells of the sheet, or frames of the file, at one rate.
    Cells(SpriteClip),
    /// All frames of the Aseprite file.
    All,
}

impl From<&str> for SpriteAnimation {
    fn from(tag: &str) -> Self {
        SpriteAnimation::Tag(tag.into())
    }
}

impl From<&String> for SpriteAnimation {
    fn from(tag: &String) -> Self {
        tag.as_str().into()
    }
}

impl From<Clip> for SpriteAnimation {
    fn from(tag: Clip) -> Self {
        SpriteAnimation::Tag(tag)
    }
}

impl From<SpriteClip> for SpriteAnimation {
    fn from(clip: SpriteClip) -> Self {
        SpriteAnimation::Cells(clip)
    }
}

/// A [`SpriteAnimation`], looked up in the art.
enum Timeline<'a> {
    Frames(Run<'a>),
    Cells(SpriteClip),
    UnknownTag,
    Still,
}

impl SpriteAnimator {
    /// One at the first frame of an Aseprite file. If the file has no tags, it loops all frames.
    pub fn new(art: &Aseprite) -> SpriteAnimator {
        let mut animator = SpriteAnimator::default();
        animator.set_art(art);
        animator
    }

    /// One at the first cell of a sheet, for playing SpriteClips.
    pub fn sheet(sheet: SpriteSheet) -> SpriteAnimator {
        SpriteAnimator { sheet: Some(sheet), ..SpriteAnimator::default() }
    }

    /// Changes its art, and goes on with the same tag at the same time and speed.
    pub fn set_art(&mut self, art: &Aseprite) {
        (self.art, self.sheet) = (art.clone(), None);
        match self.playing {
            None if art.tags().is_empty() => self.play(SpriteAnimation::All),
            _ => self.retime(),
        }
    }

    /// Takes its file's art from the Manifest, if that has it. Call it in `loaded`, to follow a
    /// file that is edited while the game runs.
    pub fn reload(&mut self, manifest: &Manifest) {
        if let Some(art) = manifest.aseprite(self.art.name()) {
            self.set_art(art);
        }
    }

    /// Loops an animation. One with a repeat count, or a SpriteClip that does not loop, ends and
    /// holds its last frame. If `play` started it already nothing changes, so this can be called at
    /// every step.
    pub fn play(&mut self, animation: impl Into<SpriteAnimation>) {
        let animation = animation.into();
        if self.once || !self.is_playing(animation) {
            self.start(animation, false);
        }
    }

    /// Plays an animation once, or as often as its repeat count says, and holds its last frame. A
    /// ping-pong goes there and back. Each call starts it again.
    pub fn play_once(&mut self, animation: impl Into<SpriteAnimation>) {
        self.start(animation.into(), true);
    }

    /// Sets how fast the current animation runs, from 0 up. Each starts at 1.
    pub fn set_speed(&mut self, speed: f32) {
        self.clock.set_speed(speed);
    }

    /// Moves the animation on by `dt` seconds.
    pub fn advance(&mut self, dt: f32) {
        self.clock.advance(dt);
    }

    /// Whether the last `advance` passed `time` seconds of the current animation. It is true once
    /// for each pass, also where a loop wraps.
    pub fn crossed(&self, time: f32) -> bool {
        self.clock.crossed(time)
    }

    /// Whether the last `advance` passed the start of one of the current animation's frames,
    /// counted from its leftmost as 0: a footstep, or the frame in which a blow lands. It is true
    /// once each time that the frame is shown.
    pub fn crossed_frame(&self, index: u32) -> bool {
        match self.timeline() {
            Timeline::Frames(run) => {
                run.starts_of(index, self.clock.time_before()).any(|time| self.crossed(time))
            }
            Timeline::Cells(clip) => clip.starts_of(index).any(|time| self.crossed(time)),
            Timeline::UnknownTag | Timeline::Still => false,
        }
    }

    /// Seconds into the current animation.
    pub fn time(&self) -> f32 {
        self.clock.time()
    }

    /// The length of the current animation in seconds: one pass of a loop, or all of its repeats.
    pub fn duration(&self) -> f32 {
        self.clock.duration()
    }

    /// Whether an animation that does not loop has shown its last frame in full.
    pub fn finished(&self) -> bool {
        self.clock.finished()
    }

    /// Whether `animation` is the one last started.
    pub fn is_playing(&self, animation: impl Into<SpriteAnimation>) -> bool {
        match (self.playing, animation.into()) {
            (Some(SpriteAnimation::Tag(own)), SpriteAnimation::Tag(other)) if own != other => {
                let tags = self.art.tag(own).zip(self.art.tag(other));
                tags.is_some_and(|(own, other)| std::ptr::eq(own, other))
            }
            (playing, animation) => playing == Some(animation),
        }
    }

    /// The frame of the file, or the cell of the sheet, that it shows.
    pub fn frame(&self) -> u32 {
        match self.timeline() {
            Timeline::Frames(run) => run.frame_at(self.time()),
            Timeline::Cells(clip) => clip.cell(self.time()),
            Timeline::UnknownTag | Timeline::Still => 0,
        }
    }

    /// A Sprite that shows that frame, as [`Aseprite::sprite`] makes it. A tag that the file lacks
    /// shows as a placeholder, with a warning.
    pub fn sprite(&self, id: impl Into<Id>) -> Sprite {
        if let Some(sheet) = self.sheet {
            return sheet.sprite(id, self.frame());
        }
        let sprite = self.art.sprite(id, self.frame());
        match self.timeline() {
            Timeline::UnknownTag if self.art.frame_count() > 0 => {
                let mut sprite = sprite;
                sprite.image = unknown_tag_image(&self.art);
                sprite
            }
            _ => sprite,
        }
    }

    /// The slice of this name in that frame, such as a hit box.
    pub fn slice(&self, name: &str) -> Option<AsepriteSlice> {
        self.art.slice(name, self.frame())
    }

    fn timeline(&self) -> Timeline<'_> {
        let run = |tag: &_| Timeline::Frames(Run::new(&self.art, tag, !self.once));
        match self.playing {
            Some(SpriteAnimation::Tag(clip)) => {
                self.art.tag(clip).map_or(Timeline::UnknownTag, run)
            }
            Some(SpriteAnimation::Cells(clip)) if self.once => {
                Timeline::Cells(clip.with_looping(false))
            }
            Some(SpriteAnimation::Cells(clip)) => Timeline::Cells(clip),
            Some(SpriteAnimation::All) => run(&aseprite_tag(String::new(), 0..u32::MAX)),
            None => Timeline::Still,
        }
    }

    fn start(&mut self, animation: SpriteAnimation, once: bool) {
        (self.playing, self.once) = (Some(animation), once);
        self.clock.play_once(Clip::index(0), 0.0);
        self.retime();
    }

    fn retime(&mut self) {
        let (duration, looping) = match self.timeline() {
            Timeline::Frames(run) => (run.duration(), run.is_looping()),
            Timeline::Cells(clip) => (clip.duration().abs().min(f32::MAX), clip.is_looping()),
            Timeline::UnknownTag | Timeline::Still => (0.0, !self.once),
        };
        self.clock.retime(duration, looping);
    }
}
