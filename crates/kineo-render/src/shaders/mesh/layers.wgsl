// What glTF's material extensions add to a surface at one pixel.
#ifdef HAS_LAYERS

// Which of them a pipeline works out.
override CLEARCOAT: bool;
override SHEEN: bool;
override ANISOTROPY: bool;
override IRIDESCENCE: bool;
override TRANSMISSION: bool;

struct LayerValues {
    // Its colour, and its strength.
    specular: vec4f,
    // Its strength, its roughness and its normal map's scale.
    clearcoat: vec3f,
    ior: f32,
    // Its colour, and its roughness.
    sheen: vec4f,
    // Its strength and its index of refraction, and its least and greatest thickness.
    iridescence: vec4f,
    // Its strength, and the cosine and sine of its rotation.
    anisotropy: vec3f,
    transmission: f32,
    absorption: vec3f,
    thickness: f32,
    maps: array<Map, 4>,
    // Which of those each role reads, or 4 for none.
    roles: array<vec4f, 4>,
}

@group(1) @binding(32) var layer_map_0: texture_2d<f32>;
@group(1) @binding(33) var layer_sampler_0: sampler;
@group(1) @binding(34) var layer_map_1: texture_2d<f32>;
@group(1) @binding(35) var layer_sampler_1: sampler;
@group(1) @binding(36) var layer_map_2: texture_2d<f32>;
@group(1) @binding(37) var layer_sampler_2: sampler;
@group(1) @binding(38) var layer_map_3: texture_2d<f32>;
@group(1) @binding(39) var layer_sampler_3: sampler;

struct Layers {
    // What the dielectric reflects head-on, and what all its reflection is multiplied by.
    reflectance: vec3f,
    specular: f32,
    coat: f32,
    coat_roughness: f32,
    coat_normal: vec3f,
    sheen: vec3f,
    sheen_roughness: f32,
    anisotropy: f32,
    // The direction in which highlights are stretched.
    grain: vec3f,
    film: f32,
    film_thickness: f32,
    transmission: f32,
    // In world units.
    thickness: f32,
}

var<private> layers: Layers;
var<private> layer_texels: array<vec4f, 4>;

// `role` is a place in `Layers::roles`.
fn texel_for(role: u32, absent: vec4f) -> vec4f {
    let map = u32(material.layers.roles[role / 4u][role % 4u]);
    return select(layer_texels[min(map, 3u)], absent, map > 3u);
}

// Sets `layers`, and returns what the surface's glossiness is to be multiplied by.
fn read_layers(in: Fragment, front: bool) -> f32 {
    let values = &material.layers;
#ifdef HAS_LAYER_MAP_0
    layer_texels[0] = read_map(layer_map_0, layer_sampler_0, (*values).maps[0], in);
#endif
#ifdef HAS_LAYER_MAP_1
    layer_texels[1] = read_map(layer_map_1, layer_sampler_1, (*values).maps[1], in);
#endif
#ifdef HAS_LAYER_MAP_2
    layer_texels[2] = read_map(layer_map_2, layer_sampler_2, (*values).maps[2], in);
#endif
#ifdef HAS_LAYER_MAP_3
    layer_texels[3] = read_map(layer_map_3, layer_sampler_3, (*values).maps[3], in);
#endif
    let white = vec4f(1.0);
    let glossy = texel_for(2u, white);
    let normal = unit_or_zero(in.normal);
    let tint = (*values).specular.rgb * texel_for(1u, white).rgb * glossy.rgb;
    layers.reflectance = min(reflectance_between(vec3f(1.0), vec3f((*values).ior)) * tint, vec3f(1.0));
    layers.specular = (*values).specular.a * texel_for(0u, white).a;
    if CLEARCOAT {
        let bump = texel_for(5u, vec4f(0.5, 0.5, 1.0, 1.0)).xyz;
        layers.coat = (*values).clearcoat.x * texel_for(3u, white).r;
        layers.coat_roughness = (*values).clearcoat.y * texel_for(4u, white).g;
        layers.coat_normal = bumped(normal, in.tangent, bump, (*values).clearcoat.z) * select(-1.0, 1.0, front);
    }
    if SHEEN {
        layers.sheen = (*values).sheen.rgb * texel_for(6u, white).rgb;
        layers.sheen_roughness = max((*values).sheen.a * texel_for(7u, white).a, 0.15);
    }
    if ANISOTROPY {
        let texel = texel_for(8u, vec4f(1.0, 0.5, 1.0, 1.0));
        let turn = (*values).anisotropy.yz;
        let direction = mat2x2f(turn.x, turn.y, -turn.y, turn.x) * (texel.xy * 2.0 - 1.0);
        layers.anisotropy = (*values).anisotropy.x * texel.b;
        layers.grain = bumped(normal, in.tangent, vec3f(direction, 0.0) * 0.5 + 0.5, 1.0);
    }
    if IRIDESCENCE {
        layers.film_thickness = mix((*values).iridescence.z, (*values).iridescence.w, texel_for(10u, white).g);
        layers.film = (*values).iridescence.x * texel_for(9u, white).r * saturate(layers.film_thickness / 30.0);
    }
    if TRANSMISSION {
        layers.transmission = (*values).transmission * texel_for(11u, white).r;
        layers.thickness = (*values).thickness * texel_for(12u, white).g * bitcast<f32>(in.numbers.z);
    }
    return glossy.a;
}

// Head-on, where two indices of refraction meet.
fn reflectance_between(one: vec3f, other: vec3f) -> vec3f {
    let amplitude = (other - one) / (other + one);
    return amplitude * amplitude;
}

// How much light passes through, in its dimmest channel.
fn transmitted_share(here: Surface) -> f32 {
    return layers.transmission * (1.0 - here.metallic) * saturate(min(here.color.r, min(here.color.g, here.color.b)));
}

// How much of that is neither bent nor blurred.
fn clear_share(here: Surface) -> f32 {
    return select(transmitted_share(here) * saturate(2.0 - 10.0 * here.roughness), 0.0, layers.thickness > 0.0);
}
#endif
