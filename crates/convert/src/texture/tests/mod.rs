//! PNG files in, decoded mip levels out.

mod pipeline;
mod texels;

use bcn_encode::Decoder;
use png::ColorType;

use super::*;

type Texel = [u8; 4];

const WHITE: [f32; 4] = [1.0; 4];
const MASK: Alpha = Alpha::Mask { cutoff: 0.5 };
const SETTINGS: Settings =
    Settings { color_format: Format::Bc7, quality: Quality::Balanced, max_size: None };

/// A PNG with `N` channels, tagged as sRGB like most that tools write.
fn png<const N: usize>(width: u32, height: u32, texel: impl Fn(u32, u32) -> [u8; N]) -> Vec<u8> {
    let samples: Vec<u8> = (0..width * height).flat_map(|i| texel(i % width, i / width)).collect();
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, width, height);
    let kinds = [ColorType::Grayscale, ColorType::GrayscaleAlpha, ColorType::Rgb, ColorType::Rgba];
    encoder.set_color(kinds[N - 1]);
    encoder.set_compression(png::Compression::Fastest);
    encoder.set_source_srgb(png::SrgbRenderingIntent::Perceptual);
    encoder.write_header().unwrap().write_image_data(&samples).unwrap();
    file
}

fn color(source: usize, alpha: Alpha) -> Recipe {
    Recipe::Color { source, factor: WHITE, alpha }
}

fn plan(files: &[Vec<u8>], recipes: &[Recipe], settings: Settings) -> Plan {
    Plan::new(recipes, &|source| Ok(Cow::Borrowed(&files[source][..])), settings).unwrap()
}

/// Each image's levels of blocks, and its statistics.
type Encoded = (Vec<Vec<Vec<u8>>>, Vec<ImageStats>);

fn encode(plan: &Plan, files: &[Vec<u8>], hooks: Hooks<'_>) -> Result<Encoded, EncodeError> {
    let mut images = Vec::new();
    let stats =
        plan.encode(&|source| Ok(Cow::Borrowed(&files[source][..])), hooks, &mut |_, levels| {
            images.push(levels.iter().map(|level| level.to_vec()).collect());
            Ok(levels.concat().len() as u64)
        })?;
    Ok((images, stats))
}

/// The texels of each level that one recipe gives.
fn levels_with(files: &[Vec<u8>], recipe: Recipe, settings: Settings) -> Vec<Vec<Texel>> {
    let plan = plan(files, &[recipe], settings);
    let (image, (mut encoded, _)) =
        (&plan.images[0], encode(&plan, files, Hooks::default()).unwrap());
    let decode = |(level, blocks): (usize, Vec<u8>)| {
        let (width, height) = (image.width >> level, image.height >> level);
        Decoder::new(image.blocks).decode(&blocks, width, height).unwrap().as_chunks().0.to_vec()
    };
    encoded.remove(0).into_iter().enumerate().map(decode).collect()
}

fn levels(file: Vec<u8>, recipe: Recipe) -> Vec<Vec<Texel>> {
    levels_with(&[file], recipe, SETTINGS)
}

#[track_caller]
fn assert_all_near(texels: &[Texel], wanted: Texel, tolerance: u8) {
    assert!(!texels.is_empty());
    for texel in texels {
        let near = texel.iter().zip(wanted).all(|(a, b)| a.abs_diff(b) <= tolerance);
        assert!(near, "{texel:?} is not {wanted:?}");
    }
}
