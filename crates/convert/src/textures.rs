//! The pairs of an image and a sampler that materials use, each once.

use std::collections::HashMap;

use lysa_assets_format::{self as assets, AddressMode, Texture};
use lysa_gltf_import::{Filter, Sampler, Wrap};

#[derive(Default)]
pub(crate) struct Textures {
    list: Vec<Texture>,
    indices: HashMap<Texture, usize>,
}

impl Textures {
    pub fn index_of(&mut self, image: usize, sampler: Sampler) -> usize {
        let texture = Texture {
            image: Some(image),
            min_filter: filter(sampler.min_filter),
            mag_filter: filter(sampler.mag_filter),
            address_u: address_mode(sampler.wrap_u),
            address_v: address_mode(sampler.wrap_v),
        };
        *self.indices.entry(texture).or_insert_with(|| {
            self.list.push(texture);
            self.list.len() - 1
        })
    }

    pub fn into_list(self) -> Vec<Texture> {
        self.list
    }
}

fn filter(filter: Filter) -> assets::Filter {
    match filter {
        Filter::Nearest => assets::Filter::Nearest,
        Filter::Linear => assets::Filter::Linear,
    }
}

fn address_mode(wrap: Wrap) -> AddressMode {
    match wrap {
        Wrap::Repeat => AddressMode::Repeat,
        Wrap::MirroredRepeat => AddressMode::MirroredRepeat,
        Wrap::ClampToEdge => AddressMode::ClampToEdge,
    }
}
