//! Particle emitters saved as JSON, with the texture that they name.

use lysa_vfs::{AssetPath, AssetPathBuf, Vfs};
use serde::Deserialize;

use crate::json::{self, Fields};
use crate::link::{Link, LinkKind};
use crate::texture::{Texture, TextureOptions};
use crate::{Error, Result};

/// What an engine needs to run a particle effect.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Emitter {
    /// Particles per second.
    pub rate: f32,
    /// The least and the most seconds that a particle lives.
    pub lifetime: [f32; 2],
    /// The texture's file.
    pub texture_path: Option<AssetPathBuf>,
    /// The texture. Without one, particles are plain quads.
    pub texture: Option<Texture>,
    /// The file's other fields, for the engine.
    pub parameters: Fields,
}

impl Emitter {
    /// Reads an emitter and its texture.
    pub fn load(vfs: &Vfs, name: &str, options: &TextureOptions) -> Result<Self> {
        crate::load_with(vfs, name, |file, path| {
            let document: Document = json::decode(&file)?;
            let texture_path = document.link(path).map(Link::follow).transpose()?;
            let load = |path: &AssetPathBuf| Texture::load(vfs, path.as_str(), options);
            Ok(Self {
                rate: document.rate()?,
                lifetime: document.lifetime()?,
                texture: texture_path.as_ref().map(load).transpose()?,
                texture_path,
                parameters: document.parameters,
            })
        })
    }
}

#[derive(Deserialize)]
pub(crate) struct Document {
    texture: Option<String>,
    rate: Option<f32>,
    lifetime: Option<Lifetime>,
    #[serde(flatten)]
    parameters: Fields,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(untagged, expecting = "expected seconds, or a list of the least and the most")]
enum Lifetime {
    Fixed(f32),
    Between([f32; 2]),
}

impl Document {
    #[cfg(feature = "links")]
    pub(crate) fn is_like(value: &json::Value) -> bool {
        let has_lifetime = value["lifetime"].is_number() || value["lifetime"].is_array();
        value["type"] == "emitter" || value["rate"].is_number() && has_lifetime
    }

    pub(crate) fn link(&self, path: &AssetPath) -> Option<Link> {
        let written = self.texture.as_deref().filter(|written| !written.is_empty())?;
        Some(Link::new(LinkKind::EmitterTexture, "texture", path, written))
    }

    fn rate(&self) -> Result<f32> {
        Some(self.rate.unwrap_or(10.0))
            .filter(|rate| (0.0..=f32::MAX).contains(rate))
            .ok_or_else(|| Error::invalid("it must be 0 or more").at_field("rate"))
    }

    fn lifetime(&self) -> Result<[f32; 2]> {
        let [least, most] = match self.lifetime.unwrap_or(Lifetime::Fixed(1.0)) {
            Lifetime::Fixed(seconds) => [seconds; 2],
            Lifetime::Between(range) => range,
        };
        let in_order = [0.0, least, most, f32::MAX].is_sorted();
        (in_order.then_some([least, most])).ok_or_else(|| {
            Error::invalid("it must be 0 or more, the least first").at_field("lifetime")
        })
    }
}
