// The light that a surface sends to the eye, by glTF's metallic-roughness model.

const PI = 3.14159265;

// What a dielectric reflects head-on.
const DIELECTRIC = 0.04;

// The BRDF times the cosine of the light's angle. `to_eye` and `to_light` have length 1.
fn reflected(surface: Surface, to_eye: vec3f, to_light: vec3f) -> vec3f {
    let halfway = unit_or_zero(to_eye + to_light);
    let n_l = saturate(dot(surface.normal, to_light));
    let n_v = abs(dot(surface.normal, to_eye));
    let n_h = saturate(dot(surface.normal, halfway));
    // A perfect mirror would show a point light in no pixel at all.
    let roughness = max(surface.roughness, 0.05);
    let alpha2 = roughness * roughness * roughness * roughness;

    // GGX, with Smith's height-correlated visibility and Schlick's Fresnel term.
    let spread = n_h * n_h * (alpha2 - 1.0) + 1.0;
    let distribution = alpha2 / (PI * spread * spread);
    let masking = n_l * sqrt(mix(n_v * n_v, 1.0, alpha2)) + n_v * sqrt(mix(n_l * n_l, 1.0, alpha2));
    let specular = distribution * 0.5 / max(masking, 1e-6);
    let grazing = fifth_power(1.0 - saturate(dot(to_eye, halfway)));

    let dielectric = mix(surface.color / PI, vec3f(specular), mix(DIELECTRIC, 1.0, grazing));
    let metal = mix(surface.color, vec3f(1.0), grazing) * specular;
    return mix(dielectric, metal, surface.metallic) * n_l;
}

fn fifth_power(x: f32) -> f32 {
    return x * x * x * x * x;
}

fn cluster_of(pixel: vec2f, position: vec3f) -> u32 {
    let depth = dot(view.eye.xyz - position, view.back.xyz);
    let slice = log2(1.0 + max(depth - view.slices.x, 0.0) * view.slices.y) * view.slices.z;
    let tile = vec2f(pixel.x, view.tiles.z - pixel.y) * view.tiles.xy;
    let cell = min(vec3u(vec3f(tile, slice)), view.grid - 1u);
    return (cell.z * view.grid.y + cell.y) * view.grid.x + cell.x;
}

fn direct_light(surface: Surface, pixel: vec2f, position: vec3f, to_eye: vec3f) -> vec3f {
    var sum = vec3f();
    for (var i = 0u; i < view.directionals; i++) {
        sum += lights[i].color * reflected(surface, to_eye, -lights[i].dir);
    }
    let cluster = cluster_of(pixel, position);
    let end = clusters[cluster + 1u];
    for (var at = clusters[cluster]; at < end; at++) {
        let light = lights[view.directionals + clusters[at]];
        let offset = light.pos - position;
        let squared = max(dot(offset, offset), 1e-4);
        let to_light = offset * inverseSqrt(squared);
        let window = saturate(1.0 - squared * light.inverse_range_squared);
        let cone = saturate(dot(light.dir, -to_light) * light.cone_scale + light.cone_offset);
        sum += light.color * (window * window * cone * cone / squared) * reflected(surface, to_eye, to_light);
    }
    return sum;
}

fn in_sky(dir: vec3f) -> vec3f {
    return vec3f(dir.x * view.sky.z - dir.z * view.sky.y, dir.y, dir.x * view.sky.y + dir.z * view.sky.z);
}

fn sky_light(surface: Surface, to_eye: vec3f) -> vec3f {
    let n_v = saturate(dot(surface.normal, to_eye));
    // Karis's fit to the BRDF summed over all directions: head-on reflectance × scale + bias.
    let fit = surface.roughness * vec4f(-1.0, -0.0275, -0.572, 0.022) + vec4f(1.0, 0.0425, 1.04, -0.04);
    let edge = min(fit.x * fit.x, exp2(-9.28 * n_v)) * fit.x + fit.y;
    let scale = fit.z - 1.04 * edge;
    let bias = fit.w + 1.04 * edge;
    let head_on = mix(vec3f(DIELECTRIC), surface.color, surface.metallic);
    // Light that bounces between facets more than once leaves as if diffuse. Without it rough
    // metal is too dark; with it, a white surface under a white sky vanishes, as it should.
    let once = saturate(head_on * scale + bias);
    let again = head_on * head_on * (1.0 - scale - bias);
    let diffuse = again + surface.color * (1.0 - surface.metallic) * saturate(1.0 - once - again);

    // A rough surface's lobe leans from the mirror direction towards the normal.
    let mirror = mix(reflect(-to_eye, surface.normal), surface.normal, surface.roughness * surface.roughness * 0.8);
    let seen = textureSampleLevel(sky_specular, smooth_sampler, in_sky(mirror), surface.roughness * view.sky.w).rgb;
    let around = textureSampleLevel(sky_diffuse, smooth_sampler, in_sky(surface.normal), 0.0).rgb;
    return (seen * once + around * diffuse) * view.sky.x;
}

fn lit(surface: Surface, pixel: vec2f, position: vec3f) -> vec3f {
    let to_eye = select(unit_or_zero(view.eye.xyz - position), view.back.xyz, view.back.w > 0.5);
    var indirect = view.ambient.rgb * surface.color;
    if view.sky.x > 0.0 {
        indirect += sky_light(surface, to_eye);
    }
    return direct_light(surface, pixel, position, to_eye) + indirect * surface.occlusion + surface.emissive;
}
