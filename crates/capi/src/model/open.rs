//! From a file to its model.

use std::ffi::{c_char, c_void};
use std::mem::{MaybeUninit, take};
use std::sync::Arc;

use lysa_assets_format::model::Model;
use lysa_assets_format::scene::SceneGraph;
use lysa_vfs::{Bytes, Vfs};

use super::clip::LysaClip;
use super::image::{LysaImage, LysaTexture};
use super::material::LysaMaterial;
use super::mesh::LysaMesh;
use super::node::{LysaCamera, LysaLight, LysaNode, LysaSkin};
use super::values::LYSA_NONE;
use crate::arguments::{cleared, input, invalid, required, text};
use crate::files::{LysaVfs, ask};
use crate::owner::LysaOwner;
use crate::status::{Failure, LysaStatus, Result, guarded, release};

/// The whole model of an `.assets` file of any version. Its records refer to each other by index,
/// and every index has been checked.
#[repr(C)]
#[derive(Default)]
pub struct LysaModel {
    /// The scene's name, or "".
    pub name: *const c_char,
    /// The scene's custom properties as JSON text, or "".
    pub extras: *const c_char,
    /// What textures refer to.
    pub images: *const LysaImage,
    /// The length of `images`.
    pub image_count: usize,
    /// What the slots of materials refer to.
    pub textures: *const LysaTexture,
    /// The length of `textures`.
    pub texture_count: usize,
    /// What surfaces refer to.
    pub materials: *const LysaMaterial,
    /// The length of `materials`.
    pub material_count: usize,
    /// A model with meshes but no nodes is a mesh library.
    pub meshes: *const LysaMesh,
    /// The length of `meshes`.
    pub mesh_count: usize,
    /// They form a forest, whose roots have no parent.
    pub nodes: *const LysaNode,
    /// The length of `nodes`.
    pub node_count: usize,
    /// What nodes refer to.
    pub skins: *const LysaSkin,
    /// The length of `skins`.
    pub skin_count: usize,
    /// What nodes refer to.
    pub lights: *const LysaLight,
    /// The length of `lights`.
    pub light_count: usize,
    /// What nodes refer to.
    pub cameras: *const LysaCamera,
    /// The length of `cameras`.
    pub camera_count: usize,
    /// The first is the default.
    pub clips: *const LysaClip,
    /// The length of `clips`.
    pub clip_count: usize,
    owner: Option<Box<LysaModelOwner>>,
}

/// What keeps a model's pointers alive. It is private to the library.
pub struct LysaModelOwner {
    graph: Arc<SceneGraph>,
    _memory: LysaOwner,
}

impl LysaModel {
    fn new(file: Bytes) -> Result<Self> {
        let (model, mut owner) = (Model::parse(&file)?, LysaOwner::default());
        let graph = Arc::new(model.graph()?);
        let mut meshes = Vec::with_capacity(model.meshes.len());
        for mesh in &model.meshes {
            let named = |failure: Failure| failure.within(format_args!("mesh {:?}", mesh.name));
            meshes.push(LysaMesh::new(&mut owner, &mesh).map_err(named)?);
        }
        owner.keep(file.clone());
        Ok(Self {
            name: owner.text(model.scene.name),
            extras: owner.text(model.scene.extras),
            images: owner.table(&model.images, LysaImage::new),
            image_count: model.images.len(),
            textures: owner.array(model.textures.iter().map(LysaTexture::from)),
            texture_count: model.textures.len(),
            materials: owner.table(&model.materials, LysaMaterial::new),
            material_count: model.materials.len(),
            meshes: owner.array(meshes),
            mesh_count: model.meshes.len(),
            nodes: owner.table(graph.nodes(), LysaNode::new),
            node_count: model.nodes.len(),
            skins: owner.table(graph.skins(), LysaSkin::new),
            skin_count: model.skins.len(),
            lights: owner.table(&model.lights, LysaLight::new),
            light_count: model.lights.len(),
            cameras: owner.table(&model.cameras, LysaCamera::new),
            camera_count: model.cameras.len(),
            clips: owner
                .table(model.clips.iter().zip(graph.animations()), |owner, (clip, played)| {
                    LysaClip::new(owner, &clip, played, graph.nodes())
                }),
            clip_count: model.clips.len(),
            owner: Some(LysaModelOwner { graph, _memory: owner }.into()),
        })
    }

    pub(super) fn graph(&self) -> Result<&Arc<SceneGraph>> {
        self.owner
            .as_ref()
            .map(|owner| &owner.graph)
            .ok_or_else(|| invalid("the model is not open"))
    }
}

/// Reads and checks an `.assets` file. Images point into its bytes, and so do vertices and keys
/// wherever they are tight and aligned, as in a file for `--target desktop`.
///
/// # Safety
///
/// `path` is a C string.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lysa_model_open(
    vfs: Option<&LysaVfs>,
    path: *const c_char,
    model: Option<&mut MaybeUninit<LysaModel>>,
) -> LysaStatus {
    let open = |files: &Vfs, path: &str| {
        LysaModel::new(files.read(path)?).map_err(|failure| failure.within(path))
    };
    // SAFETY: The caller's promise.
    unsafe { ask(vfs, path, model, open) }
}

/// Like `lysa_model_open` for a file that you have read. It is copied.
///
/// # Safety
///
/// `data` has `size` bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lysa_model_from_bytes(
    data: *const c_void,
    size: usize,
    model: Option<&mut MaybeUninit<LysaModel>>,
) -> LysaStatus {
    guarded(|| {
        let model = cleared("model", model)?;
        // SAFETY: The caller's promise.
        let file = unsafe { input("data", data.cast(), size) }?;
        *model = LysaModel::new(Bytes::copy_from_slice(file))?;
        Ok(())
    })
}

/// Finds the first clip with a name. A failure gives `LYSA_NONE`.
///
/// # Safety
///
/// `name` is a C string.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lysa_model_find_clip(
    model: Option<&LysaModel>,
    name: *const c_char,
    clip: Option<&mut MaybeUninit<u32>>,
) -> LysaStatus {
    // SAFETY: The caller's promise.
    unsafe {
        find("clip", model, name, clip, |graph, name| {
            graph.animations().iter().position(|clip| clip.name() == name)
        })
    }
}

/// Finds the first node with a name. A failure gives `LYSA_NONE`.
///
/// # Safety
///
/// `name` is a C string.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lysa_model_find_node(
    model: Option<&LysaModel>,
    name: *const c_char,
    node: Option<&mut MaybeUninit<u32>>,
) -> LysaStatus {
    // SAFETY: The caller's promise.
    unsafe {
        find("node", model, name, node, |graph, name| {
            graph.nodes().iter().position(|node| node.name == name)
        })
    }
}

/// # Safety
///
/// `name` is null or a C string.
unsafe fn find(
    kind: &str,
    model: Option<&LysaModel>,
    name: *const c_char,
    index: Option<&mut MaybeUninit<u32>>,
    position: fn(&SceneGraph, &str) -> Option<usize>,
) -> LysaStatus {
    guarded(|| {
        let index = required(kind, index)?.write(LYSA_NONE);
        // SAFETY: The caller's promise.
        let (graph, name) = (required("model", model)?.graph()?, unsafe { text("name", name) }?);
        let missing = || Failure::new(LysaStatus::NotFound, format!("no {kind} is named {name:?}"));
        *index = position(graph, name).ok_or_else(missing)? as u32;
        Ok(())
    })
}

/// Frees a model, and zeroes the struct. Its poses stay usable.
#[unsafe(no_mangle)]
pub extern "C" fn lysa_model_free(model: Option<&mut LysaModel>) {
    release(model.map(take));
}
