// The light that a surface with layers sends to the eye, by glTF's material extensions.
//
// Each layer takes from those under it just what it reflects, so no mix of them makes or loses light.
#ifdef HAS_LAYERS

// What a thin film over the dielectric and over the metal reflects towards the eye.
var<private> film_colors: array<vec3f, 2>;
// How much of each channel of what is behind the surface reaches the eye.
var<private> transmittance: vec3f;

fn schlick(head_on: vec3f, cosine: f32) -> vec3f {
    return mix(head_on, vec3f(1.0), fifth_power(1.0 - saturate(cosine)));
}

fn brightest(color: vec3f) -> f32 {
    return max(color.r, max(color.g, color.b));
}

// Airy's sum over the bounces in a film, to the second order, as Belcour and Barla arrange it. Each
// channel is taken for a Gaussian band of wavelengths, which fades the fringes of a thick film.
fn film_over(base: vec3f, n_v: f32) -> vec3f {
    const WAVELENGTHS = vec3f(610.0, 545.0, 450.0);
    const WIDTHS = vec3f(22.0, 24.0, 20.0);
    let ior = material.layers.iridescence.y;
    let inside = sqrt(1.0 - (1.0 - n_v * n_v) / (ior * ior));
    let root = sqrt(min(base, vec3f(0.9999)));
    let base_ior = (1.0 + root) / (1.0 - root);
    let top = schlick(reflectance_between(vec3f(1.0), vec3f(ior)), n_v);
    let bottom = schlick(reflectance_between(vec3f(ior), base_ior), inside);
    let bounce = clamp(top * bottom, vec3f(1e-5), vec3f(0.9999));
    let returned = (1.0 - top) * (1.0 - top) * bottom / (1.0 - bounce);
    let cycles = 2.0 * ior * layers.film_thickness * inside / WAVELENGTHS;
    let phase = 2.0 * PI * cycles + select(vec3f(PI), vec3f(), base_ior < vec3f(ior));
    let spread = 2.0 * PI * cycles * WIDTHS / WAVELENGTHS;
    let first = sqrt(bounce) * cos(phase) * exp(-0.5 * spread * spread);
    let second = bounce * cos(2.0 * phase) * exp(-2.0 * spread * spread);
    return saturate(top + returned + 2.0 * (returned - 1.0 + top) * (first + second));
}

// The share of an even light that white sheen reflects: a fit to the integral of `sheen_lobe`.
fn sheen_albedo(n_v: f32) -> f32 {
    let roughness = layers.sheen_roughness;
    let rate = -0.174 + (1.793 - 0.141 / roughness) / roughness;
    return min((1.393 - 0.879 * roughness) * exp(-n_v * rate), 1.0);
}

// Estevez and Kulla's distribution, with Neubelt and Pettineo's visibility.
fn sheen_lobe(n_l: f32, n_v: f32, n_h: f32) -> f32 {
    let sharpness = 1.0 / (layers.sheen_roughness * layers.sheen_roughness);
    let distribution = (2.0 + sharpness) * pow(max(1.0 - n_h * n_h, 1e-6), 0.5 * sharpness) / (2.0 * PI);
    return distribution / max(4.0 * (n_l + n_v - n_l * n_v), 1e-3);
}

// GGX with one roughness along the grain and another across it.
fn brushed_lobe(here: Surface, to_eye: vec3f, to_light: vec3f) -> f32 {
    let across = max(here.roughness * here.roughness, 0.0025);
    let alphas = vec3f(mix(across, 1.0, layers.anisotropy * layers.anisotropy), across, 1.0);
    let side = unit_or_zero(cross(here.normal, layers.grain));
    let frame = mat3x3f(cross(side, here.normal), side, here.normal);
    let eye = to_eye * frame;
    let light = to_light * frame;
    let slope = unit_or_zero(eye + light) / alphas;
    let distribution = 1.0 / max(PI * alphas.x * alphas.y * dot(slope, slope) * dot(slope, slope), 1e-9);
    let masking = saturate(light.z) * length(eye * alphas) + abs(eye.z) * length(light * alphas);
    return distribution * 0.5 / max(masking, 1e-6);
}

fn coat_share(to_eye: vec3f) -> f32 {
    return layers.coat * schlick(vec3f(DIELECTRIC), abs(dot(layers.coat_normal, to_eye))).x;
}

fn layered_reflected(here: Surface, to_eye: vec3f, to_light: vec3f) -> vec3f {
    let halfway = unit_or_zero(to_eye + to_light);
    let n_l = saturate(dot(here.normal, to_light));
    let n_v = abs(dot(here.normal, to_eye));
    var specular = ggx_lobe(here.normal, here.roughness, to_eye, to_light);
    if ANISOTROPY {
        specular = brushed_lobe(here, to_eye, to_light);
    }
    let gloss = mix(layers.specular * schlick(layers.reflectance, dot(to_eye, halfway)), film_colors[0], layers.film);
    let metal = mix(schlick(here.color, dot(to_eye, halfway)), film_colors[1], layers.film);
    let diffuse = here.color / PI * (1.0 - layers.transmission) * (1.0 - brightest(gloss));
    var sum = mix(diffuse + gloss * specular, metal * specular, here.metallic);
    if SHEEN {
        sum *= 1.0 - brightest(layers.sheen) * sheen_albedo(n_v);
        sum += layers.sheen * sheen_lobe(n_l, n_v, dot(here.normal, halfway));
    }
    sum *= n_l;
    if CLEARCOAT {
        let coat = ggx_lobe(layers.coat_normal, layers.coat_roughness, to_eye, to_light);
        sum = mix(sum, vec3f(coat * saturate(dot(layers.coat_normal, to_light))), coat_share(to_eye));
    }
    return sum;
}

// What is behind a surface, bent by its volume and blurred by its roughness.
fn seen_through(here: Surface, position: vec3f, to_eye: vec3f) -> vec3f {
    var color = vec3f();
#ifdef READS_SCENE
    let ior = select(material.layers.ior, 1e4, material.layers.ior == 0.0);
    let uv = uv_through(view.lens, position + refract(-to_eye, here.normal, 1.0 / ior) * layers.thickness);
    let levels = log2(f32(textureDimensions(opaque_colors).y));
    let level = levels * here.roughness * saturate(2.0 * ior - 2.0);
    // Four reads hide the squares of a small level.
    let reach = (exp2(level) - 1.0) * 0.5 / vec2f(textureDimensions(opaque_colors));
    for (var at = 0u; at < 4u; at++) {
        let corner = vec2f(vec2u(at & 1u, at >> 1u)) * 2.0 - 1.0;
        color += 0.25 * textureSampleLevel(opaque_colors, smooth_sampler, uv + corner * reach, level).rgb;
    }
#endif
    return color;
}

// The light from all around, and from behind. It has to be worked out before that of any lamp.
fn layered_surroundings(here: Surface, position: vec3f, to_eye: vec3f) -> vec3f {
    let n_v = saturate(dot(here.normal, to_eye));
    if IRIDESCENCE {
        film_colors = array(film_over(layers.reflectance, n_v), film_over(here.color, n_v));
    }
    let summed = summed_lobe(here.roughness, n_v);
    let gloss = mix(layers.specular * saturate(layers.reflectance * summed.x + summed.y), film_colors[0], layers.film);
    let metal = mix(saturate(here.color * summed.x + summed.y), film_colors[1] * (summed.x + summed.y), layers.film);
    let again = here.metallic * here.color * here.color * (1.0 - summed.x - summed.y);
    let entered = here.color * (1.0 - here.metallic) * (1.0 - gloss);

    var normal = here.normal;
    if ANISOTROPY {
        // A brushed surface mirrors as a bundle of fibres across its grain would.
        let fibre = unit_or_zero(cross(here.normal, layers.grain));
        let kept = 1.0 - layers.anisotropy * (1.0 - here.roughness);
        normal = unit_or_zero(mix(unit_or_zero(to_eye - fibre * dot(fibre, to_eye)), normal, kept * kept * kept * kept));
    }
    // An Ambient shows a surface's own colour, and only glass mirrors it.
    let clear = layers.transmission * (1.0 - here.metallic);
    let around = diffuse_light(here.normal);
    var sum = light_mirrored(normal, here.roughness, to_eye) * mix(gloss, metal, here.metallic)
        + around * (again + entered * (1.0 - layers.transmission))
        + view.ambient * mix(here.color, gloss, clear);
    transmittance = entered * layers.transmission * exp(-material.layers.absorption * layers.thickness);
    if SHEEN {
        let left = 1.0 - brightest(layers.sheen) * sheen_albedo(n_v);
        sum = sum * left + (around + view.ambient) * layers.sheen * sheen_albedo(n_v);
        transmittance *= left;
    }
    if CLEARCOAT {
        sum = mix(sum, light_mirrored(layers.coat_normal, layers.coat_roughness, to_eye) + view.ambient, coat_share(to_eye));
        transmittance *= 1.0 - coat_share(to_eye);
    }
    sum *= here.occlusion;
    if TRANSMISSION {
        sum += seen_through(here, position, to_eye) * transmittance;
    }
    return sum;
}

// `color` has all that is opaque behind the surface in it. Clear glass takes out what blending can
// leave in place instead, so that smoke and other glass show through it. Alpha is what it then hides.
fn thinned(color: vec3f, here: Surface, pixel: vec2f, faded: f32) -> vec4f {
    var behind = vec3f();
#ifdef READS_SCENE
    behind = textureLoad(opaque_colors, vec2u(pixel), 0).rgb;
#endif
    let left = min(min(clear_share(here), 0.99), -brightest(-transmittance)) * faded;
    return vec4f(max(color - behind * left, vec3f()) / (1.0 - left), 1.0 - left);
}
#endif
