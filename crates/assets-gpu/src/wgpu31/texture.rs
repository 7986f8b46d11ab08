//! Single textures: decoded images, and KTX2 blocks and mips as they are.

use lysa_vfs::Vfs;

use super::image::Source;
use super::{GpuImage, Uploader, formats, wgpu};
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

    /// Reads, decodes and submits a PNG, JPEG or KTX2 file.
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
    let unsupported = |cause: String| Error::new(ErrorKind::Unsupported, cause);
    let format = formats::of_vulkan(texture.format().vulkan())
        .ok_or_else(|| unsupported(format!("{:?} cannot be uploaded", texture.format())))?;
    let (depth, layers, faces) = (texture.levels()[0].depth, texture.layers(), texture.faces());
    let view_dimension = match (depth, layers, faces) {
        (1, 1, 1) => D2,
        (1, _, 1) => D2Array,
        (1, 1, _) => Cube,
        (1, _, _) => CubeArray,
        (_, 1, _) => D3,
        _ => return Err(unsupported("wgpu has no arrays of 3D textures".into())),
    };
    let (width, height, block) = (texture.width(), texture.height(), texture.block());
    let pitch = |width: u32| (width.div_ceil(block.width) * block.bytes) as usize;
    Ok(Source {
        label,
        format,
        size: wgpu::Extent3d { width, height, depth_or_array_layers: depth * layers * faces },
        view_dimension,
        levels: texture
            .levels()
            .iter()
            .map(|level| (&level.data[..], pitch(level.width)))
            .collect(),
    })
}
