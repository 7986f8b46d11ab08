use lysa_assets_format::keys::Rest;
use lysa_assets_format::model::Container;
use lysa_assets_format::raw::Vector;
use lysa_assets_format::{AssetsPack, Material, Node, ParseError, Surface, Track};
use serde_json::{Value, json};

use super::describe_parts::{image, list, slot, texture};
use super::describe_whole;
use crate::case::variant_name;

pub fn describe(file: &[u8]) -> Result<Value, String> {
    let described = || {
        let container = Container::parse(file)?;
        let mut value = match container.lysa_view() {
            Some(pack) => pack.index().map(|_| lysa_view(&pack))?,
            None => json!({}),
        };
        container.model().graph()?;
        if container.tail().is_some() {
            value["whole"] = describe_whole::describe(&container);
        }
        Ok(value)
    };
    described().map_err(|error: ParseError| variant_name(error.kind()))
}

fn lysa_view(pack: &AssetsPack<'_>) -> Value {
    json!({
        "node_size": pack.node_size(),
        "images": list(pack.images(), image),
        "textures": list(pack.textures(), texture),
        "materials": list(pack.materials(), material),
        "meshes": list(pack.meshes(), |mesh| {
            json!({ "name": mesh.name(), "surfaces": list(mesh.surfaces(), surface) })
        }),
        "nodes": list(pack.nodes(), node),
        "clips": list(pack.clips(), |clip| {
            json!({ "name": clip.name(), "tracks": list(clip.tracks(), |t| track(t, pack)) })
        }),
    })
}

fn material(material: Material<'_>) -> Value {
    let [albedo, metallic, roughness, emissive, normal] = material.slots().map(slot);
    json!({
        "name": material.name,
        "cull_mode": material.cull_mode as u32,
        "transparency": material.transparency as u32,
        "alpha_scissor": material.alpha_scissor,
        "albedo": material.albedo,
        "albedo_slot": albedo,
        "metallic": material.metallic,
        "metallic_slot": metallic,
        "roughness": material.roughness,
        "roughness_slot": roughness,
        "emissive": material.emissive,
        "emissive_strength": material.emissive_strength,
        "emissive_slot": emissive,
        "normal_slot": normal,
        "normal_scale": material.normal_scale,
    })
}

fn surface(surface: Surface<'_>) -> Value {
    json!({
        "material": surface.material(),
        "indices": list(surface.indices(), |index| index.get()),
        "positions": list(surface.positions(), Vector::xyz),
        "normals": list(surface.normals(), Vector::xyz),
        "tangents": list(surface.tangents(), Vector::xyzw),
        "uv_sets": list(surface.uv_sets(), |set| list(set, Vector::xy)),
    })
}

fn node(node: Node<'_>) -> Value {
    json!({
        "name": node.name(),
        "mesh": node.mesh(),
        "transform": node.transform(),
        "children": list(node.children(), Value::from),
    })
}

fn track(track: Track<'_>, pack: &AssetsPack<'_>) -> Value {
    let node = pack.nodes().nth(track.node()).expect("references are checked");
    let rest = Rest::of(&node.transform());
    json!({
        "node": track.node(),
        "kind": track.kind() as u32,
        "interpolation": track.interpolation() as u32,
        "times": list(track.times(), |time| time.get()),
        "keys": list(track.keys(), Vector::xyzw),
        "values": list(track.keys(), |key| pack.key_rule().decode(track.kind(), key.xyzw(), &rest)),
    })
}
