//! Materials with glTF's own meaning. Only specular-glossiness is converted.

use lysa_assets_format::{CullMode, Slot, model};
use lysa_gltf_import::{
    AlphaMode, ExtensionTexture, Material, MaterialExtension, Scene, TextureContent,
};
use lysa_texture_build::Alpha;

use crate::images::Request;
use crate::report::Role;
use crate::shading::{self, BaseColor, MetalRough, Tint};

/// Gives the slot for an image. It is called in the same order on every pass over a scene.
pub(super) type Bind<'a> = dyn FnMut(Request) -> Slot + 'a;

/// Whether the list starts with glTF's default material, as Lysa's does.
pub(super) fn has_default(scene: &Scene) -> bool {
    scene.meshes.iter().flat_map(|mesh| &mesh.primitives).any(|p| p.material.is_none())
}

pub(super) fn all<'a>(
    scene: &'a Scene,
    tint: Tint,
    bind: &mut Bind<'_>,
) -> Vec<model::Material<'a>> {
    let default = model::Material { name: shading::DEFAULT_NAME, ..Default::default() };
    let own = scene.materials.iter().map(|source| material(source, tint, bind));
    has_default(scene).then_some(default).into_iter().chain(own).collect()
}

fn material<'a>(source: &'a Material, tint: Tint, bind: &mut Bind<'_>) -> model::Material<'a> {
    // Lysa shows an unlit image as an emissive one, untinted.
    let tint = if source.unlit { Tint::InMaterial } else { tint };
    let (alpha_mode, alpha) = match source.alpha_mode {
        AlphaMode::Opaque => (model::AlphaMode::Opaque, Alpha::Opaque),
        AlphaMode::Mask { cutoff } => (model::AlphaMode::Mask { cutoff }, cut_out(cutoff, tint)),
        AlphaMode::Blend => (model::AlphaMode::Blend, Alpha::Blend),
    };
    let BaseColor { factor: base_color, map: color_map } = shading::base_color(source, alpha, tint);
    let MetalRough { metallic, roughness, map: metal_rough_map } = shading::metal_rough(source);

    // In the order in which Lysa's view numbers its textures.
    let [base_color_slot, metallic_slot, emissive_slot, normal_slot, occlusion_slot] = [
        color_map,
        metal_rough_map,
        source.emissive_texture.map(|map| shading::color_map(Role::Emissive, map)),
        source.normal_texture.map(|map| shading::normal_map(Role::Normal, map)),
        source.occlusion_texture.map(|map| shading::data_map(Role::Occlusion, map)),
    ]
    .map(|map| map.map(&mut *bind).unwrap_or_default());

    model::Material {
        name: &source.name,
        extras: &source.extras,
        cull_mode: if source.double_sided { CullMode::None } else { CullMode::Back },
        alpha_mode,
        unlit: source.unlit,
        base_color,
        base_color_slot,
        metallic,
        metallic_slot,
        roughness,
        roughness_slot: metallic_slot,
        emissive: source.emissive,
        emissive_strength: source.emissive_strength,
        emissive_slot,
        normal_scale: source.normal_scale,
        normal_slot,
        occlusion_strength: source.occlusion_strength,
        occlusion_slot,
        extensions: source.extensions.iter().map(|source| extension(source, bind)).collect(),
    }
}

/// An image with the tint in it is shared with Lysa, which needs an alpha of 0 or 1.
fn cut_out(cutoff: f32, tint: Tint) -> Alpha {
    match tint {
        Tint::InImage => Alpha::Mask { cutoff },
        Tint::InMaterial => Alpha::Cutout { cutoff },
    }
}

fn extension(source: &MaterialExtension, bind: &mut Bind<'_>) -> model::Extension<'static> {
    let factors = (source.factors.iter())
        .map(|factor| model::Factor { name: factor.name, values: factor.values.clone().into() });
    let slots =
        source.textures.iter().map(|&ExtensionTexture { name, content, texture, .. }| {
            let map = match content {
                TextureContent::Color => shading::color_map,
                TextureContent::Normal => shading::normal_map,
                TextureContent::Data => shading::data_map,
                TextureContent::Alpha => shading::alpha_map,
            };
            model::NamedSlot { name, slot: bind(map(Role::Extension, texture)) }
        });
    model::Extension { name: source.name, factors: factors.collect(), slots: slots.collect() }
}
