// Draws the mip level that the instance names, one texel to a pixel, with its floats unchanged.
// Each three vertices are for one more layer.

@group(0) @binding(0) var image: texture_2d<f32>;
@group(0) @binding(1) var nearest: sampler;

struct Corner {
    @builtin(position) position: vec4f,
    @location(0) uv: vec2f,
    @location(1) level: f32,
    @location(2) @interpolate(flat, either) layer: u32,
}

// Vulkan's table for choosing a cube's face, turned round.
fn direction(uv: vec2f, face: u32) -> vec3f {
    let s = uv.x * 2.0 - 1.0;
    let t = uv.y * 2.0 - 1.0;
    return array(
        vec3f(1.0, -t, -s), vec3f(-1.0, -t, s),
        vec3f(s, 1.0, t), vec3f(s, -1.0, -t),
        vec3f(s, -t, 1.0), vec3f(-s, -t, -1.0),
    )[face];
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) level: u32) -> Corner {
    let uv = vec2f(f32(index % 3u == 1u), f32(index % 3u == 2u)) * 2.0;
    return Corner(vec4f(uv.x * 2.0 - 1.0, 1.0 - uv.y * 2.0, 0.0, 1.0), uv, f32(level), index / 3u);
}

@fragment
fn fragment(corner: Corner) -> @location(0) vec4u {
    return bitcast<vec4u>(textureSampleLevel(image, nearest, corner.uv, corner.level));
}
