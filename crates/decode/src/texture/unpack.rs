//! A texture's levels as pixels that can be changed: RGBA8, or half floats.

use lysa_texture_format::{ColorSpace, Sample, TextureFormat};

use super::stored::Texture;
use crate::Result;

pub(super) struct Unpacked {
    pub format: TextureFormat,
    pub levels: Vec<Vec<u8>>,
}

/// `purpose` completes "the cooked image must be decoded ...".
pub(super) fn unpack(texture: &Texture, purpose: &str) -> Result<Unpacked> {
    let format = match texture.format().sample() {
        Sample::Float | Sample::Ufloat => TextureFormat::RGBA16_FLOAT,
        _ => TextureFormat::RGBA8,
    };
    let levels = if texture.format().in_color_space(ColorSpace::Linear) == Some(format) {
        texture.levels().iter().map(|level| level.data.to_vec()).collect()
    } else {
        decode(texture, format, purpose)?
    };
    Ok(Unpacked { format, levels })
}

#[cfg(feature = "cooked")]
fn decode(texture: &Texture, into: TextureFormat, purpose: &str) -> Result<Vec<Vec<u8>>> {
    use lysa_texture_format::Shape;

    use crate::error::bail;
    use crate::{Error, ErrorKind};

    let format = texture.format();
    let Some(decoder) = lysa_texture_decode::Decoder::of(format) else {
        bail!(
            Unsupported,
            "{format} cannot be decoded {purpose}; choose another \"format\" in the image's \
             \"textures\" rule in asset-cook.json"
        );
    };
    texture.shape().check(into, 1).map_err(|fault| Error::new(ErrorKind::Limit, fault))?;
    let level = |level: &super::stored::Level| {
        let (width, height) = (level.width, level.height);
        let images = level.data.chunks(Shape::flat(width, height).level_len(format, 0) as usize);
        let images = images.map(|stored| match decoder.is_hdr() {
            true => decoder.halves(stored, width, height),
            false => decoder.rgba8(stored, width, height),
        });
        let mut images = images.collect::<Result<Vec<_>, _>>().map_err(Error::invalid)?;
        Ok(if images.len() == 1 { images.remove(0) } else { images.concat() })
    };
    texture.levels().iter().map(level).collect()
}

#[cfg(not(feature = "cooked"))]
fn decode(texture: &Texture, _: TextureFormat, purpose: &str) -> Result<Vec<Vec<u8>>> {
    let what = format!("an image that was cooked to {}, {purpose},", texture.format());
    Err(crate::error::feature_off(&what, "cooked"))
}
