use lysa_assets_format::{AddressMode, Filter, Texture};

use super::{Uploader, wgpu};
use crate::{Error, ErrorKind, Result};

impl Uploader {
    pub(super) fn create_sampler(&self, texture: &Texture) -> Result<wgpu::Sampler> {
        let has_border =
            [texture.address_u, texture.address_v].contains(&AddressMode::ClampToBorder);
        let border = wgpu::Features::ADDRESS_MODE_CLAMP_TO_BORDER;
        if has_border && !self.device.features().contains(border) {
            let cause = format!("clamping to a border needs a device with the feature {border}");
            return Err(Error::new(ErrorKind::Unsupported, cause));
        }
        let is_linear = [texture.min_filter, texture.mag_filter] == [Filter::Linear; 2];
        Ok(self.device.create_sampler(&wgpu::SamplerDescriptor {
            address_mode_u: address_mode(texture.address_u),
            address_mode_v: address_mode(texture.address_v),
            mag_filter: filter(texture.mag_filter),
            min_filter: filter(texture.min_filter),
            mipmap_filter: wgpu::MipmapFilterMode::Linear,
            anisotropy_clamp: if is_linear { self.options.anisotropy } else { 1 },
            border_color: has_border.then_some(wgpu::SamplerBorderColor::TransparentBlack),
            ..Default::default()
        }))
    }
}

fn address_mode(mode: AddressMode) -> wgpu::AddressMode {
    match mode {
        AddressMode::Repeat => wgpu::AddressMode::Repeat,
        AddressMode::MirroredRepeat => wgpu::AddressMode::MirrorRepeat,
        AddressMode::ClampToEdge => wgpu::AddressMode::ClampToEdge,
        AddressMode::ClampToBorder => wgpu::AddressMode::ClampToBorder,
    }
}

fn filter(filter: Filter) -> wgpu::FilterMode {
    match filter {
        Filter::Nearest => wgpu::FilterMode::Nearest,
        Filter::Linear => wgpu::FilterMode::Linear,
    }
}
