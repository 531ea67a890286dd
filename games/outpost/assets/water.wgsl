// kineo 2
// Rippled water that shows its bed, and mirrors what is on the screen.

fn slope_at(place: vec2f) -> vec2f {
    return textureSample(data_0, repeat_sampler, place).xy * 2.0 - 1.0;
}

// The colour that a ray meets on the screen, and how sure that is.
fn traced(start: vec3f, way: vec3f) -> vec4f {
    var near = 0.0;
    for (var far = 0.3; far < 160.0; far *= 1.2) {
        var uv = screen_uv(start + way * far);
        if any(uv != saturate(uv)) {
            break;
        }
        let behind = view_depth(start + way * far) - scene_depth(uv);
        if behind > 0.0 && behind < far * 0.5 {
            var past = far;
            for (var halving = 0; halving < 4; halving++) {
                let middle = (near + past) * 0.5;
                let at = screen_uv(start + way * middle);
                if view_depth(start + way * middle) > scene_depth(at) {
                    past = middle;
                    uv = at;
                } else {
                    near = middle;
                }
            }
            return vec4f(scene_color(uv), saturate(min(uv.y, min(uv.x, 1.0 - uv.x)) * 20.0));
        }
        near = far;
    }
    return vec4f();
}

fn surface(point: Point, base: Surface) -> Surface {
    let place = point.position.xz;
    let slope = slope_at(place * 0.23 + point.time * 0.03) + slope_at(place.yx * 0.11 - point.time * 0.02);
    let normal = normalize(vec3f(slope.x * 0.016, 1.0, slope.y * 0.016));
    let straight = screen_uv(point.position);
    let depth = saturate((point.position.y - scene_position(straight).y) * 6.0);
    let bent = straight + slope * 0.08 * depth / view_depth(point.position);
    // What stands in front of the water must not show in it.
    let uv = select(straight, bent, scene_depth(bent) > view_depth(point.position));
    let through = exp(-distance(scene_position(uv), point.position) * vec3f(1.5, 0.55, 0.5));
    let mirrored = traced(point.position, reflect(-point.to_eye, normal));
    let fresnel = (0.04 + 0.96 * pow(1.0 - saturate(dot(normal, point.to_eye)), 5.0)) * depth;

    var water = base;
    water.normal = normal;
    water.roughness = 0.06;
    water.color = vec3f(0.0, 0.07, 0.08) * (1.0 - through);
    // This keeps the sky out of it where it mirrors something else, and at the shore.
    water.occlusion = (1.0 - mirrored.a) * depth;
    water.emissive = mix(scene_color(uv) * through, mirrored.rgb * mirrored.a, fresnel);
    return water;
}
