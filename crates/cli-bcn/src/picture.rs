//! The files that `bcn decode` writes. Each is signed, so that a later run may replace it.

use std::borrow::Cow;
use std::io::Write;

use anyhow::{Result, bail};
use bcn_encode::srgb;
use image::Rgb;
use image::codecs::hdr::HdrEncoder;
use lysa_cli_support::{Kind, SOFTWARE};

const RADIANCE_SIGNATURE: &str = "#?RADIANCE\n";

pub const RADIANCE: Kind = Kind::new("a Radiance file that bcn wrote", |head| {
    head.starts_with(signed_radiance_head().as_bytes())
});

pub struct Picture {
    pub width: u32,
    pub height: u32,
    pub pixels: Pixels,
}

/// RGBA, top row first.
pub enum Pixels {
    Bytes(Vec<u8>),
    /// In linear light.
    Floats(Vec<f32>),
}

impl Picture {
    pub fn exceeds_white(&self) -> bool {
        matches!(&self.pixels, Pixels::Floats(values) if values.iter().any(|&value| value > 1.0))
    }

    pub fn write_png(&self, out: impl Write) -> Result<()> {
        let rgba = match &self.pixels {
            Pixels::Bytes(rgba) => Cow::from(rgba),
            Pixels::Floats(values) => values.as_chunks().0.iter().flat_map(to_srgb).collect(),
        };
        let mut encoder = png::Encoder::new(out, self.width, self.height);
        encoder.set_color(png::ColorType::Rgba);
        encoder.set_compression(png::Compression::Fast);
        encoder.add_text_chunk("Software".into(), SOFTWARE.into())?;
        let mut writer = encoder.write_header()?;
        writer.write_image_data(&rgba)?;
        Ok(writer.finish()?)
    }

    pub fn radiance(&self) -> Result<Vec<u8>> {
        let Pixels::Floats(values) = &self.pixels else {
            bail!("the texture is not HDR; name a .png");
        };
        let light = |value: f32| if value > 0.0 { value.min(1e38) } else { 0.0 };
        let pixels = values.as_chunks().0.iter().map(|&[r, g, b, _]| Rgb([r, g, b].map(light)));
        let (pixels, mut file): (Vec<_>, _) = (pixels.collect(), Vec::new());
        HdrEncoder::new(&mut file).encode(&pixels, self.width as usize, self.height as usize)?;
        file.splice(..RADIANCE_SIGNATURE.len(), signed_radiance_head().into_bytes());
        Ok(file)
    }
}

fn signed_radiance_head() -> String {
    format!("{RADIANCE_SIGNATURE}SOFTWARE={SOFTWARE}\n")
}

fn to_srgb(&[red, green, blue, alpha]: &[f32; 4]) -> [u8; 4] {
    let [red, green, blue] = [red, green, blue].map(srgb::from_linear);
    [red, green, blue, (alpha * 255.0).round() as u8]
}
