use std::borrow::Cow;
use std::io;

use bcn_encode::Decoder;
use lysa_texture_build::*;
use png::ColorType;

pub type Texel = [u8; 4];

pub const WHITE: [f32; 4] = [1.0; 4];
pub const MASK: Alpha = Alpha::Mask { cutoff: 0.5 };

pub fn in_format(color: impl Into<Encoding>) -> Settings {
    Settings::for_models(color, Quality::Balanced, None)
}

pub fn bc7() -> Settings {
    in_format(Format::Bc7)
}

pub fn data(source: usize) -> Recipe {
    Recipe::data(source, Alpha::Opaque)
}

pub fn on_threads<T: Send>(count: usize, work: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(count).build().unwrap().install(work)
}

/// Grain over gradients, with soft, hard and hidden areas of alpha.
pub fn busy(x: u32, y: u32) -> Texel {
    let grain = (x * 7919 + y * 104_729).wrapping_mul(2_654_435_761) >> (24 + (x / 8 + y / 8) % 8);
    let alpha = [0, 255, 5 * x + 3 * y, 255 * (x % 2), 255][((x / 9 + y / 5) % 5) as usize];
    [3 * x + grain, 2 * y + grain / 2, 255 - grain, alpha].map(|value| value as u8)
}

/// A PNG with `N` channels, tagged as sRGB like most that tools write.
pub fn png<const N: usize>(
    width: u32,
    height: u32,
    texel: impl Fn(u32, u32) -> [u8; N],
) -> Vec<u8> {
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

pub fn color(source: usize, alpha: Alpha) -> Recipe {
    Recipe::color(source, WHITE, alpha)
}

pub fn plan(files: &[Vec<u8>], recipes: &[Recipe], settings: Settings) -> Plan {
    Plan::new(recipes, &|source| Ok(Cow::Borrowed(&files[source][..])), settings).unwrap()
}

/// Each image's levels of blocks, and its statistics.
pub type Encoded = (Vec<Vec<Vec<u8>>>, Vec<ImageStats>);

pub fn encode(
    plan: &Plan,
    files: &[Vec<u8>],
    hooks: Hooks<'_>,
) -> Result<Encoded, EncodeError<io::Error>> {
    let mut images = Vec::new();
    let stats =
        plan.encode(&|source| Ok(Cow::Borrowed(&files[source][..])), hooks, &mut |_, levels| {
            images.push(levels.iter().map(|level| level.to_vec()).collect());
            Ok(levels.concat().len() as u64)
        })?;
    Ok((images, stats))
}

/// The texels of each level that one recipe gives.
pub fn levels_with(files: &[Vec<u8>], recipe: Recipe, settings: Settings) -> Vec<Vec<Texel>> {
    let plan = plan(files, &[recipe], settings);
    let (image, (mut encoded, _)) =
        (&plan.images[0], encode(&plan, files, Hooks::default()).unwrap());
    let decode = |(level, blocks): (usize, Vec<u8>)| {
        let (width, height) = (image.width >> level, image.height >> level);
        let decoded = Decoder::of(image.format).map(|d| d.decode(&blocks, width, height).unwrap());
        decoded.unwrap_or(blocks).as_chunks().0.to_vec()
    };
    encoded.remove(0).into_iter().enumerate().map(decode).collect()
}

pub fn levels(file: Vec<u8>, recipe: Recipe) -> Vec<Vec<Texel>> {
    levels_with(&[file], recipe, bc7())
}

#[track_caller]
pub fn assert_all_near(texels: &[Texel], wanted: Texel, tolerance: u8) {
    assert!(!texels.is_empty());
    for texel in texels {
        let near = texel.iter().zip(wanted).all(|(a, b)| a.abs_diff(b) <= tolerance);
        assert!(near, "{texel:?} is not {wanted:?}");
    }
}

/// The same as light, from far below white to far above it.
pub fn glow(x: u32, y: u32) -> [f32; 3] {
    let [red, green, blue, _] = busy(x, y);
    [red, green, blue].map(|value| f32::from(value) * (1 << (x / 5 % 14)) as f32 / 4096.0)
}

/// A Radiance file without runs.
pub fn radiance(width: u32, height: u32, light: impl Fn(u32, u32) -> [f32; 3]) -> Vec<u8> {
    let mut file = format!("#?RGBE\n\n-Y {height} +X {width}\n").into_bytes();
    for rgb in (0..width * height).map(|index| light(index % width, index / width)) {
        let exponent = rgb.into_iter().fold(1e-9, f32::max).to_bits() >> 23;
        let step = f32::from_bits((exponent - 7) << 23);
        file.extend(rgb.map(|value| (value / step) as u8));
        file.push(exponent as u8 + 2);
    }
    file
}
