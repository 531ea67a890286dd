//! A game's WGSL, and the contract that it is written against.
//!
//! `check` compiles it alone, so that an error is told by its own line.

mod check;
#[cfg(test)]
mod tests;

pub(crate) use self::check::check;

/// One of the functions that a shader may define.
#[derive(Clone, Copy)]
struct Function {
    name: &'static str,
    /// What stands in for it in a shader that does not.
    default: &'static str,
    /// An entry point that calls it as the renderer will.
    call: &'static str,
}

const SURFACE: Function = Function {
    name: "surface",
    default: "fn surface(point: Point, base: Surface) -> Surface { return base; }",
    call: "@fragment fn kineo_surface() { let changed: Surface = surface(Point(), Surface()); }",
};
const DISPLACE: Function = Function {
    name: "displace",
    default: "fn displace(point: Point) -> vec3f { return vec3f(); }",
    call: "@vertex fn kineo_displace() -> @builtin(position) vec4f { let offset: vec3f = displace(Point()); return vec4f(offset, 1.0); }",
};
const EFFECT: Function = Function {
    name: "effect",
    default: "fn effect(pixel: Pixel) -> vec3f { return pixel.color; }",
    call: "@fragment fn kineo_effect() { let color: vec3f = effect(Pixel()); }",
};

/// A shader that has been checked.
#[derive(Debug)]
pub struct ShaderFile {
    /// The asset that it came from, for messages.
    pub name: String,
    /// The version of the contract that it is written for: 1 or 2.
    pub version: u32,
    /// Its WGSL, with all of that contract's functions and none of its declarations.
    pub source: String,
    /// Whether it has a `surface` or a `displace` of its own.
    pub is_material: bool,
    /// Whether it has an `effect` of its own.
    pub is_effect: bool,
    /// Whether it has a `displace` of its own.
    pub displaces: bool,
    /// Whether it takes derivatives.
    pub derives: bool,
    /// Whether it may discard.
    pub discards: bool,
    /// Whether it reads or sets a surface's alpha.
    pub uses_alpha: bool,
    /// What its `surface` and `displace` read.
    pub material_inputs: ShaderInputs,
    /// What its `effect` reads.
    pub effect_inputs: ShaderInputs,
}

/// What a shader reads, besides its arguments.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct ShaderInputs {
    /// A bit for each of the bindings from [`ShaderInputs::FIRST_BINDING`] on: four images as
    /// colours, the same four as data, and three samplers.
    pub bindings: u16,
    /// Whether it calls `scene_color`.
    pub color: bool,
    /// Whether it calls `scene_depth`, `scene_position` or `scene_normal`.
    pub depth: bool,
}

impl ShaderInputs {
    /// In bind group 1.
    pub const FIRST_BINDING: u32 = 16;

    /// Whether it reads what has been drawn before it.
    pub fn reads_scene(self) -> bool {
        self.color || self.depth
    }
}

impl ShaderFile {
    /// The structs that all shaders are given.
    pub const CONTRACT: &str = include_str!("version_1.wgsl");

    /// What those of version 2 are also given.
    pub const CONTRACT_2: &str = include_str!("version_2.wgsl");

    /// The WGSL of a surface that has no shader.
    pub fn plain() -> String {
        [SURFACE.default, DISPLACE.default].join("\n")
    }

    /// The WGSL of a surface whose shader cannot be had: magenta, also in the dark.
    pub fn fallback() -> String {
        let surface = "fn surface(point: Point, base: Surface) -> Surface {
            return Surface(vec3f(), 1.0, base.normal, 1.0, 1.0, vec3f(1.0, 0.0, 1.0), 1.0);
        }";
        [surface, DISPLACE.default].join("\n")
    }
}
