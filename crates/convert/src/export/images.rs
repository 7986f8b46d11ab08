//! Images, as PNG files of their largest level.

use lysa_assets_format::model::Model;
use lysa_assets_format::{Image, ImageFormat};
use lysa_texture_decode::Decoder;
use rayon::prelude::*;
use serde_json::Value;

use super::buffer::Buffer;
use super::error::{Result, unfit};
use super::json::Object;

/// The images that a PNG can hold.
pub(super) struct Images {
    pub list: Vec<Value>,
    /// Where each of the model's images is in `list`.
    pub positions: Vec<Option<usize>>,
}

pub(super) fn images(
    model: &Model<'_>,
    buffer: &mut Buffer,
    warnings: &mut Vec<String>,
) -> Result<Images> {
    let sources = model.images.to_vec();
    let files: Vec<_> = sources.par_iter().map(png).collect();
    let mut images = Images { list: Vec::new(), positions: Vec::new() };
    for (source, file) in sources.iter().zip(files) {
        let file = file?;
        images.positions.push(file.as_ref().map(|_| images.list.len()));
        let Some(file) = file else {
            let (name, format) = (source.name(), source.format());
            warnings.push(format!("image {name:?} is left out, as a PNG cannot hold {format}"));
            continue;
        };
        let image = Object::labelled(source.name(), "").with("mimeType", "image/png");
        images.list.push(image.with("bufferView", buffer.view(&file, None)).into());
    }
    Ok(images)
}

fn png(image: &Image<'_>) -> Result<Option<Vec<u8>>> {
    let Some(texels) = texels(image)? else { return Ok(None) };
    let is_opaque = texels.iter().all(|texel| texel[3] == u8::MAX);
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, image.width(), image.height());
    encoder.set_compression(png::Compression::Fast);
    let samples = if is_opaque {
        encoder.set_color(png::ColorType::Rgb);
        texels.into_iter().map(|[r, g, b, _]| [r, g, b]).collect::<Vec<_>>().into_flattened()
    } else {
        encoder.set_color(png::ColorType::Rgba);
        texels.into_flattened()
    };
    let written = encoder.write_header().and_then(|mut writer| writer.write_image_data(&samples));
    written.map_err(|cause| unfit("image", image.name(), cause))?;
    Ok(Some(file))
}

/// RGBA as a shader gets it. `None` for a format with signed or floating-point values.
fn texels(image: &Image<'_>) -> Result<Option<Vec<[u8; 4]>>> {
    let Some(level) = image.levels().next() else { return Ok(None) };
    let format = image.format();
    let decoder = format.texture_format().and_then(Decoder::of);
    let Some(decoder) = decoder.filter(|decoder| !decoder.is_hdr()) else { return Ok(None) };
    let mut texels = vec![[0; 4]; image.width() as usize * image.height() as usize];
    (decoder.row_pitch(level.layout().pitch as usize))
        .rgba8_into(level.data(), image.width(), image.height(), texels.as_flattened_mut())
        .map_err(|cause| unfit("image", image.name(), cause))?;
    if [ImageFormat::RG8, ImageFormat::BC5].contains(&format) {
        texels.iter_mut().for_each(|texel| *texel = with_z(*texel));
    }
    Ok(Some(texels))
}

/// An image of two channels is a normal map, and glTF's have three.
fn with_z([r, g, _, a]: [u8; 4]) -> [u8; 4] {
    let [x, y] = [r, g].map(|part| f32::from(part) / 127.5 - 1.0);
    let z = (1.0 - x * x - y * y).max(0.0).sqrt();
    [r, g, ((z + 1.0) * 127.5).round() as u8, a]
}
