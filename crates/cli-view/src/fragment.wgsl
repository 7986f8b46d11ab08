// glTF's metallic-roughness shading, under punctual lights and a graded sky. It follows vertex.wgsl.

const PI = 3.14159265;
// The clearest glass still shows, by its colour and highlights.
const MOST_CLARITY = 0.75;

struct Light {
    position: vec3f,
    inverse_range: f32,
    direction: vec3f,
    cone_scale: f32,
    color: vec3f,
    cone_offset: f32,
    is_directional: u32,
}

@group(0) @binding(4) var<storage> lights: array<Light>;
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
@group(1) @binding(10) var occlusion_map: texture_2d<f32>;
@group(1) @binding(11) var occlusion_sampler: sampler;
@group(1) @binding(12) var transmission_map: texture_2d<f32>;
@group(1) @binding(13) var transmission_sampler: sampler;

fn shading_normal(in: Fragment, is_front: bool) -> vec3f {
    let side = select(-1.0, 1.0, is_front);
    let flat = normalize(cross(dpdy(in.position), dpdx(in.position)));
    let normal = unit_or(in.normal, flat * side);
    let tangent = unit_or(in.tangent.xyz - normal * dot(normal, in.tangent.xyz), vec3f());
    let bitangent = cross(normal, tangent) * in.tangent.w;
    let mapped = textureSample(normal_map, normal_sampler, in.uvs_4_5.xy).xyz * 2.0 - 1.0;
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

// Lambert and GGX, for a light of 1 lux.
fn direct(surface: Surface, to_light: vec3f) -> vec3f {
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

// The falloff and the cone are those that KHR_lights_punctual recommends.
fn lit_by(light: Light, surface: Surface, position: vec3f) -> vec3f {
    if light.is_directional != 0u {
        return light.color * direct(surface, -light.direction);
    }
    let offset = light.position - position;
    let to_light = unit_or(offset, surface.normal);
    let window = saturate(1.0 - pow(length(offset) * light.inverse_range + 1e-6, 4.0));
    let cone = saturate(dot(light.direction, -to_light) * light.cone_scale + light.cone_offset);
    return light.color * direct(surface, to_light) * window * cone * cone / max(dot(offset, offset), 1e-12);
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

@fragment
fn fragment(in: Fragment, @builtin(front_facing) is_front: bool) -> @location(0) vec4f {
    let albedo = material.albedo * in.color * textureSample(albedo_map, albedo_sampler, in.uvs_0_1.xy);
    let metallic = material.metallic * textureSample(metallic_map, metallic_sampler, in.uvs_0_1.zw).b;
    let roughness = material.roughness * textureSample(roughness_map, roughness_sampler, in.uvs_2_3.xy).g;
    let emissive = material.emissive * textureSample(emissive_map, emissive_sampler, in.uvs_2_3.zw).rgb;
    let occlusion = textureSample(occlusion_map, occlusion_sampler, in.uvs_4_5.zw).r;
    let transmission = material.transmission * textureSample(transmission_map, transmission_sampler, in.uvs_6).r;
    let surface = Surface(
        shading_normal(in, is_front),
        normalize(frame.placement[3].xyz - in.position),
        albedo.rgb * (1.0 - metallic),
        mix(vec3f(0.04), albedo.rgb, metallic),
        clamp(roughness, 0.08, 1.0),
    );
    if albedo.a < material.alpha_cutoff {
        discard;
    }
    let alpha = max(albedo.a, material.least_alpha);
    if material.unlit != 0u {
        return vec4f(albedo.rgb, alpha);
    }
    var colour = emissive + ambient(surface) * frame.sky * mix(1.0, occlusion, material.occlusion_strength);
    for (var light = 0u; light < arrayLength(&lights); light++) {
        colour += lit_by(lights[light], surface, in.position);
    }
    return vec4f(tone_map(colour), alpha * (1.0 - MOST_CLARITY * transmission * (1.0 - metallic)));
}
