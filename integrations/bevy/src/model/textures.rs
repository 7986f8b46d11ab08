//! A model's textures as Bevy's images.

use bevy::asset::LoadContext;
use bevy::image::{ImageAddressMode, ImageFilterMode, ImageSampler};
use bevy::prelude::*;
use lysa_assets_format::model::Model;
use lysa_assets_format::{AddressMode, ContentHash, Filter, LevelLayout, Slot, Texture};
use lysa_texture_format::{Shape, TextureFormat};
use lysa_vfs::Bytes;

use super::error::ModelError;
use super::options::Options;
use super::shared_images::{Content, Sampling, SharedImages};
use crate::images::{ImageError, Pixels};

pub struct Textures<'a> {
    textures: Vec<Texture>,
    images: Vec<Stored>,
    shared: &'a SharedImages,
    options: &'a Options<'a>,
}

/// An image within a file, in a form that can go to another thread.
#[derive(Clone)]
struct Stored {
    /// With the file's, for errors.
    name: String,
    hash: ContentHash,
    format: TextureFormat,
    shape: Shape,
    levels: Vec<(LevelLayout, Bytes)>,
}

impl<'a> Textures<'a> {
    pub fn new(
        file: &Bytes,
        model: &Model<'_>,
        shared: &'a SharedImages,
        options: &'a Options<'a>,
        context: &LoadContext<'_>,
    ) -> Result<Self, ModelError> {
        let images = model.images.iter().map(|image| {
            let unknown = || ModelError::UnknownFormat(image.name().into(), image.format());
            Ok(Stored {
                name: format!("the image {:?} of {}", image.name(), context.path()),
                hash: image.content_hash(),
                format: image.format().texture_format().ok_or_else(unknown)?,
                shape: Shape::flat(image.width(), image.height()),
                levels: image.levels().map(|l| (l.layout(), file.slice_ref(l.data()))).collect(),
            })
        });
        let images = images.collect::<Result<_, ModelError>>()?;
        Ok(Self { textures: model.textures.to_vec(), images, shared, options })
    }

    /// A shared image has no label, so a game that asks for `#Texture0` gets a copy.
    pub fn add_requested_labels(&self, context: &mut LoadContext<'_>) -> Result<(), ModelError> {
        for (index, texture) in self.textures.iter().enumerate() {
            let label = GltfAssetLabel::Texture(index).to_string();
            if let Some(image) = texture.image.filter(|_| context.has_labeled_asset(&label)) {
                let image = self.images[image].clone();
                let make = self.maker(texture, image.name.clone(), move || Ok(image.pixels()));
                context.add_labeled_asset(label, make()?);
            }
        }
        Ok(())
    }

    pub fn image(&self, slot: Slot) -> Option<Handle<Image>> {
        let (texture, image) = self.stored(slot)?;
        let (content, name) = (Content::Stored(image.hash), image.name.clone());
        let make = self.maker(texture, name, move || Ok(image.pixels()));
        Some(self.shared.get_or_make(content, self.sampling(texture), make))
    }

    /// Bevy has one texture for both, where a file made for Lysa may have one for either or each.
    pub fn metallic_and_roughness(&self, metallic: Slot, roughness: Slot) -> Option<Handle<Image>> {
        if metallic.texture == roughness.texture {
            return self.image(metallic);
        }
        let (texture, first) = self.stored(roughness).or_else(|| self.stored(metallic))?;
        let images = [metallic, roughness].map(|slot| self.stored(slot).map(|(_, image)| image));
        let hashes = images.each_ref().map(|image| image.as_ref().map(|image| image.hash));
        let make = self.maker(texture, first.name.clone(), move || joined(&first, &images));
        let content = Content::MetallicAndRoughness(hashes);
        Some(self.shared.get_or_make(content, self.sampling(texture), make))
    }

    fn stored(&self, slot: Slot) -> Option<(&Texture, Stored)> {
        let texture = &self.textures[slot.texture?];
        Some((texture, self.images[texture.image?].clone()))
    }

    fn maker<F: FnOnce() -> Result<Pixels, ImageError>>(
        &self,
        texture: &Texture,
        name: String,
        pixels: F,
    ) -> impl FnOnce() -> Result<Image, ModelError> + use<F> {
        let (Sampling { sampler, usage }, support) = (self.sampling(texture), self.options.support);
        move || match pixels().and_then(|pixels| pixels.into_image(support, usage)) {
            Ok(image) => Ok(Image { sampler: ImageSampler::Descriptor(sampler), ..image }),
            Err(cause) => Err(ModelError::Image(name, cause)),
        }
    }

    fn sampling(&self, texture: &Texture) -> Sampling {
        let mut sampler = self.options.sampler.clone();
        if !self.options.settings.override_sampler {
            sampler.address_mode_u = address_mode(texture.address_u);
            sampler.address_mode_v = address_mode(texture.address_v);
            // wgpu refuses anisotropy with any other filter. A file says `Linear` also where its
            // source named no filter, so that leaves the default as it is.
            if sampler.anisotropy_clamp == 1 {
                let nearest =
                    |filter| (filter == Filter::Nearest).then_some(ImageFilterMode::Nearest);
                sampler.mag_filter = nearest(texture.mag_filter).unwrap_or(sampler.mag_filter);
                sampler.min_filter = nearest(texture.min_filter).unwrap_or(sampler.min_filter);
            }
        }
        Sampling { sampler, usage: self.options.settings.load_materials }
    }
}

impl Stored {
    fn pixels(&self) -> Pixels {
        let len = self.levels.iter().map(|(layout, _)| layout.tight_len() as usize).sum();
        let mut data = Vec::with_capacity(len);
        for (layout, level) in &self.levels {
            for row in level.chunks(layout.pitch as usize) {
                data.extend_from_slice(&row[..layout.row_bytes as usize]);
            }
        }
        Pixels {
            format: self.format,
            shape: self.shape,
            level_count: self.levels.len() as u32,
            data,
        }
    }
}

/// Blue from the first image and green from the second, at the size of `like`. HDR images are
/// no such maps, and leave `like` as it is.
fn joined(like: &Stored, images: &[Option<Stored>; 2]) -> Result<Pixels, ImageError> {
    let (format, shape, level_count) = (TextureFormat::RGBA8, like.shape, like.levels.len() as u32);
    let len: u64 = (0..level_count).map(|level| shape.level_len(format, level)).sum();
    let mut data = vec![u8::MAX; len as usize];
    for (image, channel) in images.iter().zip([2, 1]) {
        let Some(image) = image else { continue };
        let source = image.pixels().decoded()?;
        if source.format == TextureFormat::RGBA16_FLOAT {
            return Ok(like.pixels());
        }
        let levels: Vec<_> = source.levels().collect();
        let mut texels = data.as_chunks_mut::<4>().0.iter_mut();
        for level in 0..level_count {
            let (to, (from, rgba)) =
                (shape.at_level(level), levels[(level as usize).min(levels.len() - 1)]);
            let [to_width, to_height, width, height] =
                [to.width, to.height, from.width, from.height].map(|side| side as usize);
            for (at, texel) in texels.by_ref().take(to_width * to_height).enumerate() {
                let (x, y) = (at % to_width * width / to_width, at / to_width * height / to_height);
                texel[channel] = rgba[4 * (y * width + x) + channel];
            }
        }
    }
    Ok(Pixels { format, shape, level_count, data })
}

fn address_mode(mode: AddressMode) -> ImageAddressMode {
    match mode {
        AddressMode::Repeat => ImageAddressMode::Repeat,
        AddressMode::MirroredRepeat => ImageAddressMode::MirrorRepeat,
        // A border needs a feature that not every GPU has.
        AddressMode::ClampToEdge | AddressMode::ClampToBorder => ImageAddressMode::ClampToEdge,
    }
}
