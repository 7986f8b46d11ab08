//! The tables that a file's chunks hold, with every field under its own name.

use lysa_assets_format::model::{
    AlphaMode, Camera, Clip, Container, Element, Keys, Light, LightKind, Material, Mesh, Node,
    Projection, Stream, Surface, Track,
};
use lysa_assets_format::{Image, Slot};
use serde_json::{Value, json};

use super::describe_parts::{image, list, slot, texture};
use crate::json::hex;

pub fn describe(container: &Container<'_>) -> Value {
    let model = container.model();
    let tables = container.chunks().filter_map(|chunk| {
        Some(match &chunk.tag {
            b"SCEN" => ("scene", json!({ "name": model.scene.name, "extras": model.scene.extras })),
            b"IMGS" => ("images", list(&model.images, hashed_image)),
            b"TEXS" => ("textures", list(&model.textures, texture)),
            b"MATS" => ("materials", list(&model.materials, material)),
            b"MESH" => ("meshes", list(&model.meshes, mesh)),
            b"NODE" => ("nodes", list(&model.nodes, node)),
            b"SKIN" => (
                "skins",
                list(&model.skins, |skin| {
                    let joints = list(
                        &skin.joints,
                        |j| json!({ "node": j.node, "inverse_bind": j.inverse_bind }),
                    );
                    json!({ "name": skin.name, "joints": joints })
                }),
            ),
            b"LITE" => ("lights", list(&model.lights, light)),
            b"CAMS" => ("cameras", list(&model.cameras, camera)),
            b"CLIP" => ("clips", list(&model.clips, clip)),
            _ => return None,
        })
    });
    tables.collect()
}

fn stream<T: Element + Into<Value>>(stream: Stream<'_, T>) -> Value {
    stream.iter().collect()
}

fn hashed_image(stored: Image<'_>) -> Value {
    let mut described = image(stored);
    described["hash"] = hex(&stored.content_hash().0.to_le_bytes()).into();
    described
}

fn material(material: Material<'_>) -> Value {
    let [base_color, metallic, roughness, emissive, normal, occlusion] = material.slots().map(slot);
    let named = |name: &str, texture: Slot| json!({ "name": name, "slot": slot(texture) });
    json!({
        "name": material.name,
        "extras": material.extras,
        "cull_mode": material.cull_mode as u32,
        "alpha_mode": match material.alpha_mode {
            AlphaMode::Opaque => json!({ "code": 0 }),
            AlphaMode::Mask { cutoff } => json!({ "code": 1, "cutoff": cutoff }),
            AlphaMode::Blend => json!({ "code": 2 }),
        },
        "unlit": u8::from(material.unlit),
        "base_color": material.base_color,
        "base_color_slot": base_color,
        "metallic": material.metallic,
        "metallic_slot": metallic,
        "roughness": material.roughness,
        "roughness_slot": roughness,
        "emissive": material.emissive,
        "emissive_strength": material.emissive_strength,
        "emissive_slot": emissive,
        "normal_scale": material.normal_scale,
        "normal_slot": normal,
        "occlusion_strength": material.occlusion_strength,
        "occlusion_slot": occlusion,
        "extensions": list(&material.extensions, |extension| json!({
            "name": extension.name,
            "factors": list(&extension.factors, |f| json!({ "name": f.name, "values": f.values.to_vec() })),
            "slots": list(&extension.slots, |texture| named(texture.name, texture.slot)),
        })),
    })
}

fn mesh(mesh: Mesh<'_>) -> Value {
    json!({
        "name": mesh.name,
        "extras": mesh.extras,
        "weights": mesh.weights.to_vec(),
        "target_names": mesh.target_names.to_vec(),
        "surfaces": list(&mesh.surfaces, surface),
    })
}

fn surface(surface: Surface<'_>) -> Value {
    json!({
        "material": surface.material,
        "indices": stream(surface.indices),
        "positions": stream(surface.positions),
        "normals": stream(surface.normals),
        "tangents": stream(surface.tangents),
        "colors": stream(surface.colors),
        "uv_sets": list(&surface.uv_sets, stream),
        "influences": list(&surface.influences, |set| {
            json!({ "joints": stream(set.joints), "weights": stream(set.weights) })
        }),
        "targets": list(&surface.targets, |target| json!({
            "positions": stream(target.positions),
            "normals": stream(target.normals),
            "tangents": stream(target.tangents),
        })),
    })
}

fn node(node: Node<'_>) -> Value {
    json!({
        "name": node.name,
        "extras": node.extras,
        "visible": u8::from(node.visible),
        "transform": node.transform,
        "trs": node.trs.map(|trs| {
            json!({ "translation": trs.translation, "rotation": trs.rotation, "scale": trs.scale })
        }),
        "mesh": node.mesh,
        "skin": node.skin,
        "light": node.light,
        "camera": node.camera,
        "weights": node.weights.to_vec(),
        "children": node.children.to_vec(),
    })
}

fn light(light: Light<'_>) -> Value {
    json!({
        "name": light.name,
        "extras": light.extras,
        "color": light.color,
        "intensity": light.intensity,
        "range": light.range,
        "kind": match light.kind {
            LightKind::Directional => json!({ "code": 0 }),
            LightKind::Point => json!({ "code": 1 }),
            LightKind::Spot { inner_angle, outer_angle } => {
                json!({ "code": 2, "inner_angle": inner_angle, "outer_angle": outer_angle })
            }
        },
    })
}

fn camera(camera: Camera<'_>) -> Value {
    let projection = match camera.projection {
        Projection::Perspective { y_fov, aspect, near, far } => {
            json!({ "code": 0, "y_fov": y_fov, "aspect": aspect, "near": near, "far": far })
        }
        Projection::Orthographic { half_width: x, half_height: y, near, far } => {
            json!({ "code": 1, "half_width": x, "half_height": y, "near": near, "far": far })
        }
    };
    json!({ "name": camera.name, "extras": camera.extras, "projection": projection })
}

fn clip(clip: Clip<'_>) -> Value {
    json!({ "name": clip.name, "extras": clip.extras, "tracks": list(&clip.tracks, track) })
}

fn track(track: Track<'_>) -> Value {
    let (kind, keys) = match track.keys {
        Keys::Translation(keys) => (1, stream(keys)),
        Keys::Rotation(keys) => (2, stream(keys)),
        Keys::Scale(keys) => (3, stream(keys)),
        Keys::Weights(keys) => (4, stream(keys)),
    };
    json!({
        "node": track.node,
        "curve": track.curve as u32,
        "relative": u8::from(track.relative),
        "times": stream(track.times),
        "kind": kind,
        "keys": keys,
    })
}
