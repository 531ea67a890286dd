// The curves that fit linear light to the display.

// 0 for none, 1 for Khronos PBR Neutral, 2 for ACES, 3 for AgX.
override CURVE: u32;

// Takes away the 4% that dielectrics reflect, leaves the rest alone up to a knee, and above it
// compresses the brightest channel and fades towards white.
fn neutral(color: vec3f) -> vec3f {
    const KNEE = 0.76;
    const ROOM = 1.0 - KNEE;
    let least = min(color.r, min(color.g, color.b));
    let base = color - select(0.04, least - 6.25 * least * least, least < 0.08);
    let peak = max(base.r, max(base.g, base.b));
    if peak < KNEE {
        return base;
    }
    let fitted = 1.0 - ROOM * ROOM / (peak + ROOM - KNEE);
    return mix(vec3f(fitted), base * (fitted / peak), 1.0 / (0.15 * (peak - fitted) + 1.0));
}

// Stephen Hill's fit to the ACES transforms. Dividing by 0.6 keeps mid gray about where it was.
fn aces(color: vec3f) -> vec3f {
    const INWARDS = mat3x3f(0.59719, 0.35458, 0.04823, 0.07600, 0.90834, 0.01566, 0.02840, 0.13383, 0.83777);
    const OUTWARDS = mat3x3f(1.60475, -0.53108, -0.07367, -0.10208, 1.10813, -0.00605, -0.00327, -0.07276, 1.07602);
    let v = (color / 0.6) * INWARDS;
    return ((v * (v + 0.0245786) - 0.000090537) / (v * (0.983729 * v + 0.432951) + 0.238081)) * OUTWARDS;
}

// Troy Sobotka's AgX over 16.5 stops, with Benjamin Wrensch's polynomial for its curve.
fn agx(color: vec3f) -> vec3f {
    const INWARDS = mat3x3f(0.842479, 0.042328, 0.042376, 0.078434, 0.878469, 0.078434, 0.079224, 0.079166, 0.879143);
    const OUTWARDS = mat3x3f(1.196879, -0.052897, -0.052972, -0.098021, 1.151903, -0.098043, -0.099030, -0.098961, 1.151074);
    let x = saturate((log2(max(INWARDS * color, vec3f(1e-9))) + 12.47393) / 16.5);
    let curve = (((((15.5 * x - 40.14) * x + 31.96) * x - 6.868) * x + 0.4298) * x + 0.1191) * x - 0.00232;
    return pow(max(OUTWARDS * curve, vec3f(1e-9)), vec3f(2.2));
}

fn tone_mapped(radiance: vec3f) -> vec3f {
    var color = min(radiance, vec3f(6e4));
    if CURVE == 1u {
        color = neutral(color);
    } else if CURVE == 2u {
        color = aces(color);
    } else if CURVE == 3u {
        color = agx(color);
    }
    return saturate(color);
}
