//! Giving a cooked image what the options would have given its source. Its blocks stay as they are
//! unless a pixel has to move or change.

use lysa_texture_format::{ColorSpace, Sample, TextureFormat};

use super::options::TextureOptions;
use super::stored::Texture;
use super::unpack::{Unpacked, unpack};
use super::{flip, premultiply};
use crate::{Bytes, Result};

pub(super) fn apply(texture: Texture, options: &TextureOptions) -> Result<Texture> {
    let (stored, shape, mut meaning) = (texture.format(), texture.shape(), texture.meaning());
    // A direction picks a cube's face and texel, so a flip would only tear its seams.
    let flip = options.flip_vertically != meaning.flipped && !shape.cube;
    let premultiply = options.premultiply_alpha && !meaning.premultiplied;
    meaning.flipped ^= flip;
    meaning.premultiplied |= premultiply;

    let srgb = options.srgb && !matches!(stored.sample(), Sample::Float | Sample::Ufloat);
    let space = if srgb { ColorSpace::Srgb } else { ColorSpace::Linear };
    let tagged = stored.in_color_space(space);
    let untouched = |format| {
        let levels = texture.levels().iter().map(|level| level.data.clone());
        Ok(Texture::new(format, shape, meaning, levels))
    };
    let premultiply = premultiply && stored.has_channel('a');
    let purpose = match tagged {
        None => "for `srgb`",
        Some(_) if flip => "for `flip_vertically`",
        Some(_) if premultiply => "for `premultiply_alpha`",
        Some(format) => return untouched(format),
    };

    let Unpacked { format, mut levels } = match tagged {
        Some(format) if !premultiply && !format.is_compressed() => {
            let levels = texture.levels().iter().map(|level| level.data.to_vec());
            Unpacked { format, levels: levels.collect() }
        }
        _ => unpack(&texture, purpose)?,
    };
    let mut changed = flip;
    for (pixels, level) in levels.iter_mut().zip(texture.levels()) {
        if premultiply {
            changed |= match format {
                TextureFormat::RGBA16_FLOAT => premultiply::apply_to_halves(pixels)?,
                _ => premultiply::apply(pixels, srgb),
            };
        }
        if flip {
            let row_length = (level.width * format.block().bytes) as usize;
            let images = pixels.chunks_mut(row_length * level.height as usize);
            images.for_each(|image| flip::rows(image, row_length));
        }
    }
    if let Some(format) = tagged.filter(|_| !changed) {
        return untouched(format);
    }
    let format = format.in_color_space(space).unwrap_or(format);
    let warning = (format.block() != stored.block()).then(|| {
        format!("the cooked {stored} was decoded to {format} {purpose}, and takes more GPU memory")
    });
    Ok(Texture::new(format, shape, meaning, levels.into_iter().map(Bytes::from)).warned(warning))
}
