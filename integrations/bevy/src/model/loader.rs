use bevy::asset::io::Reader;
use bevy::asset::{AssetLoader, LoadContext};
use bevy::gltf::extensions::GltfExtensionHandlers;
use bevy::gltf::{DefaultGltfImageSampler, GltfLoader, GltfLoaderSettings, GltfPlugin};
use bevy::prelude::*;
use lysa_assets_format::model::Model;
use lysa_assets_format::raw::MAGIC;
use lysa_vfs::Bytes;

use super::error::ModelError;
use super::materials::Materials;
use super::meshes::Meshes;
use super::named::Named;
use super::options::Options;
use super::scene::Scene;
use super::shared_images::SharedImages;
use super::textures::Textures;
use super::tree::Tree;
use super::{clips, nodes};
use crate::images::gpu_support;

pub const COOKED_EXTENSION: &str = "assets";

/// The files that `rpack cook` replaces with a model of the same stem.
pub const SOURCE_EXTENSIONS: &[&str] = &["glb", "gltf"];

/// Loads an `.assets` file of any version as a [`Gltf`], with the labels of [`GltfAssetLabel`].
///
/// It takes the settings of Bevy's own [`GltfLoader`], to which it hands a glTF that is not cooked.
#[derive(TypePath)]
pub struct ModelLoader {
    uncooked: GltfLoader,
    images: SharedImages,
    extensions: Vec<&'static str>,
}

impl ModelLoader {
    /// `None` in an app without Bevy's `GltfPlugin`, which registers the assets' types.
    pub(crate) fn new(app: &mut App, by_extension: bool) -> Option<Self> {
        let (plugin, world) = (*app.get_added_plugins::<GltfPlugin>().first()?, app.world());
        let uncooked = GltfLoader {
            supported_compressed_formats: gpu_support(world),
            custom_vertex_attributes: plugin.custom_vertex_attributes.clone(),
            default_sampler: world.get_resource::<DefaultGltfImageSampler>()?.get_internal(),
            default_convert_coordinates: plugin.convert_coordinates,
            extensions: world.get_resource::<GltfExtensionHandlers>()?.0.clone(),
            default_skinned_mesh_bounds_policy: plugin.skinned_mesh_bounds_policy,
        };
        let sources = if by_extension { SOURCE_EXTENSIONS } else { &[] };
        let images = SharedImages::new(app.world_mut());
        Some(Self { uncooked, images, extensions: [sources, &[COOKED_EXTENSION]].concat() })
    }

    fn cooked(
        &self,
        file: &Bytes,
        options: &Options<'_>,
        context: &mut LoadContext<'_>,
    ) -> Result<Gltf, ModelError> {
        let model = &Model::parse(file)?;
        let clips =
            if options.settings.load_animations { model.clips.to_vec() } else { Vec::new() };
        let animated = clips.iter().flat_map(|clip| &clip.tracks).map(|track| track.node);
        let tree = &Tree::new(model, &animated.collect::<Vec<_>>())?;

        // First, as the images are made on other threads meanwhile.
        let mut materials = Materials::new(model);
        if !options.settings.load_materials.is_empty() {
            let textures = Textures::new(file, model, &self.images, options, context)?;
            materials.add(model, tree, &textures, context);
            textures.add_requested_labels(context)?;
        }
        let meshes = Meshes::add(model, tree, &materials, options, context)?;
        let clips = clips::add(&clips, tree, context)?;
        let skins = nodes::add_skins(model, options, context);
        let nodes = nodes::add_nodes(tree, &meshes.assets.all, &skins.all, context);

        let label = GltfAssetLabel::Scene(0).to_string();
        let scene = Scene { model, tree, meshes: &meshes, materials: &materials, options };
        context.labeled_asset_scope(label.clone(), |context| scene.build(context))?;
        // Asking for the handle makes the whole model wait for all that its scene needs.
        let mut scenes = Named::default();
        scenes.push(model.scene.name, context.get_label_handle(label));

        Ok(Gltf {
            default_scene: scenes.all.first().cloned(),
            scenes: scenes.all,
            named_scenes: scenes.by_name,
            meshes: meshes.assets.all,
            named_meshes: meshes.assets.by_name,
            materials: materials.assets.all,
            named_materials: materials.assets.by_name,
            nodes: nodes.all,
            named_nodes: nodes.by_name,
            skins: skins.all,
            named_skins: skins.by_name,
            animations: clips.all,
            named_animations: clips.by_name,
            source: None,
        })
    }
}

impl AssetLoader for ModelLoader {
    type Asset = Gltf;
    type Settings = GltfLoaderSettings;
    type Error = ModelError;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        settings: &GltfLoaderSettings,
        context: &mut LoadContext<'_>,
    ) -> Result<Gltf, ModelError> {
        let mut file = Vec::new();
        reader.read_to_end(&mut file).await?;
        if file.starts_with(&MAGIC) || context.path().get_extension() == Some(COOKED_EXTENSION) {
            return self.cooked(&file.into(), &Options::new(&self.uncooked, settings), context);
        }
        Ok(GltfLoader::load_gltf(&self.uncooked, &file, context, settings)
            .await
            .map_err(Box::new)?)
    }

    fn extensions(&self) -> &[&str] {
        &self.extensions
    }
}
