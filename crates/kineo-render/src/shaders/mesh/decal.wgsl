// A decal's pixel stands for the opaque surface that is seen there.

override DECAL: bool;

// How its texture coordinates change to the next pixel, across and down. Derivatives would jump at each
// edge of what it paints.
var<private> decal_steps: mat2x2f;

#ifdef READS_SCENE
// From the eye to what shows in a pixel.
fn opaque_offset(pixel: vec2i) -> vec3f {
    let size = vec2i(textureDimensions(opaque_distances));
    let away = textureLoad(opaque_distances, clamp(pixel, vec2i(), size - 1), 0).r;
    return offset_at(view.lens, (vec2f(pixel) + 0.5) / vec2f(size), away);
}

// The step to the next pixel, on whichever side is more likely the same surface.
fn opaque_step(pixel: vec2i, way: vec2i, here: vec3f) -> vec3f {
    let ahead = opaque_offset(pixel + way) - here;
    let behind = here - opaque_offset(pixel - way);
    return select(behind, ahead, dot(ahead, ahead) < dot(behind, behind));
}
#endif

fn projected(given: Fragment) -> Fragment {
    var in = given;
#ifdef READS_SCENE
    let pixel = vec2i(in.pixel.xy);
    let offset = opaque_offset(pixel);
    in.position = view.lens.eye + offset;
    in.inside = vec4f(in.position, 1.0);
    let steps = mat2x3f(opaque_step(pixel, vec2i(1, 0), offset), opaque_step(pixel, vec2i(0, 1), offset));
    in.normal = unit_or_zero(cross(steps[1], steps[0]));

    let matrix = matrix_of(in.numbers.yz);
    let cofactors = cofactors_of(matrix);
    let volume = dot(matrix[0].xyz, cofactors[0]);
    let local = cofactors * (in.position - vec4f(0.0, 0.0, 0.0, 1.0) * matrix) / volume;
    let tiling = select(vec4f(1.0, 1.0, 0.0, 0.0), row(in.numbers.x + 6u), TILED);
    in.uvs = ((clamp(local.xy, vec2f(-0.5), vec2f(0.5)) * vec2f(1.0, -1.0) + 0.5) * tiling.xy + tiling.zw).xyxy;
    in.center_uvs = in.uvs;
    let to_uv = vec2f(1.0, -1.0) * tiling.xy / volume;
    decal_steps = mat2x2f((cofactors * steps[0]).xy * to_uv, (cofactors * steps[1]).xy * to_uv);
    in.vertex_color = vec4f(1.0);
    // It fades where the surface is edge on, which would smear it, and towards both ends of its box.
    let facing = dot(in.normal, unit_or_zero(vec4f(0.0, 0.0, 1.0, 0.0) * matrix));
    let share = saturate(facing * 5.0 - 1.0) * saturate(5.0 - 10.0 * abs(local.z));
    in.tint.a *= select(0.0, share, all(abs(local.xy) < vec2f(0.5)));
#endif
    return in;
}
