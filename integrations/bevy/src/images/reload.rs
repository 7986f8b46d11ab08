//! When an image changes but keeps its size and format, Bevy keeps its texture, so that materials
//! follow, but rewrites only the top level. This writes the others.

use bevy::prelude::*;
use bevy::render::render_asset::{ExtractedAssets, RenderAssets, prepare_assets};
use bevy::render::render_resource::{
    TexelCopyBufferLayout, TexelCopyTextureInfo, TextureDataOrder, TextureUsages,
};
use bevy::render::renderer::RenderQueue;
use bevy::render::texture::GpuImage;
use bevy::render::{Render, RenderApp, RenderSystems};

pub fn reload_all_mips(app: &mut App) {
    if let Some(renderer) = app.get_sub_app_mut(RenderApp) {
        let system = write_lower_mips.before(prepare_assets::<GpuImage>);
        renderer.add_systems(Render, system.in_set(RenderSystems::PrepareAssets));
    }
}

fn write_lower_mips(
    changed: Res<ExtractedAssets<GpuImage>>,
    uploaded: Res<RenderAssets<GpuImage>>,
    queue: Res<RenderQueue>,
) {
    for (id, image) in &changed.extracted {
        if let Some(old) = uploaded.get(*id)
            && old.texture_descriptor == image.texture_descriptor
            && old.texture_descriptor.usage.contains(TextureUsages::COPY_DST)
            && image.data_order == TextureDataOrder::MipMajor
        {
            write_into(old, image, &queue);
        }
    }
}

fn write_into(old: &GpuImage, image: &Image, queue: &RenderQueue) -> Option<()> {
    let (format, mut data) = (image.texture_descriptor.format, image.data.as_deref()?);
    let (block_width, block_height) = format.block_dimensions();
    for mip_level in 0..image.texture_descriptor.mip_level_count {
        let size = image.texture_descriptor.mip_level_size(mip_level)?.physical_size(format);
        let row_len = size.width / block_width * format.block_copy_size(None)?;
        let rows = size.height / block_height;
        let len = row_len as usize * rows as usize * size.depth_or_array_layers as usize;
        let level = data.split_off(..len)?;
        if mip_level > 0 {
            let (bytes_per_row, rows_per_image) = (Some(row_len), Some(rows));
            let layout = TexelCopyBufferLayout { offset: 0, bytes_per_row, rows_per_image };
            let place = TexelCopyTextureInfo { mip_level, ..old.texture.as_image_copy() };
            queue.write_texture(place, level, layout, size);
        }
    }
    Some(())
}
