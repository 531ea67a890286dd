//! Sounds while its entity is in the scene.

use glam::Vec3;
use kineo_core::{Bus, Sound, Speaker};

use super::{named, with};
use crate::{Behaviour, View};

settings! {
    /// A Speaker at its entity.
    SpeakerBehaviour {
        /// The asset's name. Default: `""`, which is silent.
        sound: String = String::new(), with_sound(&str);
        /// Multiplies its samples. Default: 1.
        gain: f32 = 1.0, with_gain(f32);
        /// Multiplies its speed. Default: 1.
        pitch: f32 = 1.0, with_pitch(f32);
        /// Whether it starts again at its end. Default: true.
        looping: bool = true, with_looping(bool);
        /// Whether it is heard alike from anywhere, as music is. Default: false.
        flat: bool = false, with_flat(bool);
        /// The distance at which it has faded to nothing. Default: a Speaker's.
        range: Option<f32> = None, with_range(f32);
        /// The name of its bus. Default: `""`, the main one.
        bus: String = String::new(), with_bus(&str);
    }
}

impl SpeakerBehaviour {
    /// Loops the sound of this name.
    pub fn new(sound: &str) -> SpeakerBehaviour {
        SpeakerBehaviour::default().with_sound(sound)
    }
}

impl Behaviour for SpeakerBehaviour {
    const NAME: &'static str = "kineo.Speaker";

    fn view(&self, view: &mut View) {
        let Some(sound) = named(&self.sound, Sound::named) else { return };
        let it = Speaker::new(view.id(), sound).with_gain(self.gain).with_pitch(self.pitch);
        let it =
            with(it.with_looping(self.looping), named(&self.bus, Bus::named), Speaker::with_bus);
        view.add(match self.flat {
            true => it,
            false => with(it.with_pos(Vec3::ZERO), self.range, Speaker::with_range),
        });
    }

    fn assets(&self) -> Vec<String> {
        vec![self.sound.clone()]
    }
}
