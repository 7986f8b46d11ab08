//! Materials, each as a `GltfMaterial` and, under its label with `/std`, a `StandardMaterial`.

use std::collections::HashSet;

use bevy::asset::LoadContext;
use bevy::gltf::GltfMaterial;
use bevy::math::Affine2;
use bevy::mesh::UvChannel;
use bevy::prelude::*;
use bevy::render::render_resource::Face;
use lysa_assets_format::model::{self, Material, Model};
use lysa_assets_format::{CullMode, Slot};

use super::named::Named;
use super::textures::Textures;
use super::tree::Tree;

pub struct Materials<'a> {
    pub assets: Named<GltfMaterial>,
    sources: Vec<Material<'a>>,
    default: Material<'a>,
    /// 1 if the converter put glTF's default material first, which has no number in the source.
    first_numbered: usize,
}

impl<'a> Materials<'a> {
    pub fn new(model: &Model<'a>) -> Self {
        let sources = model.materials.to_vec();
        let inserted = Material { name: "default", ..Material::default() };
        let first_numbered = usize::from(sources.first() == Some(&inserted));
        Self { assets: Named::default(), sources, default: Material::default(), first_numbered }
    }

    pub fn add(
        &mut self,
        model: &Model<'_>,
        tree: &Tree<'_>,
        textures: &Textures<'_>,
        context: &mut LoadContext<'_>,
    ) {
        for index in self.first_numbered..self.sources.len() {
            let handle = self.add_one(Some(index), false, textures, context);
            self.assets.push(self.sources[index].name, handle);
        }
        self.add_one(None, false, textures, context);
        let mirrored = tree.nodes.iter().filter(|node| node.mirrored);
        let mirrored: HashSet<usize> = mirrored.filter_map(|node| node.source.mesh).collect();
        let meshes = model.meshes.iter().enumerate().filter(|(index, _)| mirrored.contains(index));
        let used = meshes.flat_map(|(_, mesh)| mesh.surfaces).map(|surface| surface.material);
        for material in used.collect::<HashSet<_>>() {
            self.add_one(material, true, textures, context);
        }
    }

    pub fn source(&self, material: Option<usize>) -> &Material<'a> {
        self.number(material).map_or(&self.default, |n| &self.sources[self.first_numbered + n])
    }

    pub fn handle(&self, material: Option<usize>) -> Option<Handle<GltfMaterial>> {
        self.assets.all.get(self.number(material)?).cloned()
    }

    pub fn standard_label(&self, material: Option<usize>, mirrored: bool) -> String {
        self.label(material, mirrored) + "/std"
    }

    fn label(&self, material: Option<usize>, is_scale_inverted: bool) -> String {
        match self.number(material) {
            Some(index) => GltfAssetLabel::Material { index, is_scale_inverted }.to_string(),
            None if is_scale_inverted => format!("{} (inverted)", GltfAssetLabel::DefaultMaterial),
            None => GltfAssetLabel::DefaultMaterial.to_string(),
        }
    }

    fn number(&self, material: Option<usize>) -> Option<usize> {
        material?.checked_sub(self.first_numbered)
    }

    fn add_one(
        &self,
        material: Option<usize>,
        mirrored: bool,
        textures: &Textures<'_>,
        context: &mut LoadContext<'_>,
    ) -> Handle<GltfMaterial> {
        let (gltf, standard) = convert(self.source(material), mirrored, textures);
        context.add_labeled_asset(self.standard_label(material, mirrored), standard);
        context.add_labeled_asset(self.label(material, mirrored), gltf)
    }
}

fn convert(
    source: &Material<'_>,
    mirrored: bool,
    textures: &Textures<'_>,
) -> (GltfMaterial, StandardMaterial) {
    let (mut gltf, mut standard) = (GltfMaterial::default(), StandardMaterial::default());
    // The two types have the same fields, and Bevy keeps its conversion private.
    macro_rules! set {
        ($($field:ident: $value:expr,)*) => {$(
            gltf.$field = $value;
            standard.$field = Clone::clone(&gltf.$field);
        )*};
    }
    macro_rules! set_textures {
        ($($texture:ident, $channel:ident: $slot:expr,)*) => {
            set! { $($texture: textures.image($slot), $channel: channel($slot),)* }
        };
    }
    let extensions = Extensions(source.extensions.to_vec());
    let (metallic, roughness) = (source.metallic_slot, source.roughness_slot);
    // Bevy has one transform for all textures: the first one's, which is the base colour's if any.
    let more_slots = extensions.0.iter().flat_map(|e| &e.slots).map(|named| named.slot);
    let mut textured = source.slots().into_iter().chain(more_slots).filter(|s| s.texture.is_some());
    set! {
        base_color: LinearRgba::from_f32_array(source.base_color).into(),
        metallic: source.metallic,
        perceptual_roughness: source.roughness,
        metallic_roughness_texture: textures.metallic_and_roughness(metallic, roughness),
        metallic_roughness_channel: channel(roughness.texture.map_or(metallic, |_| roughness)),
        emissive: LinearRgba::from_f32_array_no_alpha(source.emissive) * source.emissive_strength,
        uv_transform: Affine2::from_cols_array_2d(&textured.next().unwrap_or_default().transform),
        unlit: source.unlit,
        double_sided: source.cull_mode == CullMode::None,
        cull_mode: match source.cull_mode {
            CullMode::None => None,
            CullMode::Back if !mirrored => Some(Face::Back),
            // A file for Lysa says `Front` where its writer has already allowed for the mirror.
            CullMode::Back | CullMode::Front => Some(Face::Front),
        },
        alpha_mode: match source.alpha_mode {
            model::AlphaMode::Opaque => AlphaMode::Opaque,
            model::AlphaMode::Mask { cutoff } => AlphaMode::Mask(cutoff),
            model::AlphaMode::Blend => AlphaMode::Blend,
        },
        ior: extensions.number("ior", "ior", 1.5),
        specular_transmission: extensions.number("transmission", "transmissionFactor", 0.0),
        thickness: extensions.number("volume", "thicknessFactor", 0.0),
        attenuation_distance: extensions.number("volume", "attenuationDistance", f32::INFINITY),
        attenuation_color: extensions.color("volume", "attenuationColor"),
        reflectance: 0.5 * extensions.number("specular", "specularFactor", 1.0),
        specular_tint: extensions.color("specular", "specularColorFactor"),
        clearcoat: extensions.number("clearcoat", "clearcoatFactor", 0.0),
        clearcoat_perceptual_roughness:
            extensions.number("clearcoat", "clearcoatRoughnessFactor", 0.0),
        anisotropy_strength: extensions.number("anisotropy", "anisotropyStrength", 0.0),
        anisotropy_rotation: extensions.number("anisotropy", "anisotropyRotation", 0.0),
    }
    set_textures! {
        base_color_texture, base_color_channel: source.base_color_slot,
        emissive_texture, emissive_channel: source.emissive_slot,
        normal_map_texture, normal_map_channel: source.normal_slot,
        occlusion_texture, occlusion_channel: source.occlusion_slot,
    }
    #[cfg(feature = "pbr_transmission_textures")]
    set_textures! {
        specular_transmission_texture, specular_transmission_channel:
            extensions.slot("transmission", "transmissionTexture"),
        thickness_texture, thickness_channel: extensions.slot("volume", "thicknessTexture"),
    }
    #[cfg(feature = "pbr_specular_textures")]
    set_textures! {
        specular_texture, specular_channel: extensions.slot("specular", "specularTexture"),
        specular_tint_texture, specular_tint_channel:
            extensions.slot("specular", "specularColorTexture"),
    }
    #[cfg(feature = "pbr_multi_layer_material_textures")]
    set_textures! {
        clearcoat_texture, clearcoat_channel: extensions.slot("clearcoat", "clearcoatTexture"),
        clearcoat_roughness_texture, clearcoat_roughness_channel:
            extensions.slot("clearcoat", "clearcoatRoughnessTexture"),
        clearcoat_normal_texture, clearcoat_normal_channel:
            extensions.slot("clearcoat", "clearcoatNormalTexture"),
    }
    #[cfg(feature = "pbr_anisotropy_texture")]
    set_textures! {
        anisotropy_texture, anisotropy_channel: extensions.slot("anisotropy", "anisotropyTexture"),
    }
    (gltf, standard)
}

fn channel(slot: Slot) -> UvChannel {
    if slot.uv_set == 1 { UvChannel::Uv1 } else { UvChannel::Uv0 }
}

/// Looks members up by the extension's name without `KHR_materials_`.
struct Extensions<'a>(Vec<model::Extension<'a>>);

impl<'a> Extensions<'a> {
    fn number(&self, extension: &str, name: &str, default: f32) -> f32 {
        self.values(extension, name).map_or(default, |[value]| value)
    }

    fn color(&self, extension: &str, name: &str) -> Color {
        self.values(extension, name).map_or(Color::WHITE, |[r, g, b]| Color::linear_rgb(r, g, b))
    }

    #[allow(dead_code, reason = "each kind of texture has a feature")]
    fn slot(&self, extension: &str, name: &str) -> Slot {
        let named =
            self.find(extension).and_then(|e| e.slots.iter().find(|slot| slot.name == name));
        named.unwrap_or_default().slot
    }

    fn values<const N: usize>(&self, extension: &str, name: &str) -> Option<[f32; N]> {
        let factor = self.find(extension)?.factors.iter().find(|factor| factor.name == name)?;
        factor.values.to_vec().try_into().ok()
    }

    fn find(&self, name: &str) -> Option<&model::Extension<'a>> {
        self.0.iter().find(|extension| extension.name.strip_prefix("KHR_materials_") == Some(name))
    }
}
