// Shows each layer of a texture in a tile. `image` and `fetch` come from `swatch.rs`.

struct Sheet {
    // Of all tiles together, in pixels.
    origin: vec2f,
    tile: vec2f,
    columns: u32,
    layers: u32,
    level: f32,
    gain: f32,
    is_hdr: u32,
    is_srgb: u32,
    is_flipped: u32,
    is_premultiplied: u32,
}

@group(0) @binding(1) var filtering: sampler;
@group(0) @binding(2) var<uniform> sheet: Sheet;

const HALF_TURN = 3.14159265;
const CHECK_SIDE = 8u;

// Both give a direction, and whether the place shows anything.
fn on_cross(uv: vec2f) -> vec4f {
    let cell = vec2u(uv * vec2f(4.0, 3.0));
    let at = fract(uv * vec2f(4.0, 3.0)) * 2.0 - 1.0;
    let sides = array(
        vec3f(-1.0, -at.y, at.x),
        vec3f(at.x, -at.y, 1.0),
        vec3f(1.0, -at.y, -at.x),
        vec3f(-at.x, -at.y, -1.0),
    );
    let column = array(vec3f(at.x, 1.0, at.y), sides[cell.x], vec3f(at.x, -1.0, -at.y));
    return vec4f(column[cell.y], f32(cell.x == 1u || cell.y == 1u));
}

fn on_panorama(uv: vec2f) -> vec4f {
    let across = (uv.x * 2.0 - 1.0) * HALF_TURN;
    let down = uv.y * HALF_TURN;
    return vec4f(sin(across) * sin(down), cos(down), cos(across) * sin(down), 1.0);
}

fn from_srgb(stored: vec3f) -> vec3f {
    let value = max(stored, vec3f());
    return select(pow((value + 0.055) / 1.055, vec3f(2.4)), value / 12.92, value <= vec3f(0.04045));
}

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4f(vec2f(f32(index & 1u), f32(index >> 1u)) * 4.0 - 1.0, 0.0, 1.0);
}

@fragment
fn fragment(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let place = (floor(position.xy) + 0.5 - sheet.origin) / sheet.tile;
    let tile = vec2u(max(place, vec2f()));
    let layer = tile.y * sheet.columns + tile.x;
    if any(place < vec2f()) || tile.x >= sheet.columns || layer >= sheet.layers {
        discard;
    }
    let texel = fetch(fract(place), layer);
    if texel.a < 0.0 {
        discard;
    }
    // Values that are not sRGB, as a normal map's, are shown as they are stored.
    let is_light = bool(sheet.is_hdr) || bool(sheet.is_srgb);
    let light = select(from_srgb(texel.rgb), texel.rgb, is_light) * sheet.gain;
    let colour = select(light, tone_map(light), bool(sheet.is_hdr));
    let check = vec2u(position.xy) / CHECK_SIDE;
    let behind = select(0.3, 0.5, (check.x + check.y) % 2u == 0u);
    let alpha = saturate(texel.a);
    return vec4f(colour * select(alpha, 1.0, bool(sheet.is_premultiplied)) + behind * (1.0 - alpha), 1.0);
}
