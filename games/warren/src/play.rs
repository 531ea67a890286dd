//! The rules: fighting, opening things, and going from room to room.

use kineo::prelude::*;

use crate::art::sound;
use crate::controls::Action::{self, Down, Left, Right, Up};
use crate::hero::HEROES;
use crate::{Hero, Item, Room, Screen, Talk, Warren};

impl Warren {
    /// The health of the hero when it has no wound.
    pub fn full_health(&self) -> u32 {
        HEROES[self.quest.hero % 2].2
    }

    /// Makes the hero and its room anew: at a place, or else where the quest has come to.
    pub(crate) fn wake_at(&mut self, pos: Option<Vec2>) {
        let world = &self.art.world;
        let start = world.maps().iter().find_map(|map| Some(map.object("Start")?.center()));
        let mut places = [pos, self.quest.entrance, start].into_iter().flatten();
        let Some((pos, map)) = places.find_map(|it| Some((it, world.map_at(it)?))) else { return };
        let hero = self.quest.hero % 2;
        self.room = Room::new(map, &self.art, &self.quest);
        self.hero = Hero::new(&self.art.heroes[hero], HEROES[hero].1, pos);
        self.camera.cut_to(pos);
    }

    pub(crate) fn play(&mut self, input: &Input, colliders: &Colliders, dt: f32) -> Vec<Command> {
        let pressed = |action| self.actions.pressed(input, action);
        if pressed(Action::Pause) || !input.focused() {
            self.screen = Screen::Paused;
        } else if let Some(talk) = &mut self.talk {
            let goes_on = pressed(Action::Use) || input.clicked("talk");
            if !talk.step(goes_on, dt) {
                self.talk = None;
            }
        } else if self.won {
            self.screen = Screen::End;
        } else if pressed(Action::Bag) {
            self.screen = Screen::Bag;
        } else if pressed(Action::Use)
            && let Some(thing) = self.room.usable(self.hero.body.pos, &self.quest).cloned()
        {
            return self.handle(&thing);
        } else {
            return self.fight(input, colliders, dt);
        }
        vec![]
    }

    fn fight(&mut self, input: &Input, colliders: &Colliders, dt: f32) -> Vec<Command> {
        let mut commands = Vec::new();
        let way = self.actions.direction(input, Left, Right, Down, Up);
        if self.hero.step(way, self.actions.held(input, Action::Strike), colliders, dt) {
            commands.push(sound("swing"));
        }
        let hits = self.hero.blow().map(|blow| colliders.hits_2d(&blow)).unwrap_or_default();
        hits.iter().for_each(|hit| self.room.horde.hit(hit.id, self.quest.bag.damage()));
        commands.extend(hits.first().map(|_| sound("hit")));

        let pos = self.hero.body.pos;
        let bite = self.room.horde.step(&self.art, &self.room.paths, pos, dt);
        if bite > 0 && self.hero.mercy.finished() {
            (self.quest.wounds, self.hero.mercy) = (self.quest.wounds + bite, Timer::once(0.8));
            self.camera.shake(0.5);
            commands.extend([sound("hurt"), Command::rumble(0, 0.7, 0.2)]);
        }
        if self.room.horde.is_gone() {
            self.quest.cleared.insert(self.room.map.name().into());
        }
        if self.quest.wounds >= self.full_health() {
            self.quest.wounds = 0;
            self.wake_at(None);
            self.say([self.art.words.get("fainted").text()]);
        } else if let Some(map) = self.art.world.map_at(pos)
            && map.name() != self.room.map.name()
        {
            self.room = Room::new(map, &self.art, &self.quest);
            self.quest.entrance = Some(pos);
        }
        commands
    }

    fn handle(&mut self, thing: &MapObject) -> Vec<Command> {
        let (words, bag) = (self.art.words.clone(), &mut self.quest.bag);
        let loot: Vec<Item> = thing.properties().get("loot").unwrap_or_default();
        let refusal = match thing.class() {
            "Elder" => {
                self.won = bag.take(Item::SunCarrot);
                let field = if self.won { "thanks" } else { "plea" };
                let lines: Vec<String> = thing.properties().get(field).unwrap_or_default();
                let name = HEROES[self.quest.hero % 2].0;
                let line = |id: &String| words.get(id).with("hero", name).text();
                self.say(lines.iter().map(line));
                self.quest.entrance = self.quest.entrance.filter(|_| !self.won);
                return Vec::from_iter(self.won.then(|| sound("win")));
            }
            "Gate" if !bag.take(Item::Key) => "locked",
            "Chest" if !self.room.horde.is_gone() => "guarded",
            "Chest" if !bag.add(&loot) => "bag-full",
            _ => {
                self.quest.opened.insert(thing.id());
                let found = |item: &Item| words.get("found").with("item", item.name(&words)).text();
                self.say(loot.iter().map(found));
                return vec![sound("open")];
            }
        };
        self.say([words.get(refusal).text()]);
        vec![]
    }

    fn say(&mut self, lines: impl IntoIterator<Item = Text>) {
        self.talk = Talk::new(lines.into_iter().collect());
    }
}
