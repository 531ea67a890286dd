//! The records that the 2D shader reads.

use bytemuck::{Pod, Zeroable};
use glam::Vec2;
use kineo_core::scene2d::sprite::Rare;
use kineo_core::{AlphaMode, Color, Insets};

/// One parallelogram to draw.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Quad2d {
    /// Where its region's bottom left, bottom right, top left and top right go. Each is worked out
    /// by itself, so a corner that neighbours share is the same number in both.
    pub corners: [[f32; 2]; 4],
    /// Linear, with straight alpha.
    pub color: [f32; 4],
    /// Left, top, width and height, in texels.
    pub region: [u16; 4],
    /// Its place among the DrawList2d's extras.
    pub extra: u32,
    /// How its edge is drawn: one of the constants.
    pub edge: u32,
}

impl Quad2d {
    /// A pixel is in or out, so that neighbours meet without a seam.
    pub const HARD: u32 = 0;
    /// An antialiased box.
    pub const BOX: u32 = 1;
    /// An antialiased ellipse.
    pub const ELLIPSE: u32 = 2;
    /// A patch of a polygon or a polyline, whose box the corners are. The bits from
    /// [`Quad2d::PATCH_SHIFT`] up hold its place among the DrawList2d's edges.
    pub const PATCH: u32 = 3;
    /// See [`Quad2d::PATCH`].
    pub const PATCH_SHIFT: u32 = 2;

    /// A quad with a hard edge and no extras.
    #[inline]
    pub fn new(corners: [Vec2; 4], region: [u32; 4], color: Color) -> Quad2d {
        Quad2d {
            corners: bytemuck::cast(corners),
            color: color.to_array(),
            region: [region[0] as u16, region[1] as u16, region[2] as u16, region[3] as u16],
            extra: 0,
            edge: Quad2d::HARD,
        }
    }
}

/// What few quads need.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Extra {
    overlay: [f32; 4],
    /// With the alpha cutoff, or −1.
    emissive: [f32; 4],
    /// The corners' radius and the outline's width, each as fractions of the width and the height.
    edge: [f32; 4],
    origin: [f32; 2],
    normal_strength: f32,
    flags: u32,
    /// The Sprite's own coordinates at its region's bottom left and top right.
    local: [f32; 4],
    /// The left, top, right and bottom of a nine-slice, in texels.
    borders: [f32; 4],
    params: [[f32; 4]; 4],
}

impl Extra {
    /// Its region is repeated.
    const REPEATS: u32 = 1;
    /// The copies start at its own origin.
    const ANCHORED: u32 = 2;
    /// It stands upright on `origin`, so the caster there does not shade it.
    const STANDS: u32 = 4;

    pub(super) const PLAIN: Extra = Extra {
        overlay: [0.0; 4],
        emissive: [0.0, 0.0, 0.0, -1.0],
        edge: [0.0; 4],
        origin: [0.0; 2],
        normal_strength: 1.0,
        flags: 0,
        local: [0.0; 4],
        borders: [0.0; 4],
        params: [[0.0; 4]; 4],
    };

    /// The same, for something that stands upright on `origin`.
    pub(super) fn standing_on(self, origin: Vec2) -> Extra {
        Extra { origin: origin.into(), flags: self.flags | Extra::STANDS, ..self }
    }

    /// Those of a Sprite whose own box is `local` and whose origin is at `origin`, unless it needs
    /// none.
    pub(super) fn of(rare: &Rare, local: [Vec2; 2], origin: Vec2) -> Option<Extra> {
        let (material, size) = (&rare.material, (local[1] - local[0]).abs().max(Vec2::splat(1e-9)));
        let cutoff =
            if let Some(AlphaMode::Mask(cutoff)) = material.alpha_mode() { cutoff } else { -1.0 };
        let [radius, outline] = [rare.corner_radius, rare.outline]
            .map(|it| if rare.text.is_some() { Vec2::ZERO } else { it.max(0.0) / size });
        let extra = Extra {
            overlay: if rare.overlay.a > 0.0 { rare.overlay.to_array() } else { [0.0; 4] },
            emissive: material.emissive().unwrap_or(Color::BLACK).with_alpha(cutoff).to_array(),
            edge: [radius.x, radius.y, outline.x, outline.y],
            normal_strength: rare.normal_strength,
            ..Extra::PLAIN
        };
        if material.shader().is_none() && !rare.is_sliced() {
            return (bytemuck::bytes_of(&extra) != bytemuck::bytes_of(&Extra::PLAIN))
                .then_some(extra);
        }
        let Insets { left, top, right, bottom } = rare.nine_slice;
        let anchored = if rare.path.is_some() { Extra::ANCHORED } else { 0 };
        Some(Extra {
            flags: if rare.repeat { Extra::REPEATS | anchored } else { 0 },
            borders: [left, top, right, bottom].map(|texels| texels.clamp(0.0, 65_535.0).round()),
            origin: origin.into(),
            local: [local[0].x, local[0].y, local[1].x, local[1].y],
            params: material.params().map(Into::into),
            ..extra
        })
    }
}
