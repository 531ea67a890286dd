//! The score, the menus, and the keys that work just now.

use kineo::prelude::*;

use crate::court::Side;
use crate::{Lobby, Mode, Phase, Pong, WINNING_SCORE};

const DIM: Color = Color::rgb(0.38, 0.41, 0.6);
const INK: Color = Color::rgb(0.005, 0.005, 0.018);

struct Hud<'a> {
    pong: &'a Pong,
    lobby: Option<&'a Lobby>,
    /// Lengths are written for a window 540 high, and multiplied by this.
    unit: f32,
}

pub fn panels(pong: &Pong, lobby: Option<&Lobby>) -> Vec<Ui> {
    // In sixteenths, so that dragging the window's edge does not make new glyphs for each pixel.
    let unit = ((pong.window / vec2(760.0, 540.0)).min_element() * 16.0).floor().max(4.0) / 16.0;
    let hud = Hud { pong, lobby, unit };
    if let Some(lobby) = lobby.filter(|it| !it.has_joined) {
        return vec![hud.form(lobby).with_anchor(Anchor::Center)];
    }
    let heading = if pong.phase == Phase::Title { hud.title() } else { hud.score() };
    let mut panels = vec![
        heading.with_anchor(Anchor::Top).with_margin(0.0, 14.0 * unit),
        hud.controls().with_anchor(Anchor::Bottom).with_margin(0.0, 14.0 * unit),
    ];
    if let Some(lobby) = lobby {
        panels.push(
            hud.room(lobby).with_anchor(Anchor::TopLeft).with_margin(14.0 * unit, 14.0 * unit),
        );
    } else if pong.phase == Phase::Title {
        panels.push(hud.menu().with_anchor(Anchor::Bottom).with_margin(0.0, 50.0 * unit));
    }
    panels.extend(hud.prompt().map(|prompt| prompt.with_anchor(Anchor::Center)));
    panels.push(for_touch(lobby.is_some()));
    panels
}

/// They stand in for the keys of a match against the computer.
fn for_touch(is_online: bool) -> Ui {
    let stop = if is_online { ("×", Key::Escape) } else { ("II", Key::P) };
    let pair = |anchor, buttons: [(&str, Key); 2]| {
        let buttons = buttons.map(|(label, key)| Ui::touch_button(label, key));
        Ui::column().with_anchor(anchor).with_margin(16.0, 24.0).with_gap(12.0).with_all(buttons)
    };
    Ui::column()
        .with_fill(true)
        .with(pair(Anchor::BottomLeft, [("▲", Key::W), ("▼", Key::S)]))
        .with(pair(Anchor::BottomRight, [stop, ("Go", Key::Space)]))
}

impl Hud<'_> {
    fn text(&self, text: impl Into<String>, size: f32, color: Color) -> Ui {
        Ui::text(text).with_font_size(size * self.unit).with_text_color(color)
    }

    fn row(&self, gap: f32) -> Ui {
        Ui::row().with_align(Align::Center).with_gap(gap * self.unit)
    }

    fn boxed(&self, ui: Ui, padding: Vec2, radius: f32, border: Color) -> Ui {
        ui.with_padding(padding.x * self.unit, padding.y * self.unit)
            .with_corner_radius(radius * self.unit)
            .with_border(self.unit, border)
            .with_background(INK)
    }

    /// Key caps, and what they do.
    fn hint(&self, keys: &[&str], action: &str, color: Color) -> Ui {
        let cap = |key: &&str| {
            self.boxed(self.text(*key, 14.0, Color::WHITE), vec2(7.0, 3.0), 5.0, color)
        };
        let action = self.text(action, 16.0, color).with_margin(4.0 * self.unit, 0.0);
        self.row(4.0).with_all(keys.iter().map(cap)).with(action)
    }

    fn card(&self, lines: impl IntoIterator<Item = Ui>) -> Ui {
        let column = Ui::column().with_align(Align::Center).with_gap(12.0 * self.unit);
        self.boxed(column.with_all(lines), vec2(22.0, 14.0), 14.0, DIM.with_alpha(0.3))
    }

    fn form(&self, lobby: &Lobby) -> Ui {
        let trouble = lobby
            .trouble
            .iter()
            .map(|it| self.text(it, 14.0, Side::Right.color()).with_max_width(320.0));
        let lines = [
            self.text("Two who give the same room play each other.", 16.0, DIM),
            Ui::text_field("name", "Name", &lobby.name).with_max_chars(12),
            Ui::text_field("room", "Room", &lobby.room).with_max_chars(16),
            Ui::button("join", "Join").with_first_focus(true),
            Ui::button("back", "Back"),
        ];
        self.card(lines.into_iter().chain(trouble)).with_align(Align::Fill)
    }

    fn room(&self, lobby: &Lobby) -> Ui {
        let peers = lobby.duel.peers().iter().map(|peer| {
            let name = if peer.name().is_empty() { "Guest" } else { peer.name() };
            let state = match peer.state() {
                PeerState::Joining => "joining".into(),
                PeerState::Watching => "watching".into(),
                PeerState::Interrupted => "not heard".into(),
                _ if peer.is_local() => "you".into(),
                _ => format!("{:.0} ms", peer.ping() * 1000.0),
            };
            self.text(format!("{name}: {state}"), 14.0, DIM)
        });
        Ui::column()
            .with(self.text(format!("Room {}", lobby.room), 14.0, Color::WHITE))
            .with_all(peers)
    }

    /// Whether a person at this machine has the paddle.
    fn is_local(&self, side: Side) -> bool {
        self.pong.computers[side].is_none() && self.lobby.is_none_or(|it| it.side() == Some(side))
    }

    fn name(&self, side: Side) -> &str {
        match self.lobby.map(|it| it.duel.players().get(side as usize)) {
            Some(None) => return "Computer",
            Some(Some(player)) if !player.name().is_empty() => return player.name(),
            _ => {}
        }
        match (self.pong.mode, side) {
            (Mode::Computer, Side::Left) => "You",
            (Mode::Computer, Side::Right) => "Computer",
            (Mode::TwoPlayers, Side::Left) => "Blue",
            (Mode::TwoPlayers, Side::Right) => "Orange",
        }
    }

    fn title(&self) -> Ui {
        let colors = [Side::Left.color(), Color::WHITE, Color::WHITE, Side::Right.color()];
        let letters = "PONG".chars().zip(colors);
        self.row(16.0).with_all(letters.map(|(letter, color)| self.text(letter, 68.0, color)))
    }

    fn score(&self) -> Ui {
        let points = |side: Side| {
            let flash = self.pong.effects.goal_flash[side.other()];
            Ui::column()
                .with_align(Align::Center)
                .with_width(110.0 * self.unit)
                .with(self.text(
                    self.pong.score[side].to_string(),
                    54.0,
                    side.color().lerp(Color::WHITE, flash),
                ))
                .with(self.text(self.name(side), 14.0, side.color()))
        };
        let goal = self.text(format!("first to {WINNING_SCORE}"), 14.0, DIM);
        self.row(8.0).with(points(Side::Left)).with(goal).with(points(Side::Right))
    }

    fn controls(&self) -> Ui {
        let (left, right) = (Side::Left.color(), Side::Right.color());
        let left = self.lobby.and_then(Lobby::side).map_or(left, Side::color);
        let moves = match self.lobby.map_or(self.pong.mode, |_| Mode::Computer) {
            Mode::Computer => {
                [self.hint(&["W", "S"], "or", left), self.hint(&["↑", "↓"], "move", left)]
            }
            Mode::TwoPlayers => [
                self.hint(&["W", "S"], "left paddle", left),
                self.hint(&["↑", "↓"], "right paddle", right),
            ],
        };
        let graphics =
            self.hint(&["G"], if self.pong.fancy { "plain look" } else { "finer look" }, DIM);
        let escape = match self.pong.phase {
            _ if self.lobby.is_some() => self.hint(&["Esc"], "leave", DIM),
            Phase::Title => self.hint(&["Esc"], "quit", DIM),
            Phase::Won(_) => self.hint(&["Esc"], "menu", DIM),
            _ => self.hint(&["P"], "pause", DIM),
        };
        self.row(24.0).with(self.row(4.0).with_all(moves)).with(graphics).with(escape)
    }

    fn menu(&self) -> Ui {
        let option = |mode, key, label| {
            let color = if self.pong.mode == mode { Color::WHITE } else { DIM };
            let border =
                if self.pong.mode == mode { Side::Left.color() } else { Color::TRANSPARENT };
            self.boxed(self.hint(&[key], label, color), vec2(10.0, 8.0), 9.0, border)
        };
        let options = [
            option(Mode::Computer, "1", "One player"),
            option(Mode::TwoPlayers, "2", "Two players"),
            self.hint(&["3"], "Online", DIM),
        ];
        let keys =
            [self.hint(&["←", "→"], "choose", DIM), self.hint(&["Space"], "play", Color::WHITE)];
        let row = self.row(14.0).with_all(options).with_all(keys);
        self.boxed(row, vec2(12.0, 8.0), 14.0, DIM.with_alpha(0.3))
    }

    fn prompt(&self) -> Option<Ui> {
        let pong = self.pong;
        let space = |action, color| self.hint(&["Space"], action, color);
        match pong.phase {
            _ if pong.paused => {
                let keys = [space("resume", Color::WHITE), self.hint(&["Q"], "menu", DIM)];
                Some(
                    self.card([
                        self.text("Paused", 38.0, Color::WHITE),
                        self.row(18.0).with_all(keys),
                    ]),
                )
            }
            Phase::Serve(side) if self.is_local(side) => {
                Some(self.card([space("serve", side.color())]))
            }
            Phase::Title | Phase::Serve(_) | Phase::Rally => None,
            Phase::Won(side) => {
                let verb =
                    if (pong.mode, side) == (Mode::Computer, Side::Left) { "win" } else { "wins" };
                let news = self.text(format!("{} {verb}!", self.name(side)), 38.0, side.color());
                Some(self.card([news, space("rematch", Color::WHITE)]))
            }
        }
    }
}
