//! Puts the parts together as one GLB.

use std::collections::BTreeSet;

use lysa_assets_format::model::Model;
use serde_json::{Value, json};

use super::buffer::Buffer;
use super::error::{Result, unfit};
use super::fittings::{self, LIGHTS};
use super::json::Object;
use super::materials::{self, Textures};
use super::{clips, images, meshes, nodes};

/// The tools know their own output by this name at the start of the JSON.
const GENERATOR: &str = concat!("lysa-assets ", env!("CARGO_PKG_VERSION"));

/// A model as glTF.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Export {
    /// The `.glb` file.
    pub glb: Vec<u8>,
    /// What glTF could not hold, each as a sentence. Only another writer's files have any.
    pub warnings: Vec<String>,
}

/// Turns the whole model of an `.assets` file of any version into binary glTF 2.0.
///
/// Each image becomes a PNG of its largest level, as a GPU would decode it.
///
/// # Errors
///
/// If the file is damaged, or the result would be past the 4 GiB that a GLB can hold.
pub fn export(assets: &[u8]) -> Result<Export> {
    let model = Model::parse(assets)?;
    model.graph()?;
    let (mut buffer, mut warnings) = (Buffer::default(), Vec::new());
    let mut json = lists(&model, &mut buffer, &mut warnings)?;
    let Buffer { bytes, views, accessors, .. } = buffer;
    let buffers = (!bytes.is_empty()).then(|| json!([{ "byteLength": bytes.len() }]));
    json = json.with("buffers", buffers).with("bufferViews", views).with("accessors", accessors);
    let glb = pack(&text(json.into()), &bytes);
    let glb = glb.ok_or_else(|| unfit("scene", model.scene.name, "a GLB holds 4 GiB at most"))?;
    Ok(Export { glb, warnings })
}

fn lists(model: &Model<'_>, buffer: &mut Buffer, warnings: &mut Vec<String>) -> Result<Object> {
    let images = images::images(model, buffer, warnings)?;
    let textures = Textures::new(model, &images.positions);
    let materials = model.materials.to_vec();
    let (meshes, mesh_positions) =
        compact(model.meshes.iter().map(|mesh| meshes::mesh(&mesh, &materials, buffer)));
    let skins = model.skins.iter();
    let (skins, skin_positions) =
        compact(skins.map(|skin| (!skin.joints.is_empty()).then(|| nodes::skin(&skin, buffer))));
    let mut nodes = model.nodes.to_vec();
    for node in &mut nodes {
        node.mesh = node.mesh.and_then(|mesh| mesh_positions[mesh]);
        node.skin = node.skin.and_then(|skin| skin_positions[skin]);
    }
    let tree = nodes::tree(model, &nodes);
    let clips = model.clips.iter().filter_map(|clip| clips::clip(&clip, &nodes, buffer));
    let clips: Vec<Value> = clips.collect();
    let materials = materials.into_iter().map(|of| materials::material(of, &textures, warnings));
    let lights: Vec<Value> = model.lights.iter().map(fittings::light).collect();
    let lights = (!lights.is_empty()).then(|| Object::default().with("lights", lights));
    let scene = Object::labelled(model.scene.name, model.scene.extras).with("nodes", tree.roots);
    Ok(Object::default()
        .with("scene", 0)
        .with("scenes", [scene])
        .with("nodes", tree.nodes)
        .with("meshes", meshes)
        .with("skins", skins)
        .with("animations", clips)
        .with("materials", materials.collect::<Vec<_>>())
        .with("cameras", model.cameras.iter().map(fittings::camera).collect::<Vec<_>>())
        .with("images", images.list)
        .with("textures", textures.list)
        .with("samplers", textures.samplers)
        .with_extension(LIGHTS, lights))
}

/// The items that are there, and where each went.
fn compact(items: impl Iterator<Item = Option<Value>>) -> (Vec<Value>, Vec<Option<usize>>) {
    let mut list = Vec::new();
    let positions = items.map(|item| {
        list.push(item?);
        Some(list.len() - 1)
    });
    let positions = positions.collect();
    (list, positions)
}

fn text(mut json: Value) -> String {
    let mut used = BTreeSet::new();
    find_extensions(&json, &mut used);
    if !used.is_empty() {
        json["extensionsUsed"] = used.into_iter().map(str::to_owned).collect();
    }
    let asset = json!({ "generator": GENERATOR, "version": "2.0" });
    format!(r#"{{"asset":{asset},{}"#, &json.to_string()[1..])
}

fn find_extensions<'a>(json: &'a Value, used: &mut BTreeSet<&'a str>) {
    match json {
        Value::Array(items) => items.iter().for_each(|item| find_extensions(item, used)),
        Value::Object(members) => {
            let own = members.get("extensions").and_then(Value::as_object);
            used.extend(own.into_iter().flatten().map(|(name, _)| name.as_str()));
            for (_, member) in members.iter().filter(|(key, _)| *key != "extras") {
                find_extensions(member, used);
            }
        }
        _ => {}
    }
}

/// `None` if it is too large. `bin` is padded already.
fn pack(json: &str, bin: &[u8]) -> Option<Vec<u8>> {
    let json = json.to_owned() + &" ".repeat(json.len().next_multiple_of(4) - json.len());
    let chunks = [(b"JSON", json.as_bytes()), (b"BIN\0", bin)];
    let chunks = || chunks.into_iter().filter(|(_, data)| !data.is_empty());
    let len = 12 + chunks().map(|(_, data)| 8 + data.len()).sum::<usize>();
    let mut glb = [*b"glTF", 2_u32.to_le_bytes(), u32::try_from(len).ok()?.to_le_bytes()].concat();
    glb.reserve_exact(len - glb.len());
    for (kind, data) in chunks() {
        glb.extend([(data.len() as u32).to_le_bytes(), *kind].as_flattened());
        glb.extend(data);
    }
    Some(glb)
}
