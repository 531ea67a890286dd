//! A player who sees the Model, and has one device.

use kineo::prelude::*;
use kineo::testing::Harness;
use warren::{Bag, Item, Screen, Warren};

/// The steps between its decisions.
const BEAT: u32 = 8;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Device {
    Keys,
    Pad,
    Touch,
}

/// A key, a pad's button, and the id of the element that a finger presses instead.
type Control = [&'static str; 3];
const STRIKE: Control = ["Space", "PadWest", "touch-strike"];
const USE: Control = ["E", "PadSouth", "touch-use"];
const READ: Control = ["E", "PadSouth", "talk"];
const OPEN_BAG: Control = ["I", "PadNorth", "touch-bag"];
const CLOSE_BAG: Control = ["I", "PadNorth", "close"];

pub struct Bot {
    pub run: Harness<Warren>,
    device: Device,
    lines: Vec<String>,
    way: IVec2,
}

impl Bot {
    pub fn new(device: Device) -> Bot {
        let run = crate::title(Config::default());
        let mut bot = Bot { run, device, lines: Vec::new(), way: IVec2::ZERO };
        bot.play("wait 30");
        match device {
            Device::Touch => bot.tap(Id::new("new", 0)),
            _ => bot.press(["Enter", "PadSouth", ""]),
        }
        bot
    }

    pub fn win(device: Device) -> Bot {
        let mut bot = Bot::new(device);
        bot.visit("Elder");
        bot.arm();
        for (room, thing) in
            [("Gallery", "Chest"), ("Larder", "Chest"), ("Gallery", "Gate"), ("Throne", "Chest")]
        {
            bot.go_to(room);
            bot.fight();
            bot.visit(thing);
        }
        bot.go_to("Gallery");
        bot.go_to("Burrow");
        bot.visit("Elder");
        bot.play("wait 120");
        bot
    }

    /// What it has played, with its waits added up.
    pub fn script(&self) -> String {
        let wait = |line: &String| line.strip_prefix("wait ").and_then(|it| it.parse::<u32>().ok());
        let runs = self.lines.chunk_by(|a, b| wait(a).and(wait(b)).is_some());
        let line = |run: &[String]| match run.iter().map(wait).sum::<Option<u32>>() {
            Some(steps) => format!("wait {steps}\n"),
            None => format!("{}\n", run[0]),
        };
        runs.map(line).collect()
    }

    fn game(&self) -> &Warren {
        self.run.model()
    }

    fn play(&mut self, script: &str) {
        self.run.play(script).unwrap();
        self.lines.extend(script.lines().map(String::from));
        let game = self.game();
        assert!(
            self.run.steps() < 40_000,
            "stuck in {} at {}",
            game.room.map.name(),
            game.hero.body.pos
        );
    }

    fn place(&mut self, id: impl Into<Id>) -> Vec2 {
        let id = id.into();
        self.run.widget(id).unwrap_or_else(|| panic!("{id:?} is not shown")).center()
    }

    fn tap(&mut self, id: impl Into<Id>) {
        let Vec2 { x, y } = self.place(id);
        self.play(&format!("finger 1\ntouch {x} {y}\nwait 1\nlift\nwait 2"));
    }

    fn press(&mut self, control: Control) {
        match self.device {
            Device::Touch => self.tap(control[2]),
            device => self.play(&format!("tap {}\nwait 2", control[device as usize])),
        }
    }

    /// Walks in the nearest of eight directions.
    fn steer(&mut self, direction: Vec2) {
        let way = (direction.normalize_or_zero() * 1.3).round().as_ivec2();
        let before = std::mem::replace(&mut self.way, way);
        let keys =
            [("Left", -IVec2::X), ("Right", IVec2::X), ("Down", -IVec2::Y), ("Up", IVec2::Y)];
        let change =
            |&(key, along): &(&str, IVec2)| match (before.dot(along) > 0, way.dot(along) > 0) {
                (false, true) => format!("down {key}\n"),
                (true, false) => format!("up {key}\n"),
                _ => String::new(),
            };
        let script = match self.device {
            _ if way == before => return,
            Device::Keys => keys.iter().map(change).collect(),
            Device::Pad => format!("stick left {} {}", way.x, way.y),
            Device::Touch if way == IVec2::ZERO => "finger 0\nlift".into(),
            Device::Touch => {
                let Vec2 { x, y } =
                    self.place("stick") + way.as_vec2().normalize() * vec2(55.0, -55.0);
                format!("finger 0\ntouch {x} {y}")
            }
        };
        self.play(&format!("{}\nwait 1", script.trim_end()));
    }

    /// One beat of the way to a point, by the open cell that is nearest to it.
    fn approach(&mut self, goal: Vec2) {
        let (paths, pos) = (&self.game().room.paths, self.game().hero.body.pos);
        let near = (0..9).map(|at| paths.cell_at(goal) + ivec2(at % 3, at / 3) - 1);
        let distance = |cell: &IVec2| paths.cell_center(*cell).distance(goal) as u32;
        let cell = near.filter(|&cell| paths.is_open(cell)).min_by_key(distance).unwrap();
        let next = paths.flow_field([cell]).next(paths.cell_at(pos));
        self.steer(
            next.filter(|&it| it != paths.cell_at(pos)).map_or(goal, |it| paths.cell_center(it))
                - pos,
        );
        self.play(&format!("wait {BEAT}"));
    }

    /// Walks to a thing of this room, uses it, and reads what is said.
    fn visit(&mut self, class: &str) {
        let thing = self.game().room.map.object(class).unwrap().clone();
        let is_near =
            |game: &Warren| game.room.usable(game.hero.body.pos, &game.quest) == Some(&thing);
        while !is_near(self.game()) {
            self.approach(thing.center());
        }
        self.steer(Vec2::ZERO);
        self.press(USE);
        while let Some(talk) = &self.game().talk {
            let is_waiting = talk.is_waiting();
            self.play("wait 60");
            if is_waiting {
                self.press(READ);
            }
        }
    }

    pub fn go_to(&mut self, name: &str) {
        let (room, next) = (&self.game().room, self.game().art.world.map(name).unwrap().bounds());
        let doors = room.map.int_grid("Walls").unwrap().tiles();
        let inside = |cell: IVec2| doors.cell_center(cell).clamp(next.min + 1.0, next.max - 1.0);
        let open = doors.tiles().map(|it| it.0).filter(|&cell| room.paths.is_open(cell));
        let door = open.min_by_key(|&cell| inside(cell).distance(doors.cell_center(cell)) as u32);
        let beyond = inside(door.unwrap());
        while self.game().room.map.name() != name {
            self.approach(beyond);
        }
        self.play("wait 24");
    }

    /// Fetches the thorn, and drags it from the first slot to the paw.
    pub fn arm(&mut self) {
        self.visit("Chest");
        self.press(OPEN_BAG);
        self.play("wait 40");
        if self.device == Device::Touch {
            let [from, to] = [0, Bag::PAW as u32].map(|slot| self.place(Id::new("slot", slot)));
            self.play(&format!(
                "touch {} {}\nwait 2\ntouch {} {}\nwait 2\nlift",
                from.x, from.y, to.x, to.y
            ));
        } else {
            self.press(STRIKE);
            (0..4).for_each(|_| self.nudge("Right"));
            self.press(STRIKE);
        }
        self.play("wait 60");
        self.press(CLOSE_BAG);
    }

    fn nudge(&mut self, way: &str) {
        let prefix = if self.device == Device::Pad { "Pad" } else { "" };
        self.play(&format!("tap {prefix}{way}\nwait 20"));
    }

    fn eat(&mut self, slot: u32) {
        self.steer(Vec2::ZERO);
        self.press(OPEN_BAG);
        if self.device == Device::Touch {
            self.tap(Id::new("slot", slot));
        } else {
            (0..slot / 4).for_each(|_| self.nudge("Down"));
            (0..slot % 4).for_each(|_| self.nudge("Right"));
            self.press(["Enter", "PadSouth", ""]);
        }
        self.press(CLOSE_BAG);
    }

    pub fn fight(&mut self) {
        while !self.game().room.horde.is_gone() {
            let (game, pos) = (self.game(), self.game().hero.body.pos);
            assert!(
                game.screen == Screen::Playing && game.talk.is_none(),
                "it fainted in {}",
                game.room.map.name()
            );
            let carrot = game.quest.bag.0.iter().position(|it| *it == Some(Item::Carrot));
            let rat = game.room.horde.places().min_by_key(|it| it.distance(pos) as u32);
            if let Some(slot) = carrot.filter(|_| game.quest.wounds >= 5) {
                self.eat(slot as u32);
            } else if let Some(to) = rat.map(|it| it - pos).filter(|it| it.length() < 28.0) {
                self.steer(if to.x.abs() > to.y.abs() { to * Vec2::X } else { to * Vec2::Y });
                self.press(STRIKE);
                self.steer(Vec2::ZERO);
                self.play("wait 32");
            } else {
                self.steer(Vec2::ZERO);
                self.play(&format!("wait {BEAT}"));
            }
        }
    }
}
