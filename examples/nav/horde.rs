//! A thousand agents chase the hero across a NavGrid. One FlowField guides them all, round the walls
//! and the mud, and their Crowd2d keeps them apart.

use kineo::prelude::*;
use serde::{Deserialize, Serialize};

const SIZE: IVec2 = ivec2(60, 32);
const CELL: f32 = 16.0;
const MUD: f32 = 5.0;

#[derive(Clone, Serialize, Deserialize)]
struct Horde {
    grid: NavGrid,
    field: FlowField,
    crowd: Crowd2d,
    hero: Vec2,
}

fn camera() -> Camera2d {
    let size = SIZE.as_vec2() * CELL;
    Camera2d::new(size / 2.0).with_view_size(size + 2.0 * CELL)
}

fn is_open(cell: IVec2) -> bool {
    cell.x % 12 != 11 || (cell.y + cell.x / 12 * 5) % 16 < 6
}

impl Game for Horde {
    fn launch(_: &Config) -> Launch {
        Launch::default().with_title("horde").with_step_hz(60)
    }

    fn init(config: &Config) -> (Self, Vec<Command>) {
        let grid = NavGrid::new(SIZE, is_open)
            .with_costs(|cell| if cell.distance_squared(ivec2(41, 16)) < 20 { MUD } else { 1.0 })
            .with_placement(Vec2::ZERO, Vec2::splat(CELL));
        let mut rng = Rng::new(config.seed());
        let crowd = (0..1000).map(|at| {
            let pos = vec2(rng.range(0.0..34.0), rng.range(0.0..32.0)) * CELL;
            Agent2d::new(Id::new("chaser", at), pos).with_radius(3.5)
        });
        let hero = vec2(53.5, 16.5) * CELL;
        let field = grid.flow_field([grid.cell_at(hero)]);
        (Horde { crowd: crowd.collect(), grid, field, hero }, vec![])
    }

    fn step(&mut self, input: &Input, _: &QueryResults, dt: f32) -> Vec<Command> {
        let grid = &mut self.grid;
        let way = vec2(input.axis(Key::Left, Key::Right), input.axis(Key::Down, Key::Up));
        let (was_in, next) = (grid.cell_at(self.hero), self.hero + way * 160.0 * dt);
        if grid.is_open(grid.cell_at(next)) {
            self.hero = next;
        }
        let (is_in, is_edited) = (grid.cell_at(self.hero), input.pressed(MouseButton::Left));
        if is_edited {
            let cell = grid.cell_at(camera().to_world(input.pointer(), input));
            grid.set_cost(cell, (!grid.is_open(cell) || cell == is_in).then_some(1.0));
        }
        if is_edited || is_in != was_in {
            self.field = grid.flow_field([is_in]);
        }

        for chaser in self.crowd.agents_mut() {
            let cost = grid.cost(grid.cell_at(chaser.pos())).unwrap_or(1.0);
            chaser.steer(self.field.direction(chaser.pos()) / cost);
        }
        self.crowd.step_on_grid(grid, dt);
        if input.pressed(Key::Escape) { vec![Command::Quit] } else { vec![] }
    }

    fn view(&self) -> Scene {
        let cells = (0..SIZE.y).flat_map(|y| (0..SIZE.x).map(move |x| ivec2(x, y)));
        let ground = cells.filter_map(|cell| {
            let color = match self.grid.cost(cell) {
                None => 0x9aa0b0,
                Some(MUD) => 0x5a4028,
                Some(_) => return None,
            };
            let square = Sprite::rectangle(Id::NONE, Vec2::splat(CELL));
            Some(square.with_pos(self.grid.cell_center(cell)).with_tint(Color::hex(color)))
        });
        let chasers = self.crowd.agents().map(|it| {
            Sprite::circle(it.id(), it.radius()).with_pos(it.pos()).with_tint(Color::hex(0x88d048))
        });
        let help = "Arrows: run   Click: build or break a wall";
        Scene::new(camera())
            .with_clear_color(Color::hex(0x1c2430))
            .with_all(ground)
            .with_all(chasers)
            .with(Sprite::circle("hero", 7.0).with_pos(self.hero).with_tint(Color::hex(0xffc820)))
            .with_ui(Ui::text(help).with_margin(16.0, 12.0).with_anchor(Anchor::BottomLeft))
    }
}

fn main() -> std::process::ExitCode {
    kineo::run::<Horde>()
}
