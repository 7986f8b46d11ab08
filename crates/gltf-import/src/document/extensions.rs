//! Which extensions are understood, and how their JSON is read.

use std::fmt::Display;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use super::material_extensions::MATERIAL_EXTENSIONS;
use crate::error::{Result, invalid};

pub(crate) const DRACO: &str = "KHR_draco_mesh_compression";
pub(crate) const MESHOPT: [&str; 2] = ["EXT_meshopt_compression", "KHR_meshopt_compression"];
pub(crate) const INSTANCING: &str = "EXT_mesh_gpu_instancing";
pub(crate) const LIGHTS: &str = "KHR_lights_punctual";
/// Where the file lists its lights.
pub(crate) const LIGHT_LIST: &str = "extensions.KHR_lights_punctual.lights";
pub(crate) const VISIBILITY: &str = "KHR_node_visibility";
pub(crate) const WEBP: &str = "EXT_texture_webp";
pub(crate) const BASIS: &str = "KHR_texture_basisu";
pub(crate) const TEXTURE_TRANSFORM: &str = "KHR_texture_transform";
pub(crate) const EMISSIVE_STRENGTH: &str = "KHR_materials_emissive_strength";
pub(crate) const UNLIT: &str = "KHR_materials_unlit";
pub(crate) const SPECULAR_GLOSSINESS: &str = "KHR_materials_pbrSpecularGlossiness";

const UNDERSTOOD: [&str; 14] = [
    "KHR_mesh_quantization",
    "KHR_mesh_primitive_restart",
    VISIBILITY,
    DRACO,
    MESHOPT[0],
    MESHOPT[1],
    INSTANCING,
    LIGHTS,
    WEBP,
    BASIS,
    TEXTURE_TRANSFORM,
    EMISSIVE_STRENGTH,
    UNLIT,
    SPECULAR_GLOSSINESS,
];

/// Extensions without which the geometry is still right, so that a file may require them.
const IGNORABLE: [&str; 15] = [
    "CESIUM_primitive_outline",
    "EXT_instance_features",
    "EXT_mesh_features",
    "EXT_mesh_manifold",
    "EXT_structural_metadata",
    "GODOT_single_root",
    "KHR_animation_pointer",
    "KHR_collision_shapes",
    "KHR_implicit_shapes",
    "KHR_interactivity",
    "KHR_node_hoverability",
    "KHR_node_selectability",
    "KHR_techniques_webgl",
    "MSFT_audio_emitter",
    "MSFT_lod",
];

/// Whole families of those, since new members keep coming. Any other vendor's name promises nothing.
const IGNORABLE_FAMILIES: [&str; 11] = [
    "KHR_materials_",
    "EXT_materials_",
    "ADOBE_materials_",
    "KHR_lights_",
    "EXT_lights_",
    "KHR_xmp",
    "KHR_audio",
    "KHR_physics_",
    "MSFT_packing_",
    "OMI_",
    "VRM",
];

fn is_ignorable(name: &str) -> bool {
    let moves_vertices = name.contains("displacement");
    let in_family = IGNORABLE_FAMILIES.iter().any(|family| name.starts_with(family));
    IGNORABLE.contains(&name) || (in_family && !moves_vertices)
}

pub(crate) fn is_understood(name: &str) -> bool {
    UNDERSTOOD.contains(&name) || MATERIAL_EXTENSIONS.iter().any(|known| known.name == name)
}

pub(super) fn check_required(json: &Value) -> Result<()> {
    let required = json["extensionsRequired"].as_array().into_iter().flatten();
    let unknown: Vec<&str> = required
        .filter_map(Value::as_str)
        .filter(|name| !is_understood(name) && !is_ignorable(name))
        .collect();
    if unknown.is_empty() {
        return Ok(());
    }
    let cause = format!("{} is not supported; export without it", unknown.join(", "));
    Err(invalid("extensionsRequired", cause))
}

/// The extensions of one object.
pub(crate) struct Extensions(Map<String, Value>);

impl Extensions {
    /// Turns the `gltf` crate's form back into JSON. Which extensions it keeps as typed fields
    /// depends on cargo features, and any other crate in a program may turn those on.
    pub fn of(extensions: &Option<impl Serialize>) -> Self {
        match serde_json::to_value(extensions) {
            Ok(Value::Object(members)) => Self(members),
            _ => Self(Map::new()),
        }
    }

    /// One extension as it was written, or null.
    pub fn json(&self, name: &str) -> &Value {
        self.0.get(name).unwrap_or(&Value::Null)
    }

    pub fn has(&self, name: &str) -> bool {
        self.0.contains_key(name)
    }

    /// Reads one extension of the object at the JSON path `owner`.
    pub fn get<T: DeserializeOwned>(&self, name: &str, owner: impl Display) -> Result<Option<T>> {
        let Some(json) = self.0.get(name) else { return Ok(None) };
        // Serde would also fill a struct from an array, whose indices have not been checked.
        if !json.is_object() {
            return Err(invalid(format!("{owner}.extensions.{name}"), "it must be an object"));
        }
        serde_path_to_error::deserialize(json).map(Some).map_err(|error| {
            let path = format!("{owner}.extensions.{name}.{}", error.path());
            invalid(path.trim_end_matches('.'), error.inner())
        })
    }
}
