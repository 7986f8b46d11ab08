//! `bcn decode`.

use std::path::PathBuf;

use anyhow::{Context, Result};
use bcn_encode::{Error, Format, Texture};
use lysa_pack::Replacement;

use crate::{has_extension, read, wrong_usage};

/// Decodes one mip level of a KTX2 or DDS file to a PNG
#[derive(clap::Args)]
pub struct Arguments {
    /// A 2D texture in BC1 to BC5, BC7 or RGBA8, or the top level of a Basis Universal one
    #[arg(value_name = "IN")]
    input: PathBuf,
    /// The RGBA PNG to write. BC4 comes out grey, and BC5 without blue
    #[arg(short, long, value_name = "OUT.png")]
    output: PathBuf,
    /// The mip level, where 0 is the largest
    #[arg(long, default_value_t = 0, value_name = "N")]
    level: usize,
}

pub fn run(Arguments { input, output, level }: &Arguments) -> Result<()> {
    if !has_extension(output, "png") {
        wrong_usage(format_args!("the output {} must end in .png", output.display()));
    }
    let file = read(input)?;
    let mut out = Replacement::create(output)?;
    let ((width, height), rgba) =
        decode(&file, *level).with_context(|| format!("cannot decode {}", input.display()))?;

    let mut encoder = png::Encoder::new(&mut out, width, height);
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_compression(png::Compression::Fast);
    let written = encoder.write_header().and_then(|mut writer| {
        writer.write_image_data(&rgba)?;
        writer.finish()
    });
    written.with_context(|| format!("cannot write {}", output.display()))?;
    Ok(out.commit()?)
}

fn decode(file: &[u8], level: usize) -> Result<((u32, u32), Vec<u8>)> {
    let texture = match Texture::parse(file) {
        Err(unsupported @ Error::Container(_)) if level == 0 => {
            let basis = lysa_pixels::decode(file).map_err(|_| unsupported)?;
            return Ok(((basis.width, basis.height), basis.rgba));
        }
        parsed => parsed?,
    };
    let mut rgba = texture.decode_level(level)?;
    if Format::of(texture.format()) == Some(Format::Bc4) {
        for [red, green, blue, _] in rgba.as_chunks_mut().0 {
            (*green, *blue) = (*red, *red);
        }
    }
    let shape = texture.shape().at_level(level as u32);
    Ok(((shape.width, shape.height), rgba))
}
