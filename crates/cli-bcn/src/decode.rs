//! `bcn decode`.

use std::path::PathBuf;

use anyhow::{Context, Result};
use bcn_encode::Texture;
use lysa_cli_support::{Kind, Overwrite, Replacement, SOFTWARE, wrong_usage};
use lysa_texture_format::Error as Fault;

use crate::files::{has_extension, read};

/// Decodes one mip level of a KTX2 or DDS file to a PNG
#[derive(clap::Args)]
pub struct Arguments {
    /// A texture in BC1 to BC5, BC7 or a plain format, or the top level of a Basis Universal one
    #[arg(value_name = "IN")]
    input: PathBuf,
    /// The RGBA PNG to write. One channel comes out grey. Faces and layers are stacked downwards
    #[arg(short, long, value_name = "OUT.png")]
    output: PathBuf,
    /// The mip level, where 0 is the largest
    #[arg(long, default_value_t = 0, value_name = "N")]
    level: usize,
    #[command(flatten)]
    overwrite: Overwrite,
}

pub fn run(Arguments { input, output, level, overwrite }: &Arguments) -> Result<()> {
    if !has_extension(output, "png") {
        wrong_usage(format_args!("the output {} must end in .png", output.display()));
    }
    let file = read(input)?;
    overwrite.check(output, Kind::PNG, [input])?;
    let ((width, height), rgba) =
        decode(&file, *level).with_context(|| format!("cannot decode {}", input.display()))?;

    let mut out = Replacement::create(output)?;
    let mut encoder = png::Encoder::new(&mut out, width, height);
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_compression(png::Compression::Fast);
    encoder.add_text_chunk("Software".into(), SOFTWARE.into())?;
    let written = encoder.write_header().and_then(|mut writer| {
        writer.write_image_data(&rgba)?;
        writer.finish()
    });
    written.with_context(|| format!("cannot write {}", output.display()))?;
    Ok(out.commit()?)
}

fn decode(file: &[u8], level: usize) -> Result<((u32, u32), Vec<u8>)> {
    use bcn_encode::Error::{Container, NoDecoder};
    match decode_level(file, level) {
        // Basis Universal and ASTC.
        Err(Container(Fault::NoGpuFormat) | NoDecoder(_)) if level == 0 => {
            let image = lysa_pixels::decode(file)?;
            Ok(((image.width, image.height), image.rgba))
        }
        decoded => Ok(decoded?),
    }
}

fn decode_level(file: &[u8], level: usize) -> Result<((u32, u32), Vec<u8>), bcn_encode::Error> {
    let texture = Texture::parse(file)?;
    let mut rgba = texture.decode_level(level)?;
    if !texture.format().has_channel('g') {
        for [red, green, blue, _] in rgba.as_chunks_mut().0 {
            (*green, *blue) = (*red, *red);
        }
    }
    let width = texture.shape().at_level(level as u32).width;
    Ok(((width, (rgba.len() / 4 / width as usize) as u32), rgba))
}
