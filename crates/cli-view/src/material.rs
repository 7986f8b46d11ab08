//! A bind group for each material: its textures with their samplers, and the factors.

use lysa_assets_gpu::format::model::{AlphaMode, Material};
use lysa_assets_gpu::format::{CullMode, Slot};
use lysa_assets_gpu::wgpu31::{GpuModel, Uploader, wgpu};
use wgpu::util::DeviceExt;
use zerocopy::{Immutable, IntoBytes};

use crate::bindings;

/// The six of every material, and transmission.
pub const SLOTS: usize = 7;

pub struct BoundMaterial {
    pub group: wgpu::BindGroup,
    pub cull: CullMode,
    pub blended: bool,
    pub uv_sets: [u32; SLOTS],
}

/// `Material` in the shader.
#[derive(Immutable, IntoBytes)]
#[repr(C)]
struct Factors {
    albedo: [f32; 4],
    emissive: [f32; 3],
    metallic: f32,
    roughness: f32,
    normal_scale: f32,
    alpha_cutoff: f32,
    least_alpha: f32,
    occlusion_strength: f32,
    transmission: f32,
    unlit: u32,
    padding: u32,
    uv_rows: [[[f32; 4]; 2]; SLOTS],
}

pub fn layout(device: &wgpu::Device) -> wgpu::BindGroupLayout {
    let texture = wgpu::BindingType::Texture {
        sample_type: wgpu::TextureSampleType::Float { filterable: true },
        view_dimension: wgpu::TextureViewDimension::D2,
        multisampled: false,
    };
    let sampler = wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Filtering);
    let slots = (0..SLOTS).flat_map(|_| [texture, sampler]);
    bindings::layout(device, slots.chain([bindings::UNIFORM]))
}

/// The model's materials, and then one for surfaces that have none.
pub fn bind_all(
    gpu: &Uploader,
    layout: &wgpu::BindGroupLayout,
    model: &GpuModel,
) -> Vec<BoundMaterial> {
    let device = gpu.device();
    let white = (white_texel(gpu), device.create_sampler(&Default::default()));
    let bind = |material: Material<'_>| {
        let (transmission, last) = transmission(&material);
        let slots = std::array::from_fn(|slot| material.slots().get(slot).copied().unwrap_or(last));
        let textures = slots.iter().flat_map(|slot| {
            let (view, sampler) =
                model.texture(slot).map_or((&white.0, &white.1), |t| (&t.view, &t.sampler));
            [wgpu::BindingResource::TextureView(view), wgpu::BindingResource::Sampler(sampler)]
        });
        let has_normal_map = model.texture(&material.normal_slot).is_some();
        let factors = factors(&material, &slots, transmission, has_normal_map);
        let factors = bindings::buffer(device, wgpu::BufferUsages::UNIFORM, &factors);
        BoundMaterial {
            group: bindings::group(device, layout, textures.chain([factors.as_entire_binding()])),
            cull: material.cull_mode,
            blended: material.alpha_mode == AlphaMode::Blend || transmission > 0.0,
            uv_sets: slots.map(|slot| slot.uv_set),
        }
    };
    model.descriptions().materials().into_iter().chain([Material::default()]).map(bind).collect()
}

/// Glass is blended, without refraction, so that what lies behind it shows.
fn transmission(material: &Material<'_>) -> (f32, Slot) {
    let mut extensions = material.extensions.iter();
    let glass = extensions.find(|e| e.name == "KHR_materials_transmission").unwrap_or_default();
    let factor = glass.factors.iter().find(|factor| factor.name == "transmissionFactor");
    let slot = glass.slots.iter().find(|slot| slot.name == "transmissionTexture");
    let factor = factor.and_then(|factor| factor.values.iter().next());
    (factor.unwrap_or(0.0), slot.unwrap_or_default().slot)
}

fn factors(
    material: &Material<'_>,
    slots: &[Slot; SLOTS],
    transmission: f32,
    has_normal_map: bool,
) -> Factors {
    Factors {
        albedo: material.base_color,
        emissive: material.emissive.map(|channel| channel * material.emissive_strength),
        metallic: material.metallic,
        roughness: material.roughness,
        normal_scale: if has_normal_map { material.normal_scale } else { 0.0 },
        alpha_cutoff: match material.alpha_mode {
            AlphaMode::Mask { cutoff } => cutoff,
            AlphaMode::Opaque | AlphaMode::Blend => 0.0,
        },
        least_alpha: if material.alpha_mode == AlphaMode::Blend { 0.0 } else { 1.0 },
        occlusion_strength: material.occlusion_strength,
        transmission,
        unlit: material.unlit.into(),
        padding: 0,
        uv_rows: slots.map(|slot| {
            let [u, v, offset] = slot.transform;
            [0, 1].map(|row| [u[row], v[row], offset[row], 0.0])
        }),
    }
}

fn white_texel(gpu: &Uploader) -> wgpu::TextureView {
    let descriptor = wgpu::TextureDescriptor {
        usage: wgpu::TextureUsages::TEXTURE_BINDING,
        ..bindings::texture([1, 1], wgpu::TextureFormat::Rgba8Unorm)
    };
    let texture = gpu.device().create_texture_with_data(
        gpu.queue(),
        &descriptor,
        Default::default(),
        &[255; 4],
    );
    texture.create_view(&Default::default())
}
