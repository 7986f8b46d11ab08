use bevy::gltf::convert_coordinates::GltfConvertCoordinates;
use bevy::gltf::{GltfLoader, GltfLoaderSettings, GltfSkinnedMeshBoundsPolicy};
use bevy::image::{CompressedImageFormats, ImageSamplerDescriptor};
use bevy::prelude::*;

/// One load's settings, with the defaults of Bevy's `GltfPlugin` filled in.
pub struct Options<'a> {
    pub settings: &'a GltfLoaderSettings,
    pub sampler: ImageSamplerDescriptor,
    pub coordinates: GltfConvertCoordinates,
    pub skin_bounds: GltfSkinnedMeshBoundsPolicy,
    pub support: CompressedImageFormats,
}

impl<'a> Options<'a> {
    pub fn new(defaults: &GltfLoader, settings: &'a GltfLoaderSettings) -> Self {
        let sampler = defaults.default_sampler.lock().unwrap_or_else(|held| held.into_inner());
        Self {
            settings,
            sampler: settings.default_sampler.as_ref().unwrap_or(&sampler).clone(),
            coordinates: (settings.convert_coordinates)
                .unwrap_or(defaults.default_convert_coordinates),
            skin_bounds: (settings.skinned_mesh_bounds_policy)
                .unwrap_or(defaults.default_skinned_mesh_bounds_policy),
            support: defaults.supported_compressed_formats,
        }
    }
}

/// From glTF's forward to Bevy's, and back, if `wanted`.
pub fn half_turn(wanted: bool) -> Transform {
    let turn = Quat::from_xyzw(0.0, 1.0, 0.0, 0.0);
    Transform::from_rotation(if wanted { turn } else { Quat::IDENTITY })
}
