//! What sets each level apart: its plan and its colours. Ramps go from dark to light.

pub struct Theme {
    pub name: &'static str,
    pub title: &'static str,
    /// A letter a cell; `map` has the legend.
    pub plan: &'static str,
    /// Each one's first and last column, and its words.
    pub hints: &'static [(i32, i32, &'static str)],
    pub rock: [u32; 6],
    pub wall: [u32; 4],
    /// What grows on the floors.
    pub growth: [u32; 4],
    pub liquid: [u32; 4],
    pub distance: [u32; 6],
    pub ambient: u32,
    /// The light of its mushrooms or crystals, and their cell in the sheet of actors.
    pub glow: (u32, u32),
    /// The light of its liquid.
    pub shimmer: u32,
}

pub const MOSS: Theme = Theme {
    name: "moss",
    title: "The mossy mouth",
    plan: include_str!("levels/moss.txt"),
    hints: &[
        (2, 9, "Arrows: run"),
        (10, 20, "Space: jump. Hold it to go higher"),
        (26, 36, "X: swing the pick"),
        (39, 43, "Braziers mark your place"),
    ],
    rock: [0x15121c, 0x262030, 0x473a44, 0x6b5654, 0x917563, 0xbb9c7c],
    wall: [0x23252f, 0x30343f, 0x3b414b, 0x4b5359],
    growth: [0x1f4a3c, 0x35793f, 0x62ad45, 0xb2dd5e],
    liquid: [0x3e5212, 0x7c9618, 0xc4dc2c, 0xf8ffb0],
    distance: [0x0a1219, 0x0e1b23, 0x12272e, 0x18363a, 0x204845, 0x2d5e52],
    ambient: 0x7888a8,
    glow: (0x5ff0d0, 51),
    shimmer: 0x98b428,
};

pub const CRYSTAL: Theme = Theme {
    name: "crystal",
    title: "The crystal deep",
    plan: include_str!("levels/crystal.txt"),
    hints: &[(35, 40, "Down and Space: drop through")],
    rock: [0x110f22, 0x1e1c3a, 0x363763, 0x4f568a, 0x717fb0, 0x9fb2d6],
    wall: [0x201c36, 0x2c2747, 0x373156, 0x473f69],
    growth: [0x3d5fa0, 0x5c9bd0, 0x9bd8ee, 0xe8fbff],
    liquid: [0x171f5c, 0x22449c, 0x3c8ee0, 0xb4ecff],
    distance: [0x0c0a1c, 0x130f2b, 0x1b153c, 0x271c4e, 0x372663, 0x4c3279],
    ambient: 0x7c84bc,
    glow: (0xd880ff, 50),
    shimmer: 0x3c78d0,
};

pub const EMBER: Theme = Theme {
    name: "ember",
    title: "The ember heart",
    plan: include_str!("levels/ember.txt"),
    hints: &[],
    rock: [0x160d14, 0x29171f, 0x492a31, 0x6d403f, 0x945b4c, 0xbf8362],
    wall: [0x251a22, 0x33242c, 0x402d34, 0x523a3e],
    growth: [0x3c3440, 0x645a64, 0x928789, 0xc6bab0],
    liquid: [0xa02418, 0xe2521a, 0xff9a2a, 0xffe888],
    distance: [0x140910, 0x210c14, 0x331118, 0x4a181a, 0x66231b, 0x88341c],
    ambient: 0x907c98,
    glow: (0xffb050, 52),
    shimmer: 0xff7830,
};
