//! A whole bundle, with the files that its meta files name decoded.

use std::collections::BTreeMap;
use std::sync::Arc;

use lysa_vfs::{AssetPath, Kind, Vfs};

use super::folder::{Folder, MATERIAL_FILE, OBJECT_FILE};
use super::{MaterialAsset, MaterialTexture, MeshFlags, TextureKey, meta};
use crate::error::bail;
use crate::json::Fields;
use crate::origin::{Origin, is_disguised};
use crate::texture::{Texture, TextureOptions};
use crate::{Bytes, Result};

/// How to load a bundle.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct BundleOptions {
    /// The flags of an object whose meta file has no `mesh_flags`.
    pub mesh_flags: MeshFlags,
    /// How to decode a material's textures.
    pub texture: TextureOptions,
}

impl BundleOptions {
    /// Sets [`mesh_flags`](field@Self::mesh_flags).
    #[must_use]
    pub const fn mesh_flags(self, mesh_flags: MeshFlags) -> Self {
        Self { mesh_flags, ..self }
    }

    /// Sets [`texture`](field@Self::texture).
    #[must_use]
    pub const fn texture(self, texture: TextureOptions) -> Self {
        Self { texture, ..self }
    }
}

/// The content of a bundle: an object, a material or both.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Bundle {
    /// What `object.asset` describes.
    pub object: Option<ObjectAsset>,
    /// What `material.asset` describes.
    pub material: Option<MaterialAsset>,
}

/// A mesh and the flags to load it with.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ObjectAsset {
    /// The mesh file's name within the bundle.
    pub mesh_name: String,
    /// The meta file's `mesh_flags` or, if it has none, the caller's.
    pub mesh_flags: MeshFlags,
    /// The mesh.
    pub mesh: Mesh,
    /// The meta file's other fields.
    pub user_fields: Fields,
}

/// An object's mesh file.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Mesh {
    /// A glTF or GLB model.
    #[cfg(feature = "gltf")]
    Gltf(Box<crate::gltf::Model>),
    /// An FBX model.
    #[cfg(feature = "fbx")]
    Fbx(Box<crate::fbx::Model>),
    /// A file of a type that is not decoded, such as USD, or whose feature is off.
    Undecoded {
        /// Its name within the bundle.
        name: String,
        /// Its content.
        bytes: Bytes,
    },
}

impl Bundle {
    /// Reads a bundle, given its folder, its zip file (of any extension) or its meta file.
    pub fn load(vfs: &Vfs, name: &str, options: &BundleOptions) -> Result<Self> {
        let path = AssetPath::new(name)?;
        let folder = match (vfs.stat(path)?.kind, path.file_name()) {
            (Kind::Directory, _) => Folder::new(vfs.clone(), path, path),
            (_, OBJECT_FILE | MATERIAL_FILE) => {
                let parent = path.parent().unwrap_or(path);
                Folder::new(vfs.clone(), parent, parent)
            }
            _ => {
                return crate::load_with(vfs, name, |file, _| {
                    Folder::in_archive(path, file)?.read(options)
                });
            }
        };
        folder.read(options).map_err(|error| match error.asset() {
            Some(_) => error,
            None => crate::file::blame(error, vfs, path),
        })
    }
}

impl Folder {
    fn read(&self, options: &BundleOptions) -> Result<Bundle> {
        let object = self.meta(OBJECT_FILE, |file, path| {
            let meta = meta::Object::decode(path, &file)?;
            Ok(ObjectAsset {
                mesh_name: meta.mesh.written.clone(),
                mesh_flags: meta.flags.unwrap_or(options.mesh_flags),
                mesh: self.mesh(meta.mesh)?,
                user_fields: meta.user_fields,
            })
        })?;
        let material = self.meta(MATERIAL_FILE, |file, path| {
            MaterialAsset::read(self, meta::Material::decode(path, &file)?, &options.texture)
        })?;
        if object.is_none() && material.is_none() {
            let entries = self.vfs.list(&self.path)?;
            let names = || entries.iter().map(|entry| entry.path.file_name());
            let similar = names().find(|name| name.to_lowercase().ends_with(".asset"));
            let hint = similar.map(|name| format!("; is {name} misnamed?")).unwrap_or_default();
            bail!(Invalid, "the bundle has neither {OBJECT_FILE} nor {MATERIAL_FILE}{hint}");
        }
        Ok(Bundle { object, material })
    }

    fn mesh(&self, link: crate::link::Link) -> Result<Mesh> {
        let name = link.written.clone();
        let path = link.follow()?;
        #[cfg(feature = "gltf")]
        if path.has_extension("gltf") || path.has_extension("glb") {
            let model = crate::gltf::Model::load(&self.vfs, path.as_str(), &Default::default())?;
            return Ok(Mesh::Gltf(model.into()));
        }
        #[cfg(feature = "fbx")]
        if path.has_extension("fbx") {
            let model = crate::fbx::Model::load(&self.vfs, path.as_str(), &Default::default())?;
            return Ok(Mesh::Fbx(model.into()));
        }
        Ok(Mesh::Undecoded { name, bytes: self.vfs.read(path)? })
    }
}

impl MaterialAsset {
    fn read(folder: &Folder, meta: meta::Material, options: &TextureOptions) -> Result<Self> {
        let mut files = BTreeMap::new();
        let mut textures = Vec::new();
        for meta::Texture { name, file, hash, user_fields } in meta.textures {
            let bundle = hash.is_none().then(|| folder.bundle.to_string());
            let key = TextureKey { file: file.written.clone(), hash, bundle };
            let path = file.follow()?;
            if !files.contains_key(&path) {
                files.insert(path.clone(), read_texture(folder, path.as_str(), options)?);
            }
            let (encoded, texture) = files[&path].clone();
            textures.push(MaterialTexture { name, key, encoded, texture, user_fields });
        }
        Ok(Self { textures, uniforms: meta.uniforms, user_fields: meta.user_fields })
    }
}

fn read_texture(
    folder: &Folder,
    name: &str,
    options: &TextureOptions,
) -> Result<(Bytes, Option<Arc<Texture>>)> {
    crate::load_with(&folder.vfs, name, |file, path| {
        let is_known = ["png", "jpg", "jpeg", "ktx2"].iter().any(|kind| path.has_extension(kind))
            || is_disguised(&file, path)
            || (cfg!(feature = "hdr") && path.has_extension("hdr"));
        let read = || Texture::read(file.clone(), Origin::of(path), options);
        let texture = is_known.then(read).transpose()?;
        Ok((file, texture.map(Arc::new)))
    })
}
