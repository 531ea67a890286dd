//! What the hero carries, and the screen on which it is sorted.

use kineo::prelude::*;
use serde::{Deserialize, Serialize};

use crate::art::{GOLD, sound};
use crate::controls::Action;
use crate::{Screen, Warren};

/// The values of the LDtk project's enum.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Item {
    /// Heals.
    Carrot,
    /// Doubles a blow's damage, while it is in the paw.
    Thorn,
    /// Opens a gate.
    Key,
    /// Wins the game, once it is home.
    SunCarrot,
}

impl Item {
    /// Its slice among the icons, and its message.
    fn id(self) -> &'static str {
        ["carrot", "thorn", "key", "sun-carrot"][self as usize]
    }

    pub(crate) fn name(self, words: &Translations) -> Text {
        words.get(self.id()).text()
    }
}

/// The slots, of which the last is the paw.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Bag(pub [Option<Item>; Bag::PAW + 1]);

impl Bag {
    /// The slot of what the hero strikes with.
    pub const PAW: usize = 8;

    pub(crate) fn damage(&self) -> u32 {
        if self.0[Bag::PAW] == Some(Item::Thorn) { 2 } else { 1 }
    }

    /// Adds all or none.
    pub(crate) fn add(&mut self, items: &[Item]) -> bool {
        let free = Vec::from_iter(self.0[..Bag::PAW].iter_mut().filter(|slot| slot.is_none()));
        let fits = free.len() >= items.len();
        free.into_iter().zip(items).filter(|_| fits).for_each(|(slot, &item)| *slot = Some(item));
        fits
    }

    pub(crate) fn take(&mut self, item: Item) -> bool {
        self.0.iter_mut().any(|slot| slot.take_if(|it| *it == item).is_some())
    }
}

impl Warren {
    /// Acts on the elements of [`Warren::bag`].
    pub(crate) fn rummage(&mut self, input: &Input) -> Vec<Command> {
        let slots = &mut self.quest.bag.0;
        if let Some(drop) = input.dropped()
            && let Some(from) = drop.id.index_in("item")
            && let Some(to) = drop.target.and_then(|slot| slot.index_in("slot"))
        {
            slots.swap(from as usize, to as usize);
        }
        if input.ui_back() || input.clicked("close") || self.actions.pressed(input, Action::Bag) {
            self.screen = Screen::Playing;
        }
        let is_clicked = |at: u32| ["slot", "item"].iter().any(|it| input.clicked(Id::new(it, at)));
        let clicked = (0..).zip(slots).find(|(at, _)| is_clicked(*at));
        if let Some((_, slot)) = clicked.filter(|_| self.quest.wounds > 0)
            && slot.take_if(|item| *item == Item::Carrot).is_some()
        {
            self.quest.wounds = self.quest.wounds.saturating_sub(5);
            return vec![sound("eat")];
        }
        vec![]
    }

    pub(crate) fn bag(&self) -> Ui {
        let words = &self.art.words;
        let item = |at: u32, item: Item| {
            let hint = words.get(&format!("{}.hint", item.id())).text();
            let tooltip = Ui::text(item.name(words).with_color(GOLD).with("\n").with(hint));
            let icon = self
                .art
                .icons
                .slice(item.id(), 0)?
                .ui()
                .with_scale(2.0)
                .with_spoken_label(item.name(words));
            Some(icon.with_id(Id::new("item", at)).with_draggable(true).with_tooltip(tooltip))
        };
        let slot = |at: usize| {
            let slot = Ui::panel().with_size(Vec2::splat(24.0)).with_padding(0.0, 0.0);
            slot.with_id(Id::new("slot", at as u32))
                .with_focusable(true)
                .with_drop_target(true)
                .with_align(Align::Center)
                .with_justify(Align::Center)
                .with_all(self.quest.bag.0[at].and_then(|it| item(at as u32, it)))
        };
        let pockets = Ui::grid(4).with_gap(2.0).with_all((0..Bag::PAW).map(slot));
        let paw = Ui::column().with_align(Align::Center).with_gap(2.0).with(slot(Bag::PAW));
        Ui::panel()
            .with_anchor(Anchor::Center)
            .with_align(Align::Fill)
            .with_gap(4.0)
            .with(Ui::text(words.get("bag")).with_text_color(GOLD))
            .with(self.health())
            .with(Ui::row().with_gap(10.0).with(pockets).with(paw.with(Ui::text(words.get("paw")))))
            .with(Ui::button("close", words.get("close")))
    }
}
