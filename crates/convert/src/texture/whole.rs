//! An image's top level in one piece, for the recipes that cannot be streamed.

use bcn_encode::{Content, Filter, srgb};

use super::bake::to_byte;
use super::buffers::{Pixels, fit, rgba_len};
use super::job::{Job, Stop};
use super::{MetalRough, Recipe, Specular};

impl Job<'_, '_> {
    /// Leaves the top level, baked and at its final size, in `pixels.top`.
    pub fn load_top_level(&self, pixels: &mut Pixels) -> Result<(), Stop> {
        let image = self.image;
        match image.recipe {
            Recipe::Color { source, .. } | Recipe::Data { source } | Recipe::Normal { source } => {
                self.decode(source, &mut pixels.top)?;
                image.recipe.bake(self.plan.surveys[&source].info).apply(&mut pixels.top);
            }
            Recipe::SpecularColor { material, alpha } => {
                self.combine(
                    material,
                    pixels,
                    |MetalRough { base_color: [r, g, b, a], .. }| {
                        let [r, g, b] = [r, g, b].map(srgb::from_linear);
                        [r, g, b, alpha.store(a)]
                    },
                )?;
            }
            Recipe::SpecularMetalRough { material } => {
                self.combine(material, pixels, |MetalRough { metallic, roughness, .. }| {
                    [255, to_byte(roughness), to_byte(metallic), 255]
                })?;
            }
        }
        let (from, to) = (image.source_size, (image.width, image.height));
        resize(image.recipe.filter(), &mut pixels.top, from, to, &mut pixels.spare)
    }

    fn decode(&self, source: usize, rgba: &mut Vec<u8>) -> Result<(), Stop> {
        let file = self.fetch(source)?;
        self.open(source, &file)?.read_to_end(rgba).map_err(|cause| Stop::at(source, cause))
    }

    fn combine(
        &self,
        material: Specular,
        Pixels { top, spare, .. }: &mut Pixels,
        store: impl Fn(MetalRough) -> [u8; 4] + Sync,
    ) -> Result<(), Stop> {
        let (diffuse, specular) = rayon::join(
            || self.decode_at_common_size(material.diffuse, top),
            || self.decode_at_common_size(material.specular_glossiness, spare),
        );
        diffuse.and(specular)?;
        material.convert_texels(top, spare, store);
        Ok(())
    }

    /// A texture that the material lacks counts as white.
    fn decode_at_common_size(&self, source: Option<usize>, rgba: &mut Vec<u8>) -> Result<(), Stop> {
        let (width, height) = self.image.source_size;
        let Some(source) = source else {
            fit(rgba, rgba_len(width, height))?;
            rgba.fill(255);
            return Ok(());
        };
        self.decode(source, rgba)?;
        let info = self.plan.surveys[&source].info;
        let filter = Filter::new(Content::Color, bcn_encode::Alpha::Independent);
        resize(filter, rgba, (info.width, info.height), (width, height), &mut Vec::new())
    }
}

fn resize(
    filter: Filter,
    rgba: &mut Vec<u8>,
    from: (u32, u32),
    to: (u32, u32),
    spare: &mut Vec<u8>,
) -> Result<(), Stop> {
    if from != to {
        // Copying back, unlike swapping, keeps one buffer small when large images are capped.
        fit(spare, rgba_len(to.0, to.1))?;
        filter.resize_into(rgba, from, spare, to)?;
        fit(rgba, spare.len())?;
        rgba.copy_from_slice(spare);
    }
    Ok(())
}
