// Keeps a cut-out's coverage where its texels are smaller than pixels.
//
// A mipmap holds only the mean of alpha, which is all above a cutoff or all below it, so thin bars
// would vanish or fill in. Instead each sample of a pixel draws an alpha from an estimate of those
// that the pixel covers, as in hashed alpha testing.

// A share of the alphas is `low`, a share lies evenly between the two, and the rest are `high`.
// That is exact for hard edges, for even ramps, and for a single value.
struct Alphas {
    low: f32,
    high: f32,
    low_share: f32,
    ramp_share: f32,
}

fn only_alpha(alpha: f32) -> Alphas {
    return Alphas(alpha, alpha, 0.0, 1.0);
}

// The alpha that this share of them is below.
fn alpha_at(alphas: Alphas, share: f32) -> f32 {
    let along = saturate((share - alphas.low_share) / max(alphas.ramp_share, 1e-6));
    return select(alphas.low + (alphas.high - alphas.low) * along, alphas.high, along >= 1.0);
}

// `map` is as `Texture::alpha_spread` makes it, and `across` and `down` are the derivatives of `uv`.
fn alphas_at(map: texture_2d<f32>, map_sampler: sampler, uv: vec2f, across: vec2f, down: vec2f, mean: f32) -> Alphas {
    let size = vec2f(textureDimensions(map));
    let level = log2(max(max(length(across * size), length(down * size)), 1e-9));
    let moments = textureSampleLevel(map, map_sampler, uv, level).xy;
    let range = textureSampleLevel(map, map_sampler, uv, ceil(level)).zw;
    // The map starts at the image's second level. Less variance than this is a half float's error.
    let measured = moments.x * (1.0 - moments.x) - moments.y;
    let variance = select(0.0, measured, measured > 1e-3) * saturate(level + 1.0);

    // An even ramp of this variance is so wide. Cut short on one side, it must reach further on the other.
    let room = max(vec2f(mean - range.x, range.y - mean), vec2f());
    let near = min(room, vec2f(sqrt(3.0 * variance))).yx;
    let reach = min(room, 1.5 * variance / max(near, vec2f(1e-6)) + 0.5 * near);
    let width = max(reach.x + reach.y, 1e-6);
    let place = reach.x / width;
    let ramp = clamp(6.0 * (place * (1.0 - place) - variance / (width * width)), 0.0, 2.0 * min(place, 1.0 - place));
    // An end of the range is taken as it is, so that rounding cannot move it past a cutoff.
    let ends = select(mean + vec2f(-reach.x, reach.y), range, (reach >= room) & (room > vec2f()));
    return Alphas(ends.x, ends.y, 1.0 - place - 0.5 * ramp, ramp);
}

// What keeps the dither of one triangle apart from that of another behind it.
fn dither_seed(index: u32, origin: vec3f) -> u32 {
    let cell = bitcast<vec3u>(vec3i(floor(origin * 64.0 + 0.37))) * vec3u(73856093u, 19349663u, 83492791u);
    let mixed = (index + (cell.x ^ cell.y ^ cell.z)) * 2654435769u;
    return (mixed ^ (mixed >> 15u)) * 2246822519u;
}

// From 0 to 1, and evenly spread over any few pixels: Martin Roberts's R2 sequence.
fn dither_at(pixel: vec2u, seed: u32) -> f32 {
    return (f32((pixel.x * 3242174889u + pixel.y * 2447445414u + seed) >> 16u) + 0.5) / 65536.0;
}
