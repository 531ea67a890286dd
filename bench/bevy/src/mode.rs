//! The ways in which Bevy can draw a scene. The driver tries each, and the fastest counts.

use std::str::FromStr;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    /// Bevy's default.
    CpuCulling,
    /// `NoCpuCulling` on the camera and on each mesh, which leaves culling to the GPU.
    NoCpuCulling,
    /// CPU culling with `NoIndirectDrawing`, which spares a software GPU some compute passes.
    Direct,
    /// `SpriteMesh` in place of `Sprite`, with no culling.
    SpriteMesh,
}

impl Mode {
    pub fn culls_on_the_cpu(self) -> bool {
        matches!(self, Mode::CpuCulling | Mode::Direct)
    }
}

impl FromStr for Mode {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Mode, Self::Err> {
        match name {
            "cpu-culling" => Ok(Mode::CpuCulling),
            "no-cpu-culling" => Ok(Mode::NoCpuCulling),
            "direct" => Ok(Mode::Direct),
            "sprite-mesh" => Ok(Mode::SpriteMesh),
            _ => Err("the mode must be cpu-culling, no-cpu-culling, direct or sprite-mesh"),
        }
    }
}
