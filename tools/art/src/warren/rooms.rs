//! The plans of the rooms.
//!
//! `#` is a wall, and `G` the lower of a gate's two cells. The other letters are the first of
//! Chest, Elder, King, Nest, Pillar, Rat, Start and Torch.

use glam::{IVec2, ivec2};

pub struct Room {
    pub name: &'static str,
    /// In cells, with +y down.
    pub corner: IVec2,
    pub loot: &'static [&'static str],
    pub rats_in_a_nest: u32,
    plan: &'static str,
}

impl Room {
    pub fn size(&self) -> IVec2 {
        let rows = || self.plan.split_whitespace();
        ivec2(rows().map(str::len).max().unwrap_or(0) as i32, rows().count() as i32)
    }

    /// `None` outside the room.
    pub fn at(&self, cell: IVec2) -> Option<char> {
        let row = self.plan.split_whitespace().nth(cell.y.try_into().ok()?)?;
        row.chars().nth(cell.x.try_into().ok()?)
    }
}

pub const ROOMS: [Room; 4] = [
    Room {
        name: "Burrow",
        corner: ivec2(0, 0),
        loot: &["Thorn", "Carrot"],
        rats_in_a_nest: 0,
        plan: "
            ####################
            ####################
            ####............####
            ##....E.....C.....##
            #..T............T..#
            #...................
            #.......S...........
            #....P.......P.....#
            ##................##
            ###......T.......###
            #####..........#####
            ####################",
    },
    Room {
        name: "Gallery",
        corner: ivec2(20, -1),
        loot: &["Carrot", "Carrot"],
        rats_in_a_nest: 0,
        plan: "
            ##############################
            ##############################
            ###..........C............####
            ##.....T..............T.....##
            #.........P....R...P.........#
            #.........................R..#
            .......................##.....
            ..............T........##....G
            #....P.............R.........#
            #.........P........P...R.....#
            ##......R...................##
            ###...T...............T...####
            ##############..##############
            ##############..##############",
    },
    Room {
        name: "Larder",
        corner: ivec2(24, 13),
        loot: &["Key", "Carrot"],
        rats_in_a_nest: 9,
        plan: "
            ##########..##########
            ##########..##########
            ##..................##
            #..T..............T..#
            #....................#
            #.######......######.#
            #......#..P...#......#
            #..N...#......#...N..#
            #......#......#......#
            #....................#
            #...P....T.......P...#
            ##........C.........##
            ####...N..........####
            ######################",
    },
    Room {
        name: "Throne",
        corner: ivec2(50, -2),
        loot: &["SunCarrot"],
        rats_in_a_nest: 4,
        plan: "
            ########################
            ########################
            #####..............#####
            ###......N......T....###
            ##..T.................##
            #......P.....P.........#
            #......................#
            ..................K....#
            .....................C.#
            #......................#
            #......P.....P.........#
            ##..T.................##
            ###......N......T....###
            #####..............#####
            ########################
            ########################",
    },
];
