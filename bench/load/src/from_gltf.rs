//! The usual way, at its cheapest: mips are a plain average, and buffers go up as they are.

use std::path::Path;

use anyhow::{Result, bail};
use gltf::image::{Data, Format};
use lysa_assets_gpu::wgpu31::Uploader;
use wgpu::util::DeviceExt;

/// Returns the bytes that it put on the GPU.
pub fn load(gpu: &Uploader, model: &Path) -> Result<u64> {
    let (document, buffers, images) = gltf::import(model)?;
    let (mut bytes, mut textures, mut geometry) = (0, Vec::new(), Vec::new());
    for image in images {
        let size =
            wgpu::Extent3d { width: image.width, height: image.height, depth_or_array_layers: 1 };
        let descriptor = crate::texture(
            wgpu::TextureFormat::Rgba8Unorm,
            size,
            size.max_mips(wgpu::TextureDimension::D2),
        );
        let chain = mip_chain(image)?;
        let chain = chain.as_flattened();
        textures.push(gpu.device().create_texture_with_data(
            gpu.queue(),
            &descriptor,
            Default::default(),
            chain,
        ));
        bytes += chain.len();
    }
    let is_image = |view: &gltf::buffer::View<'_>| {
        document.images().any(|image| matches!(image.source(), gltf::image::Source::View { view: of, .. } if of.index() == view.index()))
    };
    for view in document.views().filter(|view| !is_image(view)) {
        let contents = &buffers[view.buffer().index()][view.offset()..][..view.length()];
        let usage = wgpu::BufferUsages::VERTEX | wgpu::BufferUsages::INDEX;
        geometry.push(gpu.device().create_buffer_init(&wgpu::util::BufferInitDescriptor {
            label: None,
            contents,
            usage,
        }));
        bytes += contents.len();
    }
    crate::submit_and_wait(gpu, None);
    Ok(bytes as u64)
}

fn mip_chain(image: Data) -> Result<Vec<[u8; 4]>> {
    let (mut width, mut height) = (image.width as usize, image.height as usize);
    let mut chain = Vec::with_capacity(width * height * 3 / 2);
    match image.format {
        Format::R8G8B8A8 => chain.extend_from_slice(image.pixels.as_chunks().0),
        Format::R8G8B8 => {
            chain.extend(image.pixels.as_chunks().0.iter().map(|&[r, g, b]| [r, g, b, 255]))
        }
        Format::R8 => chain.extend(image.pixels.iter().map(|&grey| [grey, grey, grey, 255])),
        Format::R8G8 => {
            chain.extend(image.pixels.as_chunks().0.iter().map(|&[grey, a]| [grey, grey, grey, a]))
        }
        other => bail!("an image is {other:?}"),
    }
    while width > 1 || height > 1 {
        let above = &chain[chain.len() - width * height..];
        let (half_width, half_height) = ((width / 2).max(1), (height / 2).max(1));
        let mut level = Vec::with_capacity(half_width * half_height);
        for y in 0..half_height {
            let [top, bottom] =
                [2 * y, (2 * y + 1).min(height - 1)].map(|row| &above[row * width..][..width]);
            level.extend((0..half_width).map(|x| {
                let (left, right) = (2 * x, (2 * x + 1).min(width - 1));
                let quad = [top[left], top[right], bottom[left], bottom[right]];
                [0, 1, 2, 3].map(|c| {
                    ((quad.iter().map(|pixel| u16::from(pixel[c])).sum::<u16>() + 2) / 4) as u8
                })
            }));
        }
        chain.append(&mut level);
        (width, height) = (half_width, half_height);
    }
    Ok(chain)
}
