// The light that a surface sends to the eye, by glTF's metallic-roughness model.

override SUN_SHADOW: bool;
override LOCAL_LIGHTS: bool;
override LOCAL_SHADOWS: bool;

const PI = 3.14159265;

// What a dielectric reflects head-on.
const DIELECTRIC = 0.04;

// GGX, with Smith's height-correlated visibility. `to_eye` and `to_light` have length 1.
fn ggx_lobe(normal: vec3f, given_roughness: f32, to_eye: vec3f, to_light: vec3f) -> f32 {
    let n_l = saturate(dot(normal, to_light));
    let n_v = abs(dot(normal, to_eye));
    let n_h = saturate(dot(normal, unit_or_zero(to_eye + to_light)));
    // A perfect mirror would show a point light in no pixel at all.
    let roughness = max(given_roughness, 0.05);
    let alpha2 = roughness * roughness * roughness * roughness;
    let spread = n_h * n_h * (alpha2 - 1.0) + 1.0;
    let distribution = alpha2 / (PI * spread * spread);
    let masking = n_l * sqrt(mix(n_v * n_v, 1.0, alpha2)) + n_v * sqrt(mix(n_l * n_l, 1.0, alpha2));
    return distribution * 0.5 / max(masking, 1e-6);
}

// The BRDF times the cosine of the light's angle.
fn reflected(here: Surface, to_eye: vec3f, to_light: vec3f) -> vec3f {
#ifdef HAS_LAYERS
    return layered_reflected(here, to_eye, to_light);
#else
#ifdef PARTICLES
    // A puff scatters light to every side, though most to that of the light.
    return here.color / PI * (0.7 + 0.3 * dot(here.normal, to_light));
#else
    let specular = ggx_lobe(here.normal, here.roughness, to_eye, to_light);
    // Schlick's Fresnel term.
    let grazing = fifth_power(1.0 - saturate(dot(to_eye, unit_or_zero(to_eye + to_light))));
    let dielectric = mix(here.color / PI, vec3f(specular), mix(DIELECTRIC, 1.0, grazing));
    let metal = mix(here.color, vec3f(1.0), grazing) * specular;
    return mix(dielectric, metal, here.metallic) * saturate(dot(here.normal, to_light));
#endif
#endif
}

fn fifth_power(x: f32) -> f32 {
    return x * x * x * x * x;
}

fn cluster_of(pixel: vec2f, position: vec3f) -> u32 {
    let slice = log2(1.0 + max(depth_of(position) - view.slices.x, 0.0) * view.slices.y) * view.slices.z;
    let tile = vec2f(pixel.x, view.tiles.z - pixel.y) * view.tiles.xy;
    let cell = min(vec3u(vec3f(tile, slice)), view.grid - 1u);
    return (cell.z * view.grid.y + cell.y) * view.grid.x + cell.x;
}

// `facing` is the normal without the surface's bumps, which shadows are tested along.
fn directional_light(here: Surface, position: vec3f, facing: vec3f, to_eye: vec3f) -> vec3f {
    var sum = vec3f();
    for (var i = 0u; i < view.directionals; i++) {
        var color = lights[i].color;
        if SUN_SHADOW && i == view.sun {
            color *= sun_reaches(position, facing, -lights[i].dir);
        }
        sum += color * reflected(here, to_eye, -lights[i].dir);
    }
    return sum;
}

fn local_light(here: Surface, cluster: u32, position: vec3f, facing: vec3f, to_eye: vec3f) -> vec3f {
    var sum = vec3f();
    let end = clusters[cluster + 1u];
    for (var at = clusters[cluster]; at < end; at++) {
        let light = lights[view.directionals + clusters[at]];
        let offset = light.pos - position;
        let squared = max(dot(offset, offset), 1e-4);
        let to_light = offset * inverseSqrt(squared);
        let spent = saturate(squared * light.inverse_range_squared);
        // With x = d / range, our own is (1 − x²)², and glTF's is 1 − x⁴.
        let window = (1.0 - spent) * (1.0 + mix(-spent, spent, light.gltf_falloff));
        let cone = saturate(dot(light.dir, -to_light) * light.cone_scale + light.cone_offset);
        var strength = window * cone * cone / squared;
        if LOCAL_SHADOWS && light.faces > 0u && strength > 0.0 {
            strength *= light_reaches(light, position, facing, to_light);
        }
        sum += light.color * strength * reflected(here, to_eye, to_light);
    }
    return sum;
}

// The texel of a surface's lightmap, times its strength.
var<private> lightmapped: vec3f;

fn diffuse_light(normal: vec3f) -> vec3f {
#ifdef HAS_LIGHTMAP
    return lightmapped;
#else
    return light_around(normal);
#endif
}

// Karis's fit to the specular BRDF summed over all directions: head-on reflectance × x + y.
fn summed_lobe(roughness: f32, n_v: f32) -> vec2f {
    let fit = roughness * vec4f(-1.0, -0.0275, -0.572, 0.022) + vec4f(1.0, 0.0425, 1.04, -0.04);
    let edge = min(fit.x * fit.x, exp2(-9.28 * n_v)) * fit.x + fit.y;
    return fit.zw + vec2f(-1.04, 1.04) * edge;
}

fn surrounding_light(here: Surface, to_eye: vec3f) -> vec3f {
    let summed = summed_lobe(here.roughness, saturate(dot(here.normal, to_eye)));
    let head_on = mix(vec3f(DIELECTRIC), here.color, here.metallic);
    // Light that bounces between facets more than once leaves as if diffuse. Without it rough
    // metal is too dark; with it, a white surface under a white sky vanishes, as it should.
    let once = saturate(head_on * summed.x + summed.y);
    let again = head_on * head_on * (1.0 - summed.x - summed.y);
    let diffuse = again + here.color * (1.0 - here.metallic) * saturate(1.0 - once - again);
    return light_mirrored(here.normal, here.roughness, to_eye) * once + diffuse_light(here.normal) * diffuse;
}

// After `survey`.
fn lit(here: Surface, pixel: vec2f, position: vec3f, facing: vec3f) -> vec3f {
    let to_eye = to_eye_from(position);
#ifdef HAS_LAYERS
    var sum = layered_surroundings(here, position, to_eye) + here.emissive * (1.0 - coat_share(to_eye));
#else
    var indirect = view.ambient * here.color;
#ifdef HAS_LIGHTMAP
    let is_surrounded = true;
#else
    let is_surrounded = PROBES || (SKY_LIGHT && view.sky.x > 0.0);
#endif
    if is_surrounded {
        indirect += surrounding_light(here, to_eye);
    }
    var sum = indirect * here.occlusion + here.emissive;
#endif
    sum += directional_light(here, position, facing, to_eye);
    if LOCAL_LIGHTS {
        sum += local_light(here, cluster_of(pixel, position), position, facing, to_eye);
    }
    return sum;
}
