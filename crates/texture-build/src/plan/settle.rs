//! One recipe's format and size, from its sources' headers.

use std::collections::BTreeMap;

use astc_encode::Block as AstcBlock;
use bcn_encode::{Compressor, Content, Format, Protection};
use lysa_texture_format::ColorSpace;

use crate::cache::CacheKey;
use crate::codec::{Codec, Rdo};
use crate::encoding::Encoding;
use crate::image::PlannedImage;
use crate::recipe::{Alpha, Recipe, Texels};
use crate::settings::Settings;
use crate::source::Survey;

pub(super) type Surveys = BTreeMap<usize, Survey>;

/// Lysa draws a texel as solid only if its alpha is nearly 255, so a mask's must stay sharp.
const MASK_WEIGHTS: [f32; 4] = [1.0, 1.0, 1.0, 64.0];

pub(super) fn settle(
    first_recipe: usize,
    mut recipe: Recipe,
    surveys: &Surveys,
    settings: Settings,
) -> PlannedImage {
    let inputs = recipe.sources.map(|source| source.map(|source| surveys[&source].clone()));
    let (first, given) = (inputs[0].as_ref(), || inputs.iter().flatten());
    let mut warnings: Vec<_> =
        given().flat_map(|input| &input.flaws).map(ToString::to_string).collect();
    if let Some((input, layout)) = first.zip(first.and_then(|input| input.two_channels))
        && recipe.content == Content::Normal
    {
        recipe.texels = Texels::Normal(layout);
        if !input.info.two_channels {
            warnings.push("this normal map has only two channels, so Z was rebuilt".into());
        }
    }
    if settings.adaptive {
        recipe = recipe.without_idle_alpha(first.is_some_and(|input| input.info.has_alpha));
    }

    let (codec, promoted) = choose_codec(&recipe, settings);
    let source_size = given().map(Survey::size).fold((1, 1), |a, b| (a.0.max(b.0), a.1.max(b.1)));
    let (size, capped) = settings.stored_size(source_size, codec.format().block());
    let mip_levels = settings.mips.level_count(size);
    let work = Recipe { sources: Default::default(), nearest: false, ..recipe };
    let digests = inputs.each_ref().map(|input| input.as_ref().map(|input| input.digest));
    let source = given().next().map_or(0, |input| input.source);
    PlannedImage {
        first_recipe,
        source,
        format: codec.format(),
        width: size.0,
        height: size.1,
        mip_levels,
        source_size,
        capped,
        promoted,
        warnings,
        key: CacheKey::new((work, codec, size, mip_levels), &digests),
        recipe,
        codec,
        inputs,
    }
}

/// The codec, and whether it is BC3 in place of BC1.
fn choose_codec(recipe: &Recipe, settings: Settings) -> (Codec, bool) {
    let (asked, color_space) = match recipe.content {
        Content::Color => (settings.color, ColorSpace::Srgb),
        Content::Normal => (settings.normal, ColorSpace::Linear),
        _ => (settings.data, ColorSpace::Linear),
    };
    let promoted =
        settings.adaptive && asked == Format::Bc1.into() && recipe.alpha != Alpha::Opaque;
    let needs_detail = settings.adaptive && (recipe.alpha != Alpha::Opaque || recipe.nearest);
    let encoding = match asked {
        _ if promoted => Format::Bc3.into(),
        Encoding::Astc(_) if needs_detail => AstcBlock::B4x4.into(),
        _ => asked,
    };
    let rdo = (encoding.has_rdo() && settings.rdo != 0.0).then_some(Rdo {
        lambda: settings.rdo,
        protection: if recipe.content == Content::Normal {
            Protection::Normals
        } else {
            Protection::Smooth
        },
        compressor: if settings.framed { Compressor::Frames } else { Compressor::Zstandard },
    });
    let is_mask = recipe.alpha.is_mask();
    let weights = settings.weights.or((settings.adaptive && is_mask).then_some(MASK_WEIGHTS));
    (Codec { encoding, color_space, quality: settings.quality, weights, is_mask, rdo }, promoted)
}
