// Tests each instance's box against a depth pyramid, and lists those that are not hidden.

struct CullParams {
    // What the pyramid was drawn through, and the size of that target.
    lens: Lens,
    size: vec2f,
    // The view's range of `entries`.
    first: u32,
    count: u32,
    // 1 for the second test, of what the first deferred.
    late: u32,
}

struct Batch {
    center: vec3f,
    // Where its entries start among the view's.
    start: u32,
    half: vec3f,
    tested: u32,
}

@group(0) @binding(0) var<uniform> params: CullParams;
@group(0) @binding(2) var<storage> batches: array<Batch>;
@group(0) @binding(3) var pyramid: texture_2d<f32>;
@group(0) @binding(4) var<storage> entries: array<vec2u>;
// The early list, then the late one.
@group(0) @binding(5) var<storage, read_write> visible: array<vec2u>;
@group(0) @binding(6) var<storage, read_write> deferred: array<u32>;
// Five words for each indirect draw, of which the second counts its instances.
@group(0) @binding(7) var<storage, read_write> arguments: array<atomic<u32>>;

fn batch_of(entry: u32) -> u32 {
    var low = 0u;
    var high = arrayLength(&batches);
    while high - low > 1u {
        let middle = (low + high) / 2u;
        let later = batches[middle].start <= entry;
        low = select(low, middle, later);
        high = select(middle, high, later);
    }
    return low;
}

fn is_hidden(batch: Batch, matrix: mat3x4f) -> bool {
    let center = through(params.lens, vec4f(batch.center, 1.0) * matrix);
    let x = params.lens.clip_from_offset * vec4f(vec4f(batch.half.x, 0.0, 0.0, 0.0) * matrix, 0.0);
    let y = params.lens.clip_from_offset * vec4f(vec4f(0.0, batch.half.y, 0.0, 0.0) * matrix, 0.0);
    let z = params.lens.clip_from_offset * vec4f(vec4f(0.0, 0.0, batch.half.z, 0.0) * matrix, 0.0);
    if !(center.w > abs(x.w) + abs(y.w) + abs(z.w)) {
        // It reaches behind the eye.
        return false;
    }
    var low = vec3f(3e38);
    var high = vec3f(-3e38);
    for (var corner = 0u; corner < 8u; corner++) {
        let side = vec3f(vec3u(corner & 1u, (corner >> 1u) & 1u, corner >> 2u)) * 2.0 - 1.0;
        let clip = center + x * side.x + y * side.y + z * side.z;
        let point = clip.xyz / clip.w;
        low = min(low, point);
        high = max(high, point);
    }

    // The pixels that it may touch, and the level at which they lie in 2×2 texels.
    let first = vec2u(clamp((vec2f(low.x, -high.y) * 0.5 + 0.5) * params.size - 0.75, vec2f(), params.size - 1.0));
    let last = vec2u(clamp((vec2f(high.x, -low.y) * 0.5 + 0.5) * params.size + 0.75, vec2f(), params.size - 1.0));
    let span = max(last.x - first.x, last.y - first.y);
    let level = min(firstLeadingBit(max(span, 2u) - 1u), textureNumLevels(pyramid) - 1u);
    let a = first >> vec2u(level + 1u);
    let b = last >> vec2u(level + 1u);
    let furthest = min(
        min(textureLoad(pyramid, a, level).x, textureLoad(pyramid, b, level).x),
        min(textureLoad(pyramid, vec2u(a.x, b.y), level).x, textureLoad(pyramid, vec2u(b.x, a.y), level).x),
    );
    // The margin is for rounding, which must not let a wall hide itself.
    return high.z * 1.001 < furthest;
}

@compute @workgroup_size(256)
fn cull(@builtin(global_invocation_id) invocation: vec3u) {
    let at = invocation.x;
    if at >= params.count || (params.late == 1u && deferred[at] == 0u) {
        return;
    }
    let entry = entries[params.first + at];
    let index = batch_of(at);
    let batch = batches[index];
    let hidden = batch.tested == 1u && is_hidden(batch, matrix_of(entry));
    deferred[at] = u32(hidden);
    if !hidden {
        let place = atomicAdd(&arguments[(params.late * arrayLength(&batches) + index) * 5u + 1u], 1u);
        visible[params.late * params.count + batch.start + place] = entry;
    }
}
