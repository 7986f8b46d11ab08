//! From the texels of a recipe's sources to those of its image.

use bcn_encode::srgb;

use super::alpha::{Alpha, to_byte};
use super::bake::Bake;
use super::glass::Glass;
use super::normal::TwoChannels;
use super::specular::{MetalRough, Specular};

/// The most sources that one image is made from.
pub(crate) const INPUTS: usize = 3;

/// How the sources are combined. Their numbers are blank here, so equal work compares equal.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Texels {
    /// One source, times a linear factor.
    Scaled([f32; 4]),
    /// One source, whose Z is missing.
    Normal(TwoChannels),
    SpecularColor(Specular),
    SpecularMetalRough(Specular),
    Glass(Glass),
}

impl Texels {
    pub fn input_count(&self) -> usize {
        match self {
            Self::Scaled(_) | Self::Normal(_) => 1,
            Self::SpecularColor(_) | Self::SpecularMetalRough(_) => 2,
            Self::Glass(_) => 3,
        }
    }
}

/// [`Texels`] with its tables made.
pub(crate) struct Shader {
    texels: Texels,
    alpha: Alpha,
    bake: Bake,
}

impl Shader {
    pub fn new(texels: Texels, alpha: Alpha, source_has_alpha: bool) -> Self {
        let bake = match texels {
            Texels::Scaled(factor) => Bake::new(factor, alpha, source_has_alpha),
            Texels::Normal(_) => Bake::new([1.0; 4], alpha, source_has_alpha),
            Texels::Glass(glass) => Bake::new(glass.factor, glass.alpha, source_has_alpha),
            Texels::SpecularColor(_) | Texels::SpecularMetalRough(_) => Bake::Nothing,
        };
        Self { texels, alpha, bake }
    }

    /// Replaces the texels of the first source. The others are the same rows of theirs.
    pub fn apply(&self, first: &mut [u8], second: &[u8], third: &[u8]) {
        if let Texels::Normal(layout) = self.texels {
            layout.rebuild_z(first);
        }
        self.bake.apply(first);
        match self.texels {
            Texels::Scaled(_) | Texels::Normal(_) => {}
            Texels::SpecularColor(material) => {
                material.convert_texels(
                    first,
                    second,
                    |MetalRough { base_color: [r, g, b, a], .. }| {
                        let [r, g, b] = [r, g, b].map(srgb::from_linear);
                        [r, g, b, self.alpha.store(a)]
                    },
                );
            }
            Texels::SpecularMetalRough(material) => {
                material.convert_texels(
                    first,
                    second,
                    |MetalRough { metallic, roughness, .. }| {
                        [255, to_byte(roughness), to_byte(metallic), 255]
                    },
                );
            }
            Texels::Glass(glass) => glass.clear(first, second, third),
        }
    }
}
