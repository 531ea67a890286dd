// Blurs a captured sky into what matte and rough surfaces reflect of it.

// x is the level to read, or for `specular` the roughness.
@group(0) @binding(0) var<uniform> setting: vec4f;
@group(0) @binding(1) var input_sampler: sampler;
@group(0) @binding(2) var input: texture_cube<f32>;

const PI = 3.14159265;
const SAMPLES = 96u;

fn read(dir: vec3f, level: f32) -> vec3f {
    return textureSampleLevel(input, input_sampler, dir, level).rgb;
}

// Each texel's centre is the corner of four in the level above, so one read averages them.
@compute @workgroup_size(8, 8)
fn halve(@builtin(global_invocation_id) texel: vec3u) {
    put(texel, read(output_dir(texel), setting.x));
}

// The cosine-weighted mean over every texel of a level as small as the output.
@compute @workgroup_size(8, 8)
fn diffuse(@builtin(global_invocation_id) texel: vec3u) {
    let normal = output_dir(texel);
    let side = textureDimensions(output).x;
    var sum = vec4f();
    for (var i = 0u; i < side * side * 6u; i++) {
        let point = cube_point(vec3u(i % side, i / side % side, i / (side * side)), side);
        // A texel's solid angle falls with the cube of its distance, and the cosine takes one more.
        let weight = max(dot(point, normal), 0.0) / (dot(point, point) * dot(point, point));
        sum += vec4f(read(point, setting.x), 1.0) * weight;
    }
    put(texel, sum.rgb / sum.a);
}

// The mean over GGX's lobe, seen head-on. Each sample reads the level whose texels are as large
// as its share of the lobe, so a small bright sun leaves no speckles.
@compute @workgroup_size(8, 8)
fn specular(@builtin(global_invocation_id) texel: vec3u) {
    let normal = output_dir(texel);
    if setting.x == 0.0 {
        put(texel, read(normal, 0.0));
        return;
    }
    let alpha2 = setting.x * setting.x * setting.x * setting.x;
    let tangent = normalize(cross(select(vec3f(0.0, 1.0, 0.0), vec3f(1.0, 0.0, 0.0), abs(normal.y) > 0.999), normal));
    let axes = mat3x3f(tangent, cross(normal, tangent), normal);
    let side = f32(textureDimensions(input).x);
    let texel_angle = 4.0 * PI / (6.0 * side * side);
    var sum = vec4f();
    for (var i = 0u; i < SAMPLES; i++) {
        // A golden-angle spiral, spread by the inverse of GGX's cumulative distribution.
        let share = (f32(i) + 0.5) / f32(SAMPLES);
        let cos2 = (1.0 - share) / (1.0 + (alpha2 - 1.0) * share);
        let turn = f32(i) * 2.39996323;
        let halfway = axes * vec3f(vec2f(cos(turn), sin(turn)) * sqrt(1.0 - cos2), sqrt(cos2));
        let dir = reflect(-normal, halfway);
        let spread = cos2 * (alpha2 - 1.0) + 1.0;
        let density = alpha2 / (4.0 * PI * spread * spread);
        let level = 0.5 * log2(1.0 / (f32(SAMPLES) * density * texel_angle)) + 0.5;
        sum += vec4f(read(dir, max(level, 0.0)), 1.0) * max(dot(dir, normal), 0.0);
    }
    put(texel, sum.rgb / sum.a);
}
