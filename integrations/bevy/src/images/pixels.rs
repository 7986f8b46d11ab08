use bevy::asset::RenderAssetUsages;
use bevy::image::{CompressedImageFormats, Image};
use bevy::render::render_resource::{
    Extent3d, TextureDataOrder, TextureDimension, TextureFormat as GpuFormat,
    TextureViewDescriptor, TextureViewDimension,
};
use lysa_texture_decode::Decoder;
use lysa_texture_format::{ColorSpace, Shape, Texture, TextureFormat};

use super::error::ImageError;
use super::formats::gpu_format;

/// A mip chain in one buffer: the largest level first, without padding.
pub struct Pixels {
    pub format: TextureFormat,
    pub shape: Shape,
    pub level_count: u32,
    pub data: Vec<u8>,
}

impl Pixels {
    /// The first `level_count` levels, or as many as there are.
    pub fn of(texture: &Texture<'_>, level_count: usize) -> Self {
        let levels: Vec<_> = texture.levels().take(level_count).collect();
        let (format, shape) = (texture.format(), texture.shape());
        Self { format, shape, level_count: levels.len() as u32, data: levels.concat() }
    }

    pub fn levels(&self) -> impl Iterator<Item = (Shape, &[u8])> {
        let mut rest = self.data.as_slice();
        (0..self.level_count).map_while(move |level| {
            let data = rest.split_off(..self.shape.level_len(self.format, level) as usize)?;
            Some((self.shape.at_level(level), data))
        })
    }

    /// As they are if the GPU can take them so, and otherwise decoded.
    pub fn into_image(
        self,
        support: CompressedImageFormats,
        usage: RenderAssetUsages,
    ) -> Result<Image, ImageError> {
        let block = self.format.block();
        // wgpu refuses a top level that ends within a block, and volumes of blocks.
        let fits = self.shape.width.is_multiple_of(block.width)
            && self.shape.height.is_multiple_of(block.height)
            && (self.shape.depth.is_none() || !self.format.is_compressed());
        match gpu_format(self.format).filter(|&format| fits && support.supports(format)) {
            Some(format) => Ok(self.upload_as(format, usage)),
            None => {
                let decoded = self.decoded()?.narrowed_like(self.format);
                let format = gpu_format(decoded.format).ok_or(ImageError::Format(self.format))?;
                Ok(decoded.upload_as(format, usage))
            }
        }
    }

    /// In RGBA8, or in half floats if they are HDR.
    pub fn decoded(&self) -> Result<Self, ImageError> {
        let decoder = Decoder::of(self.format).ok_or(ImageError::Format(self.format))?;
        let format = match self.format.color_space() {
            _ if decoder.is_hdr() => TextureFormat::RGBA16_FLOAT,
            ColorSpace::Srgb => TextureFormat::RGBA8_SRGB,
            _ => TextureFormat::RGBA8,
        };
        let decode = if decoder.is_hdr() { Decoder::halves } else { Decoder::rgba8 };
        let mut planes = Vec::new();
        for (Shape { width, height, .. }, level) in self.levels() {
            let plane_len = Shape::flat(width, height).level_len(self.format, 0);
            for plane in level.chunks(plane_len as usize) {
                planes.push(decode(&decoder, plane, width, height)?);
            }
        }
        Ok(Self { format, data: planes.concat(), ..*self })
    }

    /// Bevy rebuilds a normal map's z only if its format has no third channel.
    fn narrowed_like(self, stored: TextureFormat) -> Self {
        if self.format != TextureFormat::RGBA8 || stored != TextureFormat::BC5 {
            return self;
        }
        let data = self.data.as_chunks().0.iter().flat_map(|&[r, g, _, _]| [r, g]).collect();
        Self { format: TextureFormat::RG8, data, ..self }
    }

    fn upload_as(self, format: GpuFormat, usage: RenderAssetUsages) -> Image {
        let Shape { width, height, depth, layers, cube } = self.shape;
        let depth_or_array_layers = depth.unwrap_or(self.shape.chain_count() as u32);
        let dimension = if depth.is_some() { TextureDimension::D3 } else { TextureDimension::D2 };
        let size = Extent3d { width, height, depth_or_array_layers };
        let mut image = Image::new_uninit(size, dimension, format, usage);
        image.texture_descriptor.mip_level_count = self.level_count;
        image.data_order = TextureDataOrder::MipMajor;
        image.data = Some(self.data);
        let view = match (cube, layers) {
            (true, None) => Some(TextureViewDimension::Cube),
            (true, Some(_)) => Some(TextureViewDimension::CubeArray),
            (false, layers) => layers.map(|_| TextureViewDimension::D2Array),
        };
        image.texture_view_descriptor =
            view.map(|view| TextureViewDescriptor { dimension: Some(view), ..Default::default() });
        image
    }
}
