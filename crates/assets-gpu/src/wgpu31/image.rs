//! Fits an image to the device, and creates its texture.

use lysa_texture_format::{TextureFormat, bc1_has_holes};

use super::{GpuImage, Uploader, formats, wgpu};
use crate::{Error, ErrorKind, Result, pixels};

/// An image in memory.
pub(super) struct Source<'data> {
    pub label: &'data str,
    pub format: TextureFormat,
    pub size: wgpu::Extent3d,
    pub view_dimension: wgpu::TextureViewDimension,
    /// Each level's bytes and row pitch. Its slices follow each other.
    pub levels: Vec<(&'data [u8], usize)>,
}

/// A source that the device can take.
pub(super) struct Fitted<'data> {
    /// Without the levels that were too large.
    pub source: Source<'data>,
    pub reduced: bool,
    /// On the device.
    pub format: wgpu::TextureFormat,
    /// The source's format, if the device gets plain pixels in its place.
    pub decompress: Option<TextureFormat>,
}

impl Source<'_> {
    pub fn level_size(&self, level: usize) -> wgpu::Extent3d {
        self.size.mip_level_size(level as u32, self.view_dimension.compatible_texture_dimension())
    }

    fn longest_side(&self, level: usize) -> u32 {
        let wgpu::Extent3d { width, height, depth_or_array_layers } = self.level_size(level);
        let is_volume = self.view_dimension == wgpu::TextureViewDimension::D3;
        width.max(height).max(if is_volume { depth_or_array_layers } else { 1 })
    }
}

impl Uploader {
    pub(super) fn fit<'data>(&self, mut source: Source<'data>) -> Result<Fitted<'data>> {
        let first = self.first_level(&source)?;
        source.size = source.level_size(first);
        source.levels.drain(..first);
        let stored = source.format;
        let native = formats::of(stored).ok_or_else(|| {
            Error::new(ErrorKind::Unsupported, format_args!("{stored} cannot be uploaded"))
        })?;
        let (format, decompress) = match self.obstacle(&source, native) {
            None => (native, None),
            Some(obstacle) => (decompressed_format(stored, &obstacle)?, Some(stored)),
        };
        Ok(Fitted { source, reduced: first > 0, format, decompress })
    }

    fn first_level(&self, source: &Source<'_>) -> Result<usize> {
        let limits = self.device.limits();
        let (layers, most_layers) =
            (source.size.depth_or_array_layers, limits.max_texture_array_layers);
        let limit = match source.view_dimension {
            wgpu::TextureViewDimension::D3 => limits.max_texture_dimension_3d,
            _ if layers > most_layers => {
                let cause =
                    format!("its {layers} layers are over the device's limit of {most_layers}");
                return Err(Error::new(ErrorKind::TooLarge, cause));
            }
            _ => limits.max_texture_dimension_2d,
        };
        let (last, wanted) = (source.levels.len() - 1, limit.min(self.options.max_texture_side));
        let first = (0..last).find(|&level| source.longest_side(level) <= wanted).unwrap_or(last);
        match source.longest_side(first) {
            side if side > limit => Err(Error::new(
                ErrorKind::TooLarge,
                format!(
                    "its smallest mip has a side of {side}, over the device's limit of {limit}"
                ),
            )),
            _ => Ok(first),
        }
    }

    /// Why the device cannot sample the source as it is.
    fn obstacle(&self, source: &Source<'_>, format: wgpu::TextureFormat) -> Option<String> {
        let wgpu::Extent3d { width, height, .. } = source.size;
        let is_opaque_bc1 =
            matches!(source.format, TextureFormat::BC1_RGB | TextureFormat::BC1_RGB_SRGB);
        let mut needed = format.required_features();
        if source.view_dimension == wgpu::TextureViewDimension::D3 {
            needed.set(wgpu::Features::TEXTURE_COMPRESSION_BC_SLICED_3D, format.is_bcn());
            needed.set(wgpu::Features::TEXTURE_COMPRESSION_ASTC_SLICED_3D, format.is_astc());
        }
        let missing = needed - self.device.features();
        let (block_width, block_height) = format.block_dimensions();
        if !missing.is_empty() {
            Some(format!("{format:?} needs a device with the feature {missing}"))
        } else if width % block_width != 0 || height % block_height != 0 {
            Some(format!("{width}x{height} is not a whole number of {format:?} blocks"))
        } else if is_opaque_bc1 && source.levels.iter().any(|(blocks, _)| bc1_has_holes(blocks)) {
            Some("wgpu would show the black texels of this BC1 without alpha as holes".into())
        } else {
            None
        }
    }

    pub(super) fn create_image(&self, image: &Fitted<'_>) -> GpuImage {
        use wgpu::TextureUsages as Usages;
        let Source { label, size, view_dimension, ref levels, .. } = image.source;
        let texture = self.device.create_texture(&wgpu::TextureDescriptor {
            label: Some(label),
            size,
            mip_level_count: levels.len() as u32,
            sample_count: 1,
            dimension: view_dimension.compatible_texture_dimension(),
            format: image.format,
            usage: Usages::TEXTURE_BINDING | Usages::COPY_DST | Usages::COPY_SRC,
            view_formats: &[],
            texture_binding_view_dimension: Some(view_dimension),
        });
        let view = texture.create_view(&wgpu::TextureViewDescriptor {
            dimension: Some(view_dimension),
            ..Default::default()
        });
        GpuImage { texture, view }
    }
}

fn decompressed_format(stored: TextureFormat, obstacle: &str) -> Result<wgpu::TextureFormat> {
    let plain = pixels::has_decoder(stored).then(|| pixels::decompressed(stored));
    plain.and_then(formats::of).ok_or_else(|| {
        let remedy = match stored.is_compressed() && !cfg!(feature = "decompress") {
            true => "; lysa-assets-gpu's `decompress` feature decodes BC and ASTC",
            false => "",
        };
        Error::new(ErrorKind::Unsupported, format_args!("{obstacle}{remedy}"))
    })
}
