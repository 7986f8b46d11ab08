//! Specular-glossiness to metallic-roughness.
//!
//! A metallic-roughness surface reflects 4% of the light, or its base colour as far as it is metal,
//! and scatters the rest. Solving that for the given diffuse and specular brightness is a quadratic.

use std::array;

use bcn_encode::srgb;

use super::alpha::to_share;

/// The share of light that a surface reflects if it is not metal.
const DIELECTRIC: f32 = 0.04;

/// The inputs of `KHR_materials_pbrSpecularGlossiness`. A texture that it lacks counts as white.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Specular {
    /// The source of diffuse colour and alpha.
    pub diffuse: Option<usize>,
    /// The source of specular colour, with glossiness in its alpha.
    pub specular_glossiness: Option<usize>,
    /// Linear, with alpha.
    pub diffuse_factor: [f32; 4],
    /// Linear.
    pub specular_factor: [f32; 3],
    /// The opposite of roughness.
    pub glossiness_factor: f32,
}

/// The nearest metallic-roughness values to specular-glossiness ones.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MetalRough {
    /// Linear, with the diffuse alpha.
    pub base_color: [f32; 4],
    /// From 0 to 1.
    pub metallic: f32,
    /// From 0 to 1.
    pub roughness: f32,
}

impl Specular {
    /// The factors converted alone, for a material without textures.
    pub fn factors(&self) -> MetalRough {
        convert(self.diffuse_factor, self.specular_factor, self.glossiness_factor)
    }

    pub(super) fn without_sources(self) -> Self {
        Self { diffuse: None, specular_glossiness: None, ..self }
    }

    /// Replaces each diffuse texel by what `store` makes of the converted values.
    pub(super) fn convert_texels(
        &self,
        diffuse: &mut [u8],
        specular_glossiness: &[u8],
        store: impl Fn(MetalRough) -> [u8; 4],
    ) {
        let linear = |texel: [u8; 4], channel: usize| match channel {
            3 => to_share(texel[3]),
            _ => srgb::to_linear(texel[channel]),
        };
        let texels = diffuse.as_chunks_mut().0.iter_mut().zip(specular_glossiness.as_chunks().0);
        texels.for_each(|(texel, &specular)| {
            let converted = convert(
                array::from_fn(|i| linear(*texel, i) * self.diffuse_factor[i]),
                array::from_fn(|i| linear(specular, i) * self.specular_factor[i]),
                linear(specular, 3) * self.glossiness_factor,
            );
            *texel = store(converted);
        });
    }
}

fn convert(diffuse: [f32; 4], specular: [f32; 3], glossiness: f32) -> MetalRough {
    let strongest = specular.into_iter().fold(0.0, f32::max);
    let scattered: [f32; 3] =
        array::from_fn(|i| diffuse[i] * (1.0 - strongest) / (1.0 - DIELECTRIC));
    let reflected = brightness(specular);
    let metallic = if reflected <= DIELECTRIC {
        0.0
    } else {
        let b = brightness(scattered) + reflected - 2.0 * DIELECTRIC;
        let root = (b * b + 4.0 * DIELECTRIC * (reflected - DIELECTRIC)).sqrt();
        ((root - b) / (2.0 * DIELECTRIC)).clamp(0.0, 1.0)
    };
    // Diffuse says most about a dielectric's colour, and specular about a metal's.
    let base = |i: usize| {
        let from_diffuse = scattered[i] / (1.0 - metallic).max(1e-4);
        let from_specular = (specular[i] - DIELECTRIC * (1.0 - metallic)) / metallic.max(1e-4);
        (from_diffuse + (from_specular - from_diffuse) * metallic * metallic).clamp(0.0, 1.0)
    };
    MetalRough {
        base_color: [base(0), base(1), base(2), diffuse[3]],
        metallic,
        roughness: (1.0 - glossiness).clamp(0.0, 1.0),
    }
}

fn brightness([red, green, blue]: [f32; 3]) -> f32 {
    (0.299 * red * red + 0.587 * green * green + 0.114 * blue * blue).sqrt()
}
