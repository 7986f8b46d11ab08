//! Frames to a PNG or a GIF, still or animated.

use std::io::Write;
use std::path::Path;

use anyhow::{Result, bail};
use lysa_cli_support::{Kind, SOFTWARE};

/// How quickly a GIF's palette is chosen, from 1 to 30. It looks at one pixel in so many.
const PALETTE_SPEED: i32 = 10;

#[derive(Clone, Copy)]
pub enum Format {
    Png,
    Gif,
}

#[derive(Clone, Copy)]
pub struct Shape {
    pub size: [u32; 2],
    pub frames: usize,
    pub fps: u16,
}

impl Format {
    pub fn of(output: &Path) -> Result<Self> {
        match output.extension().map(|end| end.to_ascii_lowercase()) {
            Some(end) if end == "png" => Ok(Self::Png),
            Some(end) if end == "gif" => Ok(Self::Gif),
            _ => bail!("{}: the output's name must end in .png or .gif", output.display()),
        }
    }

    /// How an earlier output is told from a picture of the user's.
    pub fn kind(self) -> Kind {
        match self {
            Self::Png => Kind::PNG,
            Self::Gif => Kind::new("a GIF that these tools wrote", |head| {
                head.starts_with(b"GIF")
                    && head.windows(SOFTWARE.len()).any(|part| part == SOFTWARE.as_bytes())
            }),
        }
    }

    /// Each frame is tight rows of RGBA8, of which the alpha is dropped.
    pub fn write(
        self,
        out: impl Write,
        shape: Shape,
        frames: impl Iterator<Item = Result<Vec<u8>>>,
    ) -> Result<()> {
        match self {
            Self::Png => write_png(out, shape, frames),
            Self::Gif => write_gif(out, shape, frames),
        }
    }
}

fn write_png(
    out: impl Write,
    shape: Shape,
    frames: impl Iterator<Item = Result<Vec<u8>>>,
) -> Result<()> {
    let mut encoder = png::Encoder::new(out, shape.size[0], shape.size[1]);
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_source_srgb(png::SrgbRenderingIntent::Perceptual);
    encoder.add_text_chunk("Software".into(), SOFTWARE.into())?;
    if shape.frames > 1 {
        encoder.set_animated(shape.frames as u32, 0)?;
        encoder.set_frame_delay(1, shape.fps)?;
    }
    let mut writer = encoder.write_header()?;
    for frame in frames {
        writer.write_image_data(&rgb(&frame?))?;
    }
    Ok(writer.finish()?)
}

fn write_gif(
    out: impl Write,
    shape: Shape,
    frames: impl Iterator<Item = Result<Vec<u8>>>,
) -> Result<()> {
    let [width, height] = shape.size.map(|side| side as u16);
    let mut encoder = gif::Encoder::new(out, width, height, &[])?;
    encoder.set_repeat(gif::Repeat::Infinite)?;
    encoder.write_raw_extension(gif::Extension::Comment.into(), &[SOFTWARE.as_bytes()])?;
    // Delays are whole hundredths of a second. Rounding each frame's start keeps the total right.
    let start = |frame: usize| frame * 100 / usize::from(shape.fps);
    for (number, rgba) in frames.enumerate() {
        let mut frame = gif::Frame::from_rgb_speed(width, height, &rgb(&rgba?), PALETTE_SPEED);
        frame.delay = (start(number + 1) - start(number)) as u16;
        encoder.write_frame(&frame)?;
    }
    encoder.into_inner()?;
    Ok(())
}

fn rgb(rgba: &[u8]) -> Vec<u8> {
    rgba.as_chunks().0.iter().flat_map(|&[r, g, b, _]| [r, g, b]).collect()
}
