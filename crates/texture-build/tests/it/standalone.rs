//! Image files to whole KTX2 files.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use lysa_texture_build::*;
use lysa_texture_decode::{level_floats, level_rgba8};
use lysa_texture_format::Texture;

use crate::support::*;

fn stored(format: &str, change: impl FnOnce(&mut TextureOptions)) -> TextureOptions {
    let mut options = TextureOptions::default();
    options.encoding = Encoding::from_name(format);
    change(&mut options);
    options
}

fn make(files: &[&[u8]], options: TextureOptions) -> MadeTexture {
    let hooks = Hooks { compare: true, ..Hooks::default() };
    make_texture(files, &options, hooks).unwrap()
}

fn floats(made: &MadeTexture, level: usize) -> Vec<[f32; 4]> {
    level_floats(&Texture::parse(&made.file).unwrap(), level).unwrap().as_chunks().0.to_vec()
}

#[test]
fn each_platform_has_its_formats() {
    let (plain, sky) = (png(8, 8, busy), radiance(8, 8, |_, _| [9.0; 3]));
    for (platform, file, format, gpu_bytes) in [
        (Platform::Desktop, &plain, TextureFormat::BC7_SRGB, 7 * 16),
        (Platform::Mobile, &plain, TextureFormat::ASTC_4X4_SRGB, 7 * 16),
        (Platform::Desktop, &sky, TextureFormat::BC6H, 7 * 16),
        (Platform::Mobile, &sky, TextureFormat::RGB9E5, 85 * 4),
    ] {
        let made = make(&[file], stored("", |options| options.platform = platform));
        assert_eq!((made.format, made.gpu_bytes), (format, gpu_bytes));
        assert_eq!(Texture::parse(&made.file).unwrap().format(), format);
        assert_eq!(made.stats.bytes, made.file.len() as u64);
    }
}

#[test]
fn a_stand_in_keeps_every_pixel_in_place_unless_it_must_shrink() {
    let file = png(31, 17, |x, y| [if (x, y) == (30, 16) { 255 } else { 0 }]);
    for format in ["bc7", "astc6x6"] {
        let options = |max_size| stored(format, |o| (o.stand_in, o.max_size) = (true, max_size));
        let made = make(&[&file], options(Some(31)));
        let texture = Texture::parse(&made.file).unwrap();
        assert_eq!(texture.shape(), Shape::flat(31, 17));
        let bright = |pixel: &[u8]| pixel[0] > 16;
        assert_eq!(level_rgba8(&texture, 0).unwrap().chunks(4).position(bright), Some(31 * 17 - 1));

        let made = make(&[&file], options(Some(24)));
        let texture = Texture::parse(&made.file).unwrap();
        assert_eq!(texture.shape(), Shape::flat(24, 12));
        assert_eq!(texture.meaning().source_size, Some((31, 17)));
    }
}

#[test]
fn hdr_mips_keep_the_light_of_a_small_sun() {
    let file = radiance(21, 10, |x, y| [if (x, y) == (20, 9) { 8192.0 } else { 0.0 }, 128.0, 64.0]);
    let made = make(&[&file], stored("rgba16f", |_| {}));
    assert_eq!((made.mip_levels, made.stats.clipped), (5, false));
    for level in 0..5 {
        let texels = floats(&made, level);
        let mean = texels.iter().map(|texel| texel[0]).sum::<f32>() / texels.len() as f32;
        assert!((mean / (8192.0 / 210.0) - 1.0).abs() < 0.001, "level {level}: {mean}");
        assert_eq!(texels[0][1..], [128.0, 64.0, 1.0]);
    }
}

#[test]
fn light_beyond_every_format_is_clipped_and_reported() {
    let file = radiance(4, 4, |_, _| [1e9; 3]);
    for format in ["bc6h", "rgb9e5", "rgba16f"] {
        let made = make(&[&file], stored(format, |_| {}));
        assert!(made.stats.clipped && (65_000.0..=65_504.0).contains(&floats(&made, 0)[5][1]));
    }
}

#[test]
fn srgb_bytes_become_linear_light_in_an_hdr_format() {
    let file = png(1, 1, |_, _| [188, 255, 0, 51]);
    let made = make(&[&file], stored("rgb9e5", |_| {}));
    let [red, rest @ ..] = floats(&made, 0)[0];
    assert!((red - 0.503).abs() < 0.003 && rest == [1.0, 0.0, 1.0] && made.stats.lost_alpha);
}

#[test]
fn the_error_of_an_hdr_texture_is_that_of_its_half_floats() {
    let file = radiance(40, 40, |_, _| [0.0625, 1.0 / 1024.0, 0.0]);
    assert_eq!(
        make(&[&file], stored("rgba16f", |_| {})).stats.fidelity.unwrap().psnr,
        f64::INFINITY
    );
    // Beside that red, RGB9E5 loses the green.
    let file = png(40, 40, |_, _| [255, 1, 0]);
    let made = make(&[&file], stored("rgb9e5", |_| {}));
    let lost = f64::from(half::f16::from_f32(1.0 / 255.0 / 12.92).to_bits());
    let wanted = 20.0 * (31_743.0 / lost).log10() + 10.0 * 3_f64.log10();
    assert!((made.stats.fidelity.unwrap().psnr - wanted).abs() < 0.01);
    assert_eq!(made.stats.comparison.unwrap().after.rgba[..4], [255, 0, 0, 255]);
}

/// The face and the coordinates on it, as Vulkan's "Cube Map Face Selection" gives them.
fn select([x, y, z]: [f32; 3]) -> (usize, f32, f32) {
    let major = x.abs().max(y.abs()).max(z.abs());
    let (face, sc, tc) = match () {
        () if x == major => (0, -z, -y),
        () if x == -major => (1, z, -y),
        () if y == major => (2, x, z),
        () if y == -major => (3, x, -z),
        () if z == major => (4, x, -y),
        () => (5, -x, -y),
    };
    (face, 0.5 * sc / major + 0.5, 0.5 * tc / major + 0.5)
}

/// What a pixel of a 256x128 panorama looks at: +Z in the middle, +X to its right and +Y above.
fn direction(x: u32, y: u32) -> [f32; 3] {
    let [turn, tilt] =
        [x as f32 - 127.5, 63.5 - y as f32].map(|p| (p * 180.0 / 128.0).to_radians());
    [turn.sin() * tilt.cos(), tilt.sin(), turn.cos() * tilt.cos()]
}

#[test]
fn a_cube_map_shows_in_each_direction_what_its_panorama_does() {
    let color = |x, y| direction(x, y).map(|part| 0.5 + part / 2.0);
    let bytes = png(256, 128, |x, y| color(x, y).map(|share| (share * 255.0).round() as u8));
    let cube =
        |options: &mut TextureOptions| (options.cube, options.mode) = (true, Some(Mode::Linear));
    let from_bytes = make(&[&bytes], stored("rgba8", cube));
    let from_bytes = level_rgba8(&Texture::parse(&from_bytes.file).unwrap(), 0).unwrap();
    let made = make(&[&radiance(256, 128, color)], stored("rgba16f", cube));
    assert_eq!(made.shape, Shape { cube: true, ..Shape::flat(64, 64) });
    let texels = floats(&made, 0);
    for (x, y) in (0..256 * 128).map(|index| (index % 256, index / 256)) {
        let (face, s, t) = select(direction(x, y));
        let [column, row] = [s, t].map(|share| ((share * 64.0) as usize).min(63));
        let index = (face * 64 + row) * 64 + column;
        for (channel, wanted) in color(x, y).into_iter().enumerate() {
            let seen = [texels[index][channel], f32::from(from_bytes[4 * index + channel]) / 255.0];
            assert!(seen.iter().all(|seen| (seen - wanted).abs() < 0.02), "{x}, {y}: {seen:?}");
        }
    }
}

#[test]
fn faces_are_found_in_a_cross_and_in_a_row() {
    let cross = png(8, 6, |x, y| {
        [[[9, 2, 9, 9], [1, 4, 0, 5], [9, 3, 9, 9]][y as usize / 2][x as usize / 2]]
    });
    for file in [cross, png(12, 2, |x, _| [x as u8 / 2])] {
        let made = make(&[&file], stored("rgba8", |options| options.cube = true));
        let last = level_rgba8(&Texture::parse(&made.file).unwrap(), 1).unwrap();
        assert!(last.into_iter().step_by(4).eq(0..6));
    }
}

#[test]
fn equal_layers_keep_their_places() {
    let [a, b] = [10, 200].map(|grey| png(2, 2, |_, _| [grey]));
    let made = make(&[&a, &b, &a, &a, &b], stored("rgba8", |options| options.array = true));
    let last = level_rgba8(&Texture::parse(&made.file).unwrap(), 1).unwrap();
    assert!(last.into_iter().step_by(4).eq([10, 200, 10, 10, 200]));
}

#[test]
fn threads_change_no_byte_and_progress_ends_at_its_total() {
    let (plain, sky) = (png(700, 350, busy), radiance(700, 350, glow));
    for (file, format, cube) in
        [(&plain, "astc6x6", false), (&plain, "bc1", true), (&sky, "bc6h", true)]
    {
        let options =
            stored(format, |o| (o.cube, o.rdo, o.quality) = (cube, 4.0, Quality::Fastest));
        let (most, total) = (AtomicU64::new(0), AtomicU64::new(0));
        let progress = |done, all| {
            most.fetch_max(done, Relaxed);
            total.store(all, Relaxed);
        };
        let hooks = Hooks { progress: Some(&progress), ..Hooks::default() };
        let [one, three] =
            [1, 3].map(|n| on_threads(n, || make_texture(&[file], &options, hooks)).unwrap());
        assert!(one.file == three.file, "{format}");
        let blocks = one.gpu_bytes / u64::from(one.format.block().bytes);
        assert_eq!([most.into_inner(), total.into_inner()], [blocks; 2], "{format}");

        let hooks = Hooks { cancel: Some(&AtomicBool::new(true)), ..Hooks::default() };
        assert!(matches!(make_texture(&[file], &options, hooks), Err(TextureError::Cancelled)));
    }
}

#[test]
fn a_mobile_model_gets_its_block_sizes_by_role() {
    let files = [png(256, 160, busy)];
    let recipes = [
        color(0, Alpha::Opaque),
        data(0),
        Recipe::normal(0),
        color(0, Alpha::Blend),
        color(0, Alpha::Opaque).nearest(true),
    ];
    let mut settings = Settings::for_mobile_models(Quality::Fastest, None);
    let described = |settings| {
        let images = plan(&files, &recipes, settings).images.into_iter();
        images.map(|it| format!("{} {}x{}", it.format, it.width, it.height)).collect::<Vec<_>>()
    };
    let wanted = ["ASTC 6x6 sRGB 258x162", "ASTC 6x6 258x162", "ASTC 4x4 256x160"];
    assert_eq!(described(settings)[..3], wanted);
    assert_eq!(described(settings)[3..], ["ASTC 4x4 sRGB 256x160", "RGBA8 sRGB 256x160"]);
    settings.whole_blocks = false;
    assert_eq!(described(settings)[1], "ASTC 6x6 256x160");
}
