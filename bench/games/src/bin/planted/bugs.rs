//! Ten bugs, each planted in one of the games from outside it.

use std::marker::PhantomData;

use kineo::prelude::*;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, PartialEq)]
pub enum Effect {
    Panic,
    Hang,
    Nan,
    Warning,
    /// A field that is not saved is set, and then steers the game.
    Unsaved,
}

pub trait Bug: Clone + Send + 'static {
    type Game: Game;
    const GAME: &str;
    const NAME: &str;
    const WHAT: &str;
    const EFFECT: Effect;

    fn strikes(game: &Self::Game) -> bool;
}

macro_rules! bugs {
    ($($bug:ident $name:literal $game:ident::$model:ident $effect:ident $what:literal $strikes:expr;)*) => {$(
        #[derive(Clone)]
        pub struct $bug;

        impl Bug for $bug {
            type Game = $game::$model;
            const GAME: &str = stringify!($game);
            const NAME: &str = $name;
            const WHAT: &str = $what;
            const EFFECT: Effect = Effect::$effect;

            fn strikes(game: &Self::Game) -> bool {
                let strikes: fn(&Self::Game) -> bool = $strikes;
                strikes(game)
            }
        }
    )*};
}

fn is_gate_open(world: &Graph) -> bool {
    world.all::<village::Door>().any(|(_, door)| door.angle > 1.0)
}

bugs! {
    KeyInGate "gate" village::Village Panic "A panic when the key has opened the gate"
        |it| is_gate_open(&it.world);
    AppleFromOrchard "apple" village::Village Nan "A NaN on taking an apple, behind that gate"
        |it| it.world.all::<village::Hero>().any(|(_, hero)| {
            let held = it.world.resolve(hero.hands).into_iter().flat_map(|hands| it.world.children(hands));
            let mut labels = held.filter_map(|item| it.world.entity(item)?.label());
            is_gate_open(&it.world) && labels.any(|label| label == "apple")
        });
    SilentMusic "music" warren::Warren Hang "A hang in the bag, with the second hero and the music off"
        |it| it.screen == warren::Screen::Bag && it.quest.hero == 1 && it.options.music == 0.0;
    GuardedChest "chest" warren::Warren Panic "A panic on opening a chest"
        |it| !it.quest.opened.is_empty();
    SecondBrazier "brazier" caverns::Caverns Unsaved "A field that is not saved, once three gems are found"
        |it| it.cave.gems().0 >= 3;
    PausedAtLastHeart "heart" caverns::Caverns Warning "A warning on pausing at the last heart"
        |it| it.screen == caverns::Screen::Paused && it.cave.hero.hearts == 1;
    InvertedLook "look" islands::Islands Nan "A NaN on taking a coin, with two options changed"
        |it| it.options.invert_look && !it.options.rumble && !it.world.progress.coins.is_empty();
    FirstCheckpoint "checkpoint" islands::Islands Panic "A panic at the first checkpoint"
        |it| it.world.progress.checkpoint > 0;
    MatchPoint "deuce" pong::Pong Panic "A panic on pausing at six all"
        |it| it.paused && it.score.left == 6 && it.score.right == 6;
    LastGrenade "grenade" outpost::Outpost Hang "A hang once a pane is broken and no grenade is left"
        |it| it.mission.player.grenades == 0 && (0..).zip(&it.mission.panes).any(|(at, pane)| at != *pane);
}

/// Gives a wrapper all of its game's calls, with its own addition to `step`.
macro_rules! wrap {
    ($wrapper:ident |$it:ident, $commands:ident| $after_step:block) => {
        impl<B: Bug> Game for $wrapper<B> {
            fn launch(config: &Config) -> Launch {
                B::Game::launch(config)
            }

            fn init(config: &Config) -> (Self, Vec<Command>) {
                let (game, commands) = B::Game::init(config);
                ($wrapper::of(game), commands)
            }

            fn step(&mut self, input: &Input, results: &QueryResults, dt: f32) -> Vec<Command> {
                let mut commands = self.game.step(input, results, dt);
                let ($it, $commands) = (self, &mut commands);
                $after_step
                commands
            }

            fn loaded(&mut self, pack: &str, manifest: &Manifest) {
                self.game.loaded(pack, manifest);
            }

            fn after_load(&mut self, pack: &str, manifest: &Manifest) -> Vec<Command> {
                self.game.after_load(pack, manifest)
            }

            fn view(&self) -> Scene {
                self.game.view()
            }
        }
    };
}

/// The game with its bug.
#[derive(Clone, Serialize, Deserialize)]
#[serde(bound = "")]
pub struct Planted<B: Bug> {
    game: B::Game,
    drift: f32,
    #[serde(skip)]
    wind: f32,
    #[serde(skip)]
    bug: PhantomData<B>,
}

impl<B: Bug> Planted<B> {
    fn of(game: B::Game) -> Self {
        Planted { game, drift: 0.0, wind: 0.0, bug: PhantomData }
    }
}

wrap!(
    Planted | it,
    commands | {
        it.drift += it.wind;
        match B::EFFECT {
            _ if !B::strikes(&it.game) => {}
            Effect::Panic => panic!("{}", B::WHAT),
            Effect::Hang => while std::hint::black_box(true) {},
            Effect::Nan => it.drift = f32::NAN,
            Effect::Warning => commands.push(Command::unload("no such Pack")),
            Effect::Unsaved => it.wind = 1.0,
        }
    }
);

/// The game, and whether its bug would have struck.
#[derive(Clone, Serialize, Deserialize)]
#[serde(bound = "")]
pub struct Watched<B: Bug> {
    game: B::Game,
    pub has_struck: bool,
}

impl<B: Bug> Watched<B> {
    fn of(game: B::Game) -> Self {
        Watched { game, has_struck: false }
    }
}

wrap!(
    Watched | it,
    _commands | {
        it.has_struck |= B::strikes(&it.game);
    }
);
