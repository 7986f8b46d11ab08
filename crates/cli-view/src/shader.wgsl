// Metallic-roughness shading with Lysa's material rules, under two lights and a graded sky.

const PI = 3.14159265;

struct Camera {
    view_projection: mat4x4f,
    // Camera space to world space. The lights move with the camera.
    placement: mat4x4f,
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
    // The two rows of each slot's UV transform.
    uv_rows: array<vec4f, 10>,
}

@group(0) @binding(0) var<uniform> camera: Camera;
@group(1) @binding(0) var albedo_map: texture_2d<f32>;
@group(1) @binding(1) var albedo_sampler: sampler;
@group(1) @binding(2) var metallic_map: texture_2d<f32>;
@group(1) @binding(3) var metallic_sampler: sampler;
@group(1) @binding(4) var roughness_map: texture_2d<f32>;
@group(1) @binding(5) var roughness_sampler: sampler;
@group(1) @binding(6) var emissive_map: texture_2d<f32>;
@group(1) @binding(7) var emissive_sampler: sampler;
@group(1) @binding(8) var normal_map: texture_2d<f32>;
@group(1) @binding(9) var normal_sampler: sampler;
@group(1) @binding(10) var<uniform> material: Material;

struct Vertex {
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) tangent: vec4f,
    @location(3) uv: vec2f,
}

// The columns of the node's world matrix.
struct Instance {
    @location(4) x: vec3f,
    @location(5) y: vec3f,
    @location(6) z: vec3f,
    @location(7) translation: vec3f,
}

struct Fragment {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) tangent: vec4f,
    @location(3) uv: vec2f,
}

fn unit_or(direction: vec3f, fallback: vec3f) -> vec3f {
    return select(fallback, normalize(direction), dot(direction, direction) > 1e-30);
}

@vertex
fn vertex(vertex: Vertex, node: Instance) -> Fragment {
    let linear = mat3x3f(node.x, node.y, node.z);
    // Cofactors keep normals perpendicular under any scale or shear, but a mirror turns them inward.
    let cofactors = mat3x3f(cross(node.y, node.z), cross(node.z, node.x), cross(node.x, node.y));
    let handedness = select(1.0, -1.0, determinant(linear) < 0.0);
    let position = linear * vertex.position + node.translation;
    return Fragment(
        camera.view_projection * vec4f(position, 1.0),
        position,
        unit_or(cofactors * vertex.normal * handedness, vec3f()),
        vec4f(unit_or(linear * vertex.tangent.xyz, vec3f()), vertex.tangent.w * handedness),
        vertex.uv,
    );
}

fn slot_uv(slot: u32, uv: vec2f) -> vec2f {
    let point = vec4f(uv, 1.0, 0.0);
    return vec2f(dot(material.uv_rows[2u * slot], point), dot(material.uv_rows[2u * slot + 1u], point));
}

fn shading_normal(in: Fragment, is_front: bool) -> vec3f {
    let side = select(-1.0, 1.0, is_front);
    let flat = normalize(cross(dpdy(in.position), dpdx(in.position)));
    let normal = unit_or(in.normal, flat * side);
    let tangent = unit_or(in.tangent.xyz - normal * dot(normal, in.tangent.xyz), vec3f());
    let bitangent = cross(normal, tangent) * in.tangent.w;
    let mapped = textureSample(normal_map, normal_sampler, slot_uv(4u, in.uv)).xyz * 2.0 - 1.0;
    let bent = (tangent * mapped.x + bitangent * mapped.y) * material.normal_scale + normal * mapped.z;
    return unit_or(bent, normal) * side;
}

struct Surface {
    normal: vec3f,
    to_eye: vec3f,
    diffuse: vec3f,
    // Seen head on.
    specular: vec3f,
    roughness: f32,
}

fn fresnel(specular: vec3f, at_grazing: vec3f, cosine: f32) -> vec3f {
    return mix(specular, at_grazing, pow(1.0 - saturate(cosine), 5.0));
}

// Lambert and GGX, for a light that lies in the given direction in camera space.
fn direct(surface: Surface, direction: vec3f) -> vec3f {
    let to_light = normalize((camera.placement * vec4f(direction, 0.0)).xyz);
    let half = normalize(to_light + surface.to_eye);
    let n_l = saturate(dot(surface.normal, to_light));
    let n_v = max(dot(surface.normal, surface.to_eye), 1e-3);
    let n_h = saturate(dot(surface.normal, half));
    let alpha = surface.roughness * surface.roughness;
    let spread = alpha / (n_h * n_h * (alpha * alpha - 1.0) + 1.0);
    let visibility = 0.5 / mix(2.0 * n_l * n_v, n_l + n_v, alpha);
    let reflected = fresnel(surface.specular, vec3f(1.0), dot(half, to_light));
    return (surface.diffuse * (1.0 - reflected) + reflected * spread * spread * visibility) * n_l / PI;
}

fn sky(direction: vec3f, blur: f32) -> vec3f {
    let upward = smoothstep(-0.1 - blur, 0.1 + blur, direction.y);
    return mix(vec3f(0.20, 0.19, 0.18), vec3f(0.52, 0.56, 0.62), upward);
}

fn ambient(surface: Surface) -> vec3f {
    let at_grazing = max(vec3f(1.0 - surface.roughness), surface.specular);
    let reflected = fresnel(surface.specular, at_grazing, dot(surface.normal, surface.to_eye));
    return surface.diffuse * (1.0 - reflected) * sky(surface.normal, 1.0)
        + reflected * sky(reflect(-surface.to_eye, surface.normal), surface.roughness);
}

// Leaves most colours alone, and eases bright ones toward white.
fn tone_map(colour: vec3f) -> vec3f {
    const KNEE = 0.8;
    let peak = max(max(colour.r, colour.g), max(colour.b, KNEE));
    let eased = 1.0 - (1.0 - KNEE) * (1.0 - KNEE) / (peak + 1.0 - 2.0 * KNEE);
    return mix(vec3f(eased), colour * eased / peak, 1.0 / (1.0 + 0.1 * (peak - eased)));
}

@fragment
fn fragment(in: Fragment, @builtin(front_facing) is_front: bool) -> @location(0) vec4f {
    let albedo = material.albedo * textureSample(albedo_map, albedo_sampler, slot_uv(0u, in.uv));
    let metallic = material.metallic * textureSample(metallic_map, metallic_sampler, slot_uv(1u, in.uv)).b;
    let roughness = material.roughness * textureSample(roughness_map, roughness_sampler, slot_uv(2u, in.uv)).g;
    let emissive = material.emissive * textureSample(emissive_map, emissive_sampler, slot_uv(3u, in.uv)).rgb;
    let surface = Surface(
        shading_normal(in, is_front),
        normalize(camera.placement[3].xyz - in.position),
        albedo.rgb * (1.0 - metallic),
        mix(vec3f(0.04), albedo.rgb, metallic),
        clamp(roughness, 0.08, 1.0),
    );
    if albedo.a < material.alpha_cutoff {
        discard;
    }
    let key = direct(surface, vec3f(-0.5, 0.6, 0.7)) * vec3f(2.0, 1.9, 1.75);
    let fill = direct(surface, vec3f(0.9, 0.1, 0.3)) * 0.5;
    return vec4f(tone_map(key + fill + ambient(surface) + emissive), max(albedo.a, material.least_alpha));
}
