//! Turns a level's plan into a Tiled map.
//!
//! In a plan, `#` is rock, `=` a plank, `^` spikes and `~` liquid. `P` is the start, `D` the door,
//! `o` a gem, `h` a heart, `s` a slime, `b` a bat, `t` a torch, `c` a brazier and `m` something
//! that glows. A lift runs from `[` right to `]`, or from `v` up to `A`.

use glam::{IVec2, ivec2};

use super::actors::CLASSES;
use super::theme::Theme;
use super::tileset::{DEPTHS, HANGING, PLANK, ROCK, SPIKES, STANDING, SURFACE, TILES, WALL};
use super::{backdrop, rock};
use crate::noise::smooth;
use crate::pixels::{chance, places};

const MIRRORED: u32 = 1 << 31;
const UPSIDE_DOWN: u32 = 1 << 30;

struct Plan {
    rows: Vec<&'static [u8]>,
    size: IVec2,
}

impl Plan {
    /// All around the plan is rock.
    fn at(&self, cell: IVec2) -> u8 {
        let letter = self.rows.get(cell.y as usize).and_then(|row| row.get(cell.x as usize));
        letter.copied().unwrap_or(b'#')
    }

    fn cells(&self) -> impl Iterator<Item = IVec2> {
        places(self.size)
    }

    fn is_rock(&self, cell: IVec2) -> bool {
        self.at(cell) == b'#'
    }

    /// The wall has gaps, but not above or below what hangs on it, and is never one cell wide.
    fn has_wall(&self, cell: IVec2) -> bool {
        let is_open = |cell: IVec2| {
            let noise = |wide: f32, tall: f32| {
                smooth((cell.as_vec2() / glam::vec2(wide, tall)).extend(self.size.y as f32))
            };
            let reach = 1 + (noise(4.0, 2.0) * 2.4) as i32;
            let holds = |x| (-7..=7).any(|y| b"tD".contains(&self.at(cell + ivec2(x, y))));
            noise(5.0, 12.0) < 0.7 && !(-reach..=reach).any(holds)
        };
        let square = [ivec2(0, 0), ivec2(1, 0), ivec2(0, 1), ivec2(1, 1)];
        let is_block = |corner: IVec2| square.iter().all(|&it| !is_open(corner + it));
        square.iter().any(|&it| is_block(cell - it))
    }

    fn wall(&self, cell: IVec2) -> Option<u32> {
        let shows = (0..9).any(|at| !self.is_rock(cell + ivec2(at % 3, at / 3) - 1));
        (shows && self.has_wall(cell)).then(|| WALL + rock::index(cell, |it| self.has_wall(it)))
    }

    fn ground(&self, cell: IVec2) -> Option<u32> {
        let upside_down = |it: IVec2| self.is_rock(ivec2(it.x, 2 * cell.y - it.y));
        let is_plank = |side| self.at(cell + side) == b'=';
        match self.at(cell) {
            // Nothing grows on the bed of a pool, so that is a ceiling turned over.
            b'#' if self.at(cell - IVec2::Y) == b'~' => {
                Some(ROCK + rock::index(cell, upside_down) + UPSIDE_DOWN)
            }
            b'#' => Some(ROCK + rock::index(cell, |it| self.is_rock(it))),
            b'=' if !is_plank(IVec2::X) && !self.is_rock(cell - IVec2::X) => Some(PLANK + 2),
            b'=' => Some(PLANK + u32::from(is_plank(IVec2::NEG_X))),
            _ => None,
        }
    }

    fn danger(&self, cell: IVec2) -> Option<u32> {
        (self.at(cell) == b'^').then_some(SPIKES)
    }

    fn liquid(&self, cell: IVec2) -> Option<u32> {
        let is_deep = self.at(cell - IVec2::Y) == b'~';
        (self.at(cell) == b'~').then_some(if is_deep { DEPTHS } else { SURFACE })
    }

    fn ornament(&self, cell: IVec2) -> Option<u32> {
        let first = match () {
            _ if self.at(cell) != b' ' || chance(cell, 1) > 0.62 => return None,
            _ if self.is_rock(cell + IVec2::Y) => STANDING,
            _ if self.is_rock(cell - IVec2::Y) => HANGING,
            _ => return None,
        };
        let mirrored = if chance(cell, 3) > 0.5 { MIRRORED } else { 0 };
        Some(first + (chance(cell, 2) * 4.0) as u32 + mirrored)
    }

    /// The attributes and contents of the object in a cell.
    fn object(&self, cell: IVec2, theme: &Theme) -> Option<(String, String)> {
        let (letter, IVec2 { x, y }) = (self.at(cell), cell * 16 + ivec2(8, 16));
        let reach = |way: IVec2, end: u8| (1..100).find(|&far| self.at(cell + way * far) == end);
        let class = match letter {
            b'[' | b'v' => {
                let (way, end) = if letter == b'[' { (IVec2::X, b']') } else { (-IVec2::Y, b'A') };
                let end = way * 16 * reach(way, end).expect("a lift has an end");
                let line = format!(r#"<polyline points="0,0 {},{}"/>"#, end.x, end.y);
                return Some((format!(r#"type="lift" x="{x}" y="{}""#, y - 16), line));
            }
            b'P' => "start",
            b'D' => "door",
            b'o' => "gem",
            b'h' => "heart",
            b's' => "slime",
            b'b' => "bat",
            b't' => "torch",
            b'c' => "brazier",
            b'm' => "glow",
            _ => return None,
        };
        let tile = CLASSES.iter().find(|it| it.1 == class)?.0;
        let gid = TILES + 1 + if class == "glow" { theme.glow.1 } else { tile };
        Some((format!(r#"gid="{gid}" x="{x}" y="{y}" width="32" height="32""#), String::new()))
    }

    /// A band of light over each stretch of liquid.
    fn shimmer(&self, cell: IVec2) -> Option<(String, String)> {
        let is_surface = |cell| self.liquid(cell) == Some(SURFACE);
        let length = (0..).take_while(|&far| is_surface(cell + IVec2::X * far)).count() * 16;
        let IVec2 { x, y } = cell * 16;
        let place = format!(r#"type="shimmer" x="{x}" y="{y}" width="{length}" height="8""#);
        (length > 0 && !is_surface(cell - IVec2::X)).then_some((place, String::new()))
    }
}

fn properties(properties: &[(&str, &str, &str)]) -> String {
    let one = |(name, kind, value): &(&str, &str, &str)| {
        format!(r#"<property name="{name}" type="{kind}" value="{value}"/>"#)
    };
    format!("<properties>{}</properties>", properties.iter().map(one).collect::<String>())
}

pub fn tmx(theme: &Theme) -> Vec<u8> {
    let rows: Vec<&[u8]> = theme.plan.lines().map(str::as_bytes).collect();
    let plan = Plan { size: ivec2(rows[0].len() as i32, rows.len() as i32), rows };
    let (name, IVec2 { x: width, y: height }) = (theme.name, plan.size);
    let unlit = properties(&[("unlit", "bool", "true")]);

    let backdrop = |id: u32, depth: &str, parallax: f32| {
        let (IVec2 { x, y }, top) = (backdrop::SIZE, (height * 16 - backdrop::SIZE.y) / 2);
        format!(
            r#" <imagelayer id="{id}" name="{depth}" offsetx="0" offsety="{top}" parallaxx="{parallax}" parallaxy="{parallax}" repeatx="1">
  {unlit}
  <image source="{name}-{depth}.png" width="{x}" height="{y}"/>
 </imagelayer>
"#
        )
    };
    let layer = |id: u32, name: &str, extra: &str, tile: fn(&Plan, IVec2) -> Option<u32>| {
        let gids: Vec<String> =
            plan.cells().map(|cell| tile(&plan, cell).map_or(0, |it| it + 1).to_string()).collect();
        let rows: Vec<String> = gids.chunks(width as usize).map(|row| row.join(",")).collect();
        let rows = rows.join(",\n");
        format!(
            r#" <layer id="{id}" name="{name}" width="{width}" height="{height}">{extra}
  <data encoding="csv">
{rows}
</data>
 </layer>
"#
        )
    };
    let hints = theme.hints.iter().map(|&(first, last, words)| {
        let (x, width, height) = (first * 16, (last - first + 1) * 16, height * 16);
        let place = format!(r#"type="hint" x="{x}" y="0" width="{width}" height="{height}""#);
        (place, properties(&[("words", "string", words)]))
    });
    let actors: Vec<_> = plan.cells().filter_map(|cell| plan.object(cell, theme)).collect();
    let areas = plan.cells().filter_map(|cell| plan.shimmer(cell));
    let objects: Vec<String> = (actors.iter().cloned().chain(areas).chain(hints).zip(1..))
        .map(|((place, inside), id)| format!("  <object id=\"{id}\" {place}>{inside}</object>\n"))
        .collect();
    let (actors, areas) = objects.split_at(actors.len());
    let group =
        |head, all: &[String]| format!(" <objectgroup {head}>\n{} </objectgroup>\n", all.concat());

    let color = |color: u32| format!("#ff{color:06x}");
    let about = properties(&[
        ("ambient", "color", &color(theme.ambient)),
        ("glow", "color", &color(theme.glow.0)),
        ("shimmer", "color", &color(theme.shimmer)),
        ("title", "string", theme.title),
    ]);
    let (middle, next, first_actor) = (height * 8, objects.len() + 1, TILES + 1);
    let head = format!(
        r##"<?xml version="1.0" encoding="UTF-8"?>
<map version="1.8" orientation="orthogonal" renderorder="right-down" width="{width}" height="{height}" tilewidth="16" tileheight="16" infinite="0" parallaxoriginy="{middle}" backgroundcolor="#{:06x}" nextlayerid="10" nextobjectid="{next}">
 {about}
 <tileset firstgid="1" source="{name}.tsx"/>
 <tileset firstgid="{first_actor}" source="actors.tsx"/>
"##,
        theme.distance[0]
    );
    let parts = [
        head,
        backdrop(1, "far", 0.15),
        backdrop(2, "near", 0.4),
        layer(3, "wall", "", Plan::wall),
        layer(4, "ornaments", "", Plan::ornament),
        layer(5, "spikes", "", Plan::danger),
        group(r#"id="6" name="actors""#, actors),
        layer(7, "liquid", &unlit, Plan::liquid),
        layer(8, "ground", "", Plan::ground),
        group(r#"id="9" name="areas" visible="0""#, areas),
        "</map>\n".into(),
    ];
    parts.concat().into_bytes()
}
