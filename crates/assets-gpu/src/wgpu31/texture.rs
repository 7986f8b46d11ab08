//! Single textures: decoded images, and the blocks and mips of KTX2 and DDS files as they are.

use lysa_texture_format::{RowPitch, Shape};
use lysa_vfs::Vfs;

use super::image::Source;
use super::{GpuImage, Uploader, wgpu};
use crate::{Error, ErrorKind, Result, Texture, TextureOptions};

impl Uploader {
    /// Submits a decoded texture with all its levels, without waiting. `label` names it in errors
    /// and in graphics debuggers.
    pub fn upload_texture(&self, label: &str, texture: &Texture) -> Result<GpuImage> {
        let upload = || {
            let fitted = self.fit(source(label, texture)?)?;
            Ok(self.transfer(&[fitted])?.images.remove(0))
        };
        self.guarded(ErrorKind::Device, upload).map_err(|error| error.within(label))
    }

    /// Reads, decodes and submits an image, cooked or not, or a KTX2 or DDS file.
    pub fn texture_from(
        &self,
        vfs: &Vfs,
        name: &str,
        options: &TextureOptions,
    ) -> Result<GpuImage> {
        self.upload_texture(name, &Texture::load(vfs, name, options)?)
    }
}

fn source<'a>(label: &'a str, texture: &'a Texture) -> Result<Source<'a>> {
    use wgpu::TextureViewDimension::{Cube, CubeArray, D2, D2Array, D3};
    let (format, shape) = (texture.format(), texture.shape());
    let Shape { width, height, depth, layers, cube } = shape;
    let view_dimension = match (depth, layers, cube) {
        (None, None, false) => D2,
        (None, Some(_), false) => D2Array,
        (None, None, true) => Cube,
        (None, Some(_), true) => CubeArray,
        (Some(_), None, _) => D3,
        _ => return Err(Error::new(ErrorKind::Unsupported, "wgpu has no arrays of 3D textures")),
    };
    let depth_or_array_layers = depth.unwrap_or(1) * shape.chain_count() as u32;
    let levels = texture.levels().iter().map(|level| {
        let layout = RowPitch::Tight.layout(format, level.width, level.height, 0);
        (&level.data[..], layout.pitch as usize)
    });
    let size = wgpu::Extent3d { width, height, depth_or_array_layers };
    Ok(Source { label, format, size, view_dimension, levels: levels.collect() })
}
