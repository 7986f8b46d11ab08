//! An off-screen picture, where a game would have its window.

use anyhow::Result;
use lysa_assets_gpu::wgpu31::{Uploader, wgpu};

use crate::bindings;

pub const COLOUR: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8UnormSrgb;
pub const DEPTH: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;
pub const SAMPLES: u32 = 4;
const BACKGROUND: wgpu::Color = wgpu::Color { r: 0.35, g: 0.42, b: 0.54, a: 1.0 };

/// Runs `draw` in a new pass and returns the picture as tight rows of RGBA8.
pub fn capture(
    gpu: &Uploader,
    size: [u32; 2],
    draw: impl FnOnce(&mut wgpu::RenderPass),
) -> Result<Vec<u8>> {
    let device = gpu.device();
    let picture = device.create_texture(&wgpu::TextureDescriptor {
        usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC,
        ..bindings::texture(size, COLOUR)
    });
    let [colour, depth] = [COLOUR, DEPTH].map(|format| {
        let descriptor =
            wgpu::TextureDescriptor { sample_count: SAMPLES, ..bindings::texture(size, format) };
        device.create_texture(&descriptor).create_view(&Default::default())
    });

    let mut encoder = device.create_command_encoder(&Default::default());
    draw(&mut encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[Some(wgpu::RenderPassColorAttachment {
            view: &colour,
            depth_slice: None,
            resolve_target: Some(&picture.create_view(&Default::default())),
            ops: wgpu::Operations {
                load: wgpu::LoadOp::Clear(BACKGROUND),
                store: wgpu::StoreOp::Store,
            },
        })],
        depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
            view: &depth,
            depth_ops: Some(wgpu::Operations {
                load: wgpu::LoadOp::Clear(1.0),
                store: wgpu::StoreOp::Discard,
            }),
            stencil_ops: None,
        }),
        ..Default::default()
    }));
    read_back(gpu, encoder, &picture)
}

fn read_back(
    gpu: &Uploader,
    mut encoder: wgpu::CommandEncoder,
    picture: &wgpu::Texture,
) -> Result<Vec<u8>> {
    let row_bytes = picture.width() * 4;
    let pitch = row_bytes.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
    let buffer = &gpu.device().create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size: u64::from(pitch) * u64::from(picture.height()),
        usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
        mapped_at_creation: false,
    });
    let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(pitch), ..Default::default() };
    let destination = wgpu::TexelCopyBufferInfo { buffer, layout };
    encoder.copy_texture_to_buffer(picture.as_image_copy(), destination, picture.size());
    gpu.queue().submit([encoder.finish()]);

    // If mapping fails, so does `get_mapped_range`.
    buffer.map_async(wgpu::MapMode::Read, .., drop);
    gpu.device().poll(wgpu::PollType::wait_indefinitely())?;
    let padded = buffer.get_mapped_range(..)?;
    let rows: Vec<_> =
        padded.chunks(pitch as usize).map(|row| &row[..row_bytes as usize]).collect();
    Ok(rows.concat())
}
