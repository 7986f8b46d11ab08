//! A material asset, and the table of parameters that it overrides.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::Bytes;
use crate::json::Fields;
use crate::texture::Texture;

/// Textures and uniforms to set on any material.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct MaterialAsset {
    /// The `texture` blocks, in order.
    pub textures: Vec<MaterialTexture>,
    /// The `uniform` blocks, in order.
    pub uniforms: Vec<Uniform>,
    /// The meta file's other fields, such as `name` and `category`.
    pub user_fields: Fields,
}

/// A texture parameter.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct MaterialTexture {
    /// The parameter's name.
    pub name: String,
    /// The file, and what tells it from others of that name.
    pub key: TextureKey,
    /// The file's content.
    pub encoded: Bytes,
    /// The texture, if the file is PNG, JPEG or KTX2.
    pub texture: Option<Arc<Texture>>,
    /// The block's other fields.
    pub user_fields: Fields,
}

/// The key under which to cache a bundle's texture.
///
/// Bundles that give the same file name and hash have equal keys and can share one upload. Without
/// a hash the key holds the bundle's name, so equal file names never collide.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub struct TextureKey {
    /// The file's name within the bundle.
    pub file: String,
    /// The block's `hash`.
    pub hash: Option<String>,
    /// The bundle's name, if there is no hash.
    pub bundle: Option<String>,
}

/// A uniform parameter.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Uniform {
    /// The parameter's name.
    pub name: String,
    /// The number of elements. Each has an equal share of `data`.
    pub size: usize,
    /// The numbers.
    pub data: Vec<f64>,
    /// The block's other fields.
    pub user_fields: Fields,
}

impl Uniform {
    /// A uniform with one element for each number.
    pub fn new(name: impl Into<String>, data: impl Into<Vec<f64>>) -> Self {
        let data = data.into();
        Self { name: name.into(), size: data.len(), data, user_fields: Fields::new() }
    }
}

/// A material's parameters by name.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Material {
    /// The textures.
    pub textures: BTreeMap<String, MaterialTexture>,
    /// The uniforms.
    pub uniforms: BTreeMap<String, Uniform>,
}

impl MaterialAsset {
    /// Sets this asset's textures and uniforms on `material`, and leaves its others.
    pub fn apply(&self, material: &mut Material) {
        material
            .textures
            .extend(self.textures.iter().map(|texture| (texture.name.clone(), texture.clone())));
        material
            .uniforms
            .extend(self.uniforms.iter().map(|uniform| (uniform.name.clone(), uniform.clone())));
    }
}
