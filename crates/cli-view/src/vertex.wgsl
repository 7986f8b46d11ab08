// Morphs and skins a vertex, and works out the UVs of each of its material's slots.

// In place of an offset: the mesh does not have the attribute.
const NONE = 0xffffffffu;

struct Frame {
    view_projection: mat4x4f,
    // Camera space to world space.
    placement: mat4x4f,
    // The brightness of the light from all around.
    sky: f32,
}

// One surface of one node. Offsets count words in `attributes`.
struct Instance {
    // The node's matrix, or the first of its joints'.
    matrix: u32,
    // 0 unless the node is skinned.
    influence_sets: u32,
    influences: u32,
    mesh_vertices: u32,
    first_vertex: u32,
    first_morph: u32,
    morph_end: u32,
    colors: u32,
    // NONE for the vertex's own.
    uvs: array<u32, 7>,
}

// A morph target whose weight is not 0.
struct Morph {
    weight: f32,
    positions: u32,
    normals: u32,
    tangents: u32,
}

struct Material {
    albedo: vec4f,
    emissive: vec3f,
    metallic: f32,
    roughness: f32,
    // 0 without a normal map.
    normal_scale: f32,
    // 0 unless this is a cut-out.
    alpha_cutoff: f32,
    // 1 unless this is blended.
    least_alpha: f32,
    occlusion_strength: f32,
    transmission: f32,
    unlit: u32,
    // The two rows of each slot's UV transform.
    uv_rows: array<vec4f, 14>,
}

@group(0) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(1) var<storage> instances: array<Instance>;
@group(0) @binding(2) var<storage> matrices: array<mat4x4f>;
@group(0) @binding(3) var<storage> morphs: array<Morph>;
@group(1) @binding(14) var<uniform> material: Material;
@group(2) @binding(0) var<storage> attributes: array<u32>;

struct Vertex {
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) tangent: vec4f,
    @location(3) uv: vec2f,
}

struct Fragment {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) tangent: vec4f,
    @location(3) color: vec4f,
    @location(4) uvs_0_1: vec4f,
    @location(5) uvs_2_3: vec4f,
    @location(6) uvs_4_5: vec4f,
    @location(7) uvs_6: vec2f,
}

fn unit_or(direction: vec3f, fallback: vec3f) -> vec3f {
    return select(fallback, normalize(direction), dot(direction, direction) > 1e-30);
}

fn pair_at(offset: u32) -> vec2f {
    return bitcast<vec2f>(vec2u(attributes[offset], attributes[offset + 1u]));
}

fn quadruple_at(offset: u32) -> vec4f {
    return vec4f(pair_at(offset), pair_at(offset + 2u));
}

fn delta(offset: u32, vertex: u32) -> vec3f {
    if offset == NONE {
        return vec3f();
    }
    let at = offset + 3u * vertex;
    return vec3f(pair_at(at), bitcast<f32>(attributes[at + 2u]));
}

fn morphed(at_rest: Vertex, instance: Instance, index: u32) -> Vertex {
    var vertex = at_rest;
    let own = index - instance.first_vertex;
    for (var number = instance.first_morph; number < instance.morph_end; number++) {
        let morph = morphs[number];
        vertex.position += morph.weight * delta(morph.positions, own);
        vertex.normal += morph.weight * delta(morph.normals, own);
        vertex.tangent += vec4f(morph.weight * delta(morph.tangents, own), 0.0);
    }
    return vertex;
}

// From the mesh's space to the world's.
fn placement(instance: Instance, index: u32) -> mat4x4f {
    if instance.influence_sets == 0u {
        return matrices[instance.matrix];
    }
    var sum = mat4x4f();
    for (var number = 0u; number < instance.influence_sets; number++) {
        let at = instance.influences + 6u * (number * instance.mesh_vertices + index);
        let weights = quadruple_at(at + 2u);
        for (var i = 0u; i < 4u; i++) {
            let joint = extractBits(attributes[at + i / 2u], 16u * (i % 2u), 16u);
            sum += matrices[instance.matrix + joint] * weights[i];
        }
    }
    // A vertex that no joint moves goes with the first.
    if sum[3].w == 0.0 {
        return matrices[instance.matrix];
    }
    return sum;
}

fn slot_uv(slot: u32, offset: u32, index: u32, own: vec2f) -> vec2f {
    var point = vec4f(own, 1.0, 0.0);
    if offset != NONE {
        point = vec4f(pair_at(offset + 2u * index), 1.0, 0.0);
    }
    return vec2f(dot(material.uv_rows[2u * slot], point), dot(material.uv_rows[2u * slot + 1u], point));
}

@vertex
fn vertex(at_rest: Vertex, @builtin(vertex_index) index: u32, @builtin(instance_index) number: u32) -> Fragment {
    let instance = instances[number];
    let vertex = morphed(at_rest, instance, index);
    let world = placement(instance, index);
    let linear = mat3x3f(world[0].xyz, world[1].xyz, world[2].xyz);
    // Cofactors keep normals perpendicular under any scale or shear, but a mirror turns them inward.
    let cofactors = mat3x3f(cross(linear[1], linear[2]), cross(linear[2], linear[0]), cross(linear[0], linear[1]));
    let handedness = select(1.0, -1.0, determinant(linear) < 0.0);
    let position = linear * vertex.position + world[3].xyz;

    var color = vec4f(1.0);
    if instance.colors != NONE {
        color = quadruple_at(instance.colors + 4u * index);
    }
    var uvs: array<vec2f, 7>;
    for (var slot = 0u; slot < 7u; slot++) {
        uvs[slot] = slot_uv(slot, instances[number].uvs[slot], index, vertex.uv);
    }
    return Fragment(
        frame.view_projection * vec4f(position, 1.0),
        position,
        unit_or(cofactors * vertex.normal * handedness, vec3f()),
        vec4f(unit_or(linear * vertex.tangent.xyz, vec3f()), vertex.tangent.w * handedness),
        color,
        vec4f(uvs[0], uvs[1]),
        vec4f(uvs[2], uvs[3]),
        vec4f(uvs[4], uvs[5]),
        uvs[6],
    );
}

