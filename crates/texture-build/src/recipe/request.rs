use bcn_encode::{Alpha as Weighting, Content, Filter};

use super::alpha::Alpha;
use super::glass::Glass;
use super::specular::Specular;
use super::texels::{INPUTS, Texels};

/// How to make one image. Ask for one for each use: those that come out equal are shared.
///
/// A source is a number that the caller's [`Sources`](crate::Sources) understands.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Recipe {
    /// An input without a source is white.
    pub(crate) sources: [Option<usize>; INPUTS],
    pub(crate) texels: Texels,
    pub(crate) content: Content,
    pub(crate) alpha: Alpha,
    pub(crate) nearest: bool,
}

impl Recipe {
    /// sRGB colour. The linear `factor` is baked in, before any cutoff.
    pub fn color(source: usize, factor: [f32; 4], alpha: Alpha) -> Self {
        let (sources, texels) = ([Some(source), None, None], Texels::Scaled(factor));
        Self { sources, texels, content: Content::Color, alpha, nearest: false }
    }

    /// Linear channels that are filtered each on its own, such as metallic and roughness.
    pub fn data(source: usize, alpha: Alpha) -> Self {
        Self { content: Content::Linear, ..Self::color(source, [1.0; 4], alpha) }
    }

    /// An opaque tangent-space normal map. Z is rebuilt if the source has only X and Y.
    pub fn normal(source: usize) -> Self {
        Self { content: Content::Normal, ..Self::data(source, Alpha::Opaque) }
    }

    /// The base colour of a specular-glossiness material that has a texture. Use white with it.
    pub fn specular_color(material: Specular, alpha: Alpha) -> Self {
        let sources = [material.diffuse, material.specular_glossiness, None];
        let texels = Texels::SpecularColor(material.without_sources());
        Self { sources, texels, content: Content::Color, alpha, nearest: false }
    }

    /// That material's roughness (green) and metallic (blue). Use factors of 1 with it.
    pub fn specular_metal_rough(material: Specular) -> Self {
        let texels = Texels::SpecularMetalRough(material.without_sources());
        Self { texels, content: Content::Linear, ..Self::specular_color(material, Alpha::Opaque) }
    }

    /// A base colour to blend, whose alpha is lowered as far as light passes through.
    pub fn glass(glass: Glass) -> Self {
        let sources = [glass.color, glass.transmission, glass.metal];
        let texels = Texels::Glass(Glass { color: None, transmission: None, metal: None, ..glass });
        Self { sources, texels, content: Content::Color, alpha: Alpha::Blend, nearest: false }
    }

    /// Changes what alpha means.
    #[must_use]
    pub fn alpha(self, alpha: Alpha) -> Self {
        Self { alpha, ..self }
    }

    /// Says that the image is magnified without filtering, so that every texel is seen on its own.
    #[must_use]
    pub fn nearest(self, nearest: bool) -> Self {
        Self { nearest, ..self }
    }

    /// Drops an alpha that can only come out as 255, which allows sharing and BC1.
    pub(crate) fn without_idle_alpha(mut self, source_has_alpha: bool) -> Self {
        let mut unscaled = 1.0;
        let factor = match &mut self.texels {
            Texels::Scaled(factor) => &mut factor[3],
            Texels::SpecularColor(material) => &mut material.diffuse_factor[3],
            Texels::Normal(_) => &mut unscaled,
            Texels::SpecularMetalRough(_) | Texels::Glass(_) => return self,
        };
        if !self.alpha.matters(if source_has_alpha { 0.0 } else { *factor }) {
            (*factor, self.alpha) = (1.0, Alpha::Opaque);
        }
        self
    }

    /// Averages without making alpha hard, as mips are before their coverage is put right.
    pub(crate) fn filter(&self) -> Filter {
        let weighted = self.alpha.is_transparency();
        Filter::new(self.content, if weighted { Weighting::Blend } else { Weighting::Independent })
    }

    /// For bringing the top level to its stored size.
    pub(crate) fn top_filter(&self) -> Filter {
        match self.alpha.threshold().filter(|_| self.alpha.is_mask()) {
            Some(threshold) => Filter::new(self.content, Weighting::Cutout(threshold)),
            None => self.filter(),
        }
    }

    /// For bringing one of several sources to the size of the largest.
    pub(crate) fn input_filter(&self, input: usize) -> Filter {
        let is_data = input > 0 && matches!(self.texels, Texels::Glass(_));
        Filter::new(if is_data { Content::Linear } else { Content::Color }, Weighting::Independent)
    }
}
