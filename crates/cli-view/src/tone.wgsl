// Leaves most colours alone, and eases bright ones toward white.
fn tone_map(colour: vec3f) -> vec3f {
    const KNEE = 0.8;
    let peak = max(max(colour.r, colour.g), max(colour.b, KNEE));
    let eased = 1.0 - (1.0 - KNEE) * (1.0 - KNEE) / (peak + 1.0 - 2.0 * KNEE);
    return mix(vec3f(eased), colour * eased / peak, 1.0 / (1.0 + 0.1 * (peak - eased)));
}
