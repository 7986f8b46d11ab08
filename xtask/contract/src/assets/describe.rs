use lysa_assets_format::keys::Rest;
use lysa_assets_format::raw::Vector;
use lysa_assets_format::{AssetsPack, Image, Material, Node, Surface, Texture, Track};
use serde_json::{Value, json};

use crate::case::variant_name;
use crate::json::hex;

pub fn describe(file: &[u8]) -> Result<Value, String> {
    let checked = AssetsPack::parse(file).and_then(|pack| pack.index().map(|_| pack));
    let pack = checked.map_err(|error| variant_name(error.kind()))?;
    Ok(json!({
        "node_size": pack.node_size(),
        "images": list(pack.images(), image),
        "textures": list(pack.textures(), texture),
        "materials": list(pack.materials(), material),
        "meshes": list(pack.meshes(), |mesh| {
            json!({ "name": mesh.name(), "surfaces": list(mesh.surfaces(), surface) })
        }),
        "nodes": list(pack.nodes(), node),
        "clips": list(pack.clips(), |clip| {
            json!({ "name": clip.name(), "tracks": list(clip.tracks(), |t| track(t, &pack)) })
        }),
    }))
}

fn list<T, V: Into<Value>>(items: impl IntoIterator<Item = T>, each: impl FnMut(T) -> V) -> Value {
    items.into_iter().map(each).collect()
}

fn image(image: Image<'_>) -> Value {
    json!({
        "name": image.name(),
        "format": image.format().0,
        "width": image.width(),
        "height": image.height(),
        "levels": list(image.levels(), |level| {
            json!({ "pitch": level.layout().pitch, "rows": list(level.rows(), hex) })
        }),
    })
}

fn texture(texture: Texture) -> Value {
    json!({
        "image": texture.image,
        "min_filter": texture.min_filter as u32,
        "mag_filter": texture.mag_filter as u32,
        "address_u": texture.address_u as u32,
        "address_v": texture.address_v as u32,
    })
}

fn material(material: Material<'_>) -> Value {
    let [albedo, metallic, roughness, emissive, normal] = material.slots().map(|slot| {
        json!({ "texture": slot.texture, "uv_set": slot.uv_set, "transform": slot.transform })
    });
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
