//! A bind group for each material: five textures with their samplers, and the factors.

use lysa_assets_gpu::format::{CullMode, Material, Transparency};
use lysa_assets_gpu::wgpu31::{GpuScene, Uploader, wgpu};
use wgpu::util::DeviceExt;
use zerocopy::{Immutable, IntoBytes};

const SLOTS: u32 = 5;

pub struct BoundMaterial {
    pub group: wgpu::BindGroup,
    pub cull: Option<wgpu::Face>,
    pub blended: bool,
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
    uv_rows: [[[f32; 4]; 2]; SLOTS as usize],
}

pub fn layout(device: &wgpu::Device) -> wgpu::BindGroupLayout {
    let texture = wgpu::BindingType::Texture {
        sample_type: wgpu::TextureSampleType::Float { filterable: true },
        view_dimension: wgpu::TextureViewDimension::D2,
        multisampled: false,
    };
    let sampler = wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Filtering);
    let slots = (0..SLOTS).flat_map(|_| [texture, sampler]);
    crate::bindings::layout(device, slots.chain([crate::bindings::UNIFORM]))
}

/// The scene's materials, and then one for surfaces that have none.
pub fn bind_all(
    gpu: &Uploader,
    layout: &wgpu::BindGroupLayout,
    scene: &GpuScene,
) -> Vec<BoundMaterial> {
    let device = gpu.device();
    let white = (white_texel(gpu), device.create_sampler(&Default::default()));
    let bind = |material: Material<'_>| {
        let slots = material.slots().into_iter().flat_map(|slot| {
            let (view, sampler) =
                scene.texture(&slot).map_or((&white.0, &white.1), |t| (&t.view, &t.sampler));
            [wgpu::BindingResource::TextureView(view), wgpu::BindingResource::Sampler(sampler)]
        });
        let factors = crate::bindings::buffer(
            device,
            wgpu::BufferUsages::UNIFORM,
            &factors(&material, scene),
        );
        BoundMaterial {
            group: crate::bindings::group(
                device,
                layout,
                slots.chain([factors.as_entire_binding()]),
            ),
            cull: match material.cull_mode {
                CullMode::None => None,
                CullMode::Front => Some(wgpu::Face::Front),
                CullMode::Back => Some(wgpu::Face::Back),
            },
            blended: is_blended(&material),
        }
    };
    scene.materials().chain([Material::default()]).map(bind).collect()
}

fn is_blended(material: &Material<'_>) -> bool {
    material.transparency == Transparency::Alpha && material.alpha_scissor <= 0.0
}

/// The shader always multiplies a factor by a texture, so Lysa's exceptions are applied here.
fn factors(material: &Material<'_>, scene: &GpuScene) -> Factors {
    let [has_albedo, _, _, has_emissive, has_normal] =
        material.slots().map(|slot| scene.texture(&slot).is_some());
    let strength = if has_emissive { material.emissive_strength } else { 1.0 };
    let normal_scale = if material.normal_scale > 0.0 { material.normal_scale } else { 1.0 };
    Factors {
        albedo: if has_albedo { [1.0; 4] } else { material.albedo },
        emissive: material.emissive.map(|channel| channel * strength),
        metallic: material.metallic,
        roughness: material.roughness,
        normal_scale: if has_normal { normal_scale } else { 0.0 },
        alpha_cutoff: match material.transparency {
            Transparency::Opaque => 0.0,
            Transparency::Alpha => material.alpha_scissor,
        },
        least_alpha: if is_blended(material) { 0.0 } else { 1.0 },
        uv_rows: material.slots().map(|slot| {
            let [u, v, offset] = slot.transform;
            [0, 1].map(|row| [u[row], v[row], offset[row], 0.0])
        }),
    }
}

fn white_texel(gpu: &Uploader) -> wgpu::TextureView {
    let descriptor = wgpu::TextureDescriptor {
        usage: wgpu::TextureUsages::TEXTURE_BINDING,
        ..crate::bindings::texture([1, 1], wgpu::TextureFormat::Rgba8Unorm)
    };
    let texture = gpu.device().create_texture_with_data(
        gpu.queue(),
        &descriptor,
        Default::default(),
        &[255; 4],
    );
    texture.create_view(&Default::default())
}
