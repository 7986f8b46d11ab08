//! Shorthand for wgpu's descriptors. Bindings are numbered in the order given.

use lysa_assets_gpu::wgpu31::wgpu;
use wgpu::util::DeviceExt;
use zerocopy::{Immutable, IntoBytes};

pub const UNIFORM: wgpu::BindingType = wgpu::BindingType::Buffer {
    ty: wgpu::BufferBindingType::Uniform,
    has_dynamic_offset: false,
    min_binding_size: None,
};

pub const STORAGE: wgpu::BindingType = wgpu::BindingType::Buffer {
    ty: wgpu::BufferBindingType::Storage { read_only: true },
    has_dynamic_offset: false,
    min_binding_size: None,
};

pub fn layout(
    device: &wgpu::Device,
    types: impl IntoIterator<Item = wgpu::BindingType>,
) -> wgpu::BindGroupLayout {
    let visibility = wgpu::ShaderStages::VERTEX_FRAGMENT;
    let entries: Vec<_> = (types.into_iter().zip(0..))
        .map(|(ty, binding)| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None })
        .collect();
    device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
        label: None,
        entries: &entries,
    })
}

pub fn group<'a>(
    device: &wgpu::Device,
    layout: &wgpu::BindGroupLayout,
    resources: impl IntoIterator<Item = wgpu::BindingResource<'a>>,
) -> wgpu::BindGroup {
    let entries: Vec<_> = (resources.into_iter().zip(0..))
        .map(|(resource, binding)| wgpu::BindGroupEntry { binding, resource })
        .collect();
    device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries })
}

pub fn buffer(
    device: &wgpu::Device,
    usage: wgpu::BufferUsages,
    value: &(impl IntoBytes + Immutable + ?Sized),
) -> wgpu::Buffer {
    let contents = value.as_bytes();
    device.create_buffer_init(&wgpu::util::BufferInitDescriptor { label: None, contents, usage })
}

/// An empty buffer cannot be bound, so it gets one element.
pub fn storage<T: IntoBytes + Immutable + Default>(
    device: &wgpu::Device,
    values: &[T],
) -> wgpu::Buffer {
    let filler = [T::default()];
    buffer(
        device,
        wgpu::BufferUsages::STORAGE,
        if values.is_empty() { &filler[..] } else { values },
    )
}

/// A 2D texture to draw into.
pub fn texture(
    [width, height]: [u32; 2],
    format: wgpu::TextureFormat,
) -> wgpu::TextureDescriptor<'static> {
    wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: wgpu::TextureUsages::RENDER_ATTACHMENT,
        view_formats: &[],
        texture_binding_view_dimension: None,
    }
}
