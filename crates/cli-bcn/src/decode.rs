//! `bcn decode`.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use clap::ValueEnum;
use lysa_cli_support::{Kind, Overwrite, Replacement, counted, tell, wrong_usage};
use lysa_texture_decode::Decoder;
use lysa_texture_format::{Error as Fault, Shape, Texture};

use crate::files::{has_extension, read};
use crate::picture::{Picture, Pixels, RADIANCE};

/// Decodes one mip level of a KTX2 or DDS file to a picture. Faces and layers are stacked downwards
#[derive(clap::Args)]
pub struct Arguments {
    /// A texture in BCn, ASTC or a plain format, or the top level of a Basis Universal one
    #[arg(value_name = "IN")]
    input: PathBuf,
    /// An RGBA .png, or a Radiance .hdr for an HDR texture. One channel comes out grey
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// The mip level, where 0 is the largest
    #[arg(long, default_value_t = 0, value_name = "N")]
    level: usize,
    /// Only this face of a cube map
    #[arg(long, allow_hyphen_values = true, ignore_case = true)]
    face: Option<Face>,
    /// Only this layer of an array, where 0 is the first
    #[arg(long, value_name = "N")]
    layer: Option<u32>,
    #[command(flatten)]
    overwrite: Overwrite,
}

#[derive(Clone, Copy, ValueEnum)]
enum Face {
    #[value(name = "+x")]
    Right,
    #[value(name = "-x")]
    Left,
    #[value(name = "+y")]
    Up,
    #[value(name = "-y")]
    Down,
    #[value(name = "+z")]
    Front,
    #[value(name = "-z")]
    Back,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let Arguments { input, output, overwrite, .. } = arguments;
    let is_png = has_extension(output, "png");
    if !is_png && !has_extension(output, "hdr") {
        wrong_usage(format_args!("the output {} must end in .png or .hdr", output.display()));
    }
    let file = read(input)?;
    overwrite.check(output, if is_png { Kind::PNG } else { RADIANCE }, [input])?;
    let picture =
        decode(&file, arguments).with_context(|| format!("cannot decode {}", input.display()))?;

    let mut out = Replacement::create(output)?;
    let written = match is_png {
        true => picture.write_png(&mut out),
        false => picture.radiance().and_then(|file| Ok(out.write_all(&file)?)),
    };
    written.with_context(|| format!("cannot write {}", output.display()))?;
    out.commit()?;
    if is_png && picture.exceeds_white() {
        tell(
            "warning",
            [format!("{}: values above 1 are clipped; .hdr keeps them", output.display())],
        );
    }
    Ok(())
}

fn decode(file: &[u8], arguments: &Arguments) -> Result<Picture> {
    let texture = match Texture::parse(file) {
        Err(Fault::NoGpuFormat) => None,
        parsed => Some(parsed?),
    };
    let decoder = texture.as_ref().and_then(|texture| Decoder::of(texture.format()));
    let Some((texture, decoder)) = texture.zip(decoder) else { return transcode(file, arguments) };

    let (level, count) = (arguments.level, texture.levels().len());
    let stored = texture.levels().nth(level);
    let stored = stored.ok_or(lysa_texture_decode::Error::NoSuchLevel { level, count })?;
    let shape @ Shape { width, height, .. } = texture.shape().at_level(level as u32);
    let image_len = Shape::flat(width, height).level_len(texture.format(), 0) as usize;
    let is_chosen = choice(shape, arguments)?;
    let images = stored.chunks(image_len).enumerate().filter(|&(index, _)| is_chosen(index));

    let (mut bytes, mut floats, mut rows) = (Vec::new(), Vec::new(), 0);
    for (_, image) in images {
        match decoder.is_hdr() {
            true => floats.append(&mut decoder.floats(image, width, height)?),
            false => bytes.append(&mut decoder.rgba8(image, width, height)?),
        }
        rows += height;
    }
    if !texture.format().has_channel('g') {
        make_grey(&mut bytes);
        make_grey(&mut floats);
    }
    let pixels = if decoder.is_hdr() { Pixels::Floats(floats) } else { Pixels::Bytes(bytes) };
    Ok(Picture { width, height: rows, pixels })
}

/// Basis Universal, and the sizes of ASTC that only its transcoder knows.
fn transcode(file: &[u8], arguments: &Arguments) -> Result<Picture> {
    let lysa_pixels::Image { width, height, rgba, .. } = lysa_pixels::decode(file)?;
    if arguments.level > 0 {
        bail!("only level 0 can be decoded in its format");
    }
    _ = choice(Shape::flat(width, height), arguments)?;
    Ok(Picture { width, height, pixels: Pixels::Bytes(rgba) })
}

/// Says of each 2D image of a level whether it is asked for.
fn choice(
    shape: Shape,
    &Arguments { face, layer, .. }: &Arguments,
) -> Result<impl Fn(usize) -> bool + use<>> {
    let layers = shape.layers.unwrap_or(1);
    if face.is_some() && !shape.cube {
        bail!("--face needs a cube map, and this is none");
    }
    if let Some(layer) = layer.filter(|&layer| layer >= layers) {
        bail!("there is no layer {layer}: it has {}, from 0", counted(layers as usize, "layer"));
    }
    let per_layer = if shape.cube { 6 } else { shape.depth.unwrap_or(1) as usize };
    Ok(move |index: usize| {
        face.is_none_or(|face| face as usize == index % per_layer)
            && layer.is_none_or(|layer| layer as usize == index / per_layer)
    })
}

fn make_grey<T: Copy>(rgba: &mut [T]) {
    for [red, green, blue, _] in rgba.as_chunks_mut().0 {
        (*green, *blue) = (*red, *red);
    }
}
